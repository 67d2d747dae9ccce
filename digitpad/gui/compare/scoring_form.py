"""Which samples a comparison or a sweep runs on, and how they are held out."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from digitpad.gui.state import AppState
from digitpad.gui.theme import TIGHT
from digitpad.gui.widgets.basics import column, plain_tip
from digitpad.gui.widgets.dataset_picker import DatasetPicker
from digitpad.gui.widgets.settings_form import SettingsForm
from digitpad.lab.evaluation.comparison import FOLDS, REPEATS
from digitpad.lab.training.trainer import SEED

_FIRST_LIMIT = 2000  # a first run should be over in seconds
_USUAL = "auto"
_REPEATS = replace(
    REPEATS,
    default=_USUAL,
    choices=(_USUAL,),
    help=f"{REPEATS.help} '{_USUAL}' is once for a classifier, and several times for a clusterer.",
)
_BY_WRITER = (
    "Test on each writer in turn, after training on all the others. It takes a dataset that "
    "knows its writers, such as a folder of drawings that a class has handed in."
)


class ScoringForm(QWidget):
    """It is remembered under `group`."""

    def __init__(self, state: AppState, group: str, folds: int = 10) -> None:
        super().__init__()
        self._state, self._group = state, group
        self.dataset, self.settings = DatasetPicker(state, brief=True), SettingsForm()
        self.by_writer = QCheckBox("Hold out each writer in turn")
        self.by_writer.setToolTip(plain_tip(_BY_WRITER))
        self.setLayout(column(self.dataset, self.settings, self.by_writer, gap=TIGHT))
        limit = state.recall(f"{group}/limit", _FIRST_LIMIT)
        self.dataset.set_source(state.recall(f"{group}/data", ""), limit)
        settings = [replace(FOLDS, default=folds), _REPEATS, SEED]
        self.settings.show_settings(settings, state.recall(f"{group}/settings", {}))
        self.by_writer.toggled.connect(lambda: self.set_holding_out(self.by_writer.isEnabled()))
        self.by_writer.setChecked(state.recall(f"{group}/by-writer", False))

    def set_holding_out(self, holding_out: bool) -> None:
        """A clusterer runs on all the samples, so folds and writers mean nothing to it."""
        self.by_writer.setEnabled(holding_out)
        self.settings.editors[FOLDS.name].setEnabled(holding_out and not self.by_writer.isChecked())

    def options(self) -> dict[str, Any]:
        """For a Comparison or a Sweep. Raises BadSetting if something typed is not allowed."""
        values = self.settings.values()
        return {
            **values,
            "repeats": None if values["repeats"] == _USUAL else values["repeats"],
            "data": self.dataset.source(),
            "limit": self.dataset.limit(),
            "by_writer": self.by_writer.isChecked() and self.by_writer.isEnabled(),
        }

    def remember(self) -> None:
        self._state.remember(f"{self._group}/by-writer", self.by_writer.isChecked())
        self._state.remember_under(
            self._group,
            settings=self.settings.edited(),
            data=self.dataset.source(),
            limit=self.dataset.limit() or 0,
        )
