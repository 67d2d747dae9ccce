"""A job's progress, with its Pause and Cancel."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from digitpad.core.progress import Progress
from digitpad.gui.jobs import Job
from digitpad.gui.page import Page
from digitpad.gui.theme import TIGHT
from digitpad.gui.widgets.basics import ElidedLabel, action_button, column, row

_STEPS = 1000


class JobStrip(QWidget):
    """Hidden until it follows a job. It adds Pause and Cancel to its page's menu."""

    busy_changed = Signal(bool)

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.job: Job | None = None
        self._paused = False
        self._stage = ElidedLabel(role="muted")
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._actions = (
            page.command("Pause or resume", "Ctrl+P", self._toggle_pause),
            page.command("Cancel", "Ctrl+.", self.cancel),
        )
        self.pause_button = action_button(self._actions[0], text="Pause")
        self.cancel_button = action_button(self._actions[1])
        progress = column(None, self._stage, self._bar, None, gap=TIGHT)
        self.setLayout(row((progress, 1), self.pause_button, self.cancel_button))
        self._set_job(None)

    def follow(self, job: Job) -> None:
        self._paused = False
        self.pause_button.setText("Pause")
        self._stage.setText("Starting")
        self._bar.setValue(0)
        job.progressed.connect(self._show)
        job.ended.connect(self._ended)
        self._set_job(job)

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()
            self._stage.setText("Cancelling")

    def _ended(self) -> None:
        if self.job and not self.job.running:
            self._set_job(None)

    def _set_job(self, job: Job | None) -> None:
        self.job = job
        for action in self._actions:
            action.setEnabled(job is not None)
        self.setVisible(job is not None)
        self.busy_changed.emit(job is not None)

    def _toggle_pause(self) -> None:
        if self.job:
            self._paused = not self._paused
            self.job.set_paused(self._paused)
            self.pause_button.setText("Resume" if self._paused else "Pause")
            self._stage.setText("Paused" if self._paused else "Resuming")

    def _show(self, news: list[Progress]) -> None:
        done = min(max(float(news[-1].done), 0), 1)
        self._bar.setValue(round(done * _STEPS))
        if not self._paused:
            self._stage.setText(f"{news[-1].stage}, {done:.0%}" if done else news[-1].stage)
