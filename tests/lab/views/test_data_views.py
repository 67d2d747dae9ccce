from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from digitpad import load_dataset
from digitpad.features.chain import step_types
from digitpad.lab.views.centring import centring
from digitpad.lab.views.preparation import examples, fitted_preparation, preparation_stages
from digitpad.lab.views.samples import first_digits


@pytest.fixture(scope="module")
def data():
    return load_dataset("mnist16").limited(400)


def test_centring_gathers_the_centres_and_sharpens_the_means(data):
    shown = centring(data)
    astray, stored, centred = shown.centres.series
    row, column = ndimage.center_of_mass(data.images[0])
    assert (stored.x[0], stored.y[0]) == pytest.approx((column - 8, 8 - row), abs=1e-4)
    assert np.std(astray.x) > 2 and np.quantile(np.abs(centred.x), 0.9) <= 0.5
    blurred, before, after = (each.figure.images for each in shown.means)
    assert np.allclose(before[3], data.images[data.labels == 3].mean(axis=0))
    assert blurred.max(axis=(1, 2)).mean() < 0.7 * after.max(axis=(1, 2)).mean()


@pytest.mark.parametrize("count", [1, 30])
@pytest.mark.parametrize("labelled", [True, False])
def test_every_view_takes_few_or_unlabelled_samples(data, count, labelled):
    few = data.take(slice(count)) if labelled else replace(data.take(slice(count)), labels=None)
    assert len(centring(few).means) == 3
    assert len(examples(few, None, 0)) == min(count, 10)
    assert len(first_digits(few, 60).images) == count


@pytest.mark.parametrize("name", step_types())
def test_every_step_has_a_picture(data, name):
    prep = f"{name}:5" if name in ("autoencoder", "pca") else name
    fitted = fitted_preparation(data.take(slice(40)), prep)
    shown = data.take(examples(data, None, 0))
    before, after = (each.figure for each in preparation_stages(fitted, shown))
    assert before.captions == after.captions == list("0123456789")
    assert len(after.images) == 10 and np.isfinite(after.images).all() and after.images.any()


def test_a_sorted_file_is_previewed_with_every_label(data):
    by_label = data.take(np.argsort(data.labels))
    assert first_digits(by_label, 20).captions == sorted("0123456789" * 2)


@pytest.mark.parametrize("prep", ["gradients", "gradients,pca:2"])
def test_gradients_are_drawn_as_dashes_along_the_strokes(data, prep):
    upright = np.zeros((16, 16), np.float32)
    upright[2:14, 7:9] = 1
    rising = np.eye(16, dtype=np.float32)[::-1]
    strokes = replace(data, images=np.array([upright, upright.T, rising]), labels=None)
    fitted = fitted_preparation(strokes, prep)
    pictures = preparation_stages(fitted, strokes)[-1].figure.images
    first, second, third = pictures.reshape(3, 7, 9, 7, 9).sum(axis=(1, 3))  # all cells overlaid
    assert first[0, 4] > 2 * first[4, 0] and second[4, 0] > 2 * second[0, 4]
    assert third[1, 7] > 2 * third[1, 1]
