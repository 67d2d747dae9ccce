"""The Compare page: algorithms side by side on one tab, and the studies on the other."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QStackedWidget, QTabBar

from digitpad.core.errors import DigitpadError
from digitpad.core.progress import Progress
from digitpad.gui.compare.results import ComparisonResults
from digitpad.gui.compare.setup import ComparisonForm
from digitpad.gui.compare.study_form import StudyForm
from digitpad.gui.compare.study_results import StudyResults
from digitpad.gui.jobs import Job
from digitpad.gui.page import Page
from digitpad.gui.state import AppState
from digitpad.gui.theme import GAP, PAD
from digitpad.gui.widgets.basics import Card, action_button, column, panel, row, scrolling
from digitpad.gui.widgets.job_strip import JobStrip
from digitpad.lab.comparison import Comparison, Standings, compare
from digitpad.lab.runs import Run, run_training
from digitpad.lab.studies.running import Request, run_study

_TABS = ("Algorithms", "Studies")


class ComparePage(Page):
    """It runs one job at a time, since two would spoil each other's timings."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.tabs = QTabBar(accessibleName="What to compare", expanding=False)
        self.form, self.study_form = ComparisonForm(state), StudyForm(state)
        self._run = self.command("Run", "Ctrl+Return; Ctrl+Enter", self.run)
        self.strip = JobStrip(self)
        self.run_button = action_button(self._run, "primary")
        self._study_button = action_button(self._run, "primary")
        self.results = ComparisonResults(state, action_button(self._run, "primary", "Compare"))
        self._add_commands()
        self.study_results = StudyResults(self, self._study_button)
        self._forms, self._shown = QStackedWidget(), QStackedWidget()
        self._lay_out()
        self.tabs.currentChanged.connect(self._show_tab)
        self.study_form.changed.connect(self._show_tab)
        self.strip.busy_changed.connect(self._show_tab)
        self.tabs.setCurrentIndex(state.recall("compare/tab", 0))
        self._show_tab()

    def run(self) -> None:
        asked = self._asked()
        dataset = (self.study_form if self.tabs.currentIndex() else self.form).dataset
        if asked and dataset.source() == "semeion" and not dataset.ready():
            self.state.complain("Semeion is not here yet: press Download, or Open file.")
            dataset.download_button.setFocus()
        elif isinstance(asked, Comparison):
            work = partial(compare, asked)
            job = self.state.jobs.run(work, self.results.show_standings, self._advance)
            self._follow(job, self.results)
        elif asked:
            job = self.state.jobs.run(partial(run_study, asked), self.study_results.show_findings)
            self._follow(job, self.study_results)

    def closing(self) -> None:
        self.form.remember()
        self.study_form.remember()
        self.state.remember("compare/tab", self.tabs.currentIndex())

    def _follow(self, job: Job, results: ComparisonResults | StudyResults) -> None:
        results.begin()
        job.ended.connect(results.end)
        self.strip.follow(job)

    def _add_commands(self) -> None:
        self._copy = self.command("Copy as command line", "Ctrl+Shift+C", self._copy_command)
        self.command("Switch between algorithms and studies", "Ctrl+T", self._switch_tab)
        results, ticks = self.results, self.form.algorithms
        self._keep = self.command("Train the chosen row as a model", "Ctrl+K", self._train_chosen)
        self._for_algorithms = (
            self.command("Tick all", "Ctrl+Shift+A", ticks.tick_all),
            self.command("Tick none", "Ctrl+Shift+N", partial(ticks.tick_all, False)),
            self.command("Save the table…", QKeySequence.StandardKey.Save, results.tables.save),
            self.command("Save the plot…", "Ctrl+Shift+S", results.plots.save),
            self.command("Save the closer look…", "Ctrl+Alt+S", results.detail.save),
        )

    def _lay_out(self) -> None:
        parts = (self.form, self.results), (self.study_form, self.study_results)
        for title, (form, shown) in zip(_TABS, parts, strict=True):
            self.tabs.addTab(title)
            form.setContentsMargins(0, 0, GAP // 2, 0)
            self._forms.addWidget(scrolling(column(form)))
            self._shown.addWidget(shown)
        self._start = panel(row((self.run_button, 1), action_button(self._copy, "quiet")))
        setup = Card("", self.tabs, (self._forms, 1), self._start, self.strip)
        self.setLayout(row((setup, 27), (self._shown, 73), gap=PAD))

    def _switch_tab(self) -> None:
        self.tabs.setCurrentIndex(1 - self.tabs.currentIndex())

    def _show_tab(self) -> None:
        index, idle = self.tabs.currentIndex(), self.strip.job is None
        for stack in (self._forms, self._shown):
            stack.setCurrentIndex(index)
        for action in self._for_algorithms:
            action.setEnabled(index == 0)
        self._keep.setEnabled(idle and index == 0 and self.results.chosen is not None)
        self._run.setEnabled(idle)
        self._start.setVisible(idle)
        verb = self.study_form.verb()
        self._study_button.setText(f"{verb} the study")
        self.run_button.setText(verb if index else "Compare")

    def _asked(self) -> Comparison | Request | None:
        try:
            return self.study_form.request() if self.tabs.currentIndex() else self.form.comparison()
        except DigitpadError as error:
            self.state.complain(str(error))
            return None

    def _copy_command(self) -> None:
        if asked := self._asked():
            QGuiApplication.clipboard().setText(asked.command())
            self.state.tell(f"Copied: {asked.command()}")

    def _advance(self, news: list[Progress]) -> None:
        if so_far := [each.partial for each in news if isinstance(each.partial, Standings)]:
            self.results.show_standings(so_far[-1])

    def _train_chosen(self) -> None:
        if self.results.standings and self.results.chosen:
            of = self.results.standings.comparison
            run = Run(self.results.chosen.algorithm, of.data, of.limit, of.prep, of.seed)
            job = self.state.jobs.run(partial(run_training, run), self.state.keep)
            job.succeeded.connect(lambda: self.state.tell("It is now the model in use."))
            self.strip.follow(job)
