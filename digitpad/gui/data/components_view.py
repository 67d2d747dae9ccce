"""Choosing how many principal components to keep, with a slider."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSlider, QSpinBox

from digitpad.core.progress import Watch
from digitpad.data.dataset import Dataset
from digitpad.gui.data.views import Selection, View
from digitpad.gui.jobs import or_reason
from digitpad.gui.state import AppState
from digitpad.gui.widgets.basics import column, label, row
from digitpad.gui.widgets.figure_card import FigureCard, FigureTabs, Tab
from digitpad.gui.widgets.image_grid import ImageGridView
from digitpad.gui.widgets.split import one_above_another, side_by_side
from digitpad.lab.views.components import (
    NEARLY_ALL,
    Components,
    component_pictures,
    rebuilt_digits,
    reconstructions,
    variance_plot,
)
from digitpad.lab.views.preparation import examples

_FIRST_SHARE = 0.8  # of the variance, where the slider starts
_RANKS_NOTE = "Each caption is the components kept, and the variance they explain."


class ComponentsView(View):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._found: tuple[Dataset, Components] | None = None
        self._images, self._yours = np.zeros((0, 1, 1)), False
        self.slider, self.rank = QSlider(Qt.Orientation.Horizontal), QSpinBox()
        for control in (self.slider, self.rank):
            control.setAccessibleName("Components kept")
        self.grid = ImageGridView(smallest=24)
        self.rebuilt = FigureCard(state, "PCA", self.grid)
        self.rebuilt.add(row(label("Components kept"), (self.slider, 1), self.rank))
        self.variance = FigureCard(state, "Variance explained")
        self.detail = FigureTabs(state, "Reconstructions", ImageGridView(smallest=48))
        lower = side_by_side((self.variance, 1), (self.detail, 1))
        self.setLayout(column(one_above_another((self.rebuilt, 46), (lower, 54))))
        self.slider.valueChanged.connect(self.rank.setValue)
        self.rank.valueChanged.connect(self._show_rank)
        self.grid.selected.connect(self._show_digit)
        self.clear()

    def start(self, selection: Selection) -> None:
        data, before, seed = selection.data, self._found, self.seed
        drawing = list(self.state.drawing)

        def find(watch: Watch) -> tuple[Components, np.ndarray]:
            components = before[1] if before and before[0] is data else Components.of(data, watch)
            images = data.images[examples(data, selection.label, seed)]
            if drawing:
                images = np.concatenate([data.framing.strokes(drawing).grid[None], images[:-1]])
            return components, images

        self.lane.add(or_reason(find), partial(self._show, data, bool(drawing)))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()  # there may be a new drawing

    def clear(self) -> None:
        self._found = None
        self.rebuilt.empty.describe("Finding the principal components…")
        self.rebuilt.show_empty()
        self.variance.show_empty()
        self.detail.show_tabs([])

    def main_card(self) -> FigureCard:
        return self.rebuilt

    def _show(self, data: Dataset, yours: bool, found: tuple[Components, np.ndarray] | str) -> None:
        if isinstance(found, str):
            self.clear()
            self.rebuilt.empty.describe("There are no components to show", found)
            return
        components, self._images = found
        same = self._found is not None and self._found[1] is components
        self._found, self._yours = (data, components), yours
        rank = self.rank.value() if same else components.rank_for(_FIRST_SHARE)
        self.slider.setRange(1, components.rank_for(NEARLY_ALL))
        self.rank.setRange(1, len(components))
        subject = f"PCA of {components.samples:,} digits of {data.title}"
        self.rebuilt.subject = f"{subject}. The digits are above, and their reconstructions below."
        self.variance.subject = subject
        self.detail.subject = f"{subject}. {_RANKS_NOTE}"
        self.rank.setValue(rank)
        self._show_rank(rank)
        self._show_digit(0)

    def _show_rank(self, rank: int) -> None:
        with QSignalBlocker(self.slider):  # it ends sooner than the box
            self.slider.setValue(rank)
        if self._found:
            first = "The first is your own drawing. " if self._yours else ""
            note = f"{first}Click a digit to see it at several ranks."
            self.rebuilt.show_figure(rebuilt_digits(self._found[1], self._images, rank), note)
            self.variance.show_figure(variance_plot(self._found[1], rank))

    def _show_digit(self, index: int) -> None:
        if self._found:
            components, image = self._found[1], self._images[index % len(self._images)]
            ranks = Tab(reconstructions(components, image), _RANKS_NOTE)
            self.detail.show_tabs([ranks, Tab(component_pictures(components))])
