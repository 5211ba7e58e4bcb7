"""Where the chapters and the data sets are: inside an installed wheel, or beside a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

DATASETS = _ROOT / "datasets"
NOTEBOOKS = _ROOT / "notebooks"
