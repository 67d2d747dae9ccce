"""The members of the chosen clusters, and a cluster's name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from digitpad.algorithms.contract import Algorithm
from digitpad.gui.jobs import Lane
from digitpad.gui.state import AppState
from digitpad.gui.widgets.basics import label, panel, plain_tip, row
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.image_grid import ImageGridView
from digitpad.lab.views.clusters import UNNAMED, member_pictures
from digitpad.lab.views.survey import Survey

_NAME_TIP = "What the model answers for this cluster. Type a name and press Enter (F2)."
_HINT = "Click a cluster, or a cell of the table, to see its members."


@dataclass(frozen=True, eq=False)
class Choice:
    clusters: np.ndarray
    label: object = None  # only the members with this label

    @property
    def cluster(self) -> int:
        """-1 where there are several."""
        return int(self.clusters[0]) if len(self.clusters) == 1 else -1

    def title(self, names: Sequence[str]) -> str:
        where = f"Cluster #{self.cluster + 1}"
        if self.cluster < 0:
            where = f"{len(self.clusters)} clusters named {names[self.clusters[0]]}"
        return where if self.label is None else f"{where}, labelled {self.label}"


class Members(FigureCard):
    named = Signal(int, str)  # a cluster, and what was typed
    activated = Signal(int)  # a sample

    def __init__(self, state: AppState) -> None:
        self.grid = ImageGridView(smallest=38, largest=96)
        super().__init__(state, "Members", self.grid)
        self.samples: np.ndarray | None = None
        self._cluster = -1
        self._about = "", _HINT
        self._lane = Lane(state.jobs)
        self.name_box = QLineEdit(placeholderText="none")
        self.name_box.setAccessibleName("Name of the cluster")
        self.name_box.setToolTip(plain_tip(_NAME_TIP))
        self.name_box.setStyleSheet("max-width: 3.5em")
        self._naming = panel(row(label("Name", "muted"), self.name_box))
        self.header.insertWidget(1, self._naming)
        self.name_box.editingFinished.connect(self._typed)
        self.grid.activated.connect(self._activate)

    def explain(self, algorithm: Algorithm) -> None:
        """What the card says while no cluster is chosen."""
        self._about = f"How {algorithm.name} works", f"{algorithm.explanation()}\n\n{_HINT}"

    def show_choice(
        self, choice: Choice | None, survey: Survey | None, names: Sequence[str]
    ) -> None:
        self._lane.clear()
        before, self._cluster = self._cluster, choice.cluster if choice else -1
        if self._cluster != before:  # a half-typed name was meant for the other cluster
            self.name_box.setModified(False)
        self._naming.setVisible(self._cluster >= 0)
        if self._cluster >= 0 and not self.name_box.isModified():
            self.name_box.setText("" if names[self._cluster] == UNNAMED else names[self._cluster])
        self.samples = survey.members(choice.clusters, choice.label) if choice and survey else None
        if survey is not None:
            self.empty.describe(*(("", "There are none.") if choice else self._about))
        if choice and survey and (samples := self.samples) is not None and len(samples):
            title, note = choice.title(names), _note(survey, len(samples))
            self._lane.add(
                lambda watch: member_pictures(survey, samples, title),
                lambda pictures: self.show_figure(pictures, note),
            )
        else:
            self.show_empty()
            self.describe(choice.title(names) if choice else "Members")

    def _typed(self) -> None:
        if self.name_box.isModified() and self._cluster >= 0:
            self.name_box.setModified(False)
            self.named.emit(self._cluster, self.name_box.text().strip())

    def _activate(self, index: int) -> None:
        if self.samples is not None and index < len(self.samples):
            self.activated.emit(int(self.samples[index]))


def _note(survey: Survey, count: int) -> str:
    counted = f"{count:,} {'digit' if count == 1 else 'digits'}"
    if len(survey.data) < survey.total:
        counted += " so far"
    captions = "" if survey.data.labels is None else ", each over its label"
    if survey.membership is not None:
        captions = ", each over its membership"
    return f"{counted}, from most to least typical{captions}."
