"""The list laid out for a spreadsheet: plain readings, a row for each form, and each table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from digitpad.reading.numbers.notation import is_ambiguous
from digitpad.reading.review.decimal_mark import DecimalMark
from digitpad.reading.review.review import Review
from digitpad.reading.review.sheet import short_names


class Entry(NamedTuple):
    """One cell of a spreadsheet: a number if it has a value, and otherwise text."""

    text: str
    value: float | None = None
    unchecked: bool = False
    written: bool = False  # on the paper, and not a name or a remark of ours

    @property
    def decimals(self) -> int:
        """As many as were written."""
        found = re.search("[.,]([0-9]+)$", self.text)
        digits = re.sub("[^0-9]", "", self.text)
        return len(found[1]) if found and (not self.value or abs(self.value) != int(digits)) else 0


@dataclass
class Worksheet:
    name: str
    rows: list[list[Entry]]
    heading_rows: int = 1
    notes: list[str] = field(default_factory=list)  # to go below the rows


class Worksheets:
    """Each kind of sheet for a workbook, or with `flat` for CSV and the clipboard."""

    def __init__(self, reviews: Sequence[Review], thousands: bool | None, flat: bool) -> None:
        self._reviews, self._flat = reviews, flat
        self._names = short_names([each.sheet.file for each in reviews])
        texts = [text for each in reviews for cell in each.cells for text in cell.text.split()]
        self.mark = DecimalMark.of(texts, thousands)
        self.ambiguous = next(self._ambiguous(), None)
        """A text such as 25.441 that no type settles."""
        self.plain = [each for each in reviews if each.is_plain and not self._is_no_table(each)]

    def __iter__(self) -> Iterator[Worksheet]:
        forms: dict[object, list[Review]] = {}
        for each in self._reviews:
            if form := each.sheet.method.form:
                forms.setdefault(tuple(field.name for field in form.fields), []).append(each)
        yield from map(self._form, forms.values())
        tabled = [each for each in self._reviews if each.sheet.page.tables]
        if self._flat:
            if listed := tabled + list(filter(self._is_no_table, self._reviews)):
                yield self._stacked_tables(listed)
        else:
            for each in tabled:
                yield from self._tables(each)
        if self.plain or not self._reviews:
            yield self._readings()
        if not self._flat and any(len(each.text.split()) > 1 for each in self.plain):
            yield self._numbers()

    def _is_no_table(self, review: Review) -> bool:
        """In a CSV of tables, a page with nothing on it is a row, and not a second list."""
        return self._flat and review.sheet.method.tables and review.is_plain and not review.text

    def _ambiguous(self) -> Iterator[str]:
        for review in self._reviews:
            for cell in review.cells:
                if not cell.is_identifier and cell.thousands is None:
                    yield from filter(is_ambiguous, cell.text.split())

    def _entries(self, review: Review) -> list[Entry]:
        doubts, entries = set(review.doubts), []
        for at, cell in enumerate(review.cells):
            # With no type to say that 007 is seven, its zeros may matter.
            keeps_zeros = cell.type is None and re.fullmatch("0[0-9]{2,}", cell.text)
            if cell.is_identifier or keeps_zeros:
                value = None
            else:
                value = self.mark.value_of(cell.text) if cell.thousands is None else cell.value
            entries.append(Entry(cell.text, value, at in doubts, written=True))
        return entries

    def _source(self, review: Review) -> list[Entry]:
        page = review.sheet.page
        return [Entry(page.file if self._flat else self._names[page.file]), _count(page.page)]

    def _form(self, reviews: list[Review]) -> Worksheet:
        names = [cell.name for cell in reviews[0].cells]
        rows = [_texts("file", "page", *names, "unchecked", "failed checks", "error")]
        for each in reviews:
            doubts = [] if each.unread else sorted(each.doubts)
            remarks = _texts(
                ", ".join(names[at] for at in doubts),
                "; ".join(each.failed_checks()),
                each.sheet.page.error if each.unread else "",
            )
            entries = [Entry("", None, True)] * len(names) if each.unread else self._entries(each)
            rows.append([*self._source(each), *entries, *remarks])
        return Worksheet(reviews[0].sheet.method.form_name, rows)

    def _tables(self, review: Review) -> Iterator[Worksheet]:
        """Each cell keeps its row and column, so that a failed total names the same ones."""
        page, entries = review.sheet.page, iter(self._entries(review))
        for index, table in enumerate(page.tables or ()):
            rows = [[next(entries) for _ in row] for row in table.cells]
            notes = [f"From {self._names[page.file]}, page {page.page}"]
            if any(entry.unchecked for row in rows for entry in row):
                notes.append("Shaded cells have not been checked.")
            notes += [f"Failed check: {each}" for each in review.failed_checks(index)]
            name = Path(page.file).stem[:20] + (f" p{page.page}" if page.page > 1 else "")
            yield Worksheet(name, rows, table.heading_rows, notes)

    def _stacked_tables(self, reviews: list[Review]) -> Worksheet:
        """Under their own headings if all have the same; or else with the headings as rows."""
        tables = [(each, list(self._tables(each))) for each in reviews]
        every = [table for _, own in tables for table in own]
        width = max((len(table.rows[0]) for table in every), default=0)
        heads = {_headings(table) for table in every}
        shared = heads.pop() if len(heads) == 1 else ()
        columns = [(shared[at] if any(shared) else "") or f"column {at + 1}" for at in range(width)]
        rows = [
            _texts("file", "page", "table", "row", *columns, "unchecked", "failed checks", "error")
        ]
        for review, own in tables:
            if not own:
                error = review.sheet.page.error or "No table was found."
                rows.append([*self._source(review), *_texts(*[""] * (width + 4), error)])
            for index, table in enumerate(own):
                failed = "; ".join(review.failed_checks(index))
                for row in range(table.heading_rows if any(shared) else 0, len(table.rows)):
                    entries = table.rows[row] + [Entry("")] * (width - len(table.rows[row]))
                    unchecked = [columns[at] for at in range(width) if entries[at].unchecked]
                    last = row == len(table.rows) - 1
                    remarks = _texts(", ".join(unchecked), failed if last else "", "")
                    place = _count(index + 1), _count(row + 1)
                    rows.append([*self._source(review), *place, *entries, *remarks])
        return Worksheet("Tables", rows)

    def _readings(self) -> Worksheet:
        columns = ["file", "text", "number", "confidence", "sure", "corrected", "error"]
        columns += ["page"] * any(each.sheet.page.page > 1 for each in self.plain)
        columns = [each for each in columns if each != "number"] if self._flat else columns
        columns += [] if self._flat else ["path"]
        rows = [_texts(*columns)]
        for each in self.plain:
            page, text = each.sheet.page, each.text
            sure, value = bool(text) and not each.doubts, self.mark.value_of(text)
            untouched = page.error is None and not any(cell.checked for cell in each.cells)
            confidence = round(page.confidence, 4)
            entries = dict(zip(("file", "page"), self._source(each), strict=True)) | {
                "text": Entry(text, written=True),
                "number": Entry("" if value is None else text, value),
                "confidence": Entry(str(confidence), confidence) if untouched else Entry(""),
                "sure": _yes_or_no(sure),
                "corrected": _yes_or_no(any(cell.corrected for cell in each.cells)),
                "error": Entry(page.error or ""),
                "path": Entry(page.file),
            }
            rows.append([entries[column]._replace(unchecked=not sure) for column in columns])
        return Worksheet("Readings", rows)

    def _numbers(self) -> Worksheet:
        """Where a page has several, so that they too can be added up."""
        rows = [_texts("file", "page", "text", "number", "sure")]
        for review in self.plain:
            for cell in review.cells:
                for text in cell.text.split():
                    value = self.mark.value_of(text)
                    number = Entry("" if value is None else text, value)
                    row = *self._source(review), Entry(text), number, _yes_or_no(not cell.unsure)
                    rows.append([entry._replace(unchecked=cell.unsure) for entry in row])
        return Worksheet("Numbers", rows)


def _headings(table: Worksheet) -> tuple[str, ...]:
    columns = zip(*table.rows[: table.heading_rows], strict=True)
    return tuple(" ".join(entry.text for entry in column).strip() for column in columns)


def _texts(*texts: str | None) -> list[Entry]:
    return [Entry(text or "") for text in texts]


def _count(number: int) -> Entry:
    return Entry(str(number), number)


def _yes_or_no(flag: bool) -> Entry:
    return Entry("yes" if flag else "no")
