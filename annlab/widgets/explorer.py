"""The frame around every explorer: controls, a picture, read-outs and errors."""

import html
import inspect
import numbers
import traceback
from collections.abc import Callable, Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

import ipywidgets

from annlab.widgets.canvas import Canvas
from annlab.widgets.controls import Control
from annlab.widgets.display import close, drawing_is_off, show


def explore(**arguments: Any) -> Callable[[Callable], "Explorer"]:
    """Turn a drawing function into an explorer, and show it.

    Each keyword that is a control (`slider`, `steps`, `choice`, `toggle`) feeds the function's
    parameter of the same name. Each other parameter receives an Axes. If the function returns a
    dict, it becomes the line of read-outs.

    Parameters
    ----------
    heavy : bool
        Draw only when a slider is released, and say so meanwhile.
    rows, widths, width, height
        The rows of Axes, the relative widths of the columns, and the figure's size in inches.

    Examples
    --------
    >>> from annlab.widgets import slider
    >>> @explore(power=slider(1, 5, start=2, label="Power"))
    ... def powers(ax, power):
    ...     ax.plot([x**power for x in range(4)])
    ...     return {"Largest": 3**power}
    >>> powers.readouts(power=3)
    {'Largest': 27}
    """
    controls = {name: value for name, value in arguments.items() if isinstance(value, Control)}
    options = {name: value for name, value in arguments.items() if name not in controls}
    return lambda body: Explorer(body, controls, **options)


def figure(**layout: Any) -> Callable[[Callable], "Explorer"]:
    """Show a picture that has no controls. It takes the layout options of `explore`."""
    return explore(**layout)


class Explorer:
    """A drawing function with its controls. Made by `explore`.

    Attributes
    ----------
    widgets : dict
        The live widget of each control, by parameter name.
    error : Exception or None
        What the function raised at the present settings.
    """

    def __init__(
        self, body: Callable, controls: dict[str, Control], heavy: bool = False, **layout: Any
    ) -> None:
        parameters = inspect.signature(body).parameters
        if unused := [name for name in controls if name not in parameters]:
            raise TypeError(f"{body.__name__}() has no parameter for the control {unused[0]!r}.")
        self._panels = [
            name
            for name, parameter in parameters.items()
            if name not in controls and parameter.default is parameter.empty
        ]
        self.controls, self.heavy = controls, heavy
        self.canvas = Canvas(len(self._panels), **layout)
        self.widgets: dict[str, Any] = {}
        self.error: Exception | None = None
        self._body = _with_present_globals(body)
        self._moving = False
        if drawing_is_off():
            return
        if controls:
            self._open()
        else:
            caption = _line(self._draw({}))
            show(None, self.canvas.png(), caption, self.canvas.page_width)

    def readouts(self, **settings: Any) -> dict:
        """The read-outs at the starting settings, changed by `settings`. Nothing is shown."""
        return self._draw(self._from_start(settings), render=False)

    def move(self, **settings: Any) -> None:
        """Move these controls, put all others back where they started, and draw once."""
        self._moving = True
        try:
            for name, value in self._from_start(settings).items():
                self.widgets[name].value = value
        finally:
            self._moving = False
        self._update()

    def close(self) -> None:
        """Remove the explorer and free its widgets."""
        close(self.view)
        self.canvas.forget()

    def _from_start(self, settings: dict[str, Any]) -> dict[str, Any]:
        return {name: control.start for name, control in self.controls.items()} | settings

    def _open(self) -> None:
        label_width = max(len(control.label) for control in self.controls.values())
        for name, control in self.controls.items():
            self.widgets[name] = control.widget(not self.heavy, label_width)
            # A plain, synchronous observer: the browser drops stale values while it runs.
            self.widgets[name].observe(self._update, "value")
        reset = ipywidgets.Button(description="Reset", layout={"width": "70px"})
        reset.on_click(lambda _button: self.move())
        fitted = {"max_width": "100%", "object_fit": "contain", "margin": "2px 0"}
        self.picture = ipywidgets.Image(format="jpeg", width=self.canvas.page_width, layout=fitted)
        self.status = ipywidgets.HTML(layout={"min_height": "28px"})
        bar = ipywidgets.Box([*self.widgets.values(), reset], layout={"flex_flow": "row wrap"})
        self._update()
        self.view = ipywidgets.VBox([bar, self.picture, self.status])
        if self.error:
            show(self.view, None, _described(self.error), self.canvas.page_width, self.close)
        else:
            settings = {c.label: c.start_name for c in self.controls.values()}
            caption = f"Still picture: run the cell for its controls.\n{_line(settings)}"
            caption = f"{caption}\n{_line(self._shown)}".strip()
            show(self.view, self.canvas.png(), caption, self.canvas.page_width, self.close)

    def _draw(self, settings: dict[str, Any], render: bool = True) -> dict:
        settings = settings | {n: c.delivered(settings[n]) for n, c in self.controls.items()}
        with self.canvas.frame(render) as axes:
            returned = self._body(**dict(zip(self._panels, axes, strict=True)), **settings)
        return dict(returned) if isinstance(returned, Mapping) else {}

    def _update(self, _change: object = None) -> None:
        if self._moving:
            return
        if self.heavy:
            self.status.value = "<i>Working…</i>"
        try:
            self._shown = self._draw({name: w.value for name, w in self.widgets.items()})
        except KeyboardInterrupt:
            self._fail(InterruptedError("Move a control to draw again."))
        except Exception as error:  # raised in a callback, it would be invisible in the browser
            self._fail(error)
        else:
            self.error = None
            self.picture.value = self.canvas.jpeg()
            self.picture.layout.visibility = None
            self.status.value = " &emsp; ".join(
                f'<span style="white-space: nowrap">{html.escape(str(name))}: '
                f"<b>{html.escape(_rounded(value))}</b></span>"
                for name, value in self._shown.items()
            )

    def _fail(self, error: Exception) -> None:
        self.error = error
        self.picture.layout.visibility = "hidden"  # it shows other settings
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename == self._body.__code__.co_filename]
        where = f"\nat: {own[-1].line}" if own and own[-1].line else ""
        self.status.value = (
            '<div role="alert" style="white-space: pre-wrap; line-height: 1.4; padding: 6px 10px; '
            f'border-left: 4px solid #D55E00">{html.escape(_described(error) + where)}</div>'
        )


def _described(error: Exception) -> str:
    return f"The explorer failed. {type(error).__name__}: {error}"


def _rounded(value: object) -> str:
    if isinstance(value, numbers.Integral) or not isinstance(value, numbers.Real):
        return str(value)
    number = float(value)
    if number != number:
        return "undefined"
    if number.is_integer() and abs(number) < 1e9:
        return f"{number:,.0f}"
    return f"{number:,.0f}" if 999.5 <= abs(number) < 1e9 else f"{number:#.3g}".rstrip(".")


def _line(values: dict) -> str:
    return "   ".join(f"{name}: {_rounded(value)}" for name, value in values.items())


def _with_present_globals(body: Any) -> Any:
    """A copy of `body` that keeps what its global names mean now, should they be bound anew.

    Other functions of the notebook that it calls are copied in the same way.
    """
    live = body.__globals__
    kept = {"__builtins__": live["__builtins__"], "__name__": live.get("__name__")}

    def copied(function: Any) -> FunctionType:
        for name in _names(function.__code__):
            if name in live and name not in kept:
                value = kept[name] = live[name]
                if isinstance(value, FunctionType) and value.__globals__ is live:
                    kept[name] = copied(value)
        copy = FunctionType(
            function.__code__, kept, function.__name__, function.__defaults__, function.__closure__
        )
        copy.__kwdefaults__ = function.__kwdefaults__
        return copy

    return copied(body)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
