import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.algorithms.fitting import clustered, pixels


@pytest.mark.parametrize("m", [1.05, 1.3])
def test_it_follows_the_papers_formulas_from_the_same_start(m):
    x = pixels(300, "optdigits").astype(float)

    def memberships(centres):
        distances = cdist(x, centres) + 1e-6
        with np.errstate(over="ignore"):
            return 1 / ((distances[:, :, None] / distances[:, None]) ** (2 / (m - 1))).sum(axis=2)

    centres = x[:10]
    for _ in range(4):
        weights = memberships(centres) ** m
        centres = weights.T @ x / weights.sum(axis=0)[:, None]
    found, curve = clustered(f"fuzzy-kmeans:init=first,iterations=5,m={m}", x)
    np.testing.assert_allclose(found.learned["centres"], centres, atol=1e-3)
    np.testing.assert_allclose(found.memberships, memberships(centres), atol=1e-3)
    cost = (memberships(centres) ** m * cdist(x, centres, "sqeuclidean")).sum()
    assert curve[-1] == pytest.approx(cost, rel=1e-4)


def test_it_says_when_it_collapses():
    (note,) = clustered("fuzzy-kmeans:m=2", pixels(300))[0].notes
    assert "collapsed" in note and "merged into one" in note
    assert not clustered("fuzzy-kmeans", pixels(300))[0].notes
