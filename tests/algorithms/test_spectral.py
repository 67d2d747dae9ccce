import numpy as np
import pytest
from sklearn.datasets import make_circles
from sklearn.metrics import adjusted_rand_score

import digitpad
from digitpad.algorithms.contract import Samples
from digitpad.algorithms.spectral import Spectral
from digitpad.core.progress import silent
from digitpad.features.contract import Layout
from tests.algorithms.fitting import inside
from tests.reference import reference


def clustered(x, **settings):
    samples = Samples(x.astype(np.float32), Layout(x.shape[1], signed=True))
    return Spectral(**settings).fit(samples, np.random.default_rng(0), silent)


TEXTBOOK = {"directions": "all", "search": "exact", "merging": "no"}


@pytest.mark.parametrize("settings", [{}, TEXTBOOK])
def test_it_parts_one_ring_from_another_and_places_new_points(settings):
    x, rings = make_circles(800, factor=0.4, noise=0.04, random_state=0)
    found = clustered(x[:600], clusters=2, **settings)
    placed = Spectral(clusters=2, **settings).scores(found.learned, np.float32(x[600:])).argmax(1)
    assert adjusted_rand_score(rings, np.concatenate([found.assignment, placed])) == 1


@pytest.mark.parametrize("seed", range(3))
def test_semeions_rare_kind_of_1_does_not_take_a_cluster(seed):
    model = digitpad.train("spectral", reference("semeion.data"), seed=seed)
    assert model.results.metrics["matched_accuracy"] > 0.92


def test_copies_of_each_digit_do_not_break_the_graph_up():
    data = digitpad.load_dataset("optdigits").limited(300)
    model = digitpad.train("spectral", data.take(np.tile(np.arange(300), 12)))
    assert model.results.metrics["purity"] > 0.75


@pytest.mark.parametrize(
    ("samples", "clusters"), [(1, 1), (2, 2), (10, 10), (11, 10), (60, 1), (90, 40)]
)
def test_any_number_of_clusters_up_to_the_samples(samples, clusters):
    x = np.random.default_rng(0).random((samples, 70))
    found = clustered(x, clusters=clusters)
    assert found.assignment.shape == (samples,) and found.assignment.max() < clusters
    assert len(np.unique(found.assignment)) >= 0.9 * clusters
    assert np.isfinite(
        Spectral(clusters=clusters).scores(found.learned, x.astype(np.float32))
    ).all()


def test_noise_gets_less_confidence_than_digits():
    data = digitpad.load_dataset("optdigits").limited(600)
    model = digitpad.train("spectral", data)
    noise = np.random.default_rng(0).random((50, 8, 8))
    assert model.probabilities(noise).max(axis=1).mean() < 0.75
    assert model.probabilities(data.test.images[:50]).max(axis=1).mean() > 0.85


def test_the_neighbours_shown_are_the_nearest_training_digits():
    data = digitpad.load_dataset("optdigits").limited(200)
    model = digitpad.train("spectral", data, prep="none", calibrate=False, **TEXTBOOK)
    image = data.test.images[0]
    (shown,) = inside(model, image)
    nearest = np.argsort(np.square(data.images - image).sum(axis=(1, 2)))[:10]
    np.testing.assert_allclose(shown.images, data.images[nearest], atol=1e-4)
    assert (np.diff(shown.weights) < 0).all()
