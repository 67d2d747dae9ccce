"""The Train page."""

from functools import partial

from PySide6.QtGui import QKeySequence

from digitpad.gui.page import Page
from digitpad.gui.state import AppState
from digitpad.gui.theme import GAP
from digitpad.gui.train.model_list import ModelList
from digitpad.gui.train.results import Results
from digitpad.gui.train.setup import RunForm
from digitpad.gui.widgets.basics import Card, action_button, button, column, panel, row, scrolling
from digitpad.gui.widgets.job_strip import JobStrip
from digitpad.gui.widgets.split import one_above_another, side_by_side
from digitpad.lab.training.runs import Run, run_training


class TrainPage(Page):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.form = RunForm(state)
        self._train = self.command("Train", "Ctrl+Return; Ctrl+Enter", self.train)
        self.strip = JobStrip(self)
        self.separate()
        self.results = Results(state, button("Train", self._train.trigger, "primary"))
        self.model_list = ModelList(self)
        self.separate()
        self._lay_out()
        self.strip.busy_changed.connect(self._show_busy)
        state.current_changed.connect(self._show_current)
        state.models_changed.connect(self._show_current)
        self._show_current()

    def train(self) -> None:
        if self.form.dataset.insist() and (run := self.state.attempt(self.form.run)):
            self.results.begin(run)
            work = partial(run_training, run)
            job = self.state.jobs.run(work, self.state.keep, self.results.advance)
            self.strip.follow(job)
            job.cancelled.connect(self._show_stopped)
            job.failed.connect(self._show_stopped)

    def closing(self) -> None:
        self.form.remember()

    def _lay_out(self) -> None:
        copy = self.command("Copy as command line", "Ctrl+Shift+C", self._copy_command)
        self._reuse = self.command("Reuse the model's settings", "Ctrl+R", self._reuse_settings)
        self._replay = self.command(
            "Replay its steps", "Ctrl+Shift+R", partial(self.state.show_page, "Clusters")
        )
        self.replay_button = action_button(self._replay, "quiet")
        self._replay.enabledChanged.connect(self.replay_button.setVisible)
        for offer in (self.replay_button, action_button(self._reuse, "quiet", "Reuse settings")):
            self.results.summary.header.addWidget(offer)
        self.separate()
        self.command("Save the results…", QKeySequence.StandardKey.Save, self.results.figures.save)
        self.command("Save the curve…", "Ctrl+Shift+S", self.results.curve.save)
        self.train_button = action_button(self._train, "primary")
        self.train_button.setObjectName("train")
        self._start = panel(row((self.train_button, 1), action_button(copy, "quiet")))
        form = column(self.form)
        form.setContentsMargins(0, 0, GAP // 2, 0)
        setup = Card("", (scrolling(form), 1), self._start, self.strip)
        side = one_above_another((self.results.curve, 1), (self.model_list, 1))
        self.setLayout(row(side_by_side((setup, 27), (self.results, 46), (side, 27))))

    def _copy_command(self) -> None:
        if run := self.state.attempt(self.form.run):
            self.copy_text(run.command())

    def _reuse_settings(self) -> None:
        if self.state.current:
            self.form.show_run(Run.of(self.state.current.model))

    def _show_busy(self, busy: bool) -> None:
        self._train.setEnabled(not busy)
        self._start.setVisible(not busy)
        self._reuse.setEnabled(not busy)
        if busy:
            self._replay.setEnabled(False)

    def _show_stopped(self) -> None:
        trained_any = any(not kept.built_in for kept in self.state.models)
        shown = self.state.current if trained_any else None
        self.results.show_model(shown)
        self._replay.setEnabled(bool(shown and shown.model.results.frames))

    def _show_current(self) -> None:
        if self.strip.job is None:
            self._show_stopped()
