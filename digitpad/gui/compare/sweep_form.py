"""The form that describes a sweep."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QLineEdit, QWidget

from digitpad.algorithms.contract import Clusterer
from digitpad.core.errors import DigitpadError
from digitpad.gui.compare.scoring_form import ScoringForm
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD, TIGHT
from digitpad.gui.widgets.algorithm_picker import AlgorithmPicker
from digitpad.gui.widgets.basics import column, combo, label, plain_tip
from digitpad.gui.widgets.settings_form import form_row
from digitpad.lab.evaluation.sweep import Sweep, parse_values, sweepable

_FIRST_CHOICE, _FOLDS = "knn", 5
_OVER_HELP = "One setting, the argument of a step, or how many samples it learns from."


class SweepForm(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.picker = picker = AlgorithmPicker(self, state, "sweep", _FIRST_CHOICE)
        self.scoring = ScoringForm(state, "sweep", _FOLDS)
        self.dataset = self.scoring.dataset
        self.over, self.values = combo("What to vary"), QLineEdit()
        self.over.setToolTip(plain_tip(_OVER_HELP))
        self.values.setPlaceholderText("values, such as 1, 5, 15")
        self.values.setAccessibleName("Values to try")
        self.values.setToolTip(plain_tip("The values to try, apart by commas."))
        self._suggested: dict[str, str] = {}
        self._listed_for = ""
        sections = (
            (picker.chooser, form_row("vary", self.over), self.values),
            (self.scoring,),
            (label("Other settings", "heading"), picker.settings),
            (label("Preparation", "heading"), picker.preparation),
        )
        self.setLayout(column(*(column(*of, gap=TIGHT + 2) for of in sections), None, gap=PAD))
        self._list()
        self.vary(state.recall("sweep/over", ""), state.recall("sweep/values", ""))
        self.over.currentIndexChanged.connect(self._suggest)
        picker.chosen.connect(self._list)
        picker.preparation.changed.connect(self._list)

    def request(self) -> Sweep:
        """Raises BadSetting if something typed is not allowed."""
        over, values = self.over.currentText(), parse_values(self.values.text())
        prep = self.picker.preparation.prep()
        return Sweep(self.picker.algorithm(), over, values, prep=prep, **self.scoring.options())

    def vary(self, over: str, values: str = "") -> None:
        if over in self._suggested:
            self.over.setCurrentText(over)
            self._suggest()
            self.values.setText(values or self.values.text())

    def remember(self) -> None:
        self.picker.remember()
        self.scoring.remember()
        self._state.remember_under("sweep", over=self.over.currentText(), values=self.values.text())

    def _list(self) -> None:
        """Another algorithm starts from its first number. Otherwise, what was typed stays."""
        self.scoring.set_holding_out(not isinstance(self.picker.usual(), Clusterer))
        try:
            choices = sweepable(self.picker.usual(), self.picker.preparation.prep())
        except DigitpadError:  # running it will say why
            choices = {}
        self._suggested = {over: ", ".join(map(str, values)) for over, values in choices.items()}
        name, over = self.picker.chooser.currentData(), self.over.currentText()
        kept = name == self._listed_for and over in choices
        numbers = (each for each, values in choices.items() if not isinstance(values[0], str))
        self._listed_for = name
        with QSignalBlocker(self.over):
            self.over.clear()
            self.over.addItems(list(choices))
        self.vary(*((over, self.values.text()) if kept else (next(numbers, ""),)))

    def _suggest(self) -> None:
        over = self.over.currentText()
        self.values.setText(self._suggested.get(over, ""))
        for name, editor in self.picker.settings.editors.items():
            editor.setEnabled(name != over)
