"""The form that describes a run."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from digitpad.algorithms.contract import Algorithm, Clusterer
from digitpad.algorithms.registry import algorithm_types
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD, TIGHT
from digitpad.gui.widgets.basics import column, combo, label, plain_tip
from digitpad.gui.widgets.dataset_picker import DatasetPicker
from digitpad.gui.widgets.preparation import PreparationChooser
from digitpad.gui.widgets.settings_form import SettingsForm
from digitpad.lab.training.runs import Run
from digitpad.lab.training.trainer import SEED

_FIRST_CHOICE = "kmeans"


class RunForm(QWidget):
    """Each algorithm's settings are kept while another is chosen, and until the next start."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.dataset = DatasetPicker(state)
        self.algorithm = combo("Algorithm")
        self.algorithm.setObjectName("algorithm")
        self.preparation = PreparationChooser()
        self.settings = SettingsForm()
        self._about = label(role="muted", wrap=True)
        self._edited: dict[str, Any] = state.recall("train/settings", {})
        self._shown = ""
        sections: dict[str, list[QWidget]] = {
            "Dataset": [self.dataset],
            "Algorithm": [self.algorithm, self._about, self.settings],
            "Preparation": [self.preparation],
        }
        parts = (
            column(label(name, "heading"), *of, gap=TIGHT + 2) for name, of in sections.items()
        )
        self.setLayout(column(*parts, None, gap=PAD))
        self._list_algorithms()
        self.algorithm.currentIndexChanged.connect(self._show_algorithm)
        self.dataset.set_source(state.recall("train/data", ""), state.recall("train/limit", 0))
        self.choose(state.recall("train/algorithm", _FIRST_CHOICE))
        self.preparation.restore(state.recall("train/prep", []))
        state.dataset_requested.connect(self.dataset.set_source)

    def run(self) -> Run:
        """Raises BadSetting if something typed is not allowed."""
        values = self.settings.values()
        seed = int(values.pop(SEED.name))
        algorithm = self._type().configured(values)
        dataset = self.dataset
        return Run(algorithm, dataset.source(), dataset.limit(), self.preparation.prep(), seed)

    def choose(self, name: str) -> None:
        self.algorithm.setCurrentIndex(max(self.algorithm.findData(name), 0))
        self._show_algorithm()

    def show_run(self, run: Run) -> None:
        self.dataset.set_source(run.data, run.limit)
        self.choose(run.algorithm.name)
        for name, value in (run.algorithm.values() | {SEED.name: run.seed}).items():
            self.settings.editors[name].set_value(value)
        self.preparation.set_prep(None if run.prep == run.algorithm.default_prep else run.prep)

    def remember(self) -> None:
        self._state.remember_under(
            "train",
            algorithm=self._shown,
            settings=self._edited | {self._shown: self.settings.edited()},
            data=self.dataset.source(),
            limit=self.dataset.limit() or 0,
            prep=self.preparation.saved(),
        )

    def _type(self) -> type[Algorithm]:
        return algorithm_types()[self.algorithm.currentData()]

    def _list_algorithms(self) -> None:
        for kind in sorted(
            algorithm_types().values(), key=lambda of: not issubclass(of, Clusterer)
        ):
            family = "clusterer" if issubclass(kind, Clusterer) else "classifier"
            self.algorithm.addItem(f"{kind.title} ({family})", kind.name)
            tip = plain_tip(kind.explanation())
            self.algorithm.setItemData(self.algorithm.count() - 1, tip, Qt.ItemDataRole.ToolTipRole)

    def _show_algorithm(self) -> None:
        kind = self._type()
        if kind.name == self._shown:
            return
        if self._shown:
            self._edited[self._shown] = self.settings.edited()
        self._shown = kind.name
        self._about.setText(kind.explanation())
        self.settings.show_settings([*kind.settings(), SEED], self._edited.get(kind.name))
        self.preparation.set_default(kind.default_prep)
