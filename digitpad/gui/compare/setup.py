"""The form that describes a comparison."""

from PySide6.QtWidgets import QWidget

from digitpad.gui.compare.algorithm_list import AlgorithmList
from digitpad.gui.compare.scoring_form import ScoringForm
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD, TIGHT
from digitpad.gui.widgets.algorithm_picker import own_code_button
from digitpad.gui.widgets.basics import column, label, row
from digitpad.gui.widgets.preparation import PreparationChooser
from digitpad.lab.evaluation.comparison import Comparison


class ComparisonForm(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.algorithms, self.scoring = AlgorithmList(), ScoringForm(state, "compare")
        self.dataset = self.scoring.dataset
        self.preparation = PreparationChooser("Each algorithm's own.")
        preparation = column(label("Preparation", "heading"), self.preparation, gap=TIGHT)
        algorithms = column(self.algorithms, row(None, own_code_button(state)), gap=0)
        self.setLayout(column(algorithms, self.scoring, preparation, None, gap=PAD))
        self.algorithms.restore(state.recall("compare/algorithms", {}))
        self.preparation.restore(state.recall("compare/prep", []))
        state.code_changed.connect(self.algorithms.relist)
        state.code_changed.connect(self.preparation.list_steps)

    def request(self) -> Comparison:
        """Raises BadSetting if something typed is not allowed."""
        prep = self.preparation.prep()
        return Comparison(self.algorithms.ticked(), prep=prep, **self.scoring.options())

    def remember(self) -> None:
        self.scoring.remember()
        self._state.remember_under(
            "compare", algorithms=self.algorithms.saved(), prep=self.preparation.saved()
        )
