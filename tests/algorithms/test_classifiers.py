"""What the classifiers must cope with, beyond the contract of every algorithm."""

from dataclasses import replace

import numpy as np
import pytest

import digitpad
from digitpad.lab.views.outcome import learned_pictures

NAMES = ["naive-bayes", "lda", "softmax", "lasso", "linear-svm", "svm", "mlp"]

pytestmark = [pytest.mark.parametrize("name", NAMES), pytest.mark.filterwarnings("error")]


def digits(count=400):
    return digitpad.load_dataset("optdigits").limited(count)


def fitted(name, data, **options):
    model = digitpad.train(name, data, calibrate=False, **options)
    assert all(np.isfinite(array).all() for array in model.learned.values())
    return model


def accuracy(model, data):
    return np.mean(model.predict(data.images) == data.labels)


def of_classes(data, *labels):
    return data.take(np.flatnonzero(np.isin(data.labels, labels)))


def test_two_classes(name):
    model = fitted(name, of_classes(digits(), 3, 4))
    assert accuracy(model, of_classes(digits().test, 3, 4)) > 0.95


def test_thirty_classes(name):
    def turned(data):
        """Each digit three ways up; a 0 or an 8 is then hard to tell from itself."""
        ways = data.images, data.images.swapaxes(1, 2), 1 - data.images
        labels = np.concatenate([data.labels + 10 * way for way in range(3)])
        return replace(data, images=np.concatenate(ways), labels=labels)

    assert accuracy(fitted(name, turned(digits(200))), turned(digits().test.limited(200))) > 0.8


def test_a_class_of_one_sample_beside_a_very_large_one(name):
    data = digitpad.load_dataset("optdigits")
    counts = {0: 370, 1: 20, 2: 1}
    rows = np.concatenate([np.flatnonzero(data.labels == k)[:n] for k, n in counts.items()])
    model = fitted(name, data.take(rows))
    assert model.classes.tolist() == [0, 1, 2]
    assert accuracy(model, of_classes(data.test, 0, 1)) > 0.9


def test_one_sample_of_each_class(name):
    data = digits(10)
    assert accuracy(fitted(name, data), data) == 1


@pytest.mark.parametrize("grey", [0, 0.7])
def test_images_that_are_all_alike_give_the_commonest_class(name, grey):
    labels = np.repeat([0, 1, 2], [10, 40, 10])
    data = replace(digits(60), images=np.full((60, 8, 8), grey, np.float32), labels=labels)
    assert (fitted(name, data).predict(data.images[:1]) == 1).all()


@pytest.mark.parametrize("prep", ["pca:20", "gradients"])
def test_defaults_suit_other_features(name, prep):
    model = fitted(name, digits(200), prep=prep)
    assert accuracy(model, digits().test.limited(200)) > 0.85
    assert all(np.isfinite(grid.images).all() for grid in learned_pictures(model))


def test_shuffled_labels_give_chance(name):
    data = digits(200)
    model = fitted(name, replace(data, labels=np.random.default_rng(0).permutation(data.labels)))
    assert accuracy(model, data.test) < 0.22


def test_it_has_pictures_and_a_curve_if_it_iterates(name):
    model = fitted(name, digits(100))
    assert learned_pictures(model)[0].images.shape[1:] == (8, 8)
    assert (len(model.results.curve) > 1) != model.algorithm.objective.startswith("None")
