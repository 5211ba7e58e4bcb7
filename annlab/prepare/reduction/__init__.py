"""Making a table smaller: fewer columns that say nearly the same, or fewer rows."""

from annlab.prepare.reduction.columns import (
    FeatureAgglomeration,
    LinearReducer,
    PrincipalComponents,
    RandomProjection,
    dimensions_needed,
    distance_ratios,
)
from annlab.prepare.reduction.how_many import ComponentCurve, add_components
from annlab.prepare.reduction.rows import ClusterPrototypes

__all__ = [
    "ClusterPrototypes",
    "ComponentCurve",
    "FeatureAgglomeration",
    "LinearReducer",
    "PrincipalComponents",
    "RandomProjection",
    "add_components",
    "dimensions_needed",
    "distance_ratios",
]
