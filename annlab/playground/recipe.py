"""Python code that rebuilds the playground's network, weight for weight."""

from typing import Any

import numpy as np

from annlab.playground.training import Stage, Training


def code(training: Training) -> str:
    """A script that ends with the trained pipeline in `model`. It repeats every change made."""
    problem, settings = training.problem, training.settings
    stages = list(training.stages)
    if not stages or stages[-1].settings != settings:
        stages.append(Stage(settings, 0))
    kind, target = type(training.network).__name__, _plain(problem.target)
    columns = [_plain(name) for name in problem.columns]
    if problem.own is None:
        generators = ["from annlab.data import synthetic"]
        source = [f"rows = synthetic.{problem.generator.__name__}({_listed(problem.arguments)})"]
    else:
        generators = []
        source = [
            "# `table` is the DataFrame that you gave to the playground.",
            f"rows = table[{[*columns, target]!r}].dropna()",
        ]
    parameters = stages[0].settings.network_parameters()
    lines = [
        "from sklearn.pipeline import make_pipeline",
        "from sklearn.preprocessing import FunctionTransformer, StandardScaler",
        "",
        f"from annlab import {kind}",
        *generators,
        "from annlab.playground.problem import split",
        "from annlab.prepare.terms import terms",
        "",
        *source,
        f"X, y = rows[{columns!r}], rows[{target!r}]",
        f"training, validation = split(y, {settings.training_share}, "
        f"is_class={problem.classes is not None}, random_state={settings.sample})",
        f"inputs = FunctionTransformer(terms, kw_args={ {'names': list(settings.inputs)} })",
        f"network = {kind}(",
        *(f"    {name}={value!r}," for name, value in parameters.items()),
        f"    epochs={stages[0].epochs},",
        ")",
        "model = make_pipeline(StandardScaler(), inputs, network)",
        "model.fit(X.iloc[training], y.iloc[training])",
    ]
    for stage in stages[1:]:
        earlier, parameters = parameters, stage.settings.network_parameters()
        if changed := {name: new for name, new in parameters.items() if new != earlier[name]}:
            lines.append(f"network.set_params({_listed(changed)})")
        if stage.epochs:
            data = "model[:-1].transform(X.iloc[training]), y.iloc[training]"
            lines.append(f"network.continue_fit({data}, epochs={stage.epochs})")
    return "\n".join([*lines, "model.score(X.iloc[validation], y.iloc[validation])"])


def _listed(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())


def _plain(name: Any) -> Any:
    """A column's name as a built-in type, whose `repr` needs no import."""
    return name.item() if isinstance(name, np.generic) else name
