"""Ways of looking at a dataset. Each works only while it is in sight."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from digitpad.core.figures import ImageGrid
from digitpad.core.progress import Progress, Watch
from digitpad.data.dataset import Dataset
from digitpad.features.chain import Preparation
from digitpad.gui.jobs import Lane, or_reason
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD
from digitpad.gui.widgets.basics import (
    Card,
    EmptyState,
    button,
    clear_layout,
    column,
    label,
    panel,
    row,
    scrolling,
)
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.image_grid import ImageGridView
from digitpad.gui.widgets.preparation import PreparationChooser
from digitpad.gui.widgets.split import side_by_side
from digitpad.lab.views.centring import Centring, centring
from digitpad.lab.views.preparation import (
    EXAMPLES,
    examples,
    fitted_preparation,
    preparation_stages,
)
from digitpad.lab.views.samples import Explained, digits, members

_FIRST_PREP = "deskew,pca:20"


@dataclass(frozen=True, eq=False)
class Selection:
    data: Dataset  # its training or its test part
    label: str | None

    def open_in_draw(self, state: AppState, place: int) -> None:
        data = self.data
        named = "" if data.labels is None else f", labelled {data.labels[place]}"
        caption = f"Sample {place + 1:,} of {data.title}{named}"
        state.open_digit(data.images[place], caption, data.framing)


class View(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self.lane = Lane(state.jobs)
        self.selection: Selection | None = None
        self.seed = 0  # of the examples, in a view that shows a few
        self._stale = False

    def show_others(self) -> None:
        self.seed += 1
        self.refresh()

    def select(self, selection: Selection | None) -> None:
        self.selection = selection
        self.refresh()

    def refresh(self) -> None:
        self.lane.clear()
        self._stale = self.selection is not None
        if self.selection is None:
            self.clear()
        elif self.isVisible():
            self._stale = False
            self.start(self.selection)

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.clear()
            self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.lane.busy and not event.spontaneous():
            self.lane.clear()
            self._stale = self.selection is not None

    def start(self, selection: Selection) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError

    def main_card(self) -> FigureCard | None:
        """What the page's Copy and Save act on."""
        raise NotImplementedError


class DigitsView(View):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.grid = ImageGridView(smallest=48, largest=120)
        self.card = FigureCard(state, "Digits", self.grid)
        self._shown: tuple[Selection, np.ndarray] | None = None
        self.setLayout(column(self.card))
        self.grid.activated.connect(self._open)

    def start(self, selection: Selection) -> None:
        def find(watch: Watch) -> tuple[np.ndarray, ImageGrid]:
            places = members(selection.data, selection.label)
            which = "" if selection.label is None else f" labelled {selection.label}"
            title = f"{len(places):,} of {selection.data.title}{which}"
            return places, digits(selection.data, places, title)

        self.lane.add(find, partial(self._show, selection))

    def clear(self) -> None:
        self._shown = None
        self.grid.show_figure(ImageGrid("", np.zeros((0, 1, 1))))
        self.card.show_empty()

    def main_card(self) -> FigureCard:
        return self.card

    def _show(self, selection: Selection, found: tuple[np.ndarray, ImageGrid]) -> None:
        self._shown = selection, found[0]
        self.card.show_figure(found[1], "Click a digit to open it in Draw.")

    def _open(self, index: int) -> None:
        if self._shown:
            selection, places = self._shown
            selection.open_in_draw(self.state, int(places[index]))


class _Strip(ImageGridView):
    """One row of digits, as high as its width allows."""

    def __init__(self) -> None:
        super().__init__(smallest=24)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if holder := self.parentWidget():
            side = self.width() // EXAMPLES
            holder.setFixedHeight(side + self.fontMetrics().height() + PAD // 2)
        super().resizeEvent(event)


class PreparationView(View):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.chooser = PreparationChooser()
        self.chooser.set_default(_FIRST_PREP)
        if (prep := state.recall("data/prep", _FIRST_PREP)) != _FIRST_PREP:
            self.chooser.set_prep(prep)
        self.cards: list[FigureCard] = []
        self.status = label(role="muted", wrap=True)
        self._fitted: tuple[Dataset, str, Preparation] | None = None
        self._strips = column(gap=PAD)
        note = "Steps are applied in order. Train takes the same ones."
        others = button("Other digits", self.show_others, tip="Show ten other samples")
        steps = Card("Steps", self.chooser, self.status, None, others, note=note)
        self.setLayout(row((scrolling(column(self._strips, None)), 70), (steps, 30), gap=PAD))
        self.chooser.changed.connect(self.refresh)
        state.code_changed.connect(self.clear)  # a step of the same name may now do otherwise
        state.code_changed.connect(self.chooser.list_steps)

    def prep(self) -> str:
        chosen = self.chooser.prep()
        return _FIRST_PREP if chosen is None else chosen

    def start(self, selection: Selection) -> None:
        data, prep, seed, before = selection.data, self.prep(), self.seed, self._fitted
        self.state.remember("data/prep", prep)

        def prepare(watch: Watch) -> tuple[Preparation, np.ndarray, list[Explained]]:
            if before is not None and before[:2] == (data, prep):
                fitted = before[2]
            else:
                fitted = fitted_preparation(data, prep, watch)
            places = examples(data, selection.label, seed)
            return fitted, places, preparation_stages(fitted, data.take(places))

        self.lane.add(or_reason(prepare), partial(self._show, selection, prep), self._show_progress)

    def clear(self) -> None:
        self._fitted, self.cards = None, []
        self.status.clear()
        clear_layout(self._strips)

    def main_card(self) -> FigureCard | None:
        return self.cards[-1] if self.cards else None

    def _show_progress(self, news: list[Progress]) -> None:
        self.status.setText(f"{news[-1].stage}, {news[-1].done:.0%}")

    def _show(self, selection: Selection, prep: str, outcome: Any) -> None:
        self.clear()
        if isinstance(outcome, str):
            refusal = EmptyState("These steps cannot work", outcome)
            self._strips.addWidget(Card("", refusal))
            return
        fitted, places, stages = outcome
        self._fitted = selection.data, prep, fitted
        for stage in stages:
            grid = _Strip()
            grid.activated.connect(lambda at: selection.open_in_draw(self.state, int(places[at])))
            self.cards.append(FigureCard(self.state, "", grid))
            self.cards[-1].subject = selection.data.title
            self.cards[-1].show_figure(stage.figure, stage.note)
            self._strips.addWidget(self.cards[-1])


class CentringView(View):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.centres = FigureCard(state, "Centres of mass")
        self.means = [FigureCard(state, "", ImageGridView(smallest=32)) for _ in range(3)]
        self.verdict = label(wrap=True)
        self._measured: Dataset | None = None
        left = column(Card("Why centre?", self.verdict), (self.centres, 1), gap=PAD)
        right = column(*((card, 1) for card in self.means), gap=PAD)
        self._body = QStackedWidget()
        self._body.addWidget(Card("", EmptyState("Finding the centres of mass…")))
        self._body.addWidget(side_by_side((panel(left), 38), (panel(right), 62)))
        self.setLayout(column(self._body))

    def start(self, selection: Selection) -> None:
        data = selection.data
        if data is not self._measured:
            self.lane.add(lambda watch: centring(data), partial(self._show, data))

    def clear(self) -> None:
        self._measured = None
        self._body.setCurrentIndex(0)

    def main_card(self) -> FigureCard:
        return self.centres

    def _show(self, data: Dataset, found: Centring) -> None:
        self._measured = data
        self.verdict.setText(found.verdict)
        for card in (self.centres, *self.means):
            card.subject = data.title
        self.centres.show_figure(found.centres)
        for card, means in zip(self.means, found.means, strict=True):
            card.show_figure(means.figure, means.note)
        self._body.setCurrentIndex(1)
