"""Judging a model: partitions, resampling, search, performance measures and sensitivity."""
