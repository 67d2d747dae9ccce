"""Beside the answer: what every model says, why this one says it, and its spikes if it has any."""

from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QTabBar

from digitpad.core.figures import Cell, Figure, Table
from digitpad.core.progress import Watch
from digitpad.gui.draw.guessing import Answer
from digitpad.gui.jobs import Lane, or_reason
from digitpad.gui.state import AppState, Kept
from digitpad.gui.theme import colours, scaled
from digitpad.gui.widgets.basics import button, row
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.image_grid import ImageGridView
from digitpad.gui.widgets.pixels import draw_pixels
from digitpad.gui.widgets.table import TableView
from digitpad.lab.views.spikes import input_raster, spike_raster
from digitpad.model.model import Model
from digitpad.reading.digit.recogniser import Guess
from digitpad.reading.explaining import important_cells, similar_digits

MODELS, WHY, SIMILAR, SPIKES, INPUT = range(5)
_TITLES = ("Every model", "Why", "Similar", "Spikes", "Input")
_NOTES = (
    "",
    "How much each cell, inked or blank, speaks for the answer.",
    "The training digits that look most like this one to the model.",
    "When each neuron fired while the network saw this digit.",
    "The spikes that went in: the more ink on a pixel, the more often it fires.",
)


class _Cells(ImageGridView):
    """Pictures, with the outline of a digit over the first if there is one."""

    inked: np.ndarray | None = None

    def paint_picture(self, painter: QPainter, area: QRectF, pixels: np.ndarray) -> None:
        place = draw_pixels(painter, area, pixels)
        if self.inked is None:
            return
        cell, padded = place.width() / self.inked.shape[1], np.pad(self.inked, 1)
        flat, upright = np.diff(padded, axis=0)[:, 1:], np.diff(padded, axis=1)[1:]
        edges = [(x, y, x + 1, y) for y, x in np.argwhere(flat)]
        edges += [(x, y, x, y + 1) for y, x in np.argwhere(upright)]
        painter.setPen(QPen(QColor(colours().text), scaled(2)))
        lines = (QLineF(*(cell * np.array(edge))) for edge in edges)
        painter.drawLines([line.translated(place.topLeft()) for line in lines])


class InsightCard(FigureCard):
    """Only the tab on show is worked out, and only once the pen has lifted."""

    def __init__(self, state: AppState) -> None:
        self.models, self.cells = TableView(bars=2), _Cells(largest=400)
        super().__init__(state, "", self.models, self.cells)
        self.answers: dict[Kept, Answer] = {}
        self._first: Answer | None = None
        self._lane = Lane(state.jobs)
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Beside the answer")
        for title in _TITLES:
            self.tabs.addTab(title)
        self.header.insertWidget(0, self.tabs, 1)
        self._train = button("Train a model of your own to compare", self._go_train, "quiet")
        self.add(row(None, self._train, None))
        self.tabs.currentChanged.connect(self._show_tab)
        self.models.row_selected.connect(lambda index: state.choose(state.models[index]))

    def describe(self, title: str, note: str = "") -> None:
        super().describe("", note)  # the tabs stand in the title's place

    def show_first(self, answer: Answer, pen_down: bool) -> None:
        self._first = answer
        for tab in (SPIKES, INPUT):
            self.tabs.setTabVisible(tab, answer.kept.model.algorithm.name == "spiking")
        self.show_answers([answer])
        if not pen_down:
            self._show_tab()

    def show_answers(self, answers: list[Answer]) -> None:
        fresh = self.answers | {answer.kept: answer for answer in answers}
        self.answers = {kept: fresh[kept] for kept in self._state.models if kept in fresh}
        if self.tabs.currentIndex() == MODELS:
            self._show_models()

    def show_spikes(self) -> None:
        """The network's own, and when asked again those that went in."""
        if self.tabs.isTabVisible(SPIKES):
            self.tabs.setCurrentIndex(INPUT if self.tabs.currentIndex() == SPIKES else SPIKES)

    def _go_train(self) -> None:
        self._state.show_page("Train")

    def _show_models(self) -> None:
        models, current = self._state.models, self._state.current
        rows = [[kept.name, *_summary(self.answers.get(kept))] for kept in models]
        columns, formats = ("Model", "Answer", "Confidence"), ("", "", ".1%")
        self.show_figure(Table(_TITLES[MODELS], columns, rows, formats))
        self.models.select(models.index(current) if current in models else -1)
        self._train.setVisible(len(models) < 2)

    def _show_tab(self) -> None:
        tab, answer = self.tabs.currentIndex(), self._first
        self._lane.clear()
        if tab == MODELS:
            self._show_models()
            return
        self._train.hide()
        if answer is None or answer.guess is None or answer.guess.stages is None:
            self._show_words("Draw a digit first", _NOTES[tab])
            return
        guess, model, grid = answer.guess, answer.kept.model, answer.guess.stages.grid
        if self.view is self.models or self.view is self.empty:
            self._show_words("Working it out", _NOTES[tab])

        def show(found: Figure | str) -> None:
            if isinstance(found, str):
                self._show_words("Nothing to show", found)
            else:
                self.subject = f"{answer.kept.name} reads: {guess.verdict}"
                self.cells.inked = grid > 0.5 if tab == WHY else None
                self.show_figure(found, _NOTES[tab])

        self._lane.add(or_reason(partial(_figure, tab, guess, model, grid)), show)

    def _show_words(self, title: str, text: str) -> None:
        self.empty.describe(title, text)
        self.show_empty()


def _figure(tab: int, guess: Guess, model: Model, grid: np.ndarray, watch: Watch) -> Figure | str:
    if tab == WHY:
        return important_cells(guess, model, watch)
    if tab == SIMILAR:
        return similar_digits(guess, model, 10)
    raster = (spike_raster if tab == SPIKES else input_raster)(model, grid)
    return raster if raster and raster.series else "No neuron fired for this ink."


def _summary(answer: Answer | None) -> tuple[Cell, Cell]:
    if answer is None or answer.guess is None:
        return ("no answer" if answer else None), None
    guess = answer.guess
    return (guess.verdict, min(guess.confidence, 0.999)) if guess.stages else (None, None)
