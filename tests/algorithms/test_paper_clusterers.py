"""What the clusterers of the two papers have in common, and the papers' figures."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.special import softmax
from threadpoolctl import threadpool_limits

import digitpad
from digitpad.algorithms.registry import make_algorithm
from digitpad.features.chain import Preparation, parse_steps
from digitpad.lab.training.trainer import clustering_metrics
from tests.algorithms.fitting import clustered, inside, pixels
from tests.reference import reference

EVERY = ["kmeans", "kmedians", "kmedoids", "fuzzy-kmeans", "em", "em:init=random", "nmf"]
TABLE_1 = {  # purity, miscategorisation, SSE
    "kmeans:init=random,restarts=0": (0.5929, 0.3927, 66_845),
    "kmedians:init=random,restarts=0": (0.5412, 0.4599, 67_800),
    "fuzzy-kmeans:init=random": (0.6045, 0.3889, 66_618),
    "em:init=random": (0.4982, 0.4901, 70_881),
    "em:init=kmeans": (0.6211, 0.3652, 67_092),
    "nmf": (0.4307, 0.5289, 79_940),
}
AWKWARD = {
    "blank": np.zeros((30, 16)),
    "all the same": np.full((30, 16), 0.7),
    "three kinds": np.tile(np.eye(3, 16), (10, 1)),
    "a sample each": np.random.default_rng(0).random((10, 16)),
}


def mean_metrics(text, data, prep="", runs=15):
    _, x = Preparation.fit(parse_steps(prep), data.images, np.random.default_rng(0))
    found = (clustered(text, x, seed)[0] for seed in range(runs))
    rows = [clustering_metrics(data, clustering, quick=True) for clustering in found]
    return {name: np.mean([row[name] for row in rows]) for name in rows[0]}


@pytest.mark.parametrize("text", TABLE_1)
def test_roeger_and_frezzas_table(text):
    found = mean_metrics(text, digitpad.load_dataset(reference("semeion.data")))
    purity, miscategorisation, sse = TABLE_1[text]
    assert found["purity"] > purity - 0.04
    assert found["miscategorisation"] < miscategorisation + 0.04
    assert found["sse"] == pytest.approx(sse, rel=0.02)


@pytest.mark.parametrize("prep", ["pca:80", "binarise:130,centre"])
def test_jiang_pham_and_xus_accuracy(prep):
    data = digitpad.load_dataset("mnist").limited(2000)
    assert mean_metrics("kmeans", data, prep, runs=3)["cluster_accuracy"] > 0.57


def test_medoids_of_2000_digits():
    data = digitpad.load_dataset("mnist").limited(2000)
    assert mean_metrics("kmedoids", data, runs=3)["purity"] > 0.42


@pytest.mark.parametrize("text", EVERY)
def test_the_objective_never_moves_the_wrong_way(text):
    for seed in range(3):
        curve = clustered(text, pixels(400, "mnist16"), seed)[1]
        falls = -np.diff(curve) if not text.startswith("em") else np.diff(curve)
        assert len(curve) > 1 and (falls > -1e-6 * abs(curve[-1])).all()


@pytest.mark.parametrize("text", EVERY)
def test_the_model_puts_its_samples_where_the_fit_did(text):
    found, _ = clustered(text, pixels(300))
    scores = make_algorithm(text).scores(found.learned, pixels(300))
    np.testing.assert_array_equal(scores.argmax(axis=1), found.assignment)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", [*EVERY, "kmeans:init=cost", "kmedoids:clusters=1"])
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_samples_give_no_nan(text, kind):
    found, curve = clustered(text, AWKWARD[kind])
    scores = make_algorithm(text).scores(found.learned, np.eye(16, dtype=np.float32))
    assert all(np.isfinite(array).all() for array in [curve, scores, *found.learned.values()])
    if found.memberships is not None:
        np.testing.assert_allclose(found.memberships.sum(axis=1), 1, atol=1e-5)


@pytest.mark.parametrize("name", ["kmeans", "kmedians", "kmedoids", "fuzzy-kmeans", "em", "nmf"])
def test_the_number_of_threads_changes_nothing(name):
    found = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            found.append(clustered(f"{name}:iterations=3", pixels(2000))[0].learned)
    np.testing.assert_equal(*found)


@pytest.mark.parametrize("name", ["kmeans", "kmedians", "kmedoids", "fuzzy-kmeans", "em", "nmf"])
def test_the_centres_shown_are_those_that_decided(name):
    data = digitpad.load_dataset("optdigits").limited(200)
    model, image = digitpad.train(name, data, calibrate=False), data.test.images[0]
    shown, shares = inside(model, image)[0], softmax(model.raw_scores(image[None])[0])
    best = np.argsort(-model.raw_scores(image[None])[0], kind="stable")[:6]
    assert [caption.split()[0] for caption in shown.captions] == list(map(str, best))
    centres = model.algorithm.pictures(model.learned)[0].rows[best]
    np.testing.assert_allclose(shown.images.reshape(6, -1), centres, atol=1e-6)
    distances = cdist(image.reshape(1, -1), centres, "cityblock" if "medians" in name else "euclid")
    expected = shares[best] if model.algorithm.soft else distances.min() / distances[0]
    np.testing.assert_allclose(shown.weights, expected, atol=1e-5)
