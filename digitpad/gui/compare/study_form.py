"""The form that describes a study's run."""

import os
import re
from pathlib import Path

import platformdirs
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from digitpad.core.errors import BadSetting
from digitpad.core.folders import home
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD, TIGHT
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import button, column, combo, label, row
from digitpad.gui.widgets.dataset_picker import DatasetPicker
from digitpad.gui.widgets.settings_form import SettingsForm
from digitpad.lab.studies.catalogue import STUDIES
from digitpad.lab.studies.running import Request
from digitpad.lab.training.trainer import SEED

_SIZES = {
    "Quick": "Fewer digits, runs and settings: about a minute.",
    "Full": "As the paper ran it: from minutes to half an hour.",
}


class StudyForm(QWidget):
    """Each study, size, dataset and seed has a subfolder, so no report replaces another."""

    changed = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._folder = Path(state.recall("study/folder", "") or _usual_folder()).absolute()
        self.study, self.size_box = combo("Study"), combo("Size of the study")
        self.study.addItems(list(STUDIES))
        self.size_box.addItems(list(_SIZES))
        self.dataset = DatasetPicker(state, limit=False)
        self.settings = SettingsForm()
        self.settings.show_settings([SEED], state.recall("study/settings", {}))
        self._about, self._size, self._place = (label(role="muted", wrap=True) for _ in range(3))
        self.folder_button = button("Choose…", self.choose_folder, "quiet", "Where reports go")
        self.folder_button.setAccessibleName("Choose the folder")
        sections = (
            (self.study, self._about),
            (label("Size", "heading"), self.size_box, self._size),
            (label("Dataset", "heading"), self.dataset, self.settings),
            (row(label("Folder", "heading"), None, self.folder_button), self._place),
        )
        self.setLayout(column(*(column(*of, gap=TIGHT + 2) for of in sections), None, gap=PAD))
        self.study.setCurrentText(state.recall("study/name", ""))
        self.size_box.setCurrentText(state.recall("study/size", ""))
        self._choose_study()
        self.dataset.set_source(state.recall("study/data", ""))
        self.study.currentIndexChanged.connect(self._choose_study)
        for edited in (
            self.size_box.currentIndexChanged,
            self.dataset.changed,
            self.settings.changed,
        ):
            edited.connect(self._describe)
        self._describe()

    def request(self) -> Request:
        """Raises BadSetting if something typed is not allowed."""
        study, source = STUDIES[self.study.currentText()], self.dataset.source()
        data = None if source == study.data else source
        quick, seed = self.size_box.currentIndex() == 0, int(self.settings.values()[SEED.name])
        parts = [study.name, data and Path(data).name, seed and f"seed-{seed}", quick and "quick"]
        name = re.sub(r"\W+", "-", "-".join(map(str, filter(None, parts))))
        return Request(study.name, self._folder / name, data, quick, seed)

    def verb(self) -> str:
        """What running would do, given what the folder holds."""
        try:
            out = self.request().out
            if (out / "report.html").is_file():
                return "Reopen"
            return "Resume" if (out / "cells").is_dir() else "Run"
        except (BadSetting, OSError):
            return "Run"

    def choose_folder(self) -> None:
        if chosen := dialogs.open_folder(self, "Where reports go", self._folder):
            self._folder = chosen
            self._state.remember("study/folder", str(chosen))
            self._describe()

    def remember(self) -> None:
        self._state.remember_under(
            "study",
            name=self.study.currentText(),
            size=self.size_box.currentText(),
            data=self.dataset.source(),
            settings=self.settings.edited(),
        )

    def _choose_study(self) -> None:
        self.dataset.set_source(STUDIES[self.study.currentText()].data)
        self._describe()

    def _describe(self) -> None:
        study = STUDIES[self.study.currentText()]
        self._about.setText(f"{study.title}. {study.description}")
        self._size.setText(_SIZES[self.size_box.currentText()])
        try:
            out = self.request().out
        except BadSetting:  # half typed
            out = self._folder
        self._place.setText("\N{ZERO WIDTH SPACE}".join(str(out)))  # so that a long path wraps
        self._place.setAccessibleName(str(out))
        self.changed.emit()


def _usual_folder() -> Path:
    """A browser that is installed as a snap cannot open a report in a hidden folder."""
    if os.environ.get("DIGITPAD_HOME"):
        return home() / "studies"
    return platformdirs.user_documents_path() / "digitpad studies"
