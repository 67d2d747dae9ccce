import numpy as np
import pytest
from sklearn.cluster import KMeans

from tests.algorithms.fitting import clustered, pixels


@pytest.mark.parametrize(("samples", "clusters"), [(501, 10), (300, 7), (4500, 12)])
def test_it_agrees_with_scikit_learn_from_the_same_start(samples, clusters):
    x = pixels(samples)
    oracle = KMeans(clusters, init=x[:clusters], n_init=1, tol=0, max_iter=12).fit(x)
    found, _ = clustered(f"kmeans:init=first,restarts=0,iterations=12,clusters={clusters}", x)
    np.testing.assert_allclose(found.learned["centres"], oracle.cluster_centers_, atol=1e-4)
    np.testing.assert_array_equal(found.assignment, oracle.labels_)


def test_the_curve_ends_at_the_squared_error():
    x = pixels(500)
    found, curve = clustered("kmeans", x)
    error = np.square(x - found.learned["centres"][found.assignment]).sum(dtype=float)
    assert curve[-1] == pytest.approx(error, rel=1e-5)


def test_restarts_lower_the_cost():
    costs = [
        [clustered(f"kmeans:restarts={restarts}", pixels(500), seed)[1][-1] for restarts in (0, 3)]
        for seed in range(5)
    ]
    once, restarted = np.transpose(costs)
    assert (restarted <= once).all() and restarted.mean() < once.mean()


@pytest.mark.parametrize("name", ["kmeans", "kmedians", "kmedoids"])
def test_an_empty_cluster_is_seeded_again(name):
    x = np.concatenate([np.tile(pixels(300)[:1], (10, 1)), pixels(300)])
    found, _ = clustered(f"{name}:init=first,restarts=0", x)
    assert len(np.unique(found.learned["centres"], axis=0)) == 10
    assert np.bincount(found.assignment, minlength=10).all()
