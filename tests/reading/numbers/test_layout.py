import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from digitpad.reading.numbers.inputs import cut_strip
from digitpad.reading.numbers.layout import arrange, spaces


def row(lefts, top=0.0, slope=0.0):
    return np.array([(x, top + slope * x, x + 20, top + slope * x + 30) for x in lefts])


@given(st.lists(st.integers(4, 12), min_size=1, max_size=5), st.floats(-0.15, 0.15), st.randoms())
def test_tilted_lines_come_in_reading_order(lengths, slope, random):
    lines = [
        row(np.arange(n) * 26 + 150 * (np.arange(n) > 3), 45 * i, slope)
        for i, n in enumerate(lengths)
    ]
    boxes = np.concatenate(lines)
    order = np.array(random.sample(range(len(boxes)), len(boxes)))
    arranged = [order[np.concatenate(line)] for line in arrange(boxes[order])]
    assert [len(line) for line in arranged] == lengths
    assert np.concatenate(arranged).tolist() == list(range(len(boxes)))


@pytest.mark.parametrize(
    ("lefts", "expected"),
    [([0, 25, 80, 105], [0, 1, 0]), ([0, 50, 100, 152], [0, 0, 0]), ([0, 120, 240], [1, 1])],
    ids=["two numbers", "one airy number", "far apart"],
)
def test_a_space_is_wide_and_wider_than_the_rest(lefts, expected):
    assert (spaces(row(lefts), np.zeros(len(lefts), bool)) > 0.5).tolist() == expected


@given(st.floats(-0.25, 0.25), st.floats(0.8, 1.3))
def test_a_strip_knows_where_its_ink_came_from(slope, stretch):
    boxes, image = row([60, 100, 140, 180], 90, slope), Image.new("L", (260, 220), 255)
    for box in boxes:
        ImageDraw.Draw(image).rectangle((box + np.array([6, 6, -7, -7])).tolist(), 0)
    strip = cut_strip(image, boxes, False, stretch)
    moved = strip.from_picture(boxes)
    columns, rows = ((moved[:, :2] + moved[:, 2:]) / 2).astype(int).T
    assert (strip.pixels[rows, columns] > 0.9).all()
    assert strip.to_picture(moved) == pytest.approx(boxes)
