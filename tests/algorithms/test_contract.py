"""What every registered algorithm must do. A new one is picked up without any edit here."""

from functools import cache

import numpy as np
import pytest

import digitpad
from digitpad.algorithms.contract import Clusterer
from digitpad.algorithms.registry import algorithm_types
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Cancelled
from digitpad.lab.views.outcome import learned_pictures

pytestmark = pytest.mark.parametrize("name", algorithm_types())

SMALL = {"neurons": 40}


def digits():
    return digitpad.load_dataset("optdigits").limited(300)


def fitted(name, data=None, **options):
    declared = {setting.name for setting in algorithm_types()[name].settings()}
    small = {key: value for key, value in SMALL.items() if key in declared}
    return digitpad.train(
        name, data or digits(), **{"seed": 1, "calibrate": False, **small, **options}
    )


@cache
def trained(name):
    return fitted(name, calibrate=True)


def unseen():
    return digits().test.take(slice(200))


def test_it_explains_itself(name):
    kind = algorithm_types()[name]
    assert kind.title and kind.objective
    assert kind.explanation().endswith(".") and not kind.explanation().startswith(
        kind.__name__ + "("
    )
    assert all(setting.help.endswith(".") for setting in kind.settings())


def test_it_learns(name):
    accuracy = np.mean(trained(name).predict(unseen().images) == unseen().labels)
    assert accuracy > (0.4 if issubclass(algorithm_types()[name], Clusterer) else 0.75)


def test_probabilities_are_probabilities(name):
    images = np.concatenate([unseen().images[:20], np.zeros((1, 8, 8)), np.ones((1, 8, 8))])
    probabilities = trained(name).probabilities(images)
    assert probabilities.shape == (22, 10) and (probabilities >= 0).all()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-4)


def test_an_answer_does_not_depend_on_the_other_images(name):
    model, images = trained(name), unseen().images[:8]
    alone = np.concatenate([model.probabilities(image[None]) for image in images])
    np.testing.assert_allclose(alone, model.probabilities(images), atol=1e-2)


def test_the_same_seed_gives_the_same_model(name):
    first, second = (fitted(name, digits().limited(100)) for _ in range(2))
    assert first.learned.keys() == second.learned.keys()
    for key, array in first.learned.items():
        np.testing.assert_array_equal(array, second.learned[key])


def test_it_can_be_cancelled(name):
    def watch(progress):
        assert 0 <= progress.done <= 1
        if progress.stage == "Training" and progress.done < 1:
            raise Cancelled

    with pytest.raises(Cancelled):
        fitted(name, watch=watch)


def test_it_survives_saving_and_loading(name, tmp_path):
    model, images = trained(name), unseen().images[:30]
    model.save(tmp_path / "model.npz")
    loaded = digitpad.load_model(tmp_path / "model.npz")
    assert loaded.algorithm == model.algorithm
    assert loaded.results.metrics == model.results.metrics
    np.testing.assert_array_equal(loaded.probabilities(images), model.probabilities(images))


def test_what_it_learned_can_be_shown(name):
    for grid in learned_pictures(trained(name)):
        assert grid.images.ndim == 3 and np.isfinite(grid.images).all()
        assert len(grid.captions) in (0, len(grid.images))
    assert np.isfinite(trained(name).results.curve).all()


def test_duplicates_and_blank_images_give_no_nan(name):
    data = digits().limited(10).take(np.tile(np.arange(10), 6))
    data.images[::10] = 0
    assert np.isfinite(fitted(name, data).probabilities(data.images[:10])).all()


def test_bad_settings_are_refused_by_name(name):
    with pytest.raises(BadSetting, match="no setting called 'colour'"):
        fitted(name, colour=1)
    for setting in algorithm_types()[name].settings():
        bad = ["nonsense", float("nan"), [1]]
        if setting.low is not None:
            bad += [setting.low - 1, setting.high * 2 + 1]
        for value in bad:
            with pytest.raises(BadSetting, match=setting.name):
                fitted(name, **{setting.name: value})
