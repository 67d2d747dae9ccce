"""Reading the tables on a page."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from digitpad.core.progress import Progress, Watch, unwatched
from digitpad.ink.pictures import Picture
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.tables.cell_reader import CellReader, blank, is_legible, is_mark
from digitpad.reading.documents.tables.cutting import cut_cells, flat_table
from digitpad.reading.documents.tables.finding import find_grids
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.documents.tables.heading_rows import (
    heading_rows,
    holds_numbers,
    label_columns,
)
from digitpad.reading.documents.tables.settling import settle
from digitpad.reading.documents.tables.table import Cells, Place, Table
from digitpad.reading.numbers.reader import NumberReader
from digitpad.reading.numbers.result import Number

_STAGE = "Reading a table"
_SETTLED = 0.995  # the confidence, within its table, of a glance that needs no close look
_AMONG_DOUBTS = 0.985  # that a sure cell needs in a table that is hard to read
_SAMPLED = 16  # cells that show which way up a table is
_TRIED = 5  # cells that show whether a column can be read at all


def read_tables(
    picture: Picture, reader: NumberReader, watch: Watch = unwatched
) -> tuple[Table, ...]:
    """Every table of numbers on an upright page, from the top down."""
    return _finished(_drafts(picture, reader, watch))


def read_tables_any_way_up(
    picture: Picture, reader: NumberReader, watch: Watch = unwatched
) -> tuple[tuple[Table, ...], int]:
    """The tables, and the degrees anticlockwise that set their page upright."""
    drafts = _drafts(picture, reader, watch)
    upright = sum(draft.upright for draft in drafts)
    # Most pages lie the right way, which their cells show sooner than a search for the turn would.
    if upright >= max(5, 0.5 * sum(bool(n.text) for d in drafts for n in d.written.values())):
        return _finished(drafts), 0
    largest = max(drafts, key=lambda draft: len(draft.written), default=None)
    turn = largest.best_turn() if largest else None
    if turn := reader.turn_of(picture) if turn is None else turn:
        turned = _drafts(picture.turned(turn), reader, watch)
        if sum(draft.upright for draft in turned) >= upright:
            return _finished(turned), turn
    return _finished(drafts), 0


def read_table(
    picture: Picture,
    reader: NumberReader,
    grid: Grid,
    types: Sequence[FieldType | None] = (),
    watch: Watch = unwatched,
) -> Table:
    """The cells of one grid. A column whose type is None, or not given, learns its own."""
    return _Draft(picture, grid, CellReader(reader), watch).table(types)


class _Draft:
    """A table whose cells have each had a glance."""

    def __init__(self, picture: Picture, grid: Grid, reader: CellReader, watch: Watch) -> None:
        watch(Progress(_STAGE, 0))
        self._grid, self._reader, self._watch = grid, reader, watch
        self._flat = flat_table(picture, grid)
        self._cuttings = cut_cells(self._flat, grid)
        self._read = self._numbers(self._cuttings, closely=False)

    @cached_property
    def written(self) -> Cells:
        """The cells with more than a dash or a smudge."""
        return {
            place: self._read[place]
            for place, cutting in self._cuttings.items()
            if cutting.lines and not is_mark(cutting)
            if self._read[place].text or not (cutting.is_slight or cutting.is_faint)
        }

    @cached_property
    def upright(self) -> int:
        return sum(map(_is_upright, self.written.values()))

    def best_turn(self) -> int | None:
        """That in which some of its cells read clearly better, if there is one."""
        self._watch(Progress(_STAGE, 0))
        places = sorted(self.written, key=lambda place: -self._read[place].confidence)
        places = [place for place in places if self._read[place].text or not self._read[place].sure]
        sample = [self._cuttings[place] for place in places[:: max(len(places) // _SAMPLED, 1)]]
        counts = {
            turn: sum(_is_upright(self._reader.turned(cutting, turn)) for cutting in sample)
            for turn in (0, 90, 180, 270)
        }
        *_, second, best = sorted(counts, key=counts.__getitem__)
        return best if counts[best] >= 1.5 * counts[0 if best else second] + 2 else None

    def table(self, types: Sequence[FieldType | None] = ()) -> Table:
        rows, columns = self._grid.shape
        given = [*types, *[None] * columns][:columns]
        labels = {column for column in self._label_columns() if given[column] is None}
        headings = heading_rows(self.written, labels, rows)
        body = {p: n for p, n in self._read.items() if p[0] >= headings and p[1] not in labels}
        settled = settle(body, rows, given)
        # A close look costs several glances, so it goes only to what the table leaves in doubt.
        doubts = [
            place
            for place, number in settled.cells.items()
            if not number.sure
            or number.confidence < _SETTLED
            or self._is_unread(place, number.text)
        ]
        if doubts:
            settled = settle(body | self._numbers(doubts, closely=True), rows, given)
        cells = self._words(place for place in self._read if place not in body)
        legible = [number.sure for number in settled.cells.values() if number.text]
        # Where much is hard to read, so is some of what seems easy.
        needed = _AMONG_DOUBTS if sum(legible) < 0.6 * len(legible) and len(legible) > 20 else 0
        for place, number in settled.cells.items():
            is_doubt = self._is_unread(place, number.text) or number.confidence < needed
            cells[place] = replace(number, sure=False) if is_doubt else number
        for place in self._gaps(cells, headings):
            self._watch(Progress(_STAGE, 1))
            cells[place] = self._reader.overlooked(
                self._flat.cell(*place), self._grid.cell_box(*place)
            )
        filled = tuple(
            tuple(cells.get((r, c)) or blank(self._grid.cell_box(r, c)) for c in range(columns))
            for r in range(rows)
        )
        return Table(filled, self._grid, headings, settled.types, settled.totals)

    def _gaps(self, cells: Cells, headings: int) -> Iterator[Place]:
        """The sure blanks of columns that are mostly full: faint pencil may have been missed."""
        rows, columns = self._grid.shape
        for column in range(columns):
            places = [(row, column) for row in range(headings, rows)]
            numbers = sum(place in cells and cells[place].value is not None for place in places)
            for place in places if 2 * numbers > len(places) else ():
                if place not in cells or (cells[place].sure and not cells[place].text):
                    yield place

    def _label_columns(self) -> set[int]:
        """Those of words, and those in which even a close look at a few cells finds no number."""
        labels = label_columns(self.written)
        for column in {column for _, column in self.written} - labels:
            own = [place for place in self.written if place[1] == column]
            if len(own) > 2 * _TRIED and sum(is_legible(self._read[p]) for p in own) < len(own) / 5:
                tried = self._numbers(own[:: len(own) // _TRIED][-_TRIED:], closely=True).values()
                if sum(each.confidence for each in tried if each.text) < 0.25 * _TRIED:
                    labels.add(column)
        return labels

    def _is_unread(self, place: Place, text: str) -> bool:
        """Whether it has writing that gave no number."""
        return not text and place in self.written and not self._cuttings[place].is_slight

    def _numbers(self, places: Iterable[Place], closely: bool) -> Cells:
        read: Cells = {}
        for place in (wanted := list(places)):
            self._watch(Progress(_STAGE, (closely + len(read) / len(wanted)) / 2))
            read[place] = self._reader.number(self._cuttings[place], closely)
        return read

    def _words(self, places: Iterable[Place]) -> Cells:
        cells: Cells = {}
        failures, worded = [0] * self._grid.shape[1], label_columns(self.written)
        for place in places:
            self._watch(Progress(_STAGE, 1))
            number, cutting = self._read[place], self._cuttings[place]
            if not (number.sure and number.text) and failures[place[1]] < _TRIED:
                number = self._reader.words(cutting, number)
                is_worded = any(map(str.isalpha, number.text))
                failures[place[1]] = 0 if is_worded else failures[place[1]] + 1
                if is_legible(number) and not is_worded:
                    number = self._reader.number(cutting, closely=True)
            is_word = place[1] in worded or not number.text
            if is_word and not is_legible(number):  # nothing that the user need check
                number = blank(number.box)
            cells[place] = number
        return cells


def _is_upright(number: Number) -> bool:
    """Whether it is sure, and has a digit that is none when it is turned."""
    return number.sure and re.search("[23457]", number.text) is not None


def _drafts(picture: Picture, reader: NumberReader, watch: Watch) -> list[_Draft]:
    watch(Progress(_STAGE, 0))
    return [_Draft(picture, grid, CellReader(reader), watch) for grid in find_grids(picture)]


def _finished(drafts: list[_Draft]) -> tuple[Table, ...]:
    kept = [draft for draft in drafts if holds_numbers(draft.written)]
    # The largest of them may only be hard to read.
    counts = [sum(bool(number.text) for number in draft.written.values()) for draft in drafts]
    for draft, count in zip(drafts, counts, strict=True):
        legible = sum(map(is_legible, draft.written.values()))
        if draft not in kept and count == max(counts) and legible >= max(3, 0.1 * count):
            kept.append(draft)
    return tuple(draft.table() for draft in drafts if draft in kept)
