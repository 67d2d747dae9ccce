"""The list of sheets with their corrections, and the way through its doubts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from digitpad.core.errors import BadFile
from digitpad.core.files import PathLike
from digitpad.reading.review.corrections import Correction, Region
from digitpad.reading.review.database import Database, News
from digitpad.reading.review.review import Review
from digitpad.reading.review.sheet import Sheet

Position = tuple[int, int]
"""A sheet's id, and the index of one of its cells."""


@dataclass(frozen=True)
class _Step:
    """What to put back, and where the user was."""

    position: Position
    corrections: dict[Region, Correction | None] = field(default_factory=dict)
    sheets: dict[int, Sheet] = field(default_factory=dict)


class SheetList:
    """In memory. `Database.exchange` saves its `snapshot`, and gives news for it to `absorb`."""

    def __init__(self) -> None:
        self.reviews: dict[int, Review] = {}
        self.undoable: list[_Step] = []
        self.redoable: list[_Step] = []
        self._corrections: dict[Region, Correction] = {}
        self._corrections_on: dict[tuple[str, int], set[Region]] = defaultdict(set)
        self._sheets_with: dict[tuple[str, int], set[int]] = defaultdict(set)
        self._pages_of: dict[str, dict[int, int]] = defaultdict(dict)

    def in_order(self) -> list[Review]:
        return [self.reviews[id] for id in sorted(self.reviews)]

    def snapshot(self) -> tuple[dict[int, Sheet], dict[Region, Correction]]:
        return {id: each.sheet for id, each in self.reviews.items()}, dict(self._corrections)

    def absorb(self, news: News) -> None:
        self._set_corrections(news.corrections)
        for id in news.sheets.keys() & self.reviews.keys():
            self._unlist(id)
        for sheet in filter(None, news.sheets.values()):
            # Where two windows have added one page, both must keep the same sheet of the two.
            if self._pages_of[sheet.file].get(sheet.page.page, 0) < sheet.id:
                self.place(sheet)

    def place(self, sheet: Sheet) -> None:
        """Add a sheet or replace one. A file has each page once, and all from one content."""
        pages = self._pages_of[sheet.file]
        other = next(iter(pages.values()), None)
        if other is not None and self.reviews[other].sheet.digest != sheet.digest:
            stale = set(pages.values())
        else:
            stale = {pages.get(sheet.page.page, sheet.id)}
        for id in (stale | {sheet.id}) & self.reviews.keys():
            self._unlist(id)
        pages[sheet.page.page] = sheet.id
        self._sheets_with[sheet.content].add(sheet.id)
        self._review(sheet)

    def remove(self, ids: Collection[int]) -> None:
        """With their corrections, unless a copy that stays has them too."""
        contents = {self.reviews[id].sheet.content for id in ids}
        for id in ids:
            self._unlist(id)
        if not self.reviews:
            contents = set(self._corrections_on)
        orphans = [each for each in contents if not self._sheets_with[each]]
        self._set_corrections({at: None for each in orphans for at in self._corrections_on[each]})
        self.undoable, self.redoable = (
            [step for step in steps if step.position[0] in self.reviews]
            for steps in (self.undoable, self.redoable)
        )

    def correct(self, id: int, texts: Mapping[int, str | None]) -> None:
        """Say what some cells of a sheet hold; None goes back to what was read."""
        cells = self.reviews[id].cells
        changes: dict[Region, Correction | None] = {}
        for at, text in texts.items():
            cell = cells[at]
            if cell.correction is None or cell.correction.text != text:
                if cell.correction is not None:
                    changes[cell.correction.region] = None
                if text is not None:
                    changes[cell.region] = Correction(
                        cell.region, text, cell.number.text, len(cells)
                    )
        if changes:
            self._do(_Step((id, next(iter(texts))), changes))

    def read_anew(self, sheet: Sheet, at: int = 0) -> None:
        """Like `place`, as a step that can be undone."""
        if sheet.id in self.reviews:
            self._do(_Step((sheet.id, at), sheets={sheet.id: sheet}))

    def undo(self) -> Position | None:
        return self._move_step(self.undoable, self.redoable)

    def redo(self) -> Position | None:
        return self._move_step(self.redoable, self.undoable)

    def next_doubt(self, after: Position | None = None) -> Position | None:
        """On this sheet, or else on the following ones, round to the start."""
        id, at = after or (-1, -1)
        if id in self.reviews and (found := self.reviews[id].next_doubt(at)) is not None:
            return id, found
        doubtful = [other for other, review in self.reviews.items() if review.doubts]
        if not doubtful:
            return None
        other = min(doubtful, key=lambda each: (each < id, each))
        return other, self.reviews[other].doubts[0]

    def next_cell(self, after: Position) -> Position | None:
        id, at = after
        if at + 1 < len(self.reviews[id].cells):
            return id, at + 1
        return min(((other, 0) for other in self.reviews if other > id), default=None)

    def _do(self, step: _Step) -> None:
        self.undoable.append(self._apply(step))
        self.redoable.clear()

    def _move_step(self, source: list[_Step], target: list[_Step]) -> Position | None:
        while source:
            step = source.pop()
            id, at = step.position
            if id in self.reviews:
                target.append(self._apply(step))
                return id, min(at, len(self.reviews[id].cells) - 1)
        return None

    def _apply(self, step: _Step) -> _Step:
        """Returns its inverse."""
        inverse = _Step(
            step.position,
            {region: self._corrections.get(region) for region in step.corrections},
            {id: self.reviews[id].sheet for id in step.sheets},
        )
        self._set_corrections(step.corrections)
        for id, sheet in step.sheets.items():
            if sheet.digest == (now := inverse.sheets[id]).digest:  # it may have been renamed
                self.place(replace(sheet, page=replace(sheet.page, file=now.file)))
        return inverse

    def _set_corrections(self, changes: Mapping[Region, Correction | None]) -> None:
        for region, correction in changes.items():
            if correction is None:
                self._corrections.pop(region, None)
                self._corrections_on[region.content].discard(region)
            else:
                self._corrections[region] = correction
                self._corrections_on[region.content].add(region)
        for content in {region.content for region in changes}:
            for id in self._sheets_with[content]:
                self._review(self.reviews[id].sheet)

    def _review(self, sheet: Sheet) -> None:
        regions = self._corrections_on.get(sheet.content, ())
        self.reviews[sheet.id] = Review(sheet, [self._corrections[each] for each in regions])

    def _unlist(self, id: int) -> None:
        sheet = self.reviews.pop(id).sheet
        del self._pages_of[sheet.file][sheet.page.page]
        self._sheets_with[sheet.content].discard(id)


def load_list(database: Database) -> tuple[SheetList, list[str]]:
    """The list as it was last saved, and a sentence for whatever was wrong with its file."""
    sheets, news = SheetList(), database.exchange({}, {})
    sheets.absorb(news)
    return sheets, news.problems


def saved_reviews(paths: Iterable[PathLike] = ()) -> tuple[list[Review], list[str]]:
    """The window's list with its corrections: all of it, or that of some files and folders."""
    sheets, problems = load_list(Database())
    reviews = sheets.in_order()
    if not reviews:
        raise BadFile(" ".join([*problems, "The list on the Read page is empty."]))
    files, wanted = {each.sheet.file for each in reviews}, set()
    for path in paths:
        place = Path(path).resolve()
        if not (found := {file for file in files if Path(file).resolve().is_relative_to(place)}):
            raise BadFile(f"Nothing from {path} is in the list on the Read page.")
        wanted |= found
    return [each for each in reviews if not wanted or each.sheet.file in wanted], problems
