"""The Compare page: algorithms side by side on one tab, and the studies on the other."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from digitpad.core.progress import Progress
from digitpad.gui.compare.results import ComparisonResults
from digitpad.gui.compare.setup import ComparisonForm
from digitpad.gui.page import Page
from digitpad.gui.state import AppState
from digitpad.gui.theme import GAP, PAD
from digitpad.gui.widgets.basics import Card, action_button, column, panel, row, scrolling
from digitpad.gui.widgets.job_strip import JobStrip
from digitpad.lab.evaluation.comparison import Comparison, Standings, compare
from digitpad.lab.training.runs import run_training

if TYPE_CHECKING:
    from digitpad.gui.compare.study_form import StudyForm
    from digitpad.gui.compare.study_results import StudyResults
    from digitpad.lab.studies.running import Request


class ComparePage(Page):
    """It runs one job at a time, since two would spoil each other's timings."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("What to compare")
        self.tabs.setExpanding(False)
        for title in ("Algorithms", "Studies"):
            self.tabs.addTab(title)
        self._run = self.command("Run", "Ctrl+Return; Ctrl+Enter", self.run)
        self._copy = self.command("Copy as command line", "Ctrl+Shift+C", self._copy_command)
        self.strip = JobStrip(self)
        self.run_button = action_button(self._run, "primary")
        self._start = panel(row((self.run_button, 1), action_button(self._copy, "quiet")))
        self._forms, self._shown = QStackedWidget(), QStackedWidget()
        setup = Card("", self.tabs, (self._forms, 1), self._start, self.strip)
        self.setLayout(row((setup, 27), (self._shown, 73), gap=PAD))
        self.form = ComparisonForm(state)
        self.results = ComparisonResults(state, action_button(self._run, "primary", "Compare"))
        self._add_tab(self.form, self.results)
        self.form.installEventFilter(self)
        self._add_commands()
        self.tabs.setCurrentIndex(state.recall("compare/tab", 0))
        self.tabs.currentChanged.connect(self._show_tab)
        self.strip.busy_changed.connect(self._show_tab)
        self._show_tab()

    @cached_property
    def studies(self) -> tuple["StudyForm", "StudyResults"]:
        """Imported and built when first wanted, so that the page opens quickly."""
        from digitpad.gui.compare.study_form import StudyForm
        from digitpad.gui.compare.study_results import StudyResults

        form = StudyForm(self.state)
        self.separate()
        results = StudyResults(self, action_button(self._run, "primary"))
        self._add_tab(form, results)
        form.changed.connect(self._show_tab)
        if self.isVisible():
            self.state.show_page("Compare")  # which puts the new commands in the menu
        return form, results

    def run(self) -> None:
        asked = self._asked()
        dataset = (self.studies[0] if self.tabs.currentIndex() else self.form).dataset
        if asked is None or not dataset.insist():
            return
        if isinstance(asked, Comparison):
            work = partial(compare, asked)
            job = self.state.jobs.run(work, self.results.show_standings, self._advance)
            self.results.follow(job)
            self.strip.follow(job)
        else:
            self.strip.follow(self.studies[1].run(asked))

    def closing(self) -> None:
        self.form.remember()
        if self._forms.count() > 1:
            self.studies[0].remember()
        self.state.remember("compare/tab", self.tabs.currentIndex())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # larger text must not cut the form off
            self._forms.setMinimumWidth(self.form.minimumSizeHint().width() + PAD)
        return False

    def _add_tab(self, form: QWidget, results: QWidget) -> None:
        form.setContentsMargins(0, 0, GAP // 2, 0)
        self._forms.addWidget(scrolling(column(form)))
        self._shown.addWidget(results)

    def _add_commands(self) -> None:
        self.separate()
        self.command("Switch between algorithms and studies", "Ctrl+T", self._switch_tab)
        results, ticks = self.results, self.form.algorithms
        self._keep = self.command("Train the chosen row as a model", "Ctrl+K", self._train_chosen)
        ticking = (
            self.command("Tick all", "Ctrl+Shift+A", ticks.tick_all),
            self.command("Tick none", "Ctrl+Shift+N", partial(ticks.tick_all, False)),
        )
        self.separate()
        self._for_algorithms = (
            *ticking,
            self.command("Save the table…", QKeySequence.StandardKey.Save, results.tables.save),
            self.command("Save the plot…", "Ctrl+Shift+S", results.plots.save),
            self.command("Save the closer look…", "Ctrl+Shift+D", results.detail.save),
        )

    def _switch_tab(self) -> None:
        self.tabs.setCurrentIndex(1 - self.tabs.currentIndex())

    def _show_tab(self) -> None:
        index, idle = self.tabs.currentIndex(), self.strip.job is None
        verb = self.studies[0].verb() if index else "Compare"
        self.run_button.setText(verb)
        if index:
            self.studies[1].start_button.setText(f"{verb} the study")
        for stack in (self._forms, self._shown):
            stack.setCurrentIndex(index)
        for action in self._for_algorithms:
            action.setEnabled(index == 0)
        self._keep.setEnabled(idle and index == 0 and self.results.chosen is not None)
        self._run.setEnabled(idle)
        self._start.setVisible(idle)

    def _asked(self) -> "Comparison | Request | None":
        if self.tabs.currentIndex():
            return self.state.attempt(self.studies[0].request)
        return self.state.attempt(self.form.comparison)

    def _copy_command(self) -> None:
        if asked := self._asked():
            self.copy_text(asked.command())

    def _advance(self, news: list[Progress]) -> None:
        if so_far := [each.partial for each in news if isinstance(each.partial, Standings)]:
            self.results.show_standings(so_far[-1])

    def _train_chosen(self) -> None:
        if self.results.standings and self.results.chosen:
            run = self.results.standings.run(self.results.chosen)
            job = self.state.jobs.run(partial(run_training, run), self.state.keep)
            job.succeeded.connect(lambda: self.state.tell("It is now the model in use."))
            self.strip.follow(job)
