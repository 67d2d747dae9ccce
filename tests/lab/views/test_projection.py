import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.manifold import trustworthiness
from sklearn.neighbors import KNeighborsClassifier

from digitpad.algorithms.registry import make_algorithm
from digitpad.data.catalogue import load_dataset
from digitpad.lab.training.runs import Run, run_training
from digitpad.lab.views.projection import Projection
from digitpad.lab.views.survey import survey


@pytest.fixture(scope="module")
def digits():
    data = load_dataset("optdigits").limited(1500)
    return data.images.reshape(len(data), -1), data.labels


def test_digits_gather_and_others_land_among_them(digits):
    x, labels = digits
    projection = Projection.fit(x[:500])
    assert trustworthiness(x[:500], projection.places) > 0.95
    placed = projection.place(x[500:1000], np.random.default_rng(0))
    neighbours = KNeighborsClassifier().fit(projection.places, labels[:500])
    assert neighbours.score(placed, labels[500:1000]) > 0.85


def test_the_map_is_the_same_whatever_the_clusters():
    runs = (Run(make_algorithm(f"kmeans:clusters={k}"), "optdigits", 120) for k in (2, 9))
    few, many = map(run_training, runs)
    assert np.array_equal(survey(few).places, survey(many).places)


@settings(max_examples=15)
@given(st.integers(1, 12), st.integers(1, 40), st.sampled_from([0, 1e-6, 1, 1e4]))
def test_few_or_identical_samples_get_finite_places(count, width, scale):
    rng = np.random.default_rng(count)
    x = (scale * rng.random((count, width))).astype("f4")
    projection = Projection.fit(x)
    for places in projection.places, projection.place(x, rng):
        assert places.shape == (count, 2) and np.isfinite(places).all()
