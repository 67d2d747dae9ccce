from functools import cache

import numpy as np
import pytest
import scipy

import digitpad
from digitpad.algorithms.compiled import spikes
from digitpad.core.errors import BadFile, BadSetting
from digitpad.ink.prototypes import FORMS
from tests.algorithms.fitting import inside
from tests.algorithms.fixed_spikes import RECORDING, simulated


def digits():
    return digitpad.load_dataset("optdigits").limited(600)


@cache
def trained():
    return digitpad.train("spiking", digits(), neurons=60)


def mismatch(images, fields):
    return scipy.spatial.distance.cdist(images.reshape(-1, 64), fields, "cosine").min(axis=1).mean()


def test_potentials_spikes_and_learning_agree_with_brian2():
    with np.load(RECORDING) as brian:
        ours = simulated(brian)
        assert len(brian["spikes"]) > 10
        np.testing.assert_array_equal(ours["spikes"], brian["spikes"])
        np.testing.assert_allclose(ours["potentials"], brian["potentials"], atol=1e-3)
        np.testing.assert_allclose(ours["theta_after"], brian["theta_after"])
        change = brian["weights_after"] - brian["weights"]
        assert change.min() < -1e-4 and change.max() > 1e-3
        np.testing.assert_allclose(ours["weights_after"] - brian["weights"], change, atol=2e-6)


def test_steady_input_charges_the_membrane_as_the_closed_form_says():
    # A spike of weight w in every step holds the conductance at g = w x 1 ms / 0.5 ms.
    steps, g = np.arange(spikes.STEPS), 0.2
    given = {"steps": steps, "inputs": 0 * steps, "theta": np.array([20.0])}
    result = simulated(given | {"weights": np.full((1, 1), g / 2, np.float32)}, spikes.Rule())
    settled = -65 / (1 + g)
    expected = settled + (-65 - settled) * np.exp(-(1 + g) * steps * 0.5 / 100)
    np.testing.assert_allclose(result["potentials"][:, 0], expected, atol=0.1)


def test_inputs_fire_at_their_rates_and_at_random():
    rates = np.repeat(np.array([0, 0.01, 0.06, 0.4], np.float32), 300)
    gaps = np.random.default_rng(0).standard_exponential(1 << 17, dtype=np.float32)
    inputs, begins = spikes.poisson_spikes(rates, gaps, 5)
    counts = np.bincount(inputs, minlength=len(rates)).reshape(4, 300)
    chances = rates[::300] * spikes.STEP
    np.testing.assert_allclose(counts.mean(axis=1), 700 * chances, rtol=0.08)
    np.testing.assert_allclose(counts.var(axis=1), 700 * chances * (1 - chances), rtol=0.25)
    assert begins[350] == pytest.approx(len(inputs) / 2, rel=0.03)


def test_it_learns_the_digits_and_its_fields_are_seen_forming():
    model, test = trained(), digits().test.take(slice(400))
    assert np.mean(model.predict(test.images) == test.labels) > 0.78
    fields = model.learned["weights"].T
    unlearnt = mismatch(test.images, np.random.default_rng(0).random(fields.shape))
    assert mismatch(test.images, fields) < unlearnt / 2
    assert model.results.curve[-5:].mean() < model.results.curve[0]
    first, *_, last = model.results.frames
    assert len(model.results.frames) > 20 and first.sizes is None and last.sizes.sum() == 600


def test_an_image_always_gets_the_same_spikes():
    model, images = trained(), digits().test.images[:20]
    together = model.raw_scores(images)
    np.testing.assert_array_equal(model.raw_scores(images[::-1])[::-1], together)
    np.testing.assert_array_equal(model.raw_scores(images[7:8])[0], together[7])


def test_the_race_and_the_raster_hold_the_very_spikes_that_gave_the_answer():
    model = trained()
    for grid in digits().test.images[:10]:
        (race, raster, given), counts = inside(model, grid), model.raw_scores(grid[None])[0]
        neurons = np.concatenate([each.y for each in raster.series]).astype(int)
        np.testing.assert_array_equal(np.bincount(neurons, minlength=60), counts)
        assert all(min(each.x) >= 0 and max(each.x) < 350 for each in raster.series)
        assert [len(times) for times in race.spikes] == sorted(counts, reverse=True)[:5]
        just_before = np.searchsorted(race.times, race.spikes[0][0]) - 1
        assert 0 <= race.thresholds[0] - race.potentials[0, just_before] < 3
    assert len(given.series[0].x) > 1000
    assert inside(model, 0 * grid)[1].series == []


def test_at_the_published_pace_each_spike_adds_its_published_share_to_theta():
    data = digits().limited(20)
    model = digitpad.train("spiking", data, neurons=1, epochs=1, pace="published", calibrate=False)
    most_spikes = 20 * spikes.MOST_SHOWINGS * spikes.STEPS // spikes.SILENT
    assert 20 + 0.05 * 20 * 4 < model.learned["theta"][0] < 20 + 0.05 * most_spikes / 4


@pytest.mark.parametrize("neurons", [3, 20])
def test_a_small_network_still_answers_every_drawing(neurons):
    model = digitpad.train("spiking", digits().limited(300), neurons=neurons, calibrate=False)
    grids = np.array([model.framing.strokes(forms[0]).grid for forms in FORMS])
    assert model.raw_scores(grids).sum(axis=1).min() >= spikes.ENOUGH_SPIKES


def test_there_may_be_more_neurons_than_digits():
    data = digits().limited(20)
    assert np.mean(digitpad.train("spiking", data).predict(data.images) == data.labels) > 0.8


def test_negative_features_are_refused():
    with pytest.raises(BadSetting, match="cannot come after pca"):
        digitpad.train("spiking", digits(), prep="pca:10")


def test_a_stored_network_whose_arrays_disagree_is_refused(tmp_path):
    model = digitpad.train("spiking", digits().limited(20), neurons=5, epochs=1, calibrate=False)
    model.learned["theta"] = model.learned["theta"][:2]
    model.save(tmp_path / "model.npz")
    with pytest.raises(BadFile, match="damaged"):
        digitpad.load_model(tmp_path / "model.npz")
