"""One picture, and the line in which its reading is accepted or corrected."""

import math
import re
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from digitpad.core.progress import Watch
from digitpad.gui.jobs import Lane, or_reason
from digitpad.gui.read.picture_view import CloseUp, PictureView
from digitpad.gui.read.results import on_one_line
from digitpad.gui.state import AppState
from digitpad.gui.widgets.basics import Card, ElidedLabel, button, restyle, row
from digitpad.ink.pictures import for_display
from digitpad.reading.read import read
from digitpad.reading.review.ledger import Entry

Shown = tuple[np.ndarray, tuple[int, int]]


class _Line(QLineEdit):
    stepped = Signal(int)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(-1 if event.key() == Qt.Key.Key_Up else 1)
        else:
            super().keyPressEvent(event)


class Checking(Card):
    dragged = Signal(object)  # a Box to read
    corrected = Signal(str, str)  # the file, and its text
    accepted = Signal(str, str)  # the same, on Enter

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._lane = Lane(state.jobs)
        self.entry: Entry | None = None
        self.picture = PictureView()
        self.close_up = CloseUp()
        self._pictures = self.picture, self.close_up
        self.line = _Line(placeholderText="No digits")
        self.line.setAccessibleName("Text of this picture")
        self.line.setProperty("role", "large")
        self.line.setToolTip("Type | for a line break. Up and Down move through the list.")
        self._status = ElidedLabel()
        accept = button("Accept", self._accept, "primary", "Then go to the next unsure one (Enter)")
        self.trail = ElidedLabel(role="muted")
        self.add((self.picture, 2), (self.close_up, 1), self._status)
        self.add(row((self.line, 1), accept), self.trail)
        self.line.returnPressed.connect(self._accept)
        for picture in self._pictures:
            picture.picked.connect(self._open_digit)
            picture.dragged.connect(self.dragged)

    def show_entry(self, entry: Entry | None) -> None:
        """What was typed for the last one is kept, even though it was not accepted."""
        before = self.entry
        if entry is before:
            return
        self.entry = entry
        if entry is None:
            self._lane.clear()
            return
        same = before is not None and (before.file, before.digest) == (entry.file, entry.digest)
        typed = self._typed() if self.line.isModified() else None
        reading = entry.result.reading
        self.describe(Path(entry.file).name)
        for picture in self._pictures:
            picture.show_reading(reading.characters if reading else (), entry.within)
        self._status.setText(_status(entry))
        restyle(self._status, tone="caution" if entry.doubtful else "muted")
        if not same or typed is None:
            self.line.setText(on_one_line(entry.text))
            self.line.selectAll()
        if not same:
            self._show_loaded("")
            self._lane.replace(or_reason(lambda watch: for_display(entry.file)), self._show_loaded)
            if before is not None and typed is not None:
                self.corrected.emit(before.file, typed)

    def keep_typing(self) -> None:
        """Count what has been typed as a correction."""
        if self.line.isModified():
            self._hand_over(self.corrected)

    def _typed(self) -> str:
        return re.sub(r" *\| *", "\n", " ".join(self.line.text().split()))

    def _hand_over(self, signal: SignalInstance) -> None:
        self.line.setModified(False)
        if self.entry is not None:
            signal.emit(self.entry.file, self._typed())

    def _accept(self) -> None:
        self._hand_over(self.accepted)

    def _show_loaded(self, loaded: Shown | str) -> None:
        for picture in self._pictures:
            if isinstance(loaded, str):
                picture.show_words(loaded)
            else:
                picture.show_picture(*loaded)

    def _open_digit(self, index: int) -> None:
        entry, box, current = self.entry, self.picture.characters[index].box, self._state.current
        assert entry is not None

        def cut_out(watch: Watch) -> np.ndarray | None:
            """A list keeps no ink, so the picture is read again."""
            found = read(entry.file, current.model if current else None, entry.within).characters
            nearest = min(found, key=lambda each: math.dist(each.box, box), default=None)
            return nearest.ink() if nearest and nearest.ink else None

        def show(ink: np.ndarray | None) -> None:
            if ink is not None:
                self._state.open_digit(ink, f"From {Path(entry.file).name}")

        self._lane.add(cut_out, show)


def _status(entry: Entry) -> str:
    reading = entry.result.reading
    read_as = on_one_line(reading.text) if reading else ""
    if entry.status == "corrected":
        return f"Corrected; it was read as {read_as or 'nothing'}."
    if entry.status == "checked":
        return "Checked."
    if entry.status == "skipped":
        return "Skipped: its row is exported with no number."
    if reading is None:
        return "This file could not be read. Type its number, or press Enter to skip it."
    if not read_as:
        return "No digits were found. Type the number, drag a rectangle round it, or press Enter."
    if reading.sure:
        return "Sure. Drag a rectangle to read only that part, or click a digit to look at it."
    return "Unsure. Press Enter if it is right, or type over it."
