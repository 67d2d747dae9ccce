from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import scipy

import digitpad
from digitpad.algorithms.contract import Clustering
from digitpad.core.errors import BadSetting
from digitpad.features.chain import Preparation, parse_steps
from digitpad.ink.prototypes import FORMS
from digitpad.lab.naming import name_by_hand, name_by_labels, prepared_prototypes


@cache
def mnist():
    data = digitpad.load_dataset("mnist")
    return replace(data.limited(2000), test=data.test.limited(1000))


@cache
def small_clusterer():
    return digitpad.train("kmeans", digitpad.load_dataset("optdigits").limited(200))


def test_prototypes_name_spectral_clusters_whatever_the_labels_say():
    data = mnist()
    shuffled = replace(data, labels=np.random.default_rng(0).permutation(data.labels))
    model = digitpad.train("spectral", shuffled, naming="prototypes")
    assert np.mean(model.predict(data.test.images) == data.test.labels) > 0.96
    unlabelled = digitpad.train("spectral", replace(data, labels=None))
    images = data.test.images[:100]
    np.testing.assert_array_equal(model.probabilities(images), unlabelled.probabilities(images))
    drawn = [digitpad.recognise(forms[0], unlabelled).digit for forms in FORMS]
    assert drawn == list(range(10))


@pytest.mark.parametrize("algorithm", ["kmeans:clusters=30,restarts=0", "spiking:neurons=50"])
def test_prototypes_lose_little_to_labels(algorithm):
    data, accuracies = mnist(), []
    for naming in ("majority", "prototypes"):
        model = digitpad.train(algorithm, data.limited(1000), naming=naming, calibrate=False)
        accuracies.append(np.mean(model.predict(data.test.images) == data.test.labels))
    assert accuracies[1] > accuracies[0] - 0.04


def test_prototypes_do_not_expect_all_ten_digits():
    data = mnist().take(np.flatnonzero(np.isin(mnist().labels, (3, 4, 7))))
    model = digitpad.train("spectral", replace(data, labels=None), clusters=3, calibrate=False)
    assert sorted(model.classes[model.cluster_names]) == [3, 4, 7]


@pytest.mark.parametrize("prep", ["", "binarise,centre", "deskew,gradients,pca:20"])
def test_starting_centres_pass_through_any_preparation(prep):
    data = mnist().limited(500)
    preparation, x = Preparation.fit(parse_steps(prep), data.images, np.random.default_rng(0))
    centres = prepared_prototypes(data.framing, preparation)[:10]
    means = [x[data.labels == digit].mean(axis=0) for digit in range(10)]
    matches = scipy.optimize.linear_sum_assignment(scipy.spatial.distance.cdist(centres, means))
    assert matches[1].tolist() == list(range(10))


def test_a_neuron_is_named_for_the_digit_that_drives_it_most_on_average():
    responses = scipy.sparse.csr_array(np.array([[2, 1, 0]] * 3 + [[3, 0, 0]], np.uint8))
    clustering = Clustering({}, np.zeros(4, int), responses=responses)
    classes, names = name_by_labels(clustering, 3, np.array([5, 5, 5, 8]))
    assert classes.tolist() == [5, 8] and names.tolist() == [1, 0, -1]


def test_a_name_given_by_hand_is_answered_with_and_saved(tmp_path):
    model, images = small_clusterer(), digitpad.load_dataset("optdigits").images[:100]
    name = (model.cluster_names[2] + 1) % 10
    name_by_hand(model, 2, str(name)).save(tmp_path / "named.npz")
    expected = np.where(model.raw_scores(images).argmax(axis=1) == 2, name, model.predict(images))
    assert (expected != model.predict(images)).any()
    np.testing.assert_array_equal(
        digitpad.load_model(tmp_path / "named.npz").predict(images), expected
    )
    assert name_by_hand(model, 2, None).cluster_names[2] == -1


@pytest.mark.parametrize("labels", [np.array([2, 7]), np.array(["a", "b"])])
def test_a_digit_that_the_labels_lack_can_be_given(labels):
    model = replace(small_clusterer(), classes=labels, cluster_names=np.array([0, 1, -1] + [1] * 7))
    named = name_by_hand(model, 9, 4)
    names = [named.classes[name].item() if name >= 0 else None for name in named.cluster_names]
    assert names[:3] == [*labels.tolist(), None] and str(names[9]) == "4"


@pytest.mark.parametrize(("cluster", "name"), [(10, 1), (-1, 1), (0, "seven"), (0, 12)])
def test_a_bad_name_or_cluster_is_refused(cluster, name):
    with pytest.raises(BadSetting):
        name_by_hand(small_clusterer(), cluster, name)
