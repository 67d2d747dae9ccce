"""A score never counts a sample that the model was fitted to, however the file has changed."""

from dataclasses import replace

import numpy as np
import pytest

import digitpad
from digitpad.core.errors import BadData
from digitpad.lab.training.runs import Run, evaluate, held_out_samples, run_training
from tests.reference import reference

DIGITS = digitpad.load_dataset("optdigits").limited(300)


def saved(path, images=DIGITS.images, labels=DIGITS.labels):
    np.savetxt(path, np.column_stack([labels, 16 * images.reshape(len(images), -1)]), "%d", ",")
    return digitpad.load_dataset(path)


def relabelled():
    labels = DIGITS.labels.copy()
    labels[:20] = (labels[:20] + 1) % 10
    return labels


@pytest.fixture(params=["knows its samples", "format 1"])
def model(request, tmp_path):
    trained = digitpad.train("svm", saved(tmp_path / "own.csv"), hold_out=True)
    if request.param == "format 1":
        trained = replace(trained, fitted=None, origin=replace(trained.origin, labels=None))
    trained.save(tmp_path / "model.npz")
    return digitpad.load_model(tmp_path / "model.npz")


def test_a_copy_less_one_row_is_scored_on_the_held_out_samples(model, tmp_path):
    results = evaluate(model, saved(tmp_path / "copy.csv", DIGITS.images[1:], DIGITS.labels[1:]))
    assert results.left_out in (239, 240) and results.confusion.sum() == 299 - results.left_out
    assert f"Left out {results.left_out} of 299" in results.notes[0]
    assert np.abs(results.confusion - model.results.confusion).sum() <= 1
    assert len(held_out_samples(model)) == 60


def test_changed_labels_move_no_fitted_sample_into_the_score(model, tmp_path):
    changed = saved(tmp_path / "own.csv", labels=relabelled())
    if model.fitted is None:
        with pytest.raises(BadData, match="not trained on"):
            evaluate(model, changed)
        return
    results = evaluate(model, changed)
    assert results.left_out == 240
    assert results.confusion.sum(axis=0).tolist() == model.results.confusion.sum(axis=0).tolist()


def test_a_test_part_that_repeats_training_samples_loses_them():
    leaky = replace(DIGITS.take(slice(200)), test=DIGITS.take(slice(150, None)))
    results = digitpad.train("lda", leaky).results
    assert (results.left_out, results.confusion.sum()) == (50, 100)


def test_a_model_that_was_only_fitted_knows_its_samples_too():
    model = digitpad.train("lda", DIGITS.take(slice(200)), calibrate=False)
    assert evaluate(model, replace(DIGITS, test=None)).left_out == 200


def test_the_training_error_is_that_of_the_fitted_samples():
    model = digitpad.train("naive-bayes", DIGITS)
    expected = np.mean(model.predict(DIGITS) != DIGITS.labels)
    assert 0 < model.results.metrics["training_error"] == expected
    assert evaluate(model).metrics["training_error"] == expected


def test_arrays_are_scored_as_the_command_scores_their_file(tmp_path):
    model = digitpad.train("lda", 16 * DIGITS.images.reshape(300, -1), DIGITS.labels)
    command = run_training(Run(model.algorithm, saved(tmp_path / "own.csv").name))
    assert model.results.metrics["error"] == command.results.metrics["error"]
    assert (model.origin.samples, command.origin.samples) == (300, 240)


def test_the_shipped_model_knows_semeion_under_any_name():
    data = digitpad.load_dataset(reference("semeion.data")).limited(50)
    with pytest.raises(BadData, match="learned from all 50"):
        evaluate(digitpad.load_model(), replace(data, name="other"))
