"""The text under the playground's picture, as HTML."""

from html import escape

from annlab.playground import readouts
from annlab.playground.training import Training
from annlab.plots import style

_CELL = "padding: 0 8px; text-align: right"


def status(training: Training, error: str = "") -> str:
    """Any trouble, the scores, a key to the picture, and for classes the confusion matrix."""
    alert = error or readouts.trouble(training)
    scores = [
        f'<span style="white-space: nowrap">{name}: <b>{number(value)}</b></span>'
        for name, value in readouts.scores(training).items()
    ]
    key = "Orange is positive and blue is negative. Validation rows have a dark edge."
    if training.problem.classes is None:
        key += " In the output, orange is above the target's mean."
    if dropped := training.problem.dropped:
        key += f" Rows left out for a missing value: {dropped}."
    lines = (scores[:2] + scores[4:5], scores[2:4], scores[5:], [f"<small>{key}</small>"])
    return (
        '<div style="line-height: 1.5; font-variant-numeric: tabular-nums">'
        + (alert and f'<div role="alert" style="{_ALERT}">{escape(alert)}</div>')
        + '<div style="display: flex; gap: 4px 24px; flex-wrap: wrap; align-items: start">'
        + f'<div style="flex: 1 1 400px">{"<br>".join(map(" &emsp; ".join, lines))}</div>'
        + ("" if training.problem.classes is None else _confusion(training))
        + "</div></div>"
    )


def number(value: float) -> str:
    """A count as it is, and any other number with three decimals, so that the line holds still."""
    if isinstance(value, int):
        return str(value)
    return "undefined" if value != value else f"{value:.3f}" if abs(value) < 1e4 else f"{value:.2g}"


_ALERT = f"padding: 4px 10px; margin-bottom: 4px; border-left: 4px solid {style.FAULT}"


def _confusion(training: Training) -> str:
    dots = [f'<span style="color: {colour}">●</span>' for colour in style.PALETTE]
    counts = training.confusion()
    head = "".join(f'<th style="{_CELL}; min-width: 2em">{dot}</th>' for dot in dots[: len(counts)])
    rows = [f'<tr><th style="{_CELL}">Validation rows, predicted as</th>{head}</tr>']
    for label, dot, row in zip(training.network.classes_, dots, counts, strict=False):
        cells = "".join(f'<td style="{_CELL}">{count}</td>' for count in row)
        rows.append(f'<tr><td style="{_CELL}">truly {escape(str(label))} {dot}</td>{cells}</tr>')
    return f'<table aria-label="Confusion matrix">{"".join(rows)}</table>'
