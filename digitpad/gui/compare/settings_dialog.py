"""One algorithm's settings and steps, for its row of a comparison or for an extra row."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from digitpad.core.errors import BadSetting
from digitpad.gui.theme import GAP
from digitpad.gui.widgets.basics import Card, button, column, label, restyle, row
from digitpad.gui.widgets.dialogs import Dialog
from digitpad.gui.widgets.preparation import PreparationChooser
from digitpad.gui.widgets.settings_form import SettingsForm
from digitpad.lab.evaluation.candidate import Candidate


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, candidate: Candidate) -> None:
        algorithm = candidate.algorithm
        super().__init__(parent, f"Settings of {algorithm.name}", 420)
        self.candidate, self.as_version = candidate, False
        self.form = SettingsForm()
        self.form.show_settings(algorithm.settings(), algorithm.values())
        self.preparation = PreparationChooser("The same as the other rows.")
        self.preparation.set_prep(candidate.prep)
        self.preparation.changed.connect(lambda: QTimer.singleShot(0, self, self._fit))
        self.problem = label(wrap=True)
        restyle(self.problem, tone="bad")
        self.problem.hide()
        tip = "Add a row with these settings, beside the one that there is"
        self.version_button = button("Compare both", partial(self._finish, True), tip=tip)
        self.use_button = button("Use these", partial(self._finish, False), "primary")
        own = column(label("This row's own preparation", "heading"), self.preparation)
        card = Card(
            algorithm.title, self.form, own, self.problem, None, note=algorithm.explanation()
        )
        buttons = row(self.version_button, None, button("Cancel", self.reject), self.use_button)
        self.setLayout(column((card, 1), buttons, gap=GAP))
        self.use_button.setDefault(True)
        self._fit()

    def _fit(self) -> None:
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _finish(self, as_version: bool) -> None:
        try:
            algorithm = self.candidate.algorithm.configured(self.form.values())
        except BadSetting as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self.candidate = Candidate(algorithm, self.preparation.prep())
            self.as_version = as_version
            self.accept()
