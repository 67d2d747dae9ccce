"""What the classifiers show of their work is the work that they do."""

from dataclasses import replace

import numpy as np
import pytest

import digitpad
from digitpad.algorithms.contract import Case


def shown(model, image):
    x = model.preparation.apply(image[None])
    scores = model.algorithm.scores(model.learned, x)[0]
    case = Case(x[0], scores, [str(label) for label in model.classes], model.preparation.draw)
    return case, model.algorithm.inside(model.learned, case)


def fitted(text, prep=None):
    data = digitpad.load_dataset("optdigits").limited(100)
    model = digitpad.train(text, data, prep=prep, calibrate=False)
    return model, *shown(model, data.test.images[0])


def test_a_unit_of_the_built_in_network_sees_its_receptive_field_and_nothing_else():
    model = digitpad.load_model()
    # With no negative weight or bias, ink on blank paper excites every unit that can see it.
    positive = {k: np.abs(v) * ("bias" not in k) for k, v in model.learned.items()}
    model = replace(model, learned=positive)
    for cell in [(0, 0), (3, 12), (8, 7), (15, 2)]:
        image = np.zeros((16, 16), np.float32)
        image[cell] = 1
        case, (figure,) = shown(model, image)
        *convolutions, dense, scores = figure.layers
        assert (len(convolutions), dense.activations.shape) == (5, (128,))
        np.testing.assert_array_equal(scores.activations, case.scores)
        for layer in convolutions:
            for place, excited in np.ndenumerate(layer.activations[0] > 0):
                assert excited == image[layer.field.cells(*place)].any()


@pytest.mark.parametrize("layers", [1, 2])
def test_the_votes_of_hidden_units_are_what_silencing_them_would_cost(layers):
    model, case, (_, deciding) = fitted(f"mlp:hidden=16,layers={layers}")
    unit = int(deciding.captions[0].split()[1]) - 1
    weights = model.learned["weights1"].copy()
    weights[unit] *= 0.99
    lost = case.scores - model.algorithm.scores(model.learned | {"weights1": weights}, case.x[None])
    assert -np.diff(lost[0, case.best(2)]) == pytest.approx(deciding.weights[0] / 100, rel=0.02)


def test_ink_times_weights_adds_up_to_the_score():
    model, case, (grid,) = fitted("softmax")
    totals = grid.images[1::2].sum(axis=(1, 2)) + model.learned["bias"][case.best(2)]
    np.testing.assert_allclose(totals, case.scores[case.best(2)], atol=1e-4)


def test_support_vectors_add_up_to_their_machine(monkeypatch):
    monkeypatch.setattr("digitpad.algorithms.svm._SHOWN_VECTORS", 100)
    model, case, (evidence,) = fitted("svm")
    pair = tuple(case.best(2))
    output = model.algorithm.outputs(model.learned, case.x[None])[0][pair]
    assert sum(evidence.weights) + model.learned["biases"][pair] == pytest.approx(output, abs=1e-4)


def test_the_neighbours_are_the_nearest_training_digits():
    _, case, (evidence,) = fitted("knn:neighbours=3")
    images = digitpad.load_dataset("optdigits").limited(100).images
    nearest = np.argsort(np.square(images - case.x.reshape(8, 8)).sum(axis=(1, 2)))[:3]
    np.testing.assert_allclose(evidence.images, images[nearest], atol=1e-6)


@pytest.mark.parametrize("prep", ["pca:10", "gradients"])
@pytest.mark.parametrize("name", ["naive-bayes", "lda", "svm", "knn", "mlp:hidden=8,epochs=2"])
def test_any_preparation_gives_pictures(name, prep):
    images = fitted(name, prep)[2][-1].images
    assert images.ndim == 3 and np.isfinite(images).all() and images.any()
