import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays

from digitpad.ink.isolating import lone_digit


@pytest.mark.parametrize("light_ink", [False, True])
def test_a_shadow_a_table_and_a_speck_are_not_ink(light_ink):
    stroke = np.zeros((120, 160), bool)
    stroke[35:40, 60:95] = stroke[35:90, 90:95] = True
    page = np.tile(np.linspace(230, 140, 160), (120, 1))
    page[:, :20] = 60
    page[stroke] *= 0.4
    page[105:107, 130:132] = 30
    grey = (255 - page if light_ink else page).astype(np.uint8)
    assert np.array_equal(lone_digit(grey) > 0.5, stroke)


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=20)))
def test_any_picture_gives_ink_from_0_to_1(grey):
    ink = lone_digit(grey)
    assert ink.shape == grey.shape and 0 <= ink.min() <= ink.max() <= 1
