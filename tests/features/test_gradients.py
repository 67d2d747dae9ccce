import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import digitpad
from digitpad.core.errors import BadSetting
from digitpad.features.chain import layouts, parse_steps
from digitpad.features.gradients import CELLS, DIRECTIONS, edge_histograms


def digits(count):
    return digitpad.load_dataset("optdigits").limited(count)


@pytest.mark.parametrize("direction", range(DIRECTIONS))
def test_a_ramp_votes_for_the_direction_in_which_it_rises(direction):
    angle = direction * 2 * np.pi / DIRECTIONS
    y, x = np.indices((30, 30)) - 14.5
    ramp = (0.5 + (x * np.cos(angle) + y * np.sin(angle)) / 50).astype(np.float32)
    middle = edge_histograms(ramp[None]).reshape(DIRECTIONS, CELLS, CELLS)[:, 3, 3]
    assert middle[direction] ** 2 > 0.9 * (middle**2).sum()


@given(st.integers(0, 9), st.integers(0, 12), st.integers(0, 12), st.floats(0.1, 1))
def test_place_and_darkness_do_not_count(index, above, left, darkness):
    image = digits(10).images[index]
    moved = np.pad(image, ((above, 3), (left, 5))) * np.float32(darkness)
    np.testing.assert_allclose(
        edge_histograms(moved[None]), edge_histograms(image[None]), atol=2e-3
    )


def test_rows_have_length_one_and_a_blank_has_none():
    images = np.concatenate([digits(40).images, np.zeros((1, 8, 8), np.float32)])
    lengths = np.linalg.norm(edge_histograms(images), axis=1)
    np.testing.assert_allclose(lengths, [1] * 40 + [0], atol=1e-5)


def test_a_digit_is_nearest_to_its_own_enlargement():
    images = digits(40).images
    large = edge_histograms(np.kron(images, np.ones((9, 9), np.float32)))
    assert np.mean((large @ edge_histograms(images).T).argmax(axis=1) == np.arange(40)) > 0.9


def test_no_step_on_pixels_can_follow():
    with pytest.raises(BadSetting, match="cannot come after gradients"):
        layouts(parse_steps("gradients,deskew"), (8, 8))
