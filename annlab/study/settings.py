"""The settings of a study, checked before any work is done."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields
from numbers import Real
from typing import Any

from annlab.data.checks import listed, one_of, whole_number
from annlab.network import settings as network_settings
from annlab.network.estimators import NetworkClassifier, NetworkRegressor
from annlab.study.preparation import IMPUTERS, REDUCERS, TRANSFORMS

CHOICES = {
    "task": ("auto", "regression", "classification"),
    "duplicates": ("together", "ignore"),
    "impute": tuple(IMPUTERS),
    "transform": ("auto", *TRANSFORMS),
    "reduce": ("auto", "none", *REDUCERS),
}
COLUMN_LISTS = ("drop", "keep", "categories", "untreated")


@dataclass(eq=False, repr=False)
class Settings:
    """See `Study`, which documents them."""

    target: str
    _: KW_ONLY
    task: str = "auto"
    drop: Sequence[str] = ()
    keep: Sequence[str] = ()
    categories: Sequence[str] = ()
    untreated: Sequence[str] = ()
    ordinal: Mapping[str, Sequence] = field(default_factory=dict)
    test_share: float = 0.2
    group: str | None = None
    time: str | None = None
    duplicates: str = "together"
    impute: str = "median"
    transform: str = "auto"
    reduce: str = "auto"
    features: int | None = None
    networks: Sequence[Mapping[str, Any]] = ()
    candidates: int = 20
    folds: int | None = None
    members: int = 12
    random_state: int = 0

    def __post_init__(self) -> None:
        self.check()

    def check(self) -> None:
        """Refuse a faulty setting, and bring the others to the form that a model file holds."""
        for name, options in CHOICES.items():
            one_of(name, getattr(self, name), options)
        for name, least in (("candidates", 1), ("members", 1), ("random_state", 0)):
            setattr(self, name, whole_number(name, getattr(self, name), least=least))
        self.features = None if self.features is None else whole_number("features", self.features)
        self.folds = None if self.folds is None else whole_number("folds", self.folds, least=2)
        if not (isinstance(self.test_share, Real) and 0 < self.test_share < 1):
            raise ValueError(f"test_share must lie between 0 and 1, not {self.test_share!r}.")
        if self.features and self.reduce in ("auto", "none"):
            raise ValueError(f"features needs reduce to be one of {', '.join(REDUCERS)}.")
        self.target = str(self.target)
        self.group, self.time = (None if n is None else str(n) for n in (self.group, self.time))
        for name in COLUMN_LISTS:
            given = getattr(self, name)
            setattr(self, name, tuple(map(str, [given] if isinstance(given, str) else given)))
        self.ordinal = {str(name): list(map(str, order)) for name, order in self.ordinal.items()}
        if self.group and self.time:
            raise ValueError("Split by group or by time, not by both.")
        if self.target in (self.group, self.time, *self.drop):
            raise ValueError(f"The target {self.target!r} cannot be dropped, or split by.")
        if both := set(self.drop) & set(self.keep):
            raise ValueError(f"Column {both.pop()!r} is in both drop and keep.")
        listed = [self.networks] if not isinstance(self.networks, list | tuple) else self.networks
        self.networks = tuple(map(_checked_network, listed))

    def named_columns(self) -> list[str]:
        """Every column that a setting names."""
        lists = (name for setting in COLUMN_LISTS for name in getattr(self, setting))
        return [self.target, *filter(None, (self.group, self.time)), *lists, *self.ordinal]

    def changed_settings(self) -> dict[str, Any]:
        """The target, and each setting that is not at its default."""
        usual = Settings("")
        names = (setting.name for setting in fields(Settings))
        return {n: getattr(self, n) for n in names if getattr(self, n) != getattr(usual, n)}

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in self.changed_settings().items())
        return f"{type(self).__name__}({listed})"


def _checked_network(options: Any) -> dict[str, Any]:
    if not isinstance(options, Mapping):
        raise ValueError(
            "networks takes dicts of network settings, such as {'hidden': (16,)}, "
            f"not a {type(options).__name__}: a model file can hold only annlab's own networks."
        )
    known = NetworkRegressor().get_params() | NetworkClassifier().get_params()
    if unknown := set(options) - (set(known) - {"random_state"}):
        raise ValueError(f"networks cannot set {listed(unknown)}. See help(NetworkRegressor).")
    shared = {name: value for name, value in options.items() if name != "class_weight"}
    network_settings.check(network := NetworkRegressor(**shared))
    hidden = network_settings.hidden_sizes(network.hidden)
    network_settings.activation_codes(network.activation, len(hidden))
    if options.get("class_weight") not in (None, "balanced"):
        raise ValueError("In a study, class_weight can only be 'balanced'.")
    return {**options, "hidden": hidden}
