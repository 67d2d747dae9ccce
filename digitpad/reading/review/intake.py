"""Reading files into the list, and reading its sheets again.

Each sheet goes to `watch` as it comes, as a Progress's `partial`. A good reading is never replaced
because its file has gone or can no longer be opened.
"""

import os
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from digitpad.core.errors import BadFile, DigitpadError
from digitpad.core.progress import Progress, Watch, unwatched
from digitpad.ink.pictures import Picture
from digitpad.model.model import Model
from digitpad.reading.documents.file_list import list_files, pages_in
from digitpad.reading.documents.page import Page
from digitpad.reading.documents.page_reader import PageReader, with_tables
from digitpad.reading.numbers.reader import number_reader
from digitpad.reading.review.records import slimmed
from digitpad.reading.review.sheet import Method, Sheet, digest_of


def new_id(after: int = 0) -> int:
    """From the clock, so that two windows' sheets neither collide nor interleave at random."""
    return max(time.time_ns(), after + 1)


@dataclass
class Intake:
    """One batch of files. `listed` are the sheets that the list has already."""

    method: Method
    listed: Sequence[Sheet] = ()
    model: Model | None = None
    batch: int = 0

    def __post_init__(self) -> None:
        self._by_name = {(each.file, each.page.page): each for each in self.listed}
        self._by_content: dict[tuple[str, int], list[Sheet]] = defaultdict(list)
        for each in self.listed:
            self._by_content[each.content].append(each)
        self._last_id = max((each.id for each in self.listed), default=0)
        self._taken: set[int] = set()
        self._copies: list[str] = []

    def read(self, paths: Iterable[Path], watch: Watch = unwatched) -> list[str]:
        """Returns a sentence for each thing left out. The first `partial` is the first path."""
        listing = list_files(path.absolute() for path in paths)
        notes, count = listing.skipped, len(listing.files)
        for done, file in enumerate(listing.files):
            watch(Progress("Reading", done / count, partial=None if done else file))
            digest = digest_of(file)
            try:
                pages = pages_in(file)
            except DigitpadError as error:
                before = self._by_name.get((str(file), 1))
                if os.path.isfile(file) and (before is None or before.page.error):  # noqa: PTH113
                    id = before.id if before else self._new_id(str(file), digest, 1)
                    sheet = Sheet(Page.failed(str(file), str(error)), self.method, digest, id)
                    watch(Progress("Reading", done / count, partial=self._of_batch(sheet)))
                else:
                    notes.append(str(error))
                continue
            for page in range(1, pages + 1):
                stage = f"Reading file {done + 1:,} of {count:,}" if count > 1 else "Reading"
                stage += f" page {page:,} of {pages:,}" * (pages > 1)
                news = Progress(stage, (done + (page - 1) / pages) / count)
                sheet = self._sheet(str(file), digest, page, _telling(watch, news))
                watch(replace(news, done=(done + page / pages) / count, partial=sheet))
        return notes + self._copies

    def _sheet(self, file: str, digest: str, page: int, watch: Watch) -> Sheet:
        """A page that was read this way before, under any name, is not read again."""
        id, twins = self._new_id(file, digest, page), self._by_content[digest, page]
        twins = sorted(twins, key=lambda each: each.id != id)
        if page == 1 and twins and twins[0].id != id:
            self._copies.append(f"{file} is a copy of {twins[0].file}; both are in the list.")
        # A page has no size if it could not be read, or was read before sizes were kept.
        if twins and twins[0].method.is_like(self.method) and any(twins[0].page.size):
            sheet = replace(twins[0], page=replace(twins[0].page, file=file), id=id)
        else:
            read = read_page(file, page, self.method, self.model, watch)
            sheet = Sheet(read, self.method, digest, id)
        self._by_content[digest, page].append(sheet)
        return self._of_batch(sheet)

    def _new_id(self, file: str, digest: str, page: int) -> int:
        """That of the sheet which it replaces: the same page, or the same under its old name."""
        named, twins = self._by_name.get((file, page)), self._by_content[digest or file, page]
        moved = (
            each for each in twins if each.id not in self._taken and digest_of(each.file) != digest
        )
        before = named if named and named.digest == digest else next(moved, named)
        if before and (before.id not in self._taken or before.digest == digest):
            self._taken.add(before.id)
            return before.id
        self._last_id = new_id(self._last_id)
        self._taken.add(self._last_id)
        return self._last_id

    def _of_batch(self, sheet: Sheet) -> Sheet:
        return replace(sheet, batch=self.batch)


def read_again(
    sheets: Sequence[tuple[Sheet, Method]], model: Model | None = None, watch: Watch = unwatched
) -> list[str]:
    """Each sheet by the method beside it. Returns a sentence for each cause that some stay for."""
    causes = []
    for done, (sheet, method) in enumerate(sheets):
        news = Progress(f"Reading {done + 1:,} of {len(sheets):,} again", done / len(sheets))
        try:
            watch(replace(news, partial=read_sheet(sheet, method, model, _telling(watch, news))))
        except BadFile as error:
            causes.append(str(error))
    return list(dict.fromkeys(causes))


def read_sheet(
    sheet: Sheet, method: Method, model: Model | None = None, watch: Watch = unwatched
) -> Sheet:
    """Raises BadFile where the earlier reading should stay."""
    if not (digest := digest_of(sheet.file)):
        raise BadFile(f"{sheet.file} is away or cannot be opened, so its earlier reading stays.")
    if digest != sheet.digest:
        raise BadFile(f"{sheet.file} has changed since it was read; open it again.")
    page = read_page(sheet.file, sheet.page.page, method, model, watch)
    if page.error and not sheet.page.error and method == sheet.method:
        raise BadFile(page.error)  # it could be read before: its form's picture may be away
    return replace(sheet, page=page, method=method)


def read_page(file: str, page: int, method: Method, model: Model | None, watch: Watch) -> Page:
    if not (method.tables and method.layouts):
        reader = PageReader(method.tables, method.form, method.within, model, method.turn)
        return slimmed(reader.read(file, page, watch))
    from digitpad.reading.documents.tables.table_reader import read_table

    try:
        picture = Picture(file, page=page - 1).turned(method.turn or 0)
        tables = tuple(
            read_table(picture, number_reader(model), each.grid, each.types, watch)
            for each in method.layouts
        )
    except DigitpadError as error:
        return Page.failed(file, str(error), page)
    blank = Page("", 0.0, False, file=file, page=page, turn=method.turn or 0, size=picture.size)
    return slimmed(with_tables(blank, tables))


def _telling(watch: Watch, news: Progress) -> Watch:
    """For the work within one page, which can be cancelled but has nothing new to say."""
    watch(news)
    return lambda progress: watch(news)
