"""A comparison's tables and plots, and a closer look at one row."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QPushButton, QWidget

from digitpad.algorithms.contract import Clusterer, Clustering
from digitpad.core.figures import Plot, Series
from digitpad.core.progress import Watch
from digitpad.gui.compare.confused import ConfusedDialog
from digitpad.gui.jobs import Job, Lane
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD, TIGHT, scaled
from digitpad.gui.widgets.basics import ElidedLabel, EmptyState, column, label
from digitpad.gui.widgets.export import Drawing, Picture
from digitpad.gui.widgets.figure_card import FigureTabs, Tab
from digitpad.gui.widgets.matrix import Matrix, MatrixView
from digitpad.gui.widgets.split import one_above_another, side_by_side
from digitpad.gui.widgets.table import TableView
from digitpad.lab.evaluation.comparison import Row, Standings
from digitpad.lab.views.clusters import model_names
from digitpad.lab.views.outcome import cluster_means, learned_pictures
from digitpad.lab.views.standings import (
    CLUSTER_METRICS,
    Named,
    by_name,
    class_errors,
    classes_of,
    classifier_table,
    clusterer_table,
    confusion,
    error_against_time,
    verdict,
)
from digitpad.lab.views.survey import result_frame

_TEN_ROWS = 208  # of a confusion matrix, in pixels
_LINES_OVER_TABLE = 5
_INVITATION = (
    "Which algorithm reads best?",
    "Every classifier that you tick is trained and tested on the same folds. Errors, times and "
    "mistakes appear here, with a verdict on whether the winner's lead is real.",
)
_MEANINGS = {
    "Error": "The share of held-out digits read wrongly, averaged over the folds.",
    "Median": "The middle one of the folds or runs.",
    "SD": "The standard deviation: how far the folds or runs typically differ from their mean.",
    "Best digit": "The digit that it reads best, and its error on that digit.",
    "Worst digit": "The digit that it reads worst, and its error on that digit.",
    "Seconds": "The time of one fit.",
    "× naive Bayes": "That time as a multiple of naive Bayes's, to compare between computers.",
    "Purity": "The share of digits that agree with most of their cluster.",
    "Matched accuracy": "Accuracy when no two clusters may share a digit.",
    "SSE": "The sum of squared distances from each digit to its cluster's mean.",
}
_ERROR_NOTE = "Lower is better, and left is quicker. Lines show one SD."
_QUALITY_NOTE = "Left is quicker. Lines show one SD."
_DIGITS_NOTE = "The chosen row, beside the best of the others."


class _Standings(TableView, Picture):
    file_kinds = f"{TableView.file_kinds};;{Picture.file_kinds}"
    last_on_left = 0

    def __init__(self) -> None:
        super().__init__()
        self.tips = _MEANINGS

    def drawing(self, room: QSize) -> Drawing:
        twin = _Standings()  # so that no selection or scroll bar is in the picture
        twin.show_figure(replace(self.figure, rows=self.cells()[1:]))
        twin.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        rows = self.verticalHeader().length() + 2 * self.horizontalHeader().height()
        return Picture.drawing(twin, room.expandedTo(QSize(self.least_width, rows)))


class ComparisonResults(QWidget):
    standings: Standings | None = None

    def __init__(self, state: AppState, start: QPushButton) -> None:
        super().__init__()
        self._state, self._start = state, start
        self.chosen: Row | None = None
        self._picked = False  # by the user; until then the leader is chosen
        self._lane = Lane(state.jobs)
        self.table, self.matrix = _Standings(), MatrixView()
        self.matrix.setMinimumHeight(_TEN_ROWS)
        self.tables = FigureTabs(state, "Results", self.table, empty=EmptyState("", "", start))
        self.verdict = label(wrap=True)
        self.method = ElidedLabel(role="muted")
        self.tables.body.insertWidget(1, self.verdict)
        self.tables.header.insertWidget(1, self.method, 1)
        self.tables.header.setStretch(0, 0)
        self.tables.body.setSpacing(TIGHT)  # so that every classifier fits the smallest window
        self.tables.show_empty()
        self.plots = FigureTabs(state, "Plots")
        self.detail = FigureTabs(state, "A closer look", self.matrix)
        self._lower = side_by_side((self.plots, 46), (self.detail, 54))
        self.setLayout(column(one_above_another((self.tables, 13), (self._lower, 12))))
        self.tables.tabs.currentChanged.connect(self._switch_table)
        self.table.row_selected.connect(self._pick)
        self.matrix.cell_activated.connect(self._show_cell)
        self._end()

    def follow(self, job: Job) -> None:
        """The last results stay until there are new ones, so a refusal loses nothing."""
        job.ended.connect(self._end)
        self._picked = False
        self._start.hide()
        self.tables.empty.describe("Comparing", "Each row appears as soon as it has finished.")

    def _end(self) -> None:
        self._start.show()
        self.tables.empty.describe(*_INVITATION)
        if self.standings is None:
            for part in (self._lower, self.verdict, self.method):
                part.hide()

    def show_standings(self, standings: Standings) -> None:
        if standings is self.standings:
            return
        self.standings, tabs = standings, []
        if standings.classifiers:
            tabs.append(Tab(classifier_table(standings)))
        if standings.clusterers:
            tabs.append(Tab(clusterer_table(standings)))
        self.tables.show_tabs(tabs)
        self._fit_table()
        self._lower.show()
        self.method.show()
        self._show_rows()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_table()

    def _fit_table(self) -> None:
        """In a large window, the room that the table cannot fill goes to the plots."""
        if self.standings:
            lines = len(self.standings.comparison.algorithms) + _LINES_OVER_TABLE
            self.tables.setMaximumHeight(lines * (self.fontMetrics().height() + scaled(PAD)))

    def _rows(self) -> list[Row]:
        """Of the table on show."""
        assert self.standings is not None
        classifiers = self.tables.tabs.currentIndex() == 0 and self.standings.classifiers
        return classifiers or self.standings.clusterers

    def _switch_table(self) -> None:
        self._picked = False
        self._show_rows()

    def _show_rows(self) -> None:
        assert self.standings is not None
        rows, comparison = self._rows(), self.standings.comparison
        said = ""
        if rows[0].predicted is not None:
            said = verdict(by_name(rows), comparison.folds)
        self.verdict.setText(said)
        self.verdict.setVisible(bool(said))
        self.method.setText(_method(self.standings, rows[0]))
        self.tables.subject = self.plots.subject = self.method.text()
        self._choose(self.chosen if self._picked and self.chosen in rows else _ranked(rows)[0])

    def _pick(self, index: int) -> None:
        self._picked = True
        self._choose(self._rows()[index])

    def _choose(self, chosen: Row) -> None:
        assert self.standings is not None
        rows = self._rows()
        self.table.select(rows.index(chosen))
        self.plots.show_tabs(_plots(self.standings, rows, chosen))
        if chosen is not self.chosen:
            self.chosen = chosen
            self.detail.subject = f"{chosen.algorithm} on {self.standings.data.title}"
            self._lane.replace(partial(_closer_look, self.standings, chosen), self.detail.show_tabs)

    def _show_cell(self, truth: int, answer: int) -> None:
        if self.standings and self.chosen and self.chosen.predicted is not None:
            cell = classes_of(self.standings)[[truth, answer]]
            ConfusedDialog(self, self._state, self.standings, self.chosen, cell).open()


def _ranked(rows: list[Row]) -> list[Row]:
    """The best first."""
    metric = next(name for name in ("error", "purity", "sse") if rows[0].outcomes.has(name))
    return sorted(rows, key=lambda each: each.outcomes.mean(metric), reverse=metric == "purity")


def _method(standings: Standings, like: Row) -> str:
    comparison, data = standings.comparison, standings.data
    runs = len(comparison.seeds(like.algorithm))
    how = f"{runs} × {comparison.folds} folds"
    if isinstance(like.algorithm, Clusterer):
        how = f"{runs} runs" if runs > 1 else "one run"
    parts = [f"{len(data):,} digits of {data.title}", comparison.prep, how]
    if (missing := len(comparison.algorithms) - len(standings.rows)) > 0:
        parts.append(f"{missing} not finished")
    return " · ".join(filter(None, parts))


def _plots(standings: Standings, rows: list[Row], chosen: Row) -> list[Tab]:
    named = by_name(rows)
    if isinstance(chosen.algorithm, Clusterer):
        return [Tab(_quality_against_time(named), _QUALITY_NOTE)]
    pair = [chosen, *(each for each in _ranked(rows) if each is not chosen)][:2]
    per_digit = class_errors(by_name(pair), classes_of(standings))
    return [Tab(error_against_time(named), _ERROR_NOTE), Tab(per_digit, _DIGITS_NOTE)]


def _quality_against_time(named: Named) -> Plot:
    labelled = next(iter(named.values())).has("purity")
    metric, scale, unit = ("purity", 100, " (%)") if labelled else ("sse", 1, "")
    series = [
        Series(name, [scale * each.mean(metric)], [each.seconds], [scale * each.sd(metric)])
        for name, each in named.items()
    ]
    title = CLUSTER_METRICS[metric]
    return Plot(f"{title} against time", "Seconds to fit", title + unit, series, False, log_x=True)


def _closer_look(standings: Standings, of: Row, watch: Watch) -> list[Tab]:
    model, data = of.model, standings.data
    if isinstance(of.algorithm, Clusterer):
        note = f"{of.algorithm}, first run."
        found = Clustering(model.learned, of.outcomes.each[0].arrays["assignment"])
        means = cluster_means(result_frame(model, data, found))
        first = Tab(replace(means, captions=model_names(model)), note)
    else:
        note = f"{of.algorithm}, first fold."
        names = list(map(str, classes_of(standings)))
        first = Tab(
            Matrix("Confusion", confusion(standings, of), names, names),
            f"{of.algorithm}: true digit (rows) by answer. Click a cell.",
        )
    return [first, *(Tab(each, f"{each.title}: {note}") for each in learned_pictures(model))]
