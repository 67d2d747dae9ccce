import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import digitpad
from digitpad.features.deskew import upright


def slant(image):
    y, x = np.indices(image.shape).reshape(2, -1)
    covariance = np.cov(x, y, aweights=image.ravel(), ddof=0)
    return covariance[0, 1] / covariance[1, 1]


def test_it_is_scipys_shear_about_the_centre_of_mass():
    images = digitpad.load_dataset("optdigits").images[:50]
    for image, ours in zip(images, upright(images), strict=True):
        shear, row = slant(image), ndimage.center_of_mass(image)[0]
        expected = ndimage.affine_transform(
            image, [[1, 0], [shear, 1]], (0, -shear * row), order=1, mode="grid-constant"
        )
        np.testing.assert_allclose(ours, expected, atol=1e-5)


@given(st.floats(-0.7, 0.7), st.integers(8, 20))
def test_a_leaning_bar_stands_up_and_keeps_its_ink(lean, rows):
    y, x = np.indices((rows, 30))
    bar = np.clip(2 - np.abs(x - 15 - lean * (y - rows / 2)), 0, 1).astype(np.float32)
    (stood,) = upright(bar[None])
    assert abs(slant(stood)) < 1e-4
    np.testing.assert_allclose(stood.sum(axis=1), bar.sum(axis=1), rtol=1e-5)


def test_a_blank_a_dot_and_a_dash_stay_as_they_are():
    images = np.zeros((3, 9, 9), np.float32)
    images[1, 2, 3] = images[2, 4, 1:8] = 1
    np.testing.assert_allclose(upright(images), images, atol=1e-6)
