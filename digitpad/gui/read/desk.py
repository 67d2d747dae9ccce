"""What the parts of the Read page share: the list, the user's place in it, and its saving."""

import gc
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from digitpad.gui.jobs import Lane, or_reason
from digitpad.gui.state import AppState
from digitpad.reading.review.cells import Cell
from digitpad.reading.review.database import Database, News
from digitpad.reading.review.review import Review
from digitpad.reading.review.sheet_list import Position, SheetList, load_list

_LOOK_MS = 1000  # between two looks for what another window has saved
_WORTH_FREEZING = 20_000  # new cells: a full collection would take 30 ms over them


class Desk(QObject):
    changed = Signal()  # the list, or the place in it
    leaving = Signal()  # what is being typed must be kept now

    def __init__(self, state: AppState, parent: QObject) -> None:
        super().__init__(parent)
        self.sheets = SheetList()
        self.position: Position | None = None
        self.opening: Path | None = None  # shown until its first page has been read
        self.waiting = False  # for a doubt to be read: the user has none to look at
        self._state, self._database, self._lane = state, Database(), Lane(state.jobs)
        self._loaded = self._unsaved = False
        self._after_saving: list[Callable[[], object]] = []
        self._version: object = None
        self._complaint = ""
        self._frozen = 0  # cells
        self._looking = QTimer(self, interval=_LOOK_MS)
        self._looking.timeout.connect(self._look)

    @property
    def review(self) -> Review | None:
        return self.sheets.reviews[self.position[0]] if self.position else None

    @property
    def cell(self) -> Cell | None:
        return self.review.cells[self.at] if self.review else None

    @property
    def at(self) -> int:
        return self.position[1] if self.position else 0

    def go(self, position: Position | None) -> None:
        self.leaving.emit()
        self.position, self.opening, self.waiting = position, None, False
        self._announce()

    def go_to_cell(self, at: int) -> None:
        if self.position:
            self.go((self.position[0], at))

    def go_to_sheet(self, id: int) -> None:
        self.go((id, self.sheets.reviews[id].next_doubt() or 0))

    def step_sheet(self, step: int) -> None:
        ids = sorted(self.sheets.reviews)
        if self.position and 0 <= (index := ids.index(self.position[0]) + step) < len(ids):
            self.go_to_sheet(ids[index])

    def show_opening(self, file: Path) -> None:
        self.leaving.emit()
        self.position, self.opening, self.waiting = None, file, True
        self._announce()

    def correct(self, texts: Mapping[int, str | None]) -> None:
        if self.position:
            self.sheets.correct(self.position[0], texts)
            self.edited()

    def edited(self) -> None:
        """Call it after changing `sheets`."""
        self.save()
        self._announce()

    def save(self, then: Callable[[], object] | None = None) -> None:
        """`then` is called once the list is loaded, saved and has every other window's changes."""
        self._unsaved = True
        self._after_saving += [then] if then else []
        if not self._lane.busy:
            self._exchange()

    def close(self) -> None:
        self._looking.stop()
        self._after_saving.clear()
        self.leaving.emit()

    def _exchange(self) -> None:
        database = self._database
        if not self._loaded:
            self._lane.add(or_reason(lambda watch: load_list(database)), self._take_list)
            self._looking.start()
            return
        snapshot, waiting = self.sheets.snapshot(), self._after_saving
        self._unsaved, self._after_saving = False, []
        work = or_reason(lambda watch: database.exchange(*snapshot))
        self._lane.add(work, lambda news: self._take_news(news, waiting))

    def _take_list(self, loaded: tuple[SheetList, list[str]] | str) -> None:
        self._loaded = True
        if not isinstance(loaded, str):
            self.sheets, problems = loaded
            loaded = " ".join(problems)
        self._spare_the_collector()
        self._complain(loaded)
        self._announce()
        self._exchange()

    def _take_news(self, news: News | str, waiting: list[Callable[[], object]]) -> None:
        self._version = self._version_on_disk()
        self._spare_the_collector()
        self._complain(news if isinstance(news, str) else " ".join(news.problems))
        if isinstance(news, News) and (news.sheets or news.corrections):
            self.sheets.absorb(news)
            self._announce()
        for then in waiting:
            then()
        if self._unsaved:
            self._exchange()

    def _spare_the_collector(self) -> None:
        """The list has no cycles, so it is freed all the same."""
        cells = sum(len(each.cells) for each in self.sheets.reviews.values())
        if cells > self._frozen + _WORTH_FREEZING:
            gc.freeze()
            self._frozen = cells
        self._frozen = min(self._frozen, cells)

    def _complain(self, text: str) -> None:
        """A full disk is named once, and not at every key."""
        if text and text != self._complaint:
            self._state.complain(text)
        self._complaint = text

    def _look(self) -> None:
        if not self._lane.busy and self._version_on_disk() != self._version:
            self.save()

    def _version_on_disk(self) -> object:
        with suppress(OSError):
            return self._database.path.stat().st_mtime_ns
        return None

    def _announce(self) -> None:
        """The place may have gone with a sheet, or with a sheet's cells."""
        reviews, (id, at) = self.sheets.reviews, self.position or (-1, 0)
        if id in reviews:
            self.position = id, min(at, len(reviews[id].cells) - 1)
        elif not reviews or self.opening:
            self.position = None
        elif self.position is None:
            self.position = self.sheets.next_doubt() or (min(reviews), 0)
        else:
            id = min((other for other in reviews if other > id), default=max(reviews))
            self.position = id, reviews[id].next_doubt() or 0
        self.changed.emit()
