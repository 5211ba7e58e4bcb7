"""The eight stages, chained for a table of your own."""

from annlab.study.workflow import Study

__all__ = ["Study"]
