"""Reviewing the digits that have been taught."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from digitpad.core.errors import DigitpadError
from digitpad.core.figures import ImageGrid
from digitpad.data import lessons, mine
from digitpad.gui.page import make_action
from digitpad.gui.state import AppState
from digitpad.gui.theme import TIGHT
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import (
    ElidedLabel,
    EmptyState,
    action_button,
    button,
    column,
    label,
    row,
)
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.image_grid import ImageGridView

_EXPORTS = "Strokes (*.jsonl);;16×16 grids (*.npz)"


class LessonsDialog(dialogs.Dialog):
    changed = Signal()

    def __init__(self, parent: QWidget, state: AppState) -> None:
        super().__init__(parent, "Taught digits", 700, 480)
        self._lessons: list[lessons.Lesson] = []
        self._before: list[lessons.Lesson] = []  # each as it was before a change, to undo it
        self.grid = ImageGridView(smallest=48, largest=80)
        empty = EmptyState("Nothing taught yet", "Draw a digit, then press its key to teach it.")
        self._card = FigureCard(state, "Taught digits", self.grid, empty=empty)
        self.status = ElidedLabel(role="muted")
        keys = QKeySequence.StandardKey
        self._delete = make_action(self, "Delete", "Del; Backspace", self._delete_chosen)
        self._undo = make_action(self, "Undo", keys.Undo, self._undo_change)
        self._export = make_action(self, "Export…", "Ctrl+E", self._export_all)
        self.addActions([self._delete, self._undo, self._export])
        self._keys = [self._key(digit) for digit in range(10)]
        labelling = row(label("Relabel as"), *((key, 1) for key in self._keys), gap=TIGHT)
        self._card.add(row((labelling, 1), *map(action_button, (self._delete, self._undo))))
        closing = row((self.status, 1), action_button(self._export), button("Close", self.accept))
        self.setLayout(column((self._card, 1), closing))
        self.grid.selected.connect(self._enable)
        self._list(0)
        self.grid.setFocus()

    def _key(self, digit: int) -> QWidget:
        relabel = partial(self._change_chosen, partial(lessons.relabel, digit=digit))
        QShortcut(str(digit), self).activated.connect(relabel)
        return button(str(digit), relabel, "key", f"The chosen digit is really {digit} ({digit})")

    def _list(self, chosen: int) -> None:
        self._lessons = lessons.stored_lessons()[0]
        if self._lessons:
            grids = np.array([lesson.grid for lesson in self._lessons])
            captions = [str(lesson.label) for lesson in self._lessons]
            note = f"{len(grids):,} so far, oldest first. On Train they are the dataset 'mine'."
            self._card.show_figure(ImageGrid("Taught digits", grids, captions), note)
        else:
            self._card.show_empty()
        self.grid.select(min(chosen, len(self._lessons) - 1))
        self._enable()

    def _enable(self) -> None:
        for key in self._keys:
            key.setEnabled(self.grid.current >= 0)
        self._delete.setEnabled(self.grid.current >= 0)
        self._undo.setEnabled(bool(self._before))
        self._export.setEnabled(bool(self._lessons))

    def _delete_chosen(self) -> None:
        self._change_chosen(lessons.delete)

    def _change_chosen(self, change: Callable[[lessons.Lesson], object]) -> None:
        if self.grid.current >= 0:
            lesson = self._lessons[self.grid.current]
            if self._attempt(partial(change, lesson)):
                self._before.append(lesson)
                self._show_change()

    def _undo_change(self) -> None:
        if self._attempt(partial(lessons.save, self._before[-1])):
            self._before.pop()
            self._show_change()

    def _show_change(self) -> None:
        self._list(max(self.grid.current, 0))
        self.changed.emit()

    def _export_all(self) -> None:
        path = dialogs.save_path(self, "Export the taught digits", mine.NAME, _EXPORTS)
        if path and self._attempt(partial(mine.export, path)):
            self.status.setText(f"Saved {path}.")

    def _attempt(self, change: Callable[[], object]) -> bool:
        try:
            change()
        except DigitpadError as error:
            dialogs.inform(self, "digitpad", str(error))
            return False
        return True
