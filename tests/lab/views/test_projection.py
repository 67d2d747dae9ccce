import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier

from digitpad.data.catalogue import load_dataset
from digitpad.lab.views.projection import Projection


@pytest.fixture(scope="module")
def digits():
    data = load_dataset("optdigits").limited(1500)
    return data.images.reshape(len(data), -1), data.labels


def test_digits_gather_and_others_land_among_them_with_no_help_from_clusters(digits):
    x, labels = digits
    one_cluster = np.zeros(500, dtype=int)
    projection = Projection.fit(x[:500], one_cluster)
    assert trustworthiness(x[:500], projection.places) > 0.95
    placed = projection.place(x[500:1000], one_cluster, np.random.default_rng(0))
    neighbours = KNeighborsClassifier().fit(projection.places, labels[:500])
    assert neighbours.score(placed, labels[500:1000]) > 0.85


@settings(max_examples=15)
@given(st.integers(1, 12), st.integers(1, 40), st.sampled_from([0, 1e-6, 1, 1e4]))
def test_few_or_identical_samples_get_finite_places(count, width, scale):
    rng = np.random.default_rng(count)
    x, clusters = (scale * rng.random((count, width))).astype("f4"), rng.integers(3, size=count)
    projection = Projection.fit(x, clusters)
    for places in projection.places, projection.place(x, clusters, rng):
        assert places.shape == (count, 2) and np.isfinite(places).all()
