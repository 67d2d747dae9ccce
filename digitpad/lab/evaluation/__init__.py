"""Judging models: metrics, cross-validation and comparisons."""
