"""Preparing data for a network: one module for each topic of chapters 01 to 10."""
