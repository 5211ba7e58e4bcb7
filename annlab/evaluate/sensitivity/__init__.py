"""Which inputs a fitted model leans on, and how. None of this shows what causes the target."""

from annlab.evaluate.sensitivity.permutation import permutation_importance
from annlab.evaluate.sensitivity.profiles import lek_profiles

__all__ = ["lek_profiles", "permutation_importance"]
