import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.ink.shapes import shape

POINTS = st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=6)


@given(st.lists(POINTS, min_size=1, max_size=3), st.sampled_from([" ", ", "]))
def test_the_pen_passes_through_every_point_in_either_spelling(strokes, between):
    short, long = (
        shape("/".join(between.join(f"{x}{mark}{y}" for x, y in stroke) for stroke in strokes))
        for mark in ("", ";")
    )
    for points, path, same in zip(strokes, short, long, strict=True):
        assert np.array_equal(path, same)
        assert np.abs(path[:, None] - points).sum(axis=2).min(axis=0).max() < 1e-9


def test_an_arc_runs_anticlockwise_and_the_pen_goes_on_from_its_end():
    (path,) = shape("0;0;2;1;0;90, 5;-1")
    assert path[[0, 24, -1]] == pytest.approx(np.array([(2, 0), (0, -1), (5, -1)]))
    assert np.hypot(*(path[:25] / (2, 1)).T) == pytest.approx(1)
