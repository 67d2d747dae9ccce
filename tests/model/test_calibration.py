from dataclasses import replace

import numpy as np
import pytest
from scipy.special import softmax

import digitpad
from digitpad.algorithms.naive_bayes import NaiveBayes
from digitpad.lab.training import held_out as holding_out
from digitpad.lab.training.runs import Run, run_training
from digitpad.lab.views.confidence import error_against_accepted
from digitpad.model.calibration import Acceptance, Calibration


@pytest.mark.parametrize("exaggeration", [0.001, 1, 500])
def test_the_true_temperature_is_found_at_any_scale(exaggeration):
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 4, (4000, 10))
    truth, answers = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1), logits.argmax(axis=1)
    calibration = Calibration.fit(exaggeration * logits, answers, answers == truth)
    found = calibration.probabilities(exaggeration * logits)
    assert np.abs(found - softmax(logits, axis=1)).max(axis=1).mean() < 0.03
    sure = found.max(axis=1) >= calibration.sure
    assert sure.any() and np.mean(answers[sure] != truth[sure]) <= 0.01


def test_the_acceptance_curve_counts_from_the_most_confident():
    confidence, right = np.array([0.5, 0.9, 0.7, 0.7]), np.array([False, True, True, False])
    acceptance = Acceptance.of(confidence, right, sure=0.7)
    assert acceptance.shares.tolist() == [0.25, 0.75, 1]
    assert acceptance.errors.tolist() == [0, 1 / 3, 0.5]
    assert (acceptance.sure_share, acceptance.sure_error) == (0.75, 1 / 3)


@pytest.mark.parametrize(
    ("algorithm", "name"),
    [
        ("naive-bayes", "optdigits"),
        ("naive-bayes", "mnist16"),
        ("kmeans:init=prototypes", "optdigits"),
    ],
)
def test_confidence_matches_accuracy_on_the_test_part_without_seeing_it(algorithm, name):
    data = digitpad.load_dataset(name)
    model = digitpad.train(algorithm, data)
    assert digitpad.train(algorithm, replace(data, test=None)).calibration == model.calibration
    confidence = model.probabilities(data.test.images).max(axis=1)
    right = model.predict(data.test.images) == data.test.labels
    for third in np.array_split(np.argsort(confidence), 3):
        assert confidence[third].mean() == pytest.approx(right[third].mean(), abs=0.07)
    plain = digitpad.train(algorithm, data, calibrate=False)
    assert right.mean() > np.mean(plain.predict(data.test.images) == data.test.labels) - 0.002


def test_a_model_that_only_memorises_is_not_confident():
    data = digitpad.load_dataset("mnist16").limited(300)
    rng = np.random.default_rng(0)
    noise = replace(data, images=rng.random(data.images.shape, np.float32).round())
    model = digitpad.train("naive-bayes", noise)
    assert np.mean(model.predict(noise.images) == noise.labels) > 0.8
    assert model.probabilities(noise.images).max(axis=1).mean() < 0.4
    assert model.calibration.sure > 1


@pytest.mark.parametrize("shuffled", [True, False])
def test_spare_samples_are_never_fitted_ones(shuffled):
    data = digitpad.load_dataset("mnist16").limited(9000)
    data = replace(data, images=np.arange(9000), shuffled=shuffled)
    fitted, spare = holding_out.kept_back(data, 0)
    assert len(spare) == 450 and sorted([*fitted.images, *spare.images]) == list(range(9000))
    spare = holding_out.beyond_limit(data, 500, 3)
    assert len(spare) == 2000 and not np.isin(spare.images, data.limited(500, 3).images).any()


@pytest.mark.parametrize("labels", [[0, 1], [0, 0, 0, 1], [*"aabbbc"], [0] * 30 + [1, 2]])
@pytest.mark.parametrize("algorithm", ["naive-bayes", "kmeans:clusters=2"])
def test_tiny_and_uneven_data_trains_and_is_never_sure(algorithm, labels):
    data = digitpad.load_dataset("optdigits").take(slice(len(labels)))
    model = digitpad.train(algorithm, replace(data, labels=np.array(labels)))
    np.testing.assert_allclose(model.probabilities(data.images).sum(axis=1), 1)
    assert model.calibration.sure > 1


def test_a_run_shows_and_saves_its_error_against_the_share_accepted(tmp_path):
    run_training(Run(NaiveBayes(), "optdigits")).save(tmp_path / "model.npz")
    model = digitpad.load_model(tmp_path / "model.npz")
    curve, sure = error_against_accepted(model.results).series
    assert curve.x[-1] == 100 and curve.y[-1] == pytest.approx(100 * model.results.metrics["error"])
    assert sure.y[0] < 2 and sure.x[0] > 30 and model.calibration.samples == 765
