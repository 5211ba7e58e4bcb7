"""A course and lab kit on building neural-network models that can be trusted."""

from importlib import import_module
from typing import Any

# Each name is imported when first used, so that `import annlab` and `annlab --help` are instant.
_HOMES = {
    "load_dataset": "annlab.data.datasets",
    "read_table": "annlab.data.reading",
    "NetworkRegressor": "annlab.network.estimators",
    "NetworkClassifier": "annlab.network.estimators",
    "Study": "annlab.study",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'annlab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
