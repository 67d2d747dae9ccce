"""The offer of the second reader, which stays until it is installed or dismissed."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QProgressBar

from digitpad.core.progress import Progress
from digitpad.gui.jobs import Job, Work
from digitpad.gui.page import Page
from digitpad.gui.theme import GAP, PAD, TIGHT
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import ElidedLabel, action_button, icon_button, row
from digitpad.reading.numbers import second_reader_file

_OFFER = "A second reader, by PaddlePaddle, gets more numbers right and reads printed headings."
_DISMISSED = "read/second-reader-dismissed"


class SecondReaderOffer(QFrame):
    installed = Signal()

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.setProperty("role", "card")
        self._state = page.state
        self._job: Job | None = None
        self._actions = [
            page.command("Download the second reader", "F4", self._download),
            page.command("Open the second reader's file…", "Shift+F4", self._open_file),
        ]
        self._text = ElidedLabel(_OFFER, "muted")
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setAccessibleName("Download")
        size = f"Download ({second_reader_file.SIZE / 1e6:.0f} MB)"
        layout = row(
            (self._text, 3),
            (self._bar, 1),
            action_button(self._actions[0], "quiet", size),
            action_button(self._actions[1], "quiet", "Open file…"),
            icon_button("close", "Dismiss, or cancel the download", self._dismiss),
        )
        layout.setContentsMargins(PAD, TIGHT, GAP, TIGHT)
        self.setLayout(layout)
        self.refresh()

    def refresh(self) -> None:
        busy, missing = self._job is not None, not second_reader_file.is_installed()
        self._text.setText("Fetching the second reader…" if busy else _OFFER)
        self._bar.setVisible(busy)
        for action in self._actions:
            action.setEnabled(not busy)
        self.setVisible(busy or (missing and not self._state.recall(_DISMISSED, False)))

    def _download(self) -> None:
        self._run(second_reader_file.download)

    def _open_file(self) -> None:
        if path := dialogs.open_path(self, "Open the second reader", "ONNX model (*.onnx)"):
            self._run(lambda watch: second_reader_file.install(path))

    def _run(self, work: Work) -> None:
        self._bar.setValue(0)
        self._job = self._state.jobs.run(work, lambda _: self.installed.emit(), self._show_news)
        self._job.ended.connect(self._ended)
        self.refresh()

    def _show_news(self, news: list[Progress]) -> None:
        self._bar.setValue(round(news[-1].done * self._bar.maximum()))

    def _ended(self) -> None:
        self._job = None
        self.refresh()

    def _dismiss(self) -> None:
        if self._job:
            self._job.cancel()
        else:
            self._state.remember(_DISMISSED, True)
            self.refresh()
