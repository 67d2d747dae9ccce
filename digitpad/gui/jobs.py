"""The one way that long work leaves the GUI thread."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from time import monotonic, sleep
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from digitpad.core import loading
from digitpad.core.errors import DigitpadError
from digitpad.core.progress import Cancelled, Progress, Watch
from digitpad.gui.runaway import interrupt_user_code

Work = Callable[[Watch], Any]
"""A plain function of a watcher. It must touch no widget."""

_FIRST_NEWS_MS, _NEWS_MS = 30, 125  # news slows to this pace, as showing it takes from the work
_PATIENCE_SECONDS = 0.1  # for cancelled work to stop by itself
_STACK_BYTES = 8 << 20  # OpenBLAS overflows the default on macOS


def explain(error: BaseException) -> str:
    """One sentence for the user. An error that is our own fault is logged as well."""
    if isinstance(error, DigitpadError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this; try fewer samples."
    logging.getLogger("digitpad").error("Unexpected error", exc_info=error)
    return f"Something went wrong inside digitpad ({type(error).__name__}: {error})."


def or_reason(work: Work) -> Work:
    """The same work, with a refusal's sentence as its result, to be shown in the result's place."""

    def tried(watch: Watch) -> Any:
        try:
            return work(watch)
        except DigitpadError as error:
            return str(error)

    return tried


class _Worker(QThread):
    def __init__(self, work: Work) -> None:
        super().__init__()
        self.setStackSize(_STACK_BYTES)
        self._work: Work | None = work
        self.news: deque[Progress] = deque()
        self.unpaused = threading.Event()
        self.unpaused.set()
        self.ident = 0
        self.cancelled_at: float | None = None
        self.resting_until = 0.0
        self.outcome: tuple[str, Any] | None = None

    def run(self) -> None:
        work, self._work = self._work, None
        assert work is not None
        self.ident = threading.get_ident()
        try:
            self.outcome = "succeeded", work(self._watch)
        except Cancelled:
            self.outcome = "cancelled", None
        except Exception as error:
            self.outcome = "failed", explain(error)

    def _watch(self, progress: Progress) -> None:
        self.news.append(progress)
        if progress.stage == loading.STAGE:
            return  # it is mid-import: stopping there would hold up or break other jobs' imports
        if (rest := self.resting_until - monotonic()) > 0:
            sleep(rest)
        self.unpaused.wait()
        if self.cancelled_at is not None:
            raise Cancelled


class Job(QObject):
    """Work in a thread of its own. Every signal arrives on the GUI thread."""

    progressed = Signal(object)  # every Progress since the last signal, as a list
    succeeded = Signal(object)
    failed = Signal(str)
    cancelled = Signal()
    ended = Signal()  # after whichever of the three above

    def __init__(self, work: Work, parent: QObject) -> None:
        super().__init__(parent)
        self.running = False
        self._worker = _Worker(work)
        self._worker.setParent(self)
        self._worker.finished.connect(self.finish)
        self._timer = QTimer(self, interval=_FIRST_NEWS_MS)
        self._timer.timeout.connect(self._pass_news)
        self._timer.timeout.connect(self._insist)

    def start(self) -> None:
        self.running = True
        self._worker.start()
        self._timer.start()

    def set_paused(self, paused: bool) -> None:
        if paused and self._worker.cancelled_at is None:
            self._worker.unpaused.clear()
        else:
            self._worker.unpaused.set()

    def rest(self, seconds: float) -> None:
        """Pause from its next report until so long from now."""
        self._worker.resting_until = monotonic() + seconds

    def cancel(self) -> None:
        """Stop the work at its next report. If it makes none, only a user's own code is stopped."""
        if self._worker.cancelled_at is None:
            self._worker.cancelled_at = monotonic()
        self._worker.unpaused.set()
        self._insist()

    def wait(self, milliseconds: int) -> bool:
        """Whether its thread has ended by then."""
        return self._worker.wait(milliseconds)

    def finish(self) -> None:
        """Wait for the thread, and announce how it ended."""
        if not self.running:
            return
        self._worker.wait()
        self.running = False
        self._timer.stop()
        self._pass_news()
        (how, result), self._worker.outcome = self._worker.outcome or ("cancelled", None), None
        if how == "cancelled":
            self.cancelled.emit()
        else:
            getattr(self, how).emit(result)
        self.ended.emit()
        self.deleteLater()

    def _insist(self) -> None:
        since = self._worker.cancelled_at
        overdue = since is not None and monotonic() - since > _PATIENCE_SECONDS
        if overdue and self._worker.outcome is None:  # after that, its number may be another's
            interrupt_user_code(self._worker.ident)

    def _pass_news(self) -> None:
        self._timer.setInterval(min(2 * self._timer.interval(), _NEWS_MS))
        waiting = self._worker.news
        if news := [waiting.popleft() for _ in range(len(waiting))]:
            self.progressed.emit(news)


Done = Callable[[Any], object]
News = Callable[[list[Progress]], object]


class Jobs(QObject):
    """Starts a window's jobs, and sees that none outlives it."""

    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Job] = []

    def run(self, work: Work, done: Done | None = None, news: News | None = None) -> Job:
        job = Job(work, self)
        self.running.append(job)
        job.ended.connect(self._forget_ended)
        job.failed.connect(self.failed)
        if done:
            job.succeeded.connect(done)
        if news:
            job.progressed.connect(news)
        job.start()
        return job

    def stop(self) -> None:
        """Cancel everything and wait. What a job starts as it ends, such as a save, ends too."""
        while self.running:
            for job in self.running:
                job.cancel()
            if self.running[0].wait(_NEWS_MS):
                self.running[0].finish()

    def _forget_ended(self) -> None:
        self.running = [job for job in self.running if job.running]


class Lane:
    """Jobs that run one at a time, in order."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._waiting: deque[tuple[Work, Done | None, News | None]] = deque()
        self._job: Job | None = None
        self._wanted = True

    @property
    def busy(self) -> bool:
        return self._job is not None

    def add(self, work: Work, done: Done | None = None, news: News | None = None) -> None:
        self._waiting.append((work, done, news))
        if self._job is None:
            self._next()

    def replace(self, work: Work, done: Done | None = None, news: News | None = None) -> None:
        """For work where only the latest request matters."""
        self.clear()
        self.add(work, done, news)

    def clear(self) -> None:
        """Drop what waits and cancel what runs. Neither is heard from again."""
        self._waiting.clear()
        self._wanted = False
        self.skip()

    def skip(self) -> None:
        """Cancel what runs, and go on to what waits."""
        if self._job is not None:
            self._job.cancel()

    def _next(self) -> None:
        self._job = None
        if self._waiting:
            work, done, news = self._waiting.popleft()
            self._wanted = True
            self._job = self._jobs.run(work, self._if_wanted(done), self._if_wanted(news))
            self._job.ended.connect(self._next)

    def _if_wanted(self, listener: Done | None) -> Done:
        return lambda value: listener(value) if listener and self._wanted else None
