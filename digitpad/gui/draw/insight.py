"""Beside the answer: what every model says, and why this one says it."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from digitpad.core.figures import Cell, Figure, Table
from digitpad.gui.draw.answer import slide_subject
from digitpad.gui.jobs import Lane, or_reason
from digitpad.gui.state import AppState, Kept
from digitpad.gui.theme import colours, scaled
from digitpad.gui.widgets.basics import button, row
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.image_grid import ImageGridView
from digitpad.gui.widgets.pixels import draw_pixels
from digitpad.gui.widgets.table import TableView
from digitpad.gui.widgets.view_tabs import ViewTabs
from digitpad.reading.canvas_answer import Answer
from digitpad.reading.explaining import important_cells, similar_digits

MODELS, WHY, SIMILAR = range(3)
_TITLES = ("Every model", "Why", "Similar")
_NOTES = (
    "",
    "How much each cell, inked or blank, speaks for the answer.",
    "The training digits that look most like this one to the model.",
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
        self._first: tuple[Kept, Answer] | None = None
        self._lane = Lane(state.jobs)
        self.tabs = ViewTabs("Beside the answer", _TITLES)
        self.header.insertWidget(0, self.tabs, 1)
        self._train = button("Train a model of your own to compare", self._go_train, "quiet")
        self.add(row(None, self._train, None))
        self.tabs.currentChanged.connect(self._show_tab)
        self.models.row_selected.connect(lambda index: state.choose(state.models[index]))

    def describe(self, title: str, note: str = "") -> None:
        super().describe("", note)  # the tabs stand in the title's place

    def show_first(self, kept: Kept, answer: Answer, final: bool) -> None:
        self._first = kept, answer
        self.show_answers([self._first])
        if final:
            self._show_tab()

    def show_answers(self, answers: list[tuple[Kept, Answer]]) -> None:
        fresh = self.answers | dict(answers)
        self.answers = {kept: fresh[kept] for kept in self._state.models if kept in fresh}
        if self.tabs.currentIndex() == MODELS:
            self._show_models()

    def _go_train(self) -> None:
        self._state.show_page("Train")

    def _show_models(self) -> None:
        models, current = self._state.models, self._state.current
        rows = [[kept.name, *_summary(self.answers.get(kept))] for kept in models]
        columns, formats = ("Model", "Answer", "Confidence"), ("", "", ".1%")
        self.subject = ""
        self.show_figure(Table(_TITLES[MODELS], columns, rows, formats))
        self.models.select(models.index(current) if current in models else -1)
        self._train.setVisible(len(models) < 2)

    def _show_tab(self) -> None:
        tab, (kept, answer) = self.tabs.currentIndex(), self._first or (None, None)
        self._lane.clear()
        if tab == MODELS:
            self._show_models()
            return
        self._train.hide()
        if not kept or not answer or answer.guess is None or answer.guess.stages is None:
            self._show_words("Draw a digit first", _NOTES[tab])
            return
        guess, model, grid = answer.guess, answer.model, answer.guess.stages.grid
        if self.view is self.models or self.view is self.empty:
            self._show_words("Working it out", _NOTES[tab])

        def show(found: Figure | str) -> None:
            if isinstance(found, str):
                self._show_words("Nothing to show", found)
            else:
                self.subject = slide_subject(kept, guess)
                self.cells.inked = grid > 0.5 if tab == WHY else None
                self.show_figure(found, _NOTES[tab])

        if tab == WHY:
            self._lane.add(or_reason(lambda watch: important_cells(guess, model, watch)), show)
        else:
            self._lane.add(or_reason(lambda watch: similar_digits(guess, model, 10)), show)

    def _show_words(self, title: str, text: str) -> None:
        self.empty.describe(title, text)
        self.show_empty()


def _summary(answer: Answer | None) -> tuple[Cell, Cell]:
    if answer is None or answer.guess is None:
        return ("no answer" if answer else None), None
    guess = answer.guess
    return (guess.verdict, min(guess.confidence, 0.999)) if guess.stages else (None, None)
