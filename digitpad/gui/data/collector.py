"""Collecting a dataset by drawing each of its labels in turn."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QLayout, QLineEdit, QListWidget, QWidget

from digitpad.core.errors import BadFile
from digitpad.core.figures import ImageGrid
from digitpad.core.files import delete_file
from digitpad.core.progress import Watch
from digitpad.data import collected
from digitpad.data.catalogue import listings
from digitpad.data.collected import Collection, Drawing
from digitpad.data.imports import free_name
from digitpad.gui.draw.canvas import Canvas
from digitpad.gui.jobs import Lane
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD
from digitpad.gui.widgets.basics import Card, EmptyState, button, label, plain_tip, row
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.image_grid import ImageGridView
from digitpad.gui.widgets.settings_form import form_row

_FIRST_NAME, _FIRST_LABELS = "my-drawings", "0-9"
_LABELS_HELP = "What to draw, apart by spaces: 0-9, A-F, + − × or words."


class Collector(QWidget):
    """Each drawing is saved as it is kept. The dataset comes into being with the first."""

    created = Signal(str)  # the dataset's name

    def __init__(self, state: AppState, *page_controls: QWidget | QLayout) -> None:
        super().__init__()
        self._state, self._lane = state, Lane(state.jobs)
        self.collection: Collection | None = None
        self._labels: tuple[str, ...] = ()
        self._drawings: list[Drawing] = []
        self._kept_now: list[Drawing] = []
        self._taken_back: Drawing | None = None
        self.name = _field("Name", "Train, Compare and --data list the dataset under this name.")
        self.labels = _field("Labels", _LABELS_HELP)
        self.writer = _field("Writer", "Who is drawing. A model can be scored writer by writer.")
        self.writer.setPlaceholderText("your name")
        self.writer.setText(state.recall("collect/writer", ""))
        self.turns = QListWidget()
        self.turns.setAccessibleName("Label to draw")
        self.canvas, self.prompt = Canvas(), label(role="large")
        self.canvas.setObjectName("collecting")
        self.canvas.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.prompt.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.grid = ImageGridView(smallest=44, largest=64)
        nothing = EmptyState("", "What you keep appears here. Ten of each label make a good start.")
        self.kept = FigureCard(state, "Drawings", self.grid, empty=nothing)
        self._lay_out(page_controls)
        self.labels.editingFinished.connect(self._read_labels)
        self.writer.textChanged.connect(self._change_writer)
        self.turns.currentRowChanged.connect(self._show_prompt)
        self.canvas.changed.connect(self._enable)
        self.grid.selected.connect(self._enable)

    def open(self, collection: Collection | None) -> None:
        """Add to a dataset, or with None begin one."""
        self.collection, self._drawings, self._kept_now = collection, [], []
        self.name.setText(collection.name if collection else free_name(_FIRST_NAME, listings()))
        self.name.setEnabled(collection is None)
        self.labels.setText(" ".join(collection.labels) if collection else _FIRST_LABELS)
        self._labels = collected.parse_labels(self.labels.text())
        self.canvas.clear()
        self._show()
        self.turns.setCurrentRow(0)
        (self.canvas if collection else self.name).setFocus()
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()  # the Draw page may have added some

    def keep(self) -> None:
        if self.canvas.strokes() and self._read_labels():
            self._state.attempt(self._keep)

    def skip(self) -> None:
        self.turns.setCurrentRow((self.turns.currentRow() + 1) % self.turns.count())

    def undo(self) -> None:
        """The last stroke; or on an empty canvas the last drawing kept, to be drawn again."""
        if self.canvas.strokes():
            self.canvas.undo()
        elif self._kept_now:
            self._state.attempt(partial(self._take_back, self._kept_now[-1]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, typing = Qt.Key, isinstance(self.focusWidget(), QLineEdit)
        enter = self.canvas.setFocus if typing else self.keep
        actions: dict[int, Callable[[], object]] = {
            **dict.fromkeys((key.Key_Return, key.Key_Enter, key.Key_Space), enter),
            key.Key_Backspace: self.canvas.clear,
            key.Key_Right: self.skip,
            key.Key_Delete: self.remove_button.click,
        }
        if event.matches(QKeySequence.StandardKey.Undo):
            self.undo()
        else:
            actions.get(event.key(), event.ignore)()

    def _lay_out(self, page_controls: tuple[QWidget | QLayout, ...]) -> None:
        self.keep_button = button("Keep", self.keep, "primary", "And go to the next label (Enter)")
        self.undo_button = button("Undo", self.undo, tip="The last stroke or drawing (Ctrl+Z)")
        self.clear_button = button("Clear", self.canvas.clear, tip="Begin again (Backspace)")
        self.skip_button = button("Skip", self.skip, tip="Go to the next label (Right)")
        tip = "Put the chosen drawing back on the canvas, and out of the dataset (Delete)"
        self.remove_button = button("Take out", self._take_out_chosen, tip=tip)
        self.kept.add(row(None, self.remove_button))
        form = Card(
            "Draw a dataset",
            form_row("name", self.name),
            form_row("labels", self.labels),
            form_row("writer", self.writer),
            (self.turns, 1),
            *page_controls,
        )
        buttons = row(self.undo_button, self.clear_button, self.skip_button, (self.keep_button, 1))
        pad = Card("", self.prompt, (self.canvas, 1), buttons)
        self.setLayout(row((form, 24), (pad, 46), (self.kept, 30), gap=PAD))

    def _load(self) -> None:
        self._lane.clear()
        if self.collection:
            self._lane.add(partial(_stored, self.collection), self._show_stored)

    def _keep(self) -> None:
        if self.collection is None:
            self.collection = collected.create(self.name.text(), self._labels, listings())
            self.name.setEnabled(False)
        wanted = self._labels[self.turns.currentRow()]
        strokes, writer, back = self.canvas.strokes(), self.writer.text(), self._taken_back
        if back and strokes[0] is back.strokes[0]:  # it is still its own writer's
            writer = back.writer
        drawing = collected.add_drawing(self.collection, strokes, wanted, writer)
        self._drawings.append(drawing)
        self._kept_now.append(drawing)
        self.canvas.clear()
        self.canvas.setFocus()
        self._show()
        self.skip()
        if len(self._drawings) == 1:
            self.created.emit(self.collection.name)

    def _take_out_chosen(self) -> None:
        self._state.attempt(partial(self._take_back, self._drawings[-1 - self.grid.current]))

    def _take_back(self, drawing: Drawing) -> None:
        """It returns to the canvas under its own label, so that Keep undoes this."""
        delete_file(drawing.path)
        self._drawings.remove(drawing)
        self._kept_now = [each for each in self._kept_now if each is not drawing]
        self._show()
        if drawing.label in self._labels:
            self.turns.setCurrentRow(self._labels.index(drawing.label))
        self._taken_back = drawing
        self.canvas.show_content(tuple(drawing.strokes))
        self.canvas.setFocus()

    def _read_labels(self) -> bool:
        labels = self._state.attempt(partial(collected.parse_labels, self.labels.text()))
        if labels and labels != self._labels:
            self._labels = labels
            if self.collection:
                changed = self._state.attempt(
                    partial(collected.with_labels, self.collection, labels)
                )
                self.collection = changed or self.collection
            self._show()
        return labels is not None

    def _change_writer(self, name: str) -> None:
        self._state.remember("collect/writer", name)
        self._show()

    def _show_stored(self, found: tuple[list[Drawing], list[BadFile]]) -> None:
        stored, damaged = found
        merged = {each.path: each for each in [*stored, *self._kept_now]}
        self._drawings = [merged[path] for path in sorted(merged)]
        self._state.name_damaged(damaged)
        self._show()

    def _show(self) -> None:
        writer, turn = " ".join(self.writer.text().split()), self.turns.currentRow()
        everyones = Counter(each.label for each in self._drawings)
        own = Counter(each.label for each in self._drawings if each.writer == writer)
        self.turns.clear()
        for each in self._labels:
            others = f" of {everyones[each]:,}" if everyones[each] > own[each] else ""
            self.turns.addItem(f"{each}   ({own[each]:,}{others})")
        self.turns.setCurrentRow(min(max(turn, 0), len(self._labels) - 1))
        if latest := self._drawings[::-1]:
            title = f"{len(latest):,} drawings" if len(latest) > 1 else "1 drawing"
            grids = np.array([each.grid for each in latest])
            figure = ImageGrid(title, grids, [each.label for each in latest])
            self.kept.show_figure(figure, "As a model sees them, the latest first.")
        else:
            self.kept.show_empty()
        self._enable()

    def _show_prompt(self, turn: int) -> None:
        if turn >= 0:
            self.prompt.setText(f"Draw  {self._labels[turn]}")
            self.canvas.set_prompt("Draw it here, and press Enter")

    def _enable(self) -> None:
        inked = bool(self.canvas.strokes())
        self.keep_button.setEnabled(inked)
        self.clear_button.setEnabled(inked)
        self.undo_button.setEnabled(inked or bool(self._kept_now))
        self.remove_button.setEnabled(0 <= self.grid.current < len(self._drawings))


def _stored(collection: Collection, watch: Watch) -> tuple[list[Drawing], list[BadFile]]:
    found, damaged = collected.drawings(collection)
    for drawing in found:
        _ = drawing.grid  # worked out here, and not on the window's thread
    return found, damaged


def _field(name: str, tip: str) -> QLineEdit:
    made = QLineEdit()
    made.setAccessibleName(name)
    made.setToolTip(plain_tip(tip))
    return made
