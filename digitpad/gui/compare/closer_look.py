"""What one row's model learned, and what it confused."""

from dataclasses import replace
from functools import partial

from digitpad.algorithms.contract import Clustering
from digitpad.core.progress import Watch
from digitpad.gui.compare.confused import ConfusedDialog
from digitpad.gui.jobs import Lane
from digitpad.gui.state import AppState
from digitpad.gui.widgets.figure_card import FigureTabs, Tab
from digitpad.gui.widgets.matrix import Matrix, MatrixView
from digitpad.lab.evaluation.comparison import Row, Standings
from digitpad.lab.training.runs import cluster
from digitpad.lab.views.clusters import model_names
from digitpad.lab.views.outcome import cluster_means, learned_pictures
from digitpad.lab.views.standings import classes_of, confusion
from digitpad.lab.views.survey import result_frame

_TEN_ROWS = 208  # of a confusion matrix, in pixels


class CloserLook(FigureTabs):
    def __init__(self, state: AppState, *, learned_first: bool = False) -> None:
        self.matrix = MatrixView()
        super().__init__(state, "A closer look", self.matrix)
        self._lane, self._learned_first = Lane(state.jobs), learned_first
        self._of: tuple[Standings, Row] | None = None
        self.matrix.setMinimumHeight(_TEN_ROWS)
        self.matrix.cell_activated.connect(self._show_cell)

    def show_row(self, standings: Standings, row: Row, name: str) -> None:
        before, self._of = self._of, (standings, row)
        if before is None or before[1] is not row:
            after = f" after {row.prep}," if row.prep and row.candidate.prep is None else ""
            self.subject = (
                f"{name}{after} on {len(standings.data):,} digits of {standings.data.title}"
            )
            self._lane.replace(partial(self._tabs, standings, row, name), self.show_tabs)

    def _tabs(self, standings: Standings, row: Row, name: str, watch: Watch) -> list[Tab]:
        note = f"{name}, first {'run' if row.predicted is None else 'fold'}."
        learned = [Tab(each, note) for each in learned_pictures(row.model)]
        if row.predicted is None:
            found = Clustering(row.model.learned, row.outcomes.each[0].arrays["assignment"])
            if row.candidate.samples:  # it was fitted to only some of them
                found = cluster(row.model, standings.data)
            means = cluster_means(result_frame(row.model, standings.data, found))
            return [Tab(replace(means, captions=model_names(row.model)), note), *learned]
        names = list(map(str, classes_of(standings)))
        matrix = Matrix("Confusion", confusion(standings, row), names, names)
        confused = Tab(matrix, f"{name}: true digit (rows) by answer. Click a cell.")
        return [*learned, confused] if self._learned_first else [confused, *learned]

    def _show_cell(self, truth: int, answer: int) -> None:
        if self._of and self._of[1].predicted is not None:
            cell = classes_of(self._of[0])[[truth, answer]]
            ConfusedDialog(self, self._state, *self._of, cell).open()
