"""All the samples at once: on a map, or counted by cluster and digit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Signal

from digitpad.gui.clusters.map_view import MapView
from digitpad.gui.state import AppState
from digitpad.gui.widgets.basics import combo, plain_tip
from digitpad.gui.widgets.figure_card import FigureTabs, Tab
from digitpad.gui.widgets.matrix import Matrix, MatrixView
from digitpad.lab.views.clusters import DotMap, Tally, describe_sample, dot_map
from digitpad.lab.views.projection import method
from digitpad.lab.views.survey import Survey

_NO_MAP = DotMap("Map", np.zeros((0, 2)), np.zeros(0, dtype=np.intp), ())
_TABLE_NOTE = "A row for each cluster, and a column for each label. Click a cell."


class Overview(FigureTabs):
    model_subject = ""
    cell_chosen = Signal(object, object)  # some clusters, and a label or None

    def __init__(self, state: AppState) -> None:
        self.map, self.matrix = MapView(self._peek), MatrixView()
        super().__init__(state, "Overview", self.map, self.matrix)
        self._survey: Survey | None = None
        self._names: Sequence[str] = ()
        self._dots = _NO_MAP
        self._tally: Tally | None = None
        self.colouring = combo("Colour the map", letters=8)
        self.colouring.setToolTip(plain_tip("What the colours of the map stand for"))
        for by in ("cluster", "digit"):
            self.colouring.addItem(f"By {by}", by)
        self.colouring.setCurrentText(state.recall("clusters/colouring", ""))
        self.header.insertWidget(2, self.colouring)
        self.colouring.currentIndexChanged.connect(self._colour)
        self.matrix.cell_activated.connect(self._choose_cell)

    def show_survey(self, survey: Survey | None, names: Sequence[str]) -> None:
        self._survey, self._names = survey, names
        self._colour()

    def show_tally(self, tally: Tally | None) -> None:
        self._tally = tally
        self._list_tabs()

    def show_figure(self, figure: Any, note: str = "") -> None:
        labelled = self._survey is not None and self._survey.data.labels is not None
        self.colouring.setVisible(isinstance(figure, DotMap) and labelled)
        self.subject = self.model_subject
        if figure is _NO_MAP:
            self.show_empty()
        elif isinstance(figure, DotMap):
            self.map.show_figure(figure)
            how = method(len(figure.places))
            self.subject = f"{how} · {self.model_subject}"
            self.show_view(self.map, figure.title, f"{how}. Point at a dot.")
        else:
            super().show_figure(figure, note)

    def light(self, samples: np.ndarray | None) -> None:
        """Fade the rest of the map."""
        lit = None
        if samples is not None and self._survey is not None:
            lit = np.zeros(len(self._survey.data), dtype=bool)
            lit[samples] = True
        self.map.light(lit)

    def switch_colouring(self) -> None:
        self.tabs.setCurrentIndex(0)
        self.colouring.setCurrentIndex(1 - self.colouring.currentIndex())

    def _colour(self) -> None:
        self._dots = _NO_MAP
        if self._survey is not None:
            self._dots = dot_map(self._survey, self._names, self.colouring.currentData())
            self.map.show_figure(self._dots)
        self._list_tabs()

    def _list_tabs(self) -> None:
        tabs = [Tab(self._dots)]  # type: ignore[arg-type]
        if tally := self._tally:
            table = tally.counts, tally.rows, tally.columns
            tabs.append(
                Tab(Matrix("Clusters by digit", *table, "Cluster", "Digit", False), _TABLE_NOTE)
            )
        self.show_tabs(tabs)

    def _peek(self, sample: int) -> tuple[np.ndarray, str]:
        assert self._survey is not None
        return self._survey.data.images[sample], describe_sample(self._survey, self._names, sample)

    def _choose_cell(self, row: int, column: int) -> None:
        if self._tally:
            self.cell_chosen.emit(self._tally.clusters[row], self._tally.labels[column])
