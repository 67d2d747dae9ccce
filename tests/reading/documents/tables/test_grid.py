import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from digitpad.core.errors import BadData
from digitpad.reading.documents.tables.grid import Grid

EVEN = Grid.even((100, 50, 400, 250), rows=4, columns=3)
SLANTED = Grid.of(np.array(EVEN.corners) @ [[0.97, 0.2], [-0.15, 1.02]])
points = st.tuples(st.floats(-100, 600), st.floats(-100, 500))
axes = st.sampled_from(["row", "column"])


def areas(grid):
    corners = np.array(grid.corners)
    across, down = corners[:-1, 1:] - corners[:-1, :-1], corners[1:, :-1] - corners[:-1, :-1]
    return across[..., 0] * down[..., 1] - across[..., 1] * down[..., 0]


def test_a_grid_comes_back_from_json():
    assert Grid.of(json.loads(json.dumps(SLANTED.corners))) == SLANTED


@pytest.mark.parametrize(
    "corners", [[], "text", [[[0, 0], [1, 1]]], [[[0, 0], [1, 0]], [[0, 1]]], [[[0, None]] * 2] * 2]
)
def test_a_damaged_grid_is_refused(corners):
    with pytest.raises(BadData, match="grid"):
        Grid.of(corners)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(axes, points)
def test_an_added_line_passes_through_its_point_and_can_be_removed(axis, point):
    larger = SLANTED.added(axis, point)
    assert (areas(larger) > 0).all()
    if larger != SLANTED:
        old = [line.tolist() for line in SLANTED.lines(axis)]
        (index,) = [i for i, line in enumerate(larger.lines(axis)) if line.tolist() not in old]
        first, last = larger.lines(axis)[index, [0, -1]]
        (a, b), (c, d) = last - first, point - first
        assert abs(a * d - b * c) / np.hypot(a, b) < 1
        assert larger.removed(axis, index) == SLANTED


@settings(max_examples=40, derandomize=True, deadline=None)
@given(axes, st.integers(0, 3), points)
def test_a_moved_line_never_crosses_another(axis, index, point):
    moved = SLANTED.moved(axis, index, point)
    assert moved.shape == SLANTED.shape
    assert (areas(moved) > 0).all()


def test_the_nearest_line_follows_the_pointer():
    assert EVEN.nearest_line((205, 120)) == ("column", 1, 5)
    assert EVEN.moved("column", 1, (230, 120)).cell_box(0, 0) == (100, 50, 230, 100)


def test_the_last_two_lines_stay():
    one = Grid.even((0, 0, 10, 10))
    assert one.removed("row", 0) == one
