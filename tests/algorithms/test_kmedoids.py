import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.algorithms.fitting import clustered, pixels


@pytest.mark.parametrize("x", [pixels(400), np.random.default_rng(0).normal(size=(400, 2))])
def test_without_swaps_it_is_park_and_juns_method(x):
    distances, medoids, before = cdist(x, x), list(range(10)), None
    while medoids != before:
        labels, before = distances[medoids].argmin(axis=0), medoids
        groups = [np.flatnonzero(labels == cluster) for cluster in range(10)]
        medoids = [rows[distances[np.ix_(rows, rows)].sum(axis=0).argmin()] for rows in groups]
    found, curve = clustered("kmedoids:init=first,restarts=0,swaps=no", x)
    np.testing.assert_array_equal(found.learned["centres"], x[medoids].astype(np.float32))
    assert curve[-1] == pytest.approx(distances[medoids].min(axis=0).sum(), rel=1e-4)


def test_after_swaps_no_exchange_with_any_sample_gains_much():
    x = pixels(400)
    found, curve = clustered("kmedoids", x)
    distances, to_medoids = cdist(x, x), cdist(found.learned["centres"], x)
    assert (to_medoids.min(axis=1) == 0).all()
    best = min(
        np.minimum(distances, np.delete(to_medoids, cluster, axis=0).min(axis=0)).sum(axis=1).min()
        for cluster in range(10)
    )
    assert best > 0.997 * curve[-1]
    assert curve[-1] < clustered("kmedoids:swaps=no", x)[1][-1]
