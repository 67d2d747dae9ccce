"""Teaching from the canvas: one lesson at a time, or a guided round of every digit."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QWidget

from digitpad.core.errors import BadFile
from digitpad.core.progress import Watch
from digitpad.data import lessons
from digitpad.gui.draw.canvas import Canvas
from digitpad.gui.draw.lessons_dialog import LessonsDialog
from digitpad.gui.page import Page
from digitpad.gui.theme import TIGHT
from digitpad.gui.widgets.basics import (
    ElidedLabel,
    action_button,
    button,
    column,
    panel,
    restyle,
    row,
)
from digitpad.ink.strokes import Strokes
from digitpad.model.store import built_in_model
from digitpad.reading.digit.lesson_memory import stored_memory

_OF_EACH = 3
_INVITATION = "Wrong? Teach it the right digit."


class TeachingPanel(QWidget):
    """Its ten keys line up under the probability bars."""

    changed = Signal()  # the lessons have

    def __init__(self, page: Page, canvas: Canvas, chosen: Callable[[], Strokes]) -> None:
        """`chosen` gives the strokes of the digit on show, if it was drawn."""
        super().__init__(page)
        self._state, self._canvas, self._chosen = page.state, canvas, chosen
        self._taught: list[lessons.Lesson] = []  # by this window: another's are not ours to undo
        self._round: list[int] = []
        self._round_taught = 0
        self.keys = [self._key(page, digit) for digit in range(10)]
        self.note = ElidedLabel(_INVITATION, "muted")
        self._undo = page.command("Undo the last lesson", "U", self.undo)
        self._begin = page.command(
            "Teach it my handwriting", "G", self.begin_round, "A guided round of every digit"
        )
        self._next = page.command("Next in the round", "Return; Enter", self.advance)
        self._stop = page.command("Stop the round", "Shift+G", self.end_round)
        review = page.command("Taught digits…", "T", self.review, "Review, relabel, delete, export")
        self.undo_button = action_button(self._undo, "quiet", "Undo lesson")
        self._undo.enabledChanged.connect(self.undo_button.setVisible)
        self.begin_button = action_button(self._begin, "quiet", "Guided round")
        self.next_button = action_button(self._next, "primary", "Next")
        review_button = action_button(review, "quiet", "Taught…")
        self._free = panel(row(self.begin_button, review_button, gap=0))
        self._guided = panel(row(action_button(self._stop, "quiet", "Stop"), self.next_button))
        below = row((self.note, 1), self.undo_button, self._free, self._guided, gap=0)
        self.setLayout(column(row(*((key, 1) for key in self.keys)), below, gap=TIGHT))
        self._undo.setEnabled(False)
        self._show_round()
        canvas.changed.connect(self._reset_note)
        self._state.jobs.run(_warm_up, self._state.name_damaged)

    def refresh(self) -> None:
        drawn = bool(self._chosen())
        for key in self.keys:
            key.setEnabled(drawn and not self._round)
        self._next.setEnabled(bool(self._round and self._canvas.strokes()))

    def teach(self, digit: int) -> None:
        if not self._round and (strokes := self._chosen()) and self._learn(strokes, digit):
            current = self._state.current
            if current is not None and not current.built_in:
                self._state.tell(
                    "The built-in model has learned that. Other models learn it when they are "
                    "trained on the dataset 'mine'."
                )

    def undo(self) -> None:
        if self._taught:
            self._state.attempt(self._forget_last)

    def begin_round(self) -> None:
        rng = np.random.default_rng()
        self._round = [digit for _ in range(_OF_EACH) for digit in rng.permutation(10).tolist()]
        self._round_taught = 0
        self._canvas.clear()
        self._show_round()

    def advance(self) -> None:
        if self._round and self._learn(self._canvas.strokes(), self._round[0]):
            self._round.pop(0)
            self._round_taught += 1
            self._canvas.clear()
            self._show_round()
            if not self._round:
                self._state.tell(
                    f"The built-in model has learned {self._round_taught} of your digits."
                )

    def end_round(self) -> None:
        self._round = []
        self._show_round()

    def review(self) -> None:
        dialog = LessonsDialog(self, self._state)
        dialog.changed.connect(self._announce)
        dialog.open()

    def _forget_last(self) -> None:
        lessons.delete(self._taught[-1])
        lesson = self._taught.pop()
        if self._round and self._round_taught:
            self._round_taught -= 1
            self._round.insert(0, lesson.label)
            self._show_round()
        self._announce(f"Forgot that {lesson.label}.")

    def _key(self, page: Page, digit: int) -> QWidget:
        teach = partial(self.teach, digit)
        key = button(str(digit), teach, "key", f"Teach it that this is a {digit} ({digit})")
        key.setAccessibleName(f"Teach {digit}")
        QShortcut(str(digit), page).activated.connect(teach)
        return key

    def _learn(self, strokes: Strokes, digit: int) -> bool:
        if lesson := self._state.attempt(partial(lessons.teach, strokes, digit)):
            self._taught.append(lesson)
            self._announce(f"Learned as {'an' if digit == 8 else 'a'} {digit}.")
        return lesson is not None

    def _announce(self, note: str = _INVITATION) -> None:
        self._undo.setEnabled(bool(self._taught))
        if not self._round:
            self.note.setText(note)
        self.changed.emit()
        self._state.datasets_changed.emit()

    def _reset_note(self) -> None:
        done, left = self._round_taught, self._round
        self.note.setText(
            f"Write {left[0]}   ({done + 1} of {done + len(left)})" if left else _INVITATION
        )

    def _show_round(self) -> None:
        guided = bool(self._round)
        self._guided.setVisible(guided)
        self._free.setVisible(not guided)
        restyle(self.note, role="heading" if guided else "muted")
        self._begin.setEnabled(not guided)
        self._stop.setEnabled(guided)
        self._canvas.set_prompt(f"Write {self._round[0]}, then press Next" if guided else "")
        self._reset_note()
        self.refresh()


def _warm_up(watch: Watch) -> list[BadFile]:
    """Frame the stored lessons now, so that the first stroke does not wait for them."""
    taught, damaged = lessons.stored_lessons()
    if taught:
        stored_memory(built_in_model())
    return damaged
