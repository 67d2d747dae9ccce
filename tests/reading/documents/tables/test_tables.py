"""From generated paper to tables."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image

from digitpad.core.folders import bundled
from digitpad.ink.pictures import Picture
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.tables.cutting import cut_cells, flat_table
from digitpad.reading.documents.tables.finding import find_grids
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.documents.tables.table_reader import (
    read_table,
    read_tables,
    read_tables_any_way_up,
)
from digitpad.reading.numbers.reader import NumberReader
from tests.reading.documents.tables.make_sample_table import RAIN, SMUDGED
from tests.reading.documents.tables.paper_tables import photographed, scanned, written_sheet
from tests.reading.documents.tables.table_layouts import MARK, RULINGS, Layout
from tests.reading.written import ink, on_paper, strokes_of

READER = NumberReader()
MARKS = Layout(
    [
        ["27", "4.5", "308"],
        ["35", "", "472"],
        ["52", "7.2", MARK],
        ["", "3.8", "265"],
        ["43", "2.6", "539"],
    ],
    headings=("Name", "Test", "Weight", "Score"),
    labels=("Amara", "Ben", "Chen Wei", "Dagny", "Emeka"),
    padding=2.2,
)


def sheet_of(*layouts, seed=0, photo=False):
    rng = np.random.default_rng(seed)
    sheet = written_sheet(layouts, rng, 18, prose=True)
    return photographed(sheet, rng) if photo else scanned(sheet, rng)


def body(table, first_column=1):
    return [[cell.text for cell in row[first_column:]] for row in table.cells[table.heading_rows :]]


def written(layout):
    return [[text.replace(MARK, "") for text in row] for row in layout.body]


def holds(grid, middles):
    boxes = np.array([[grid.cell_box(*place) for place in np.ndindex(grid.shape)]])
    boxes = boxes.reshape(*middles.shape[:2], 4)
    return ((boxes[..., :2] < middles) & (middles < boxes[..., 2:])).all()


@pytest.mark.parametrize("ruling", RULINGS)
def test_the_grid_is_found_in_a_photo(ruling):
    sheet = sheet_of(replace(MARKS, ruling=ruling), seed=list(RULINGS).index(ruling), photo=True)
    (grid,) = find_grids(Picture(sheet.image))
    assert grid.shape == (6, 4)
    assert holds(grid, sheet.middles[0])


def test_two_tables_are_read_from_the_top_down():
    lower = Layout([["18", "64"], ["73", "25"], ["46", "39"], ["57", "82"]], "none", padding=3)
    first, second = read_tables(Picture(sheet_of(MARKS, lower).image), READER)
    assert (first.heading_rows, body(first)) == (1, written(MARKS))
    assert (second.heading_rows, body(second, 0)) == (0, lower.body)
    assert all(cell.sure for row in first.cells[1:] for cell in row[1:] if not cell.text)


def test_a_page_upside_down_is_turned():
    picture = Picture(sheet_of(MARKS).image.rotate(180))
    (table,), turn = read_tables_any_way_up(picture, READER)
    assert (turn, body(table)) == (180, written(MARKS))


def test_the_sample_has_one_cell_to_check():
    (table,) = read_tables(Picture(bundled("resources/samples/table.jpg")), READER)
    wanted, (row, column) = written(RAIN), SMUDGED
    wanted[row - 1][column - 1] = table.cells[row][column].text
    assert body(table) == wanted
    assert [p for p in np.ndindex(table.grid.shape) if not table.cells[p[0]][p[1]].sure] == [
        SMUDGED
    ]
    assert len(table.totals) == 5


def test_a_number_that_crosses_a_rule_is_read_whole():
    page = on_paper(ink(strokes_of("2573"), 30, size=(400, 140), at=(112, 25))).convert("L")
    pixels = np.array(page)
    pixels[10:130, [10, 11, 200, 201, 390, 391]] = pixels[[10, 11, 70, 130], 10:392] = 60
    grid = Grid.even((10, 10, 390, 130), 2, 2)
    table = read_table(Picture(pixels), READER, grid)
    assert body(table, 0) == [["2573", ""], ["", ""]]
    assert table.cells[0][0].box[2] > 205


def test_the_users_lines_and_types_are_obeyed():
    picture = Picture(sheet_of(MARKS).image)
    (grid,) = find_grids(picture)
    table = read_table(picture, READER, grid.removed("row", 6), [None] * 3 + [FieldType(1, max=99)])
    assert [row[2] for row in body(table)] == ["30.8", "47.2", "", "26.5"]


def test_blank_cells_cost_no_reading():
    sheet = sheet_of(Layout([["", "", "27"]] + [[""] * 3] * 5, padding=3), photo=True)
    (grid,) = find_grids(picture := Picture(sheet.image))
    assert (grid.shape, list(cut_cells(flat_table(picture, grid), grid))) == ((6, 3), [(0, 2)])


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 3), (300, 200)])
@pytest.mark.parametrize("noise", [0, 255])
def test_a_picture_of_nothing_has_no_table(size, noise):
    pixels = 255 - np.random.default_rng(0).integers(0, noise + 1, size, np.uint8)
    assert read_tables(Picture(Image.fromarray(pixels)), READER) == ()


@pytest.mark.parametrize("box", [(-500, -500, -100, -100), (0, 0, 3, 3), (-9e4, -9e4, 9e4, 9e4)])
def test_a_grid_that_misses_the_writing_is_blank(box):
    table = read_table(Picture(Image.new("L", (200, 100), 255)), READER, Grid.even(box, 2, 2))
    assert body(table, 0) == [["", ""]] * 2


def test_faint_pencil_in_a_column_of_ink_is_no_sure_blank():
    sheet = sheet_of(Layout([[str(235 + 7 * row), str(72 - 3 * row)] for row in range(6)]))
    grid = find_grids(Picture(sheet.image))[0]
    left, top, right, bottom = np.int32(grid.cell_box(3, 0)) + np.array([4, 4, -4, -4])
    cell = sheet.pixels[top:bottom, left:right]
    cell[:] = np.median(cell) + (cell - np.median(cell)) * 0.07
    read = read_table(Picture(sheet.image), READER, grid).cells[3][0]
    assert read.text == "256" or not read.sure


def test_a_rule_that_has_faded_away_still_parts_even_columns():
    rows = [[str(20 + (7 * row + 13 * column) % 70) for column in range(7)] for row in range(6)]
    sheet = sheet_of(Layout(rows, padding=0.8, untidy=0.02))
    line = find_grids(Picture(sheet.image))[0].lines("column")[3]
    paper = int(np.median(sheet.pixels))
    cv2.polylines(sheet.pixels, [np.int32(line.round())], False, paper, 7)
    assert [grid.shape for grid in find_grids(Picture(sheet.image))] == [(6, 7)]
