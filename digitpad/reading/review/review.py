"""A sheet with its corrections: what it says now, and which cells still need a look."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from digitpad.reading.documents.forms.form import Form
from digitpad.reading.documents.page import Page
from digitpad.reading.review.cells import Cell, Place, cells_of
from digitpad.reading.review.corrections import Correction
from digitpad.reading.review.sheet import Method, Sheet


@dataclass(frozen=True)
class Outcome:
    """Of a form's check or a table's total."""

    cells: tuple[int, ...]
    failure: str | None
    exact: bool = True  # an equation, which vouches for its cells when it holds


class Review:
    """A cell is known by its index in `cells`."""

    def __init__(self, sheet: Sheet, corrections: Collection[Correction] = ()) -> None:
        self.sheet = sheet
        self.cells = cells = cells_of(sheet, corrections)
        self.unread = sheet.page.error is not None and not any(cell.text for cell in cells)
        outcomes = [] if self.unread else list(self._outcomes())
        self.failures = [each for each in outcomes if each.failure]
        unsure = [at for at, cell in enumerate(cells[: 1 if self.unread else None]) if cell.unsure]
        self.labels = self._labels(unsure)
        """A table's headings and rows' names that could not be read."""
        self._unsure = sorted(set(unsure) - set(self.labels))
        self.suspects = self._suspects(outcomes)
        """Cells that were read surely, and yet may be why a check fails; the likeliest first."""
        self.doubts = self._unsure + self.suspects + self.labels

    @property
    def text(self) -> str:
        """Lines joined by a line break, and cells by a space."""
        lines = (" ".join(cell.text for cell in row if cell.text) for row in self.rows())
        return "\n".join(filter(None, lines))

    @property
    def is_plain(self) -> bool:
        return not self.sheet.method.form and not self.sheet.page.tables

    def rows(self, table: int | None = None) -> list[list[Cell]]:
        rows: dict[tuple[int, int], list[Cell]] = {}
        for cell in self.cells:
            if table in (None, cell.place.table):
                rows.setdefault(cell.place[:2], []).append(cell)
        return list(rows.values())

    def name_of(self, at: int) -> str:
        cell = self.cells[at]
        table, row, column = cell.place
        if cell.name:
            return cell.name
        if self.is_plain:
            return f"Line {row + 1}, number {column + 1}" if len(self.cells) > 1 else "Number"
        above = (each for each in self.cells if each.heading and each.place[::2] == (table, column))
        *_, heading = "", *(each.text for each in above if each.text and not cell.heading)
        return f"Row {row + 1}, column {column + 1}" + (f" ({heading})" if heading else "")

    def failures_at(self, at: int) -> list[Outcome]:
        return [each for each in self.failures if at in each.cells]

    def failed_checks(self, table: int = 0) -> list[str]:
        """With the cells that the user has kept as written, although they do not fit their type."""
        failed = [
            str(each.failure)
            for each in self.failures
            if self.cells[each.cells[0]].place.table == table
        ]
        return failed + [
            f"{self.name_of(at)}: {problem.removesuffix('.')}"
            for at, cell in enumerate(self.cells)
            if cell.checked and cell.place.table == table and (problem := cell.problem(cell.text))
        ]

    def next_doubt(self, after: int = -1) -> int | None:
        """Unsure cells come first and in reading order, since correcting them mends most sums."""
        return next(iter([at for at in self._unsure if at > after] or self.doubts), None)

    def _outcomes(self) -> Iterator[Outcome]:
        if form := self.sheet.method.form:
            index = {cell.name: at for at, cell in enumerate(self.cells)}
            failed = form.failed_checks({cell.name: cell.text for cell in self.cells})
            for check in form.checks:
                cells = tuple(index[name] for name in check.fields)
                yield Outcome(cells, check.text if check in failed else None, check.relation == "=")
            return
        for number, table in enumerate(self.sheet.page.tables or ()):
            places = {cell.place: at for at, cell in enumerate(self.cells)}
            values = [[cell.value for cell in row] for row in self.rows(number)]
            for total in table.totals:
                cells = tuple(places[Place(number, *place)] for place in total.places)
                yield Outcome(cells, total.failure(values))

    def _labels(self, unsure: list[int]) -> list[int]:
        if not self.sheet.page.tables:
            return []
        cells = self.cells
        numeric = {cell.place[::2] for cell in cells if cell.number.value is not None}
        unread = [at for at in unsure if not cells[at].text]
        return [at for at in unread if cells[at].heading or cells[at].place[::2] not in numeric]

    def _suspects(self, outcomes: list[Outcome]) -> list[int]:
        """None for a check that an unsure cell may yet mend."""
        vouched = {at for each in outcomes if each.exact and not each.failure for at in each.cells}
        blame: Counter[int] = Counter()
        for each in self.failures:
            if not any(self.cells[at].unsure for at in each.cells):
                blame.update([at for at in each.cells if at not in vouched] or each.cells[-1:])
        unchecked = [at for at in blame if not self.cells[at].checked]
        return sorted(unchecked, key=lambda at: (-blame[at], self.cells[at].number.confidence))


def as_reviews(
    pages: Iterable[Page], form: Form | None = None, form_file: str = ""
) -> list[Review]:
    """Pages that nobody has looked at, ready for export."""
    return [Review(Sheet(page, Method(page.tables is not None, form, form_file))) for page in pages]
