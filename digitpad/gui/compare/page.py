"""The Compare page: algorithms side by side, one algorithm swept, and the studies."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from digitpad.core.progress import Progress
from digitpad.gui.compare.results import ComparisonResults
from digitpad.gui.compare.setup import ComparisonForm
from digitpad.gui.compare.sweep_form import SweepForm
from digitpad.gui.compare.sweep_results import SweepResults
from digitpad.gui.page import Page
from digitpad.gui.state import AppState
from digitpad.gui.theme import GAP, PAD
from digitpad.gui.widgets.basics import Card, action_button, column, panel, row, scrolling
from digitpad.gui.widgets.job_strip import JobStrip
from digitpad.lab.evaluation.comparison import Comparison, Standings, compare
from digitpad.lab.evaluation.sweep import Sweep, Swept, sweep
from digitpad.lab.training.runs import run_training

if TYPE_CHECKING:
    from digitpad.gui.compare.study_form import StudyForm
    from digitpad.gui.compare.study_results import StudyResults
    from digitpad.lab.studies.running import Request

_TABS = _ALGORITHMS, _SWEEP, _STUDIES = "Algorithms", "Sweep", "Studies"


class ComparePage(Page):
    """It runs one job at a time, since two would spoil each other's timings."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.tabs = QTabBar()
        self.tabs.setAccessibleName("What to compare")
        self.tabs.setExpanding(False)
        for title in _TABS:
            self.tabs.addTab(title)
        self._run = self.command("Run", "Ctrl+Return; Ctrl+Enter", self.run)
        self._copy = self.command("Copy as command line", "Ctrl+Shift+C", self._copy_command)
        self.strip = JobStrip(self)
        self.run_button = action_button(self._run, "primary")
        self._start = panel(row((self.run_button, 1), action_button(self._copy, "quiet")))
        self._forms, self._shown = QStackedWidget(), QStackedWidget()
        setup = Card("", self.tabs, (self._forms, 1), self._start, self.strip)
        self.setLayout(row((setup, 27), (self._shown, 73), gap=PAD))
        self._built: dict[str, tuple[Any, Any]] = {}  # each tab's form and results
        self.form = ComparisonForm(state)
        self.results = ComparisonResults(state, action_button(self._run, "primary", "Compare"))
        self._add_tab(_ALGORITHMS, self.form, self.results)
        self.form.installEventFilter(self)
        self._add_commands()
        self.show_tab(state.recall("compare/tab", _ALGORITHMS))
        self.tabs.currentChanged.connect(self._show_tab)
        self.strip.busy_changed.connect(self._show_tab)
        self._show_tab()

    @cached_property
    def sweeps(self) -> tuple[SweepForm, SweepResults]:
        start, use = action_button(self._run, "primary", "Sweep"), action_button(self._keep)
        form, results = SweepForm(self.state), SweepResults(self.state, start, use)
        self._add_tab(_SWEEP, form, results)
        return form, results

    @cached_property
    def studies(self) -> tuple["StudyForm", "StudyResults"]:
        """Imported and built when first wanted, so that the page opens quickly."""
        from digitpad.gui.compare.study_form import StudyForm
        from digitpad.gui.compare.study_results import StudyResults

        form = StudyForm(self.state)
        self.separate()
        results = StudyResults(self, action_button(self._run, "primary"))
        self._add_tab(_STUDIES, form, results)
        form.changed.connect(self._show_tab)
        if self.isVisible():
            self.state.show_page("Compare")  # which puts the new commands in the menu
        return form, results

    @property
    def tab(self) -> str:
        return _TABS[self.tabs.currentIndex()]

    def show_tab(self, title: str) -> None:
        self.tabs.setCurrentIndex(_TABS.index(title) if title in _TABS else 0)

    def run(self) -> None:
        (form, results), asked = self._parts(), self._asked()
        if asked is None or not form.dataset.insist():
            return
        if isinstance(asked, Comparison | Sweep):
            work = (
                partial(compare, asked) if isinstance(asked, Comparison) else partial(sweep, asked)
            )
            job = self.state.jobs.run(work, results.show_result, partial(_advance, results))
            results.follow(job)
            self.strip.follow(job)
        else:
            self.strip.follow(results.run(asked))

    def closing(self) -> None:
        for form, _ in self._built.values():
            form.remember()
        self.state.remember("compare/tab", self.tab)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:  # larger text must not cut the form off
            self._forms.setMinimumWidth(self.form.minimumSizeHint().width() + PAD)
        return False

    def _parts(self) -> tuple[Any, Any]:
        """The form and the results of the tab on show."""
        if self.tab == _ALGORITHMS:
            return self.form, self.results
        return self.sweeps if self.tab == _SWEEP else self.studies

    def _add_tab(self, title: str, form: QWidget, results: QWidget) -> None:
        form.setContentsMargins(0, 0, GAP // 2, 0)
        self._forms.addWidget(scrolling(column(form)))
        self._shown.addWidget(results)
        self._built[title] = form, results

    def _add_commands(self) -> None:
        self.separate()
        self.command("Go to the next tab", "Ctrl+T", self._switch_tab)
        self._keep = self.command(
            "Train the chosen row as a model", "Ctrl+K", self._train_chosen, "Train it, to draw to"
        )
        ticks = self.form.algorithms
        self._ticking = (
            self.command("Tick all", "Ctrl+Shift+A", ticks.tick_all),
            self.command("Tick none", "Ctrl+Shift+N", partial(ticks.tick_all, False)),
        )
        self.separate()
        self._saving = (
            self.command("Save the table…", QKeySequence.StandardKey.Save, self._save_table),
            self.command("Save the plot…", "Ctrl+Shift+S", lambda: self._parts()[1].plots.save()),
            self.command(
                "Save the closer look…", "Ctrl+Shift+D", lambda: self._parts()[1].detail.save()
            ),
        )

    def _save_table(self) -> None:
        if self.tab == _ALGORITHMS:
            self.results.tables.save()
        else:
            plots = self.sweeps[1].plots
            plots.tabs.setCurrentIndex(plots.tabs.count() - 1)
            plots.save()

    def _switch_tab(self) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % len(_TABS))

    def _show_tab(self) -> None:
        (form, results), idle, study = self._parts(), self.strip.job is None, self.tab == _STUDIES
        verb = form.verb() if study else "Sweep" if self.tab == _SWEEP else "Compare"
        self.run_button.setText(verb)
        if study:
            results.start_button.setText(f"{verb} the study")
        for stack in (self._forms, self._shown):
            stack.setCurrentIndex(list(self._built).index(self.tab))
        for action in self._ticking:
            action.setEnabled(self.tab == _ALGORITHMS)
        for action in self._saving:
            action.setEnabled(not study)
        self._keep.setEnabled(idle and not study and results.chosen_run() is not None)
        self._run.setEnabled(idle)
        self._start.setVisible(idle)

    def _asked(self) -> "Comparison | Sweep | Request | None":
        return self.state.attempt(self._parts()[0].request)

    def _copy_command(self) -> None:
        if (asked := self._asked()) and (command := self.state.attempt(asked.command)):
            self.copy_text(command)

    def _train_chosen(self) -> None:
        if run := self._parts()[1].chosen_run():
            job = self.state.jobs.run(partial(run_training, run), self.state.keep)
            job.succeeded.connect(
                lambda model: self.state.tell(f"'{model.name}' is trained. Try it on Draw.")
            )
            self.strip.follow(job)


def _advance(results: ComparisonResults | SweepResults, news: list[Progress]) -> None:
    so_far: list[Any] = [
        each.partial for each in news if isinstance(each.partial, Standings | Swept)
    ]
    if so_far:
        results.show_result(so_far[-1])
