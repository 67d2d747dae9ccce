"""Datasets: the named ones, and one reader for each file format."""
