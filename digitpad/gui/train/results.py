"""A run as it goes, or a finished model: its figures of merit, and its pictures."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from digitpad.core.progress import Progress, Watch
from digitpad.gui.jobs import Lane
from digitpad.gui.state import AppState, Kept
from digitpad.gui.theme import PAD
from digitpad.gui.widgets.basics import (
    Card,
    EmptyState,
    clear_layout,
    column,
    label,
    panel,
    plain_tip,
    row,
)
from digitpad.gui.widgets.charts import ChartView
from digitpad.gui.widgets.figure_card import FigureCard, FigureTabs, Tab
from digitpad.gui.widgets.matrix import Matrix, MatrixView
from digitpad.gui.widgets.mistakes import show_confused
from digitpad.lab.evaluation.candidate import Candidate
from digitpad.lab.training.runs import Run
from digitpad.lab.views.confidence import error_against_accepted
from digitpad.lab.views.outcome import cluster_means, label_text, learned_pictures, objective_curve
from digitpad.model.model import Model
from digitpad.model.record import ErrorCurves, Frame

_REDRAW_MS = 300  # any more often, and watching a run would slow it
_MEASURES = {
    "error": ("Test error", "The share of held-out digits that it reads wrongly."),
    "training_error": ("Training error", "The same share, of the digits that it was fitted to."),
    "purity": ("Purity", "The share of digits that agree with most of their cluster."),
    "matched_accuracy": ("Matched", "Accuracy when no two clusters may share a digit."),
}
_MEANS_NOTE = "Each cluster's mean image, with its digit, its size and its purity."
_CONFUSION_NOTE = "Rows are the true digit and columns the answer. Click a cell to see its digits."
_LEARNED_NOTE = "What training has set, drawn as pixels."
_CURVES_NOTE = "Validation digits are never fitted. Where the curves part, it learns by heart."
_TRUST_NOTE = "The error among its most confident answers, as more and more of them are accepted."


class Results(QWidget):
    """The page places `curve` itself."""

    def __init__(self, state: AppState, train: QPushButton) -> None:
        super().__init__()
        self._state = state
        self._lane = Lane(state.jobs)
        self._model: Model | None = None
        self._objective = ""
        self._points: list[float] = []
        self._news: list[Progress] = []
        self._resting = QTimer(self, singleShot=True, interval=_REDRAW_MS)
        self._resting.timeout.connect(self._show_news)
        self._train = train
        self._values: list[QLabel] = []
        self._measures = row(gap=2 * PAD)
        self.summary = Card("", self._measures)
        self.matrix = MatrixView()
        self.figures = FigureTabs(state, "Results", self.matrix, empty=EmptyState("", "", train))
        self.curve = FigureCard(state, "Objective", ChartView())
        self.setLayout(column(self.summary, (self.figures, 1), gap=PAD))
        self.matrix.cell_activated.connect(self._show_cell)

    def begin(self, run: Run) -> None:
        self._reset(None)
        self._objective = run.algorithm.objective
        self._train.hide()
        self.summary.describe(f"Training {run.algorithm.title}")
        named = Candidate(run.algorithm, run.prep)
        self.figures.subject = self.curve.subject = (
            f"{named} on {Path(run.data).name}, as it trains"
        )
        self._show_measures([("Steps", "0", "")])
        self.figures.empty.describe("Training", "You can go on drawing meanwhile.")
        self.curve.empty.describe("", "The curve appears with the first step.")
        self.figures.show_tabs([])
        self.curve.show_empty()

    def advance(self, news: list[Progress]) -> None:
        self._news += [each for each in news if each.objective is not None or each.partial]
        if not self._resting.isActive():
            self._show_news()

    def showEvent(self, event: QShowEvent) -> None:
        self._show_news()

    def _show_news(self) -> None:
        if not self.isVisible():  # the user may be drawing
            return
        news, self._news = self._news, []
        if news:
            self._resting.start()
        if points := [each.objective for each in news if each.objective is not None]:
            self._points += points
            self.curve.show_figure(objective_curve(self._objective, np.array(self._points)))
            self._values[0].setText(f"{len(self._points):,}")
        if frames := [each.partial for each in news if isinstance(each.partial, Frame)]:
            self.figures.show_tabs([Tab(cluster_means(frames[-1]), _MEANS_NOTE)])
        if curves := [each.partial for each in news if isinstance(each.partial, ErrorCurves)]:
            self.figures.show_tabs([Tab(curves[-1].plot(), _CURVES_NOTE)])

    def show_model(self, kept: Kept | None) -> None:
        model = kept.model if kept else None
        if model is self._model and model is not None:
            return
        self._reset(model)
        self.summary.setVisible(kept is not None)
        self._train.show()
        self.figures.empty.describe(
            "Watch a machine learn",
            "Pick a dataset and an algorithm. What it learns is shown here, and answers on the "
            "Draw page at once.",
        )
        self.curve.empty.describe("", "What training tries to improve is plotted here.")
        if kept is None or model is None:
            self.figures.show_tabs([])
            self.curve.show_empty()
            return
        results = model.results
        self.summary.describe(kept.name, " ".join(results.notes))
        self.figures.subject = self.curve.subject = kept.subject
        self._show_measures(_measures(model))
        if len(results.curve):
            self.curve.show_figure(objective_curve(model.algorithm.objective, results.curve))
        else:
            self.curve.empty.describe("", "There is no curve: this model took no steps.")
            self.curve.show_empty()
        self._lane.replace(partial(_tabs, model), self.figures.show_tabs)

    def _reset(self, model: Model | None) -> None:
        self._lane.clear()
        self._model, self._points, self._news = model, [], []
        self.summary.show()

    def _show_measures(self, measures: list[tuple[str, str, str]]) -> None:
        clear_layout(self._measures)
        self._values = [label(value, "large") for _, value, _ in measures]
        for (name, _, tip), value in zip(measures, self._values, strict=True):
            value.setAccessibleDescription(name)
            tile = panel(column(value, label(name, "muted"), gap=0))
            tile.setToolTip(plain_tip(tip))
            self._measures.addWidget(tile)
        self._measures.addStretch()

    def _show_cell(self, truth: int, answer: int) -> None:
        if self._model is not None:
            show_confused(self, self._state, self._model, truth, answer)


def _measures(model: Model) -> list[tuple[str, str, str]]:
    metrics = model.results.metrics
    measures = [
        (name, f"{metrics[key]:.1%}", tip)
        for key, (name, tip) in _MEASURES.items()
        if key in metrics
    ]
    seconds = model.results.seconds
    return [
        *measures,
        ("Samples", f"{model.origin.samples:,}", "How many digits it was trained on."),
        ("Time", _duration(seconds), "Of preparing and fitting."),
    ]


def _duration(seconds: float) -> str:
    if seconds < 1:
        return f"{max(1000 * seconds, 1):.0f} ms"
    return f"{seconds:.1f} s" if seconds < 100 else f"{seconds / 60:.0f} min"


def _tabs(model: Model, watch: Watch) -> list[Tab]:
    results, tabs = model.results, []
    if results.frames:
        tabs.append(Tab(cluster_means(results.frames[-1], model), _MEANS_NOTE))
    if results.confusion is not None:
        names = [label_text(name) for name in model.classes]
        tabs.append(Tab(Matrix("Confusion", results.confusion, names, names), _CONFUSION_NOTE))
    if results.error_curves is not None:
        tabs.append(Tab(results.error_curves.plot(), _CURVES_NOTE))
    if trust := error_against_accepted(results):
        tabs.append(Tab(replace(trust, title="Trust"), _TRUST_NOTE))
    return tabs + [Tab(pictures, _LEARNED_NOTE) for pictures in learned_pictures(model)]
