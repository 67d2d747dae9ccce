"""Choosing a dataset, and how much of it."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from digitpad.core.errors import BadSetting
from digitpad.core.progress import Progress
from digitpad.data import semeion
from digitpad.data.catalogue import DEFAULT_DATASET, listings
from digitpad.data.limits import MAX_SAMPLES
from digitpad.data.options import exists, split_source
from digitpad.gui.jobs import Job, Work
from digitpad.gui.state import AppState
from digitpad.gui.theme import TIGHT
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import (
    button,
    column,
    combo,
    label,
    panel,
    plain_tip,
    reset_button,
    row,
)
from digitpad.gui.widgets.settings_form import form_row


class DatasetPicker(QWidget):
    """It loads nothing: hand `source()` and `limit()` to a job."""

    changed = Signal()

    def __init__(self, state: AppState, *, limit: bool = True, brief: bool = False) -> None:
        """A `brief` one describes the dataset in a tooltip, where a form is short of room."""
        super().__init__()
        self._state, self._brief = state, brief
        self._fetching: Job | None = None
        self.chooser = combo("Dataset")
        self._about = label(role="muted", wrap=True)
        self.download_button = button("Download", self._download, tip=semeion.URL)
        self.open_button = button("Open file…", self._install, tip="Use a copy of semeion.data")
        self._fetch = panel(row(self.download_button, self.open_button, None))
        self.limit_box = QSpinBox(maximum=MAX_SAMPLES, singleStep=1000)
        self.limit_box.setAccessibleName("Most samples to use")
        self.limit_box.setToolTip(plain_tip("Use at most this many samples. Fewer is quicker."))
        self.limit_box.setSpecialValueText("all")
        self.limit_box.setKeyboardTracking(False)
        self._reset = reset_button("Use all", lambda: self.limit_box.setValue(0))
        self._reset.hide()
        self.limit_box.valueChanged.connect(lambda limit: self._reset.setVisible(limit > 0))
        limit_row = form_row("samples", panel(row((self.limit_box, 1), self._reset, gap=2)))
        self.setLayout(column(self.chooser, self._about, self._fetch, limit_row, gap=TIGHT))
        limit_row.setVisible(limit)
        self._list()
        self.chooser.currentIndexChanged.connect(self._chosen)
        self.limit_box.valueChanged.connect(lambda: self.changed.emit())
        state.datasets_changed.connect(self._relist)

    def source(self) -> str:
        """What `load_dataset` takes."""
        return str(self.chooser.currentData())

    def limit(self) -> int | None:
        self.limit_box.interpretText()
        return self.limit_box.value() or None

    def ready(self) -> bool:
        listing = self._listings.get(self.source())
        return listing is None or listing.ready

    def insist(self) -> bool:
        """Whether a run can start. If the dataset must be fetched first, the user is told so."""
        if self._missing():
            self._state.complain("Semeion is not here yet: press Download, or Open file.")
            self.download_button.setFocus()
        return not self._missing()

    def set_source(self, source: str, limit: int | None = None) -> None:
        """A name or a path. One that is gone leaves the choice as it was."""
        with suppress(BadSetting):  # remembered from a version with other options
            path = split_source(source)[0]
            if self.chooser.findData(source) < 0 and Path(path).is_absolute() and exists(path):
                self.chooser.addItem(Path(path).name, source)
        if (index := self.chooser.findData(source)) >= 0:
            self.chooser.setCurrentIndex(index)
        self.limit_box.setValue(min(limit or 0, MAX_SAMPLES))

    def _missing(self) -> bool:
        return self.source() == "semeion" and not self.ready()

    def _list(self) -> None:
        source, limit = self.source(), self.limit()
        self._listings = listings()
        self.chooser.blockSignals(True)
        self.chooser.clear()
        for name in self._listings:
            self.chooser.addItem(name, name)
        self.set_source(DEFAULT_DATASET, limit)
        self.set_source(source, limit)
        self.chooser.blockSignals(False)
        self._describe()

    def _relist(self) -> None:
        self._list()
        self.changed.emit()

    def _chosen(self) -> None:
        self._describe()
        self.changed.emit()

    def _describe(self) -> None:
        listing = self._listings.get(self.source())
        missing = self._missing()
        about = listing.description if listing else "Read afresh from its file each time"
        self._about.setText(f"{about}. It is one download away." if missing else f"{about}.")
        self._about.setVisible(missing or not self._brief)
        self.chooser.setToolTip(plain_tip(self._about.text()))
        self._fetch.setVisible(missing)
        self.download_button.setText("Cancel" if self._fetching else "Download")

    def _download(self) -> None:
        if self._fetching:
            self._fetching.cancel()
        else:
            self._fetch_with(semeion.download)

    def _install(self) -> None:
        if not self._fetching and (path := dialogs.open_path(self, "Open semeion.data")):
            self._fetch_with(lambda watch: semeion.install(path))

    def _fetch_with(self, work: Work) -> None:
        self._fetching = self._state.jobs.run(work, self._fetched, self._show_progress)
        self._fetching.ended.connect(self._stopped_fetching)
        self._describe()

    def _show_progress(self, news: list[Progress]) -> None:
        self._about.setText(f"Downloading, {news[-1].done:.0%}")

    def _fetched(self, _: object) -> None:
        self._state.datasets_changed.emit()
        self._state.tell("Semeion is ready.")

    def _stopped_fetching(self) -> None:
        self._fetching = None
        self._describe()
