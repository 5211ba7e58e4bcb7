"""Functions that draw a result on the Axes they are given, one module for each topic.

After `from annlab import plots`, call them as `plots.training.curves(ax, network)`.
"""

import pkgutil
from importlib import import_module
from types import ModuleType


def __dir__() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def __getattr__(topic: str) -> ModuleType:
    if topic not in __dir__():
        raise AttributeError(f"annlab.plots has no topic {topic!r}. It has: {', '.join(__dir__())}")
    return import_module(f"{__name__}.{topic}")
