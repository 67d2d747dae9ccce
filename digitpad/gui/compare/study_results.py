"""A study's findings, one section at a time."""

from functools import partial

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPushButton, QWidget

from digitpad.core.figures import Figure, Table
from digitpad.gui.jobs import Job
from digitpad.gui.page import Page
from digitpad.gui.theme import GAP, PAD
from digitpad.gui.widgets.basics import (
    Card,
    EmptyState,
    action_button,
    clear_layout,
    column,
    combo,
    label,
    panel,
    restyle,
    row,
    scrolling,
)
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.lab.studies.findings import Claim, Findings
from digitpad.lab.studies.running import Request, run_study

_TONES = {True: "good", False: "bad", None: "caution"}
_FIGURE_LINES = 20  # of text, as the height of a plot or a set of pictures


class StudyResults(QWidget):
    def __init__(self, page: Page, start: QPushButton) -> None:
        super().__init__()
        self._state, self.start_button = page.state, start
        self.findings: Findings | None = None
        self.cards: list[FigureCard] = []
        self.sections = combo("Section of the study")
        self._back = page.command("Previous section", "Alt+Left", lambda: self._step(-1))
        self._next = page.command("Next section", "Alt+Right", lambda: self._step(1))
        self._open = page.command("Open the report", "Ctrl+O", self.open_report, "In your browser")
        self.open_button = action_button(self._open)
        steps = action_button(self._back, text="Previous"), action_button(self._next, text="Next")
        self.heading = Card("", row((self.sections, 1), *steps, self.open_button))
        self._section = column(gap=PAD)
        self._scrolled = scrolling(column(self._section, None, gap=0))
        self._scrolled.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # for Page Up and Page Down
        self._scrolled.setAccessibleName("Findings")
        self._filled = panel(column(self.heading, (self._scrolled, 1), gap=PAD))
        self._invitation = EmptyState("", "", start)
        self._empty = Card("", (self._invitation, 1))
        self.setLayout(column(self._empty, self._filled))
        self.sections.currentIndexChanged.connect(self._show_section)
        self._enable_commands()
        self._end()

    def run(self, request: Request) -> Job:
        job = self._state.jobs.run(partial(run_study, request), self._show_findings)
        job.ended.connect(self._end)
        self.start_button.hide()
        self._invitation.describe(
            "The study is running", "If you cancel or quit, it resumes from where it stopped."
        )
        self._empty.show()
        self._filled.hide()
        return job

    def _end(self) -> None:
        self.start_button.show()
        self._invitation.describe(
            "Reproduce a paper",
            "A study repeats a paper's experiments, and sets each of its claims beside what was "
            "measured. It also writes a report that opens in any browser.",
        )
        self._empty.setVisible(self.findings is None)
        self._filled.setVisible(self.findings is not None)

    def _show_findings(self, findings: Findings) -> None:
        self.findings = findings
        self.heading.describe(findings.title, findings.subtitle)
        self.sections.clear()
        count = len(findings.sections)
        self.sections.addItems(
            [f"{each.title} ({at} of {count})" for at, each in enumerate(findings.sections, 1)]
        )

    def open_report(self) -> None:
        if self.findings is None:
            return
        report = self.findings.report
        if not report.is_file():
            self._state.complain(f"{report} has gone; run the study to write it again.")
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(report)):
            self._state.complain(f"No browser would open {report}.")

    def _step(self, step: int) -> None:
        self.sections.setCurrentIndex(self.sections.currentIndex() + step)

    def _enable_commands(self) -> None:
        index = self.sections.currentIndex()
        self._back.setEnabled(index > 0)
        self._next.setEnabled(index < self.sections.count() - 1)
        self._open.setEnabled(self.findings is not None)

    def _show_section(self, index: int) -> None:
        clear_layout(self._section)
        self._enable_commands()
        if self.findings is None or index < 0:
            return
        section = self.findings.sections[index]
        self._section.addWidget(Card(section.title, _text(section.text)))
        self.cards = [self._card(figure) for figure in section.figures]
        for card in self.cards:
            self._section.addWidget(card)
        if section.claims:
            self._section.addWidget(Card("Claims", *map(_claim, section.claims)))
        self._scrolled.verticalScrollBar().setValue(0)

    def _card(self, figure: Figure) -> FigureCard:
        card, line = FigureCard(self._state), self.fontMetrics().height()
        card.show_figure(figure)
        height = _FIGURE_LINES * line
        if isinstance(figure, Table):  # whole, so that the page scrolls and the table need not
            height = (len(figure.rows) + 2) * (line + PAD)
        card.view.parentWidget().setFixedHeight(height)
        return card


def _text(text: str, role: str = "") -> QWidget:
    made = label(text, role, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def _claim(claim: Claim) -> QWidget:
    verdict = label(claim.verdict, "heading")
    verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
    restyle(verdict, tone=_TONES[claim.holds])
    sentences = column(_text(claim.stated), _text(claim.found, "muted"), gap=0)
    return panel(row((verdict, 1), (sentences, 6), gap=GAP))
