import numpy as np
import pytest
from scipy import ndimage

import digitpad
from digitpad.core.errors import BadSetting
from digitpad.features.chain import Preparation, layouts, parse_steps, step_types


def prepared(text, images):
    return Preparation.fit(parse_steps(text), images, np.random.default_rng(0))


def test_steps_are_parsed_in_either_spelling():
    assert list(map(str, parse_steps(" Binarize:100, center "))) == ["binarise:100", "centre"]
    assert parse_steps("") == parse_steps("none") == ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("centre:3", "takes no value"),
        ("binarise:300", "from 1 to 255"),
        ("pca:5,centre", "cannot come after pca"),
    ],
)
def test_a_chain_that_cannot_work_is_refused(text, cause):
    with pytest.raises(BadSetting, match=cause):
        layouts(parse_steps(text), (8, 8))


def test_binarise_cuts_at_its_share_of_255():
    images = (np.arange(256, dtype=np.float32) / 255).reshape(1, 16, 16)
    np.testing.assert_array_equal(prepared("binarise", images)[1][0], np.arange(256) >= 130)


def test_centre_undoes_a_shift_and_loses_no_ink():
    images = digitpad.load_dataset("mnist").images[:50]
    moved = np.pad(images, ((0, 0), (0, 4), (4, 0)))
    centred = prepared("centre", moved)[1].reshape(moved.shape)
    assert {tuple(np.rint(ndimage.center_of_mass(image))) for image in centred} == {(16, 16)}
    np.testing.assert_allclose(centred.sum(axis=(1, 2)), images.sum(axis=(1, 2)), rtol=1e-5)


@pytest.mark.parametrize("name", step_types())
def test_a_step_is_stored_with_its_model(name, tmp_path):
    data = digitpad.load_dataset("optdigits").limited(120)
    prep = {"pca": "pca:10", "autoencoder": "autoencoder:10"}.get(name, name)
    model = digitpad.train("naive-bayes", data, prep=prep, calibrate=False)
    model.save(tmp_path / "model.npz")
    loaded = digitpad.load_model(tmp_path / "model.npz").preparation
    np.testing.assert_allclose(
        loaded.apply(data.images[:5]), prepared(prep, data.images)[1][:5], atol=1e-4
    )
