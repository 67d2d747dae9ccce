"""Giving clusters their digits, once the clusterer has finished without labels."""

import numpy as np

from digitpad.algorithms.contract import Clusterer, Clustering
from digitpad.lab.metrics import count_table


def name_clusters(
    algorithm: Clusterer, clustering: Clustering, labels: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """The classes, and for each cluster an index into them, or -1 where it has no name."""
    if labels is None:
        return np.arange(10), np.full(algorithm.cluster_count, -1)
    classes, y = np.unique(labels, return_inverse=True)
    table = count_table(clustering.assignment, y, (algorithm.cluster_count, len(classes)))
    return classes, np.where(table.any(axis=1), table.argmax(axis=1), -1)
