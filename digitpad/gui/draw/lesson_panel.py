"""Teaching from the canvas: one lesson at a time, or a guided round of every digit."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QWidget

from digitpad.core.errors import BadFile
from digitpad.core.files import delete_file
from digitpad.core.progress import Watch
from digitpad.data import lessons
from digitpad.data.catalogue import collection_named
from digitpad.data.collected import Collection, add_drawing
from digitpad.gui.draw.canvas import Canvas
from digitpad.gui.draw.label_keys import LabelKeys
from digitpad.gui.draw.lessons_dialog import LessonsDialog
from digitpad.gui.page import Page
from digitpad.gui.theme import TIGHT
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import (
    ElidedLabel,
    action_button,
    column,
    panel,
    restyle,
    row,
)
from digitpad.ink.strokes import Strokes
from digitpad.model.store import built_in_model
from digitpad.reading.digit.lesson_memory import stored_memory
from digitpad.reading.digit.recogniser import Label, Recogniser

_OF_EACH = 3
_INVITATION = "Wrong? Teach it the right answer."


class TeachingPanel(QWidget):
    """Its keys line up under the probability bars."""

    changed = Signal()  # the lessons have

    def __init__(self, page: Page, canvas: Canvas, chosen: Callable[[], Strokes]) -> None:
        """`chosen` gives the strokes of the digit on show, if it was drawn."""
        super().__init__(page)
        self._state, self._canvas, self._chosen = page.state, canvas, chosen
        self._taught: list[tuple[Path, Label]] = []  # by this window: another's are not ours
        self._round: list[int] = []
        self._round_taught = 0
        self.label_keys = LabelKeys()
        self.label_keys.pressed.connect(self.teach)
        for digit in range(10):
            QShortcut(str(digit), page).activated.connect(partial(self.teach, digit))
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
        self._free = panel(row(self.label_keys.others, self.begin_button, review_button, gap=0))
        self._guided = panel(row(action_button(self._stop, "quiet", "Stop"), self.next_button))
        below = row((self.note, 1), self.undo_button, self._free, self._guided, gap=0)
        self.setLayout(column(self.label_keys, below, gap=TIGHT))
        self._undo.setEnabled(False)
        self._show_round()
        canvas.changed.connect(self._reset_note)
        self._state.jobs.run(_warm_up, self._state.name_damaged)

    def refresh(self) -> None:
        self.label_keys.set_ready(bool(self._chosen()) and not self._round)
        self._next.setEnabled(bool(self._round and self._canvas.strokes()))

    def teach(self, label: Label) -> None:
        """For a model of a drawn dataset, one more drawing in it; for any other, a lesson."""
        strokes, current = self._chosen(), self._state.current
        if self._round or not strokes or current is None:
            return
        model = current.model
        collection = None if current.built_in else collection_named(model.origin.data)
        if collection and str(label) in map(str, model.classes):
            self._collect(collection, strokes, label)
        elif str(label) not in list("0123456789"):
            self._state.tell(
                f"Lessons are digits. To teach '{label}', draw a dataset on the Data page."
            )
        elif self._learn(strokes, int(label)) and not current.built_in:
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
        if self._round and self._learn(self._canvas.strokes(), self._round[0], prompted=True):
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
        delete_file(self._taught[-1][0])
        _, label = self._taught.pop()
        if self._round and self._round_taught:
            self._round_taught -= 1
            self._round.insert(0, int(label))
            self._show_round()
        self._announce(f"Forgot that {label}.")

    def _collect(self, collection: Collection, strokes: Strokes, label: Label) -> None:
        writer = self._state.recall("collect/writer", "")
        if drawing := self._state.attempt(partial(add_drawing, collection, strokes, label, writer)):
            self._taught.append((drawing.path, label))
            self._announce(f"Kept as {label}.")
            self._state.tell(f"Added to '{collection.name}'. Train on it again to learn from that.")

    def _learn(self, strokes: Strokes, digit: int, prompted: bool = False) -> bool:
        if firm := Recogniser.of().objection(strokes, digit, prompted):
            seen, how = _named(firm.digit), "is sure" if firm.sure else "thinks"
            question = (
                f"The built-in model {how} that this is {seen}. If you teach it as "
                f"{_named(digit)}, every drawing like it will be read as {digit}."
            )
            if not dialogs.confirm(self, question, f"Teach as {digit}"):
                return False
        if lesson := self._state.attempt(partial(lessons.teach, strokes, digit)):
            self._taught.append((lesson.path, digit))
            self._announce(f"Learned as {_named(digit)}.")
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


def _named(digit: object) -> str:
    return f"{'an' if digit == 8 else 'a'} {digit}"


def _warm_up(watch: Watch) -> list[BadFile]:
    """Frame the stored lessons now, so that the first stroke does not wait for them."""
    taught, damaged = lessons.stored_lessons()
    if taught:
        stored_memory(built_in_model())
    return damaged
