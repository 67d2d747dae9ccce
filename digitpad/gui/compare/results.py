"""A comparison's tables and plots, and a closer look at one row."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QPushButton, QWidget

from digitpad.gui.compare.closer_look import CloserLook
from digitpad.gui.jobs import Job
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD, TIGHT, scaled
from digitpad.gui.widgets.basics import ElidedLabel, EmptyState, column, label
from digitpad.gui.widgets.export import Drawing, Picture
from digitpad.gui.widgets.figure_card import FigureTabs, Tab
from digitpad.gui.widgets.split import one_above_another, side_by_side
from digitpad.gui.widgets.table import TableView
from digitpad.lab.evaluation.comparison import Row, Standings, best_first
from digitpad.lab.training.runs import Run
from digitpad.lab.views.standings import (
    by_name,
    class_errors,
    classes_of,
    classifier_table,
    clusterer_table,
    error_against_time,
    quality_against_time,
    scoring_text,
    training_and_held_out,
    verdict,
    writer_errors,
)

_LINES_OVER_TABLE = 5
_MOST_FOR_WRITERS = 0.64  # of the lower cards' width
_INVITATION = (
    "Which algorithm reads best?",
    "Every classifier that you tick is trained and tested on the same folds. Errors, times and "
    "mistakes appear here, with a verdict on whether the winner's lead is real.",
)
_MEANINGS = {
    "Error": "The share of held-out digits read wrongly, averaged over the folds.",
    "Median": "The middle one of the folds or runs.",
    "SD": "The standard deviation: how far the folds or runs typically differ from their mean.",
    "Training error": "The share read wrongly of the very digits that it was fitted to.",
    "Silhouette": "From -1 to 1: how much nearer a digit is to its own cluster than to the next.",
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
_OVERFITTING_NOTE = "The wider the gap, the more it has learnt by heart. Lines show one SD."
_WRITERS_NOTE = "Each writer was read by models that had seen only the others."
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
        self._start = start
        self.chosen: Row | None = None
        self._picked = False  # by the user; until then the leader is chosen
        self.table = _Standings()
        self.tables = FigureTabs(state, "Results", self.table, empty=EmptyState("", "", start))
        self.verdict = label(wrap=True)
        self.method = ElidedLabel(role="muted")
        self.tables.body.insertWidget(1, self.verdict)
        self.tables.header.insertWidget(1, self.method, 2)
        self.tables.body.setSpacing(TIGHT)  # so that every classifier fits the smallest window
        self.tables.show_empty()
        self.plots = FigureTabs(state, "Plots")
        self.detail = CloserLook(state)
        self._lower = side_by_side((self.plots, 46), (self.detail, 54))
        self.setLayout(column(one_above_another((self.tables, 13), (self._lower, 12))))
        self.tables.tabs.currentChanged.connect(self._switch_table)
        self.table.row_selected.connect(self._pick)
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

    def show_result(self, standings: Standings) -> None:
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

    def chosen_run(self) -> Run | None:
        return self.standings.run(self.chosen) if self.standings and self.chosen else None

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
        rows = self._rows()
        clustered = rows[0].predicted is None
        said = _best_clusterer(rows) if clustered else verdict(by_name(rows), self.standings.folds)
        self.verdict.setText(said)
        self.verdict.setVisible(bool(said))
        self.method.setText(_method(self.standings, rows[0]))
        self.tables.subject = self.plots.subject = self.method.text()
        self._choose(self.chosen if self._picked and self.chosen in rows else best_first(rows)[0])

    def _pick(self, index: int) -> None:
        self._picked = True
        self._choose(self._rows()[index])

    def _choose(self, chosen: Row) -> None:
        assert self.standings is not None
        rows = self._rows()
        self.table.select(rows.index(chosen))
        self.plots.show_tabs(_plots(self.standings, rows, chosen))
        if chosen.writers and not (self.chosen and self.chosen.writers):
            self.plots.tabs.setCurrentIndex(0)
        self.chosen = chosen
        self.detail.show_row(self.standings, chosen, chosen.name)
        self._fit_writers()

    def _fit_writers(self) -> None:
        """Their table has a column for each classifier, and the best must not be out of sight."""
        if isinstance(table := self.plots.view, TableView):
            whole = self.width() - PAD
            wanted = min(table.least_width + 4 * scaled(PAD), round(_MOST_FOR_WRITERS * whole))
            if wanted > self.plots.width():
                self._lower.setSizes([wanted, whole - wanted])


def _best_clusterer(rows: list[Row]) -> str:
    if len(rows) < 2:
        return ""
    best = best_first(rows)[0]
    measure = "matched accuracy" if best.outcomes.has("matched_accuracy") else "silhouette"
    return f"{best.name} has the highest {measure}. Purity and SSE always favour more clusters."


def _method(standings: Standings, like: Row) -> str:
    comparison, data = standings.comparison, standings.data
    how = scoring_text(standings, like)
    parts = [f"{len(data):,} digits of {data.title}", comparison.prep, how]
    if (missing := len(comparison.algorithms) - len(standings.rows)) > 0:
        parts.append(f"{missing} not finished")
    return " · ".join(filter(None, parts))


def _plots(standings: Standings, rows: list[Row], chosen: Row) -> list[Tab]:
    named = by_name(rows)
    if chosen.predicted is None:
        return [Tab(quality_against_time(named), _QUALITY_NOTE)]
    pair = [chosen, *(each for each in best_first(rows) if each is not chosen)][:2]
    per_digit = class_errors(by_name(pair), classes_of(standings))
    return [
        *([Tab(writer_errors(standings), _WRITERS_NOTE)] if chosen.writers else []),
        Tab(error_against_time(named), _ERROR_NOTE),
        Tab(training_and_held_out(named), _OVERFITTING_NOTE),
        Tab(per_digit, _DIGITS_NOTE),
    ]
