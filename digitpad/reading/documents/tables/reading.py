"""Reading the tables on a page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import starmap

import numpy as np

from digitpad.core.progress import Progress, Watch, unwatched
from digitpad.ink.pictures import Picture
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.tables.cutting import Cutting, cut_cells
from digitpad.reading.documents.tables.finding import find_grids
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.documents.tables.settling import Cells, settle
from digitpad.reading.documents.tables.table import Place, Table
from digitpad.reading.numbers.reader import NumberReader
from digitpad.reading.numbers.result import Alternative, Box, Number

_BLANK = 0.999  # the belief that a cell with no ink to be seen is blank
_DOUBT = 0.8  # what is left of the belief in a reading whose ink may not be the cell's
_CLEAN = 0.55  # the say of the reading without rules, beside that with them
_SLASH, _LEANING = 42, 22  # degrees from upright of a stroke that is no 1, and of one in doubt
_MOST_HEADING_ROWS = 6
_STAGE = "Reading a table"


def read_tables(
    picture: Picture, reader: NumberReader, watch: Watch = unwatched
) -> tuple[Table, ...]:
    """Every table of numbers on an upright page, from the top down."""
    found = []
    for grid in find_grids(picture):
        watch(Progress(_STAGE, 0))
        cuttings = cut_cells(picture, grid)
        found.append((grid, cuttings, _numbers(cuttings, reader, watch)))
    kept = [each for each in found if _holds_numbers(each[2])]
    if found and not kept:  # it may only be hard to read
        best = max(found, key=lambda each: sum(map(_is_numeric, each[2].values())))
        kept = [best] if sum(map(_is_numeric, best[2].values())) >= 3 else []
    return tuple(_table(*each, reader, (), watch) for each in kept)


def read_table(
    picture: Picture,
    reader: NumberReader,
    grid: Grid,
    types: Sequence[FieldType | None] = (),
    watch: Watch = unwatched,
) -> Table:
    """The cells of one grid. A column whose type is None, or not given, learns its own."""
    cuttings = cut_cells(picture, grid)
    return _table(grid, cuttings, _numbers(cuttings, reader, watch), reader, types, watch)


def _numbers(cuttings: dict[Place, Cutting], reader: NumberReader, watch: Watch) -> Cells:
    read = {}
    for place, cutting in cuttings.items():
        watch(Progress(_STAGE, len(read) / len(cuttings)))
        if not cutting.lines:
            read[place] = _doubted(_blank(cutting.box))
            continue
        if (cutting.slant or 0) > _SLASH:
            read[place] = _blank(cutting.box)
            continue
        number = reader.read_cell(cutting.lines[cutting.main])
        if cutting.as_written:
            number = _pooled(number, reader.read_cell(cutting.as_written))
        number = replace(number, box=cutting.box, characters=())
        if cutting.is_faint:
            number = _unless_a_smudge(number, cutting)
        if cutting.is_doubtful or ((cutting.slant or 0) > _LEANING and number.text):
            number = _doubted(number)
        read[place] = number
    return read


def _table(
    grid: Grid,
    cuttings: dict[Place, Cutting],
    read: Cells,
    reader: NumberReader,
    types: Sequence[FieldType | None],
    watch: Watch,
) -> Table:
    rows, columns = grid.shape
    given = [*types, *[None] * columns][:columns]
    labels = {column for column in _label_columns(read, columns) if given[column] is None}
    headings = _heading_rows(read, labels, rows)
    body = {p: number for p, number in read.items() if p[0] >= headings and p[1] not in labels}
    settled = settle(body, rows, given)
    cells = dict(settled.cells)
    for place, cutting in cuttings.items():
        if place not in body:
            watch(Progress(_STAGE, 1))
            cells[place] = _as_words(read[place], cutting, reader)
        elif not cells[place].text and cutting.slant is None and not cutting.is_slight:
            cells[place] = replace(cells[place], sure=False)  # writing, where numbers are expected
    filled = tuple(
        tuple(cells.get((r, c)) or _blank(grid.cell_box(r, c)) for c in range(columns))
        for r in range(rows)
    )
    return Table(filled, grid, headings, settled.types, settled.totals)


def _is_numeric(number: Number) -> bool:
    return bool(number.text) and number.confidence > 0.6


def _holds_numbers(read: Cells) -> bool:
    """Whether some row or column is mostly numbers, as none is in a page's title or its prose."""
    lines: dict[tuple[int, int], list[bool]] = defaultdict(list)
    for place, number in read.items():
        for line in enumerate(place):
            lines[line].append(bool(number.text) and number.confidence > 0.8)
    small = len(read) <= 6
    return any(sum(each) >= max(2 if small else 3, 0.5 * len(each)) for each in lines.values())


def _label_columns(read: Cells, columns: int) -> list[int]:
    """Those of words."""
    numeric: list[list[bool]] = [[] for _ in range(columns)]
    for (_, column), number in read.items():
        if number.confidence != _BLANK:
            numeric[column].append(_is_numeric(number))
    return [column for column, each in enumerate(numeric) if len(each) > 2 and np.mean(each) < 0.3]


def _heading_rows(read: Cells, labels: set[int], rows: int) -> int:
    """Down to the last row of words or of counting numbers, before a full row of values."""
    count = 0
    columns = len({column for _, column in read} - labels)
    for row in range(min(rows - 1, _MOST_HEADING_ROWS)):
        own = [n for (r, c), n in read.items() if r == row and c not in labels]
        own = [each for each in own if each.confidence != _BLANK]
        steps = np.diff([each.value for each in own if each.value is not None])
        counts = len(steps) >= 2 and np.mean(steps == 1) > 0.6 and (steps == 1).sum() >= 2
        if own and (np.mean([_is_numeric(each) for each in own]) < 0.4 or counts):
            count = row + 1
        elif 2 * len(own) >= columns or (count and own):
            break
    return count


def _as_words(number: Number, cutting: Cutting, reader: NumberReader) -> Number:
    if cutting.slant is not None or (number.sure and number.text and len(cutting.lines) == 1):
        return number
    text = " ".join(filter(None, (reader.read_words(line).strip() for line in cutting.lines)))
    if sum(map(str.isalpha, text)) < (2 if _is_numeric(number) else 1):
        return number
    return Number(text, None, number.confidence, True, number.box)


def _blank(box: Box) -> Number:
    return Number("", None, _BLANK, True, box, (Alternative("", _BLANK),))


def _pooled(clean: Number, ruled: Number) -> Number:
    """Two readings of the same ink."""
    shares: dict[str, float] = defaultdict(float)
    texts: dict[str, str] = {}
    for number, weight in ((clean, _CLEAN), (ruled, 1 - _CLEAN)):
        for each in number.alternatives:
            meant = texts.setdefault(each.text.replace(",", "."), each.text)
            shares[meant] += weight * each.probability
    if not shares:
        return clean
    ranked = sorted(starmap(Alternative, shares.items()), key=lambda each: -each.probability)
    sure = (clean.sure or ruled.sure) and ranked[0].probability > 0.88
    return FieldType().settled(clean, ranked, sure)


def _unless_a_smudge(number: Number, cutting: Cutting) -> Number:
    """The reader makes the most of any contrast, and so finds digits in a paper's stains."""
    if not number.text:
        return number
    if number.confidence > (0.9 if cutting.is_slight else 0.7 if len(number.text) < 3 else 0.3):
        return number if len(number.text) > 1 else _doubted(number)
    if cutting.is_slight:
        return _blank(number.box)
    return Number("", None, 0.5, False, number.box, (Alternative("", 0.5),))


def _doubted(number: Number) -> Number:
    fainter = tuple(
        Alternative(each.text, _DOUBT * each.probability) for each in number.alternatives
    )
    return replace(number, confidence=_DOUBT * number.confidence, sure=False, alternatives=fainter)
