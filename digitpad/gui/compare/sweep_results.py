"""A sweep's plots and table as they fill in, and the model at any one of its values."""

from dataclasses import replace

from PySide6.QtWidgets import QPushButton, QWidget

from digitpad.gui.compare.closer_look import CloserLook
from digitpad.gui.compare.sweep_chart import SweepChart
from digitpad.gui.jobs import Job
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD
from digitpad.gui.widgets.basics import Card, EmptyState, column, label, panel, row
from digitpad.gui.widgets.export import Slide
from digitpad.gui.widgets.figure_card import FigureTabs, Tab
from digitpad.gui.widgets.split import side_by_side
from digitpad.gui.widgets.table import TableView
from digitpad.lab.evaluation.sweep import Swept
from digitpad.lab.training.runs import Run
from digitpad.lab.views.standings import scoring_text
from digitpad.lab.views.sweep import plots, subject, table, verdict

_INVITATION = (
    "Where does it overfit? How many clusters?",
    "A sweep trains one algorithm again and again while it varies one thing. It plots a "
    "classifier's training and held-out error, or how well a clusterer's clusters fit.",
)
_CLICK = "Click a point to see that model. Lines show one SD."


class _Plots(FigureTabs):
    """Its tabs have the first words of the titles. A slide has them whole, with the verdict."""

    def __init__(self, state: AppState, *views: QWidget) -> None:
        super().__init__(state, "Plots", *views)
        self._titles: dict[str, str] = {}
        self._verdict = ""

    def show_swept(self, swept: Swept) -> None:
        figures = {each.title.split()[0]: each for each in plots(swept)}
        self._titles = {word: each.title for word, each in figures.items()}
        self._verdict = verdict(swept)
        self.subject = f"{subject(swept)} · {scoring_text(swept.standings, swept.rows[0])}"
        tabs = [Tab(replace(each, title=word), _CLICK) for word, each in figures.items()]
        self.show_tabs(
            [*tabs, Tab(replace(table(swept), title="Table"), "Choose a row to see it.")]
        )

    def slide(self) -> Slide:
        title = self.view.figure.title
        title = self._titles.get(title, title)
        subject = f"{self.subject} · lines show one SD"
        return Slide(self.view, self.font(), title, subject, self._verdict)


class SweepResults(QWidget):
    swept: Swept | None = None

    def __init__(self, state: AppState, start: QPushButton, use: QPushButton) -> None:
        super().__init__()
        self._start, self.use_button = start, use
        self.chosen = -1
        self._picked = False  # by the user; until then the best is chosen
        self.chart, self.table = SweepChart(), TableView()
        self.plots = _Plots(state, self.chart, self.table)
        self.detail = CloserLook(state, learned_first=True)
        self.detail.add(row(None, use))
        self.verdict = label(wrap=True)
        self._heading = Card("", self.verdict)
        self._invitation = EmptyState("", "", start)
        self._empty = Card("", (self._invitation, 1))
        cards = side_by_side((self.plots, 56), (self.detail, 44))
        self._filled = panel(column(self._heading, (cards, 1), gap=PAD))
        self.setLayout(column(self._empty, self._filled))
        self.chart.picked.connect(self.pick)
        self.table.row_selected.connect(self.pick)
        self.plots.tabs.currentChanged.connect(lambda: self.table.select(self.chosen))
        self._end()

    def follow(self, job: Job) -> None:
        """The last results stay until there are new ones, so a refusal loses nothing."""
        job.ended.connect(self._end)
        self._picked = False
        self._start.hide()
        self._invitation.describe("Sweeping", "Each point appears as soon as it has finished.")

    def show_result(self, swept: Swept) -> None:
        self.swept = swept
        self._empty.hide()
        self._filled.show()
        self.plots.show_swept(swept)
        missing = len(swept.sweep.values) - len(swept.rows)
        self._heading.describe(self.plots.subject + f" · {missing} not finished" * bool(missing))
        self.verdict.setText(verdict(swept))
        self._choose(self.chosen if self._picked and self.chosen < len(swept.rows) else swept.best)

    def pick(self, point: int) -> None:
        self._picked = True
        self._choose(point)

    def chosen_run(self) -> Run | None:
        return self.swept.run(self.chosen) if self.swept else None

    def _choose(self, point: int) -> None:
        assert self.swept is not None
        swept, self.chosen = self.swept, point
        chosen, at = swept.rows[point], f"{swept.sweep.over}={swept.places[point]}"
        self.chart.light(point)
        self.table.select(point)
        self.use_button.setText(f"Use {at}")
        name = chosen.name if at in chosen.name else f"{chosen.name} with {at}"
        self.detail.show_row(swept.standings, chosen, name)

    def _end(self) -> None:
        self._start.show()
        self._invitation.describe(*_INVITATION)
        self._filled.setVisible(self.swept is not None)
