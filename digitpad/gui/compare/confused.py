"""The digits of one confusion cell, and what every classifier made of each."""

import numpy as np
from PySide6.QtWidgets import QWidget

from digitpad.core.figures import Table
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD
from digitpad.gui.widgets.basics import button, row
from digitpad.gui.widgets.dialogs import Dialog
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.image_grid import ImageGridView
from digitpad.gui.widgets.mistakes import show_found
from digitpad.gui.widgets.table import TableView
from digitpad.lab.evaluation.comparison import Row, Standings


class ConfusedDialog(Dialog):
    def __init__(
        self, parent: QWidget, state: AppState, standings: Standings, of: Row, cell: np.ndarray
    ) -> None:
        """`cell` is the true label and the answer."""
        title = f"True {cell[0]}, read as {cell[1]} by {of.name}"
        super().__init__(parent, title, 900, 460)
        self._state, self._standings, self._truth = state, standings, cell[0]
        data = standings.data
        self._samples = np.flatnonzero((data.labels == cell[0]) & (of.predicted == cell[1]))
        self.grid, self.table = ImageGridView(smallest=48, largest=96), TableView()
        digits = FigureCard(state, title, self.grid)
        self.answers = FigureCard(state, "Every answer", self.table)
        self.open_button = button("Open it in Draw", self._open_digit, tip="Ask your own models")
        self.answers.add(row(None, self.open_button))
        self.setLayout(row((digits, 3), (self.answers, 2), gap=PAD))
        self.grid.selected.connect(self._show_answers)
        show_found(digits, title, data.images[self._samples])
        if len(self._samples):
            self.grid.select(0)
            self.grid.setFocus()
            self._show_answers(0)
        else:
            self.answers.hide()

    def _show_answers(self, index: int) -> None:
        rows = []
        for each in self._standings.classifiers:
            assert each.predicted is not None
            answer = each.predicted[self._samples[index]]
            verdict = "right" if answer == self._truth else "wrong"
            rows.append([each.name, str(answer), verdict])
        table = Table("Every answer", ("Classifier", "Answer", "Verdict"), rows)
        self.answers.show_figure(table, "Each was trained without this digit.")

    def _open_digit(self) -> None:
        data = self._standings.data
        image = data.images[self._samples[self.grid.current]]
        self._state.open_digit(image, self.windowTitle(), data.framing)
        self.accept()
