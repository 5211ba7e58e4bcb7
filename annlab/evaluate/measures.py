"""What cross-validation and searches need to know about a measure."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from sklearn import metrics

from annlab.evaluate import regression


@dataclass(frozen=True)
class Measure:
    """A function of `(observed, predicted)`, and which way is better."""

    function: Callable[..., float]
    higher_is_better: bool | None = None
    name: str = "score"
    needs_probabilities: bool = False


MEASURES = {
    measure.name: measure
    for measure in (
        Measure(regression.rmse, False, "rmse"),
        Measure(regression.mae, False, "mae"),
        Measure(regression.r2, True, "r2"),
        Measure(metrics.accuracy_score, True, "accuracy"),
        Measure(partial(metrics.f1_score, average="macro"), True, "macro_f1"),
    )
}

MeasureLike = str | Callable[..., float] | Measure | None


def as_measure(measure: MeasureLike, classifier: bool = False) -> Measure:
    """The `Measure` for a name or a function. The default is accuracy, or RMSE for numbers."""
    if isinstance(measure, Measure):
        return measure
    if callable(measure):
        for known in MEASURES.values():
            if known.function is measure:
                return known
        name = getattr(measure, "__name__", "score").replace("<lambda>", "score")
        direction = None
        if getattr(measure, "__module__", "").startswith("sklearn.metrics"):
            direction = name.endswith(("_score", "corrcoef"))  # the others are errors and losses
        return Measure(measure, direction, name)
    name = measure or ("accuracy" if classifier else "rmse")
    if name not in MEASURES:
        raise ValueError(f"There is no measure named {name!r}. Choose from: {', '.join(MEASURES)}.")
    return MEASURES[name]
