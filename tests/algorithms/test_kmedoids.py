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


def gain_of_the_best_exchange(text, x, seed=0):
    found, curve = clustered(text, x, seed)
    distances, to_medoids = cdist(x, x), cdist(found.learned["centres"], x)
    assert (to_medoids.min(axis=1) == 0).all()
    best = min(
        np.minimum(distances, np.delete(to_medoids, cluster, axis=0).min(axis=0)).sum(axis=1).min()
        for cluster in range(10)
    )
    return 1 - best / curve[-1]


def test_after_swaps_with_all_candidates_no_exchange_gains_anything():
    assert gain_of_the_best_exchange("kmedoids:candidates=all", pixels(300)) < 1e-4


def test_after_the_usual_swaps_an_exchange_seldom_gains_much():
    x = pixels(400)
    assert np.median([gain_of_the_best_exchange("kmedoids", x, seed) for seed in range(9)]) < 0.006
    assert clustered("kmedoids", x)[1][-1] < clustered("kmedoids:swaps=no", x)[1][-1]


def test_with_all_candidates_it_finds_a_medoid_far_from_the_mean():
    # The outlier drags the mean to the knot at 5, while the medoid stays among the rest.
    x = np.concatenate([[5], np.linspace(0, 1, 200), np.linspace(4.9, 5.1, 60), [1000]])[:, None]
    settings = "kmedoids:clusters=1,init=first,restarts=0,candidates="
    least = cdist(x, x).sum(axis=1).min()
    assert clustered(settings + "all", x)[1][-1] == pytest.approx(least, rel=1e-5)
    assert clustered(settings + "auto", x)[1][-1] > 1.1 * least
