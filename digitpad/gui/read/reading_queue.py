"""The Read page's reading: batches one after another, and single sheets at once beside them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.core.progress import Cancelled, Progress, Watch
from digitpad.gui.jobs import Lane, or_reason
from digitpad.gui.read.desk import Desk
from digitpad.gui.state import AppState
from digitpad.gui.widgets.job_strip import JobStrip
from digitpad.model.model import Model
from digitpad.reading.review import intake
from digitpad.reading.review.sheet import Method, Sheet

Paths = Callable[[], Sequence[Path]]
"""Called off the GUI thread, since a pasted picture is saved first."""


@dataclass
class _Opening:
    paths: Paths
    method: Method
    batch: int = field(default_factory=intake.new_id)
    shown: bool = True  # go to its first page


_Task = _Opening | dict[int, Method]
"""New files, or listed sheets with the method to read each again by."""


class ReadingStrip(JobStrip):
    """Cancelling frees the page at once: the job's step in hand ends unseen, which can be slow."""

    abandoned = Signal()

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()
            self.job.progressed.disconnect(self._show)
            self.abandoned.emit()
            self._set_job(None)


class ReadingQueue(QObject):
    changed = Signal()  # something has begun or ended

    def __init__(self, state: AppState, desk: Desk, strip: ReadingStrip) -> None:
        super().__init__(desk)
        self.model: Model | None = None  # to name the digits; None leaves it to the number reader
        self._state, self._desk, self._strip = state, desk, strip
        self.left_out: list[str] = []  # a sentence for each file, the latest first
        self._tasks: list[_Task] = []
        self._running: _Task | None = None
        self._superseded: _Task | None = None
        self._at_once = Lane(state.jobs)
        self._pending: dict[int, Sheet] = {}
        strip.busy_changed.connect(self._start_next)
        strip.abandoned.connect(self._drop_the_rest)

    @property
    def busy(self) -> bool:
        return bool(self._tasks or self._running)

    def is_pending(self, sheet: Sheet) -> bool:
        return sheet.id in self._pending

    def latest(self, sheet: Sheet) -> Sheet:
        """With the method that it is being read again by, if it is."""
        return self._pending.get(sheet.id, sheet)

    def open(self, paths: Paths, method: Method) -> None:
        self._add(_Opening(paths, method, shown=not self.busy))

    def read_again(self, methods: dict[int, Method]) -> None:
        if methods:
            self._add(methods)

    def read_batch_as(self, way: Method) -> None:
        """The sheets that were opened with the current one, also those that are still to come."""
        running, review = self._running, self._desk.review
        batch = review.sheet.batch if review else None
        methods = {
            id: each.sheet.method.changed_to(way)
            for id, each in self._desk.sheets.reviews.items()
            if each.sheet.batch == batch and (self.busy or not each.sheet.method.is_like(way))
        }
        if isinstance(running, _Opening) and batch in (running.batch, None):
            self._supersede(replace(running, method=way, shown=batch is None))
        elif isinstance(running, dict) and running.keys() <= methods.keys():
            self._supersede(methods)
        else:
            self.read_again(methods)

    def read_now(self, sheet: Sheet, method: Method) -> None:
        """One sheet, as a step that can be undone."""
        self._desk.leaving.emit()
        wanted = self._pending[sheet.id] = replace(sheet, method=method)
        model, listed = self.model, self._desk.sheets.reviews[sheet.id].sheet

        def work(watch: Watch) -> Sheet:
            def go_on(progress: Progress) -> None:
                if self._pending.get(sheet.id) is not wanted:
                    raise Cancelled
                watch(progress)

            go_on(Progress("Reading", 0))
            return intake.read_sheet(listed, method, model, go_on)

        def done(read: Sheet | str) -> None:
            if self._pending.get(sheet.id) is wanted:
                del self._pending[sheet.id]
                if isinstance(read, str):
                    self._state.complain(read)
                else:
                    self._desk.sheets.read_anew(read, self._desk.at)
                self._desk.edited()
                self._return_to([sheet.id])

        self._at_once.add(or_reason(work), done)
        self.changed.emit()

    def _supersede(self, task: _Task) -> None:
        self._tasks.insert(0, task)
        if self._strip.job:
            self._superseded = self._running
            self._strip.job.cancel()

    def _add(self, task: _Task) -> None:
        self._desk.leaving.emit()
        self._tasks.append(task)
        self._desk.save(then=self._start_next)
        self.changed.emit()

    def _start_next(self) -> None:
        if self._strip.job is None:
            self._running = task = self._tasks.pop(0) if self._tasks else None
            if task is not None:
                news = partial(self._take_news, task)
                job = self._state.jobs.run(self._work(task), self._name_left_out, news)
                job.cancelled.connect(partial(self._cancelled, task))
                job.ended.connect(partial(self._stop_opening, task))
                self._strip.follow(job)
        self.changed.emit()

    def _work(self, task: _Task) -> Callable[[Watch], list[str]]:
        listed, model = [each.sheet for each in self._desk.sheets.in_order()], self.model
        if isinstance(task, _Opening):
            return lambda watch: intake.Intake(task.method, listed, model, task.batch).read(
                task.paths(), watch
            )
        shown = self._desk.position[0] if self._desk.position else None
        sheets = [(each, task[each.id]) for each in listed if each.id in task]
        sheets.sort(key=lambda each: each[0].id != shown)
        return lambda watch: intake.read_again(sheets, model, watch)

    def _take_news(self, task: _Task, news: list[Progress]) -> None:
        """The last pages of a cancelled batch are kept, unless another has begun."""
        if self._running is not None and self._running is not task:
            return
        desk, read = self._desk, []
        for each in (progress.partial for progress in news):
            if (
                isinstance(each, Path)
                and isinstance(self._running, _Opening)
                and self._running.shown
            ):
                desk.show_opening(each)
            elif isinstance(each, Sheet) and (
                isinstance(task, _Opening) or each.id in desk.sheets.reviews
            ):
                if desk.position and desk.position[0] == each.id:
                    desk.leaving.emit()
                desk.sheets.place(each)
                read.append(each.id)
        if not read:
            return
        desk.edited()
        read = [id for id in read if id in desk.sheets.reviews]
        doubtful = [id for id in read if desk.sheets.reviews[id].doubts]
        if desk.opening or (desk.waiting and doubtful):
            desk.go_to_sheet((doubtful or read)[0])
            desk.waiting = not doubtful
        else:
            self._return_to(read)

    def _return_to(self, ids: Sequence[int]) -> None:
        """A sheet that has been read again is checked from its first doubt."""
        if self._desk.position and self._desk.position[0] in ids:
            self._desk.go_to_sheet(self._desk.position[0])

    def _name_left_out(self, notes: list[str]) -> None:
        self.left_out = list(dict.fromkeys(notes + self.left_out))
        if notes:
            more = f" There are {len(notes) - 1:,} more such notes under the list."
            say = self._state.tell if isinstance(self._running, _Opening) else self._state.complain
            say(notes[0] + more if len(notes) > 2 else " ".join(notes))

    def _cancelled(self, task: _Task) -> None:
        if task is self._running and task is not self._superseded:  # the window is closing
            self._tasks.clear()

    def _drop_the_rest(self) -> None:
        self._tasks.clear()
        self._stop_opening(self._running)

    def _stop_opening(self, task: _Task | None) -> None:
        if self._desk.opening and task is self._running:
            self._desk.go(None)
