import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import digitpad
from digitpad.core.errors import BadData, TooLarge
from digitpad.ink.centring import centres_of_mass, centring_shifts, shifted
from digitpad.ink.framing import GRID16, pen_widths
from digitpad.ink.framing_estimate import measure_framing
from digitpad.ink.strokes import MAX_POINTS, as_strokes, draw

points = st.tuples(st.integers(0, 300), st.integers(0, 300))
drawings = st.lists(st.lists(points, min_size=1, max_size=8), min_size=1, max_size=3).map(
    as_strokes
)


@given(drawings, st.floats(0.01, 100), st.tuples(st.floats(-1e4, 1e4), st.floats(-1e4, 1e4)))
def test_size_and_position_make_no_difference(strokes, scale, offset):
    moved = [stroke * scale + offset for stroke in strokes]
    np.testing.assert_array_equal(GRID16.strokes(moved).grid, GRID16.strokes(strokes).grid)


@given(drawings)
def test_the_number_of_mouse_events_makes_no_difference(strokes):
    dense = [ndimage.zoom(each, ((4 * len(each) - 3) / len(each), 1), order=1) for each in strokes]
    np.testing.assert_array_equal(GRID16.strokes(dense).grid, GRID16.strokes(strokes).grid)


@given(drawings)
def test_centring_keeps_all_the_ink_and_the_grid_is_binary(strokes):
    stages = GRID16.strokes(strokes)
    assert set(np.unique(stages.grid)) == {0, 1}
    np.testing.assert_array_equal(
        stages.centred, ndimage.shift(stages.fitted, stages.shift, order=0)
    )
    assert stages.centred.sum() == pytest.approx(stages.fitted.sum())
    assert stages.centre == pytest.approx(ndimage.center_of_mass(stages.fitted), abs=1e-3)


def test_a_one_stays_thin_and_upright():
    grid = GRID16.strokes(as_strokes([[(5, 0), (5, 100)]])).grid
    assert grid.any(axis=1).sum() == 14 and grid.any(axis=0).sum() <= 3


def test_a_hairline_in_a_large_picture_is_framed_like_the_drawing():
    seven = as_strokes([[(0, 0), (60, 0), (20, 100)]])
    pictured = GRID16.picture(np.pad(draw(seven, pen=0.004, size=700), 200)).grid
    assert np.abs(pictured - GRID16.strokes(seven).grid).sum() <= 8


def test_a_blank_picture_gives_a_blank_grid():
    assert not GRID16.picture(np.zeros((30, 40))).grid.any()


def test_the_pen_width_is_measured():
    turn = np.linspace(0, 2 * np.pi, 100)
    ring = draw([np.column_stack([np.cos(turn), np.sin(turn)])], pen=0.05, size=200)
    assert pen_widths(ring[None])[0] == pytest.approx(10, rel=0.1)


@given(st.integers(0, 1000))
def test_small_ink_is_centred_to_within_half_a_pixel(seed):
    rng = np.random.default_rng(seed)
    images = np.zeros((5, 12, 10), dtype=np.float32)
    for image, (row, column) in zip(images, rng.integers(7, size=(5, 2)), strict=True):
        image[row : row + 3, column : column + 3] = rng.random((3, 3))
    centred = shifted(images, centring_shifts(images, np.array([6, 5])))
    assert np.abs(centres_of_mass(centred) - (6, 5)).max() <= 0.5001


@pytest.mark.parametrize(
    ("name", "pen"), [("mnist", 0.125), ("mnist16", 0.12), ("optdigits", 0.19)]
)
def test_a_measured_framing_matches_the_declared_one(name, pen):
    """optdigits declares a thinner pen than its images have, since that reads drawings better."""
    data = digitpad.load_dataset(name)
    measured = measure_framing(data.images)
    assert measured.resembles(data.framing) and measured.centring == data.framing.centring
    assert measured.pen == pytest.approx(pen, abs=0.02)


@pytest.mark.parametrize("bad", [5, "7", [(1, 2), (3, 4)], [[(1, 2, 3)]], [[(0, float("nan"))]]])
def test_what_is_not_strokes_is_refused(bad):
    with pytest.raises(BadData):
        as_strokes(bad)


def test_an_endless_stroke_is_refused():
    with pytest.raises(TooLarge):
        as_strokes([np.zeros((MAX_POINTS + 1, 2))])
    with pytest.raises(TooLarge, match="crosses"):
        as_strokes([[(0, 0), (9, 9)] * 3000])
