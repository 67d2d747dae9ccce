"""The form that describes a comparison."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from digitpad.gui.compare.algorithm_list import AlgorithmList
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD, TIGHT
from digitpad.gui.widgets.basics import column, label
from digitpad.gui.widgets.dataset_picker import DatasetPicker
from digitpad.gui.widgets.preparation import PreparationChooser
from digitpad.gui.widgets.settings_form import SettingsForm
from digitpad.lab.evaluation.comparison import CLUSTERER_REPEATS, FOLDS, REPEATS, Comparison
from digitpad.lab.training.trainer import SEED

_FIRST_LIMIT = 2000  # a first comparison should be over in seconds
_USUAL = "auto"
_REPEATS = replace(
    REPEATS,
    default=_USUAL,
    choices=(_USUAL,),
    help=f"{REPEATS.help} '{_USUAL}' is 1 for classifiers and {CLUSTERER_REPEATS} for clusterers.",
)


class ComparisonForm(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.algorithms = AlgorithmList()
        self.dataset = DatasetPicker(state)
        self.settings = SettingsForm()
        self.preparation = PreparationChooser("Each algorithm's own.")
        data = column(self.dataset, self.settings, gap=TIGHT)
        preparation = column(label("Preparation", "heading"), self.preparation, gap=TIGHT)
        self.setLayout(column(self.algorithms, data, preparation, None, gap=PAD))
        self.algorithms.restore(state.recall("compare/algorithms", {}))
        limit = state.recall("compare/limit", _FIRST_LIMIT)
        self.dataset.set_source(state.recall("compare/data", ""), limit)
        self.settings.show_settings([FOLDS, _REPEATS, SEED], state.recall("compare/settings", {}))
        self.preparation.restore(state.recall("compare/prep", []))

    def comparison(self) -> Comparison:
        """Raises BadSetting if something typed is not allowed."""
        folds, repeats, seed = self.settings.values().values()
        return Comparison(
            self.algorithms.ticked(),
            self.dataset.source(),
            self.dataset.limit(),
            self.preparation.prep(),
            int(folds),
            None if repeats == _USUAL else int(repeats),
            int(seed),
        )

    def remember(self) -> None:
        self._state.remember_under(
            "compare",
            algorithms=self.algorithms.saved(),
            settings=self.settings.edited(),
            data=self.dataset.source(),
            limit=self.dataset.limit() or 0,
            prep=self.preparation.saved(),
        )
