import numpy as np
import pytest
from scipy.stats import chisquare
from sklearn.metrics import pairwise_distances

import digitpad
from digitpad.algorithms.centres import starts
from digitpad.algorithms.centres.points import Points
from digitpad.algorithms.registry import make_algorithm
from digitpad.core.threads import no_tick
from tests.algorithms.fitting import pixels


def costs(x):
    distances = pairwise_distances(x.astype(float))
    return (distances / distances.sum(axis=1, keepdims=True)).sum(axis=0)


def test_cost_follows_park_and_juns_formula():
    x = pixels(500)
    np.testing.assert_array_equal(starts.lowest_cost(Points(x), x, 10), np.argsort(costs(x))[:10])


def test_cost_finds_the_same_samples_from_a_pool(monkeypatch):
    monkeypatch.setattr(starts, "_SHORTLIST", 40)
    x = pixels(1000)
    assert set(starts.lowest_cost(Points(x), x[::10], 10)) == set(np.argsort(costs(x))[:10])


def test_kmeans_plus_plus_draws_by_squared_distance():
    x, rng = np.array([[0], [1], [3]], np.float32), np.random.default_rng(0)
    counts = np.zeros((3, 3))
    for _ in range(900):
        drawn = starts.kmeans_plus_plus(x, 2, rng, no_tick)
        counts[tuple(np.searchsorted(x[:, 0], drawn[:, 0]))] += 1
    squares = (x - x.T).astype(float) ** 2
    expected = 300 * squares / squares.sum(axis=1, keepdims=True)
    assert chisquare(counts[squares > 0], expected[squares > 0]).pvalue > 0.01


@pytest.mark.parametrize("name", ["kmeans", "kmedians", "kmedoids", "fuzzy-kmeans"])
@pytest.mark.parametrize("init", ["random", "first", "kmeans++", "cost", "prototypes"])
def test_every_start_leads_somewhere(name, init):
    data = digitpad.load_dataset("optdigits").limited(300)
    model = digitpad.train(name, data, init=init, calibrate=False)
    assert np.mean(model.predict(data.images) == data.labels) > 0.5


def test_with_the_whole_pool_kmeans_plus_plus_finds_a_lone_far_sample():
    x = np.zeros((20_000, 1))
    x[7] = 1
    for seed in range(3):
        algorithm, points = make_algorithm("kmeans:clusters=2,pool=all"), Points(x)
        assert algorithm.first_centres(None, points, np.random.default_rng(seed)).max() == 1
