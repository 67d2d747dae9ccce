"""The digits behind one cell of a model's confusion matrix."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from digitpad.core.figures import ImageGrid
from digitpad.core.progress import Watch, stage_report
from digitpad.data.dataset import Dataset
from digitpad.gui.jobs import Lane, or_reason
from digitpad.gui.state import AppState
from digitpad.gui.widgets.basics import EmptyState, column
from digitpad.gui.widgets.dialogs import Dialog
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.image_grid import ImageGridView
from digitpad.lab.training.runs import held_out_samples
from digitpad.lab.views.outcome import label_text
from digitpad.model.model import Model


class DigitsDialog(Dialog):
    """Some digits of a dataset. A click opens one in Draw."""

    def __init__(self, parent: QWidget, state: AppState, title: str) -> None:
        super().__init__(parent, title, 620, 420)
        self._state = state
        self._digits: Dataset | None = None
        self.grid = ImageGridView(smallest=48, largest=96)
        self.card = FigureCard(state, title, self.grid, empty=EmptyState("Looking for them"))
        self.setLayout(column(self.card))
        self.grid.activated.connect(self._open_digit)

    def show_digits(self, digits: Dataset) -> None:
        self._digits = digits
        show_found(self.card, self.windowTitle(), digits.images)

    def _open_digit(self, index: int) -> None:
        assert self._digits is not None
        caption = f"{self.windowTitle()}, from {self._digits.title}"
        self._state.open_digit(self._digits.images[index], caption, self._digits.framing)
        self.accept()


def show_found(card: FigureCard, title: str, images: np.ndarray) -> None:
    card.empty.describe("There are none")
    if len(images):
        note = f"{len(images):,} of them. Click one to see every model's answer to it."
        card.show_figure(ImageGrid(title, images), note)


def show_confused(parent: QWidget, state: AppState, model: Model, truth: int, answer: int) -> None:
    """`truth` and `answer` are indexes into the model's classes."""
    true, read = (label_text(model.classes[index]) for index in (truth, answer))
    dialog = DigitsDialog(parent, state, f"True {true}, read as {read}")
    lane = Lane(state.jobs)
    dialog.finished.connect(lambda: lane.clear())
    dialog.open()

    def show(found: Dataset | str) -> None:
        if isinstance(found, str):
            dialog.card.empty.describe("They cannot be shown", found)
        else:
            dialog.show_digits(found)

    lane.add(or_reason(partial(_confused, model, truth, answer)), show)


def _confused(model: Model, truth: int, answer: int, watch: Watch) -> Dataset:
    unseen = held_out_samples(model)
    members = unseen.take(np.flatnonzero(unseen.labels == model.classes[truth]))
    answers = model.predict(members, stage_report(watch, "Scoring"))
    return members.take(np.flatnonzero(answers == model.classes[answer]))
