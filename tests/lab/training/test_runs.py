import time
from dataclasses import replace

import numpy as np
import pytest

import digitpad
from digitpad.algorithms.registry import make_algorithm
from digitpad.core.errors import BadData
from digitpad.lab.training.runs import Run, cluster, evaluate, run_training


@pytest.fixture
def no_test_part(tmp_path):
    data = digitpad.load_dataset("mnist16").limited(500)
    np.savez(tmp_path / "digits.npz", x_train=data.images, y_train=data.labels)
    return tmp_path / "digits.npz"


def test_a_classifier_holds_out_a_fifth_and_evaluate_finds_it_again(no_test_part):
    model = run_training(Run(make_algorithm("naive-bayes"), str(no_test_part), seed=4))
    assert model.origin.samples == 400 and model.results.confusion.sum() == 100
    assert model.results.metrics["error"] == pytest.approx(
        1 - model.results.confusion.trace() / 100
    )
    renamed = digitpad.load_dataset(no_test_part.rename(no_test_part.with_name("moved.npz")))
    assert evaluate(model, renamed).metrics["error"] == model.results.metrics["error"]


def test_fitted_samples_are_never_scored(no_test_part):
    with pytest.raises(BadData, match="not trained on"):
        evaluate(digitpad.train("naive-bayes", no_test_part))


def test_a_clusterer_uses_everything_and_its_last_frame_is_its_means(no_test_part):
    model = run_training(Run(make_algorithm("kmeans"), str(no_test_part)))
    assert model.origin.samples == 500 and "error" not in model.results.metrics
    data = digitpad.load_dataset(no_test_part)
    assignment = cluster(model, data).assignment
    means = [data.images[assignment == index].mean(axis=0) for index in range(10)]
    np.testing.assert_allclose(model.results.frames[-1].means / 255, means, atol=0.003)
    assert evaluate(model).metrics == pytest.approx(model.results.metrics)


def test_a_model_is_scored_on_another_dataset_through_its_own_framing():
    model = digitpad.train("naive-bayes", digitpad.load_dataset("mnist16").limited(2000))
    mnist = digitpad.load_dataset("mnist").test.take(slice(200))
    assert evaluate(model, mnist).metrics["error"] < 0.25


def test_a_pause_is_not_counted_as_training():
    data = digitpad.load_dataset("optdigits").limited(50)
    started = time.perf_counter()
    model = digitpad.train("naive-bayes", data, calibrate=False, watch=lambda _: time.sleep(0.05))
    assert model.results.seconds <= time.perf_counter() - started - 0.05


def test_a_run_gives_its_command_line():
    run = Run(make_algorithm("kmeans:clusters=12"), "my digits.csv", 500, "centre", 3)
    assert run.command() == (
        "digitpad train kmeans --data 'my digits.csv' --limit 500 --prep centre "
        "--set clusters=12 --seed 3"
    )


def test_a_test_part_is_scored_even_beside_the_samples_that_were_trained_on(no_test_part):
    model = run_training(Run(make_algorithm("naive-bayes"), str(no_test_part)))
    tests = digitpad.load_dataset("mnist16").test.limited(300)
    data = replace(digitpad.load_dataset(no_test_part), test=tests)
    assert evaluate(model, data).confusion.sum() == 300


def test_a_networks_curves_come_as_it_goes_and_never_from_the_test_part(tmp_path):
    data, news = digitpad.load_dataset("optdigits").limited(400), []
    model = digitpad.train("mlp", data, hidden=16, watch=lambda each: news.append(each.partial))
    curves = model.results.error_curves
    live = [len(each.done) for each in news if each is not None]
    assert live == list(range(1, len(curves.done) + 1)) and len(live) > 10
    assert curves.training[0] > curves.training[-1] == model.results.metrics["training_error"]
    spoilt = replace(data, test=replace(data.test, labels=data.test.labels[::-1]))
    digitpad.train("mlp", spoilt, hidden=16).save(tmp_path / "other.npz")
    other = digitpad.load_model(tmp_path / "other.npz").results.error_curves
    np.testing.assert_array_equal(other.validation, curves.validation)


def test_a_models_name_has_its_settings_and_steps():
    model = digitpad.train(
        "svm:prep=pca:9", "optdigits", limit=50, calibrate=False, kernel="linear"
    )
    assert model.name == "svm:kernel=linear after pca:9, optdigits"
