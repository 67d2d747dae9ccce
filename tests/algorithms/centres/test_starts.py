import numpy as np
import pytest
from scipy.stats import chisquare
from sklearn.metrics import pairwise_distances

import digitpad
from digitpad.algorithms.centres import starts
from digitpad.algorithms.centres.points import Points
from tests.algorithms.fitting import pixels


def costs(x):
    distances = pairwise_distances(x.astype(float))
    return (distances / distances.sum(axis=1, keepdims=True)).sum(axis=0)


def test_cost_follows_park_and_juns_formula():
    x = pixels(500)
    np.testing.assert_array_equal(starts.lowest_cost(Points(x), 10), np.argsort(costs(x))[:10])


def test_cost_finds_the_same_samples_from_a_pool(monkeypatch):
    monkeypatch.setattr(starts, "_POOL", 100)
    monkeypatch.setattr(starts, "_SHORTLIST", 40)
    x = pixels(1000)
    assert set(starts.lowest_cost(Points(x), 10)) == set(np.argsort(costs(x))[:10])


def test_kmeans_plus_plus_draws_by_squared_distance():
    x, rng = np.array([[0], [1], [3]], np.float32), np.random.default_rng(0)
    points, counts = Points(x), np.zeros((3, 3))
    for _ in range(900):
        counts[tuple(starts.far_apart(points, 2, rng))] += 1
    squares = (x - x.T).astype(float) ** 2
    expected = 300 * squares / squares.sum(axis=1, keepdims=True)
    assert chisquare(counts[squares > 0], expected[squares > 0]).pvalue > 0.01


@pytest.mark.parametrize("name", ["kmeans", "kmedians", "kmedoids", "fuzzy-kmeans"])
@pytest.mark.parametrize("init", ["random", "first", "kmeans++", "cost", "prototypes"])
def test_every_start_leads_somewhere(name, init):
    data = digitpad.load_dataset("optdigits").limited(300)
    model = digitpad.train(name, data, init=init, calibrate=False)
    assert np.mean(model.predict(data.images) == data.labels) > 0.5
