"""Finding the values and rows that do not belong, and deciding what to do with them.

The tests of one column are functions. The detectors of whole rows share one interface, described
in `Detector`. Nothing here deletes a row except `remove`.
"""

from annlab.prepare.outliers.angles import AngleBased, angle_spectrum
from annlab.prepare.outliers.detector import Detector
from annlab.prepare.outliers.models import (
    EllipticEnvelope,
    IsolationForest,
    MedianMAD,
    PCADetector,
)
from annlab.prepare.outliers.one_column import (
    Verdict,
    box_plot_rule,
    dixon,
    dixon_critical,
    generalized_esd,
    grubbs,
    grubbs_critical,
    median_mad,
)
from annlab.prepare.outliers.proximity import (
    Clustering,
    FewNeighbors,
    KNNDistance,
    LocalOutlierFactor,
)
from annlab.prepare.outliers.stem_leaf import stem_and_leaf
from annlab.prepare.outliers.subspaces import Subspaces
from annlab.prepare.outliers.treatment import Cap, Treated, cap, correct, keep, remove

__all__ = [
    "AngleBased",
    "Cap",
    "Clustering",
    "Detector",
    "EllipticEnvelope",
    "FewNeighbors",
    "IsolationForest",
    "KNNDistance",
    "LocalOutlierFactor",
    "MedianMAD",
    "PCADetector",
    "Subspaces",
    "Treated",
    "Verdict",
    "angle_spectrum",
    "box_plot_rule",
    "cap",
    "correct",
    "dixon",
    "dixon_critical",
    "generalized_esd",
    "grubbs",
    "grubbs_critical",
    "keep",
    "median_mad",
    "remove",
    "stem_and_leaf",
]
