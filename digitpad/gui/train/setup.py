"""The form that describes a run."""

from PySide6.QtWidgets import QWidget

from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD, TIGHT
from digitpad.gui.widgets.algorithm_picker import AlgorithmPicker, own_code_button
from digitpad.gui.widgets.basics import column, label, row
from digitpad.gui.widgets.dataset_picker import DatasetPicker
from digitpad.lab.training.runs import Run
from digitpad.lab.training.trainer import SEED

_FIRST_CHOICE = "kmeans"


class RunForm(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.dataset = DatasetPicker(state)
        self.picker = picker = AlgorithmPicker(self, state, "train", _FIRST_CHOICE, [SEED])
        self.settings, self.preparation = picker.settings, picker.preparation
        self.algorithm, self.choose = picker.chooser, picker.choose
        self.algorithm.setObjectName("algorithm")
        gap, algorithm = TIGHT + 2, row(label("Algorithm", "heading"), None, own_code_button(state))
        sections = (
            column(label("Dataset", "heading"), self.dataset, gap=gap),
            column(algorithm, self.algorithm, picker.about, self.settings, gap=gap),
            column(label("Preparation", "heading"), self.preparation, gap=gap),
        )
        self.setLayout(column(*sections, None, gap=PAD))
        self.dataset.set_source(state.recall("train/data", ""), state.recall("train/limit", 0))
        state.dataset_requested.connect(self.dataset.set_source)

    def run(self) -> Run:
        """Raises BadSetting if something typed is not allowed."""
        seed, dataset = int(self.settings.values()[SEED.name]), self.dataset
        algorithm = self.picker.algorithm()
        return Run(algorithm, dataset.source(), dataset.limit(), self.preparation.prep(), seed)

    def show_run(self, run: Run) -> None:
        self.dataset.set_source(run.data, run.limit)
        self.choose(run.algorithm.name)
        values = run.algorithm.values() | {SEED.name: run.seed}
        for name, editor in self.settings.editors.items():  # a user's file may have changed since
            editor.set_value(values.get(name, editor.setting.default))
        self.preparation.set_prep(None if run.prep == run.algorithm.default_prep else run.prep)

    def remember(self) -> None:
        self.picker.remember()
        limit = self.dataset.limit() or 0
        self._state.remember_under("train", data=self.dataset.source(), limit=limit)
