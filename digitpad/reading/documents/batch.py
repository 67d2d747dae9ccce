"""Reading a stack of paper: every page of every file, in order, here or on other cores too."""

import io
import os
import time
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice

import numpy as np
from PIL import Image

from digitpad.core.errors import BadSetting, DigitpadError
from digitpad.core.files import PathLike
from digitpad.core.progress import Progress, Watch, unwatched
from digitpad.core.threads import single_threaded_blas
from digitpad.core.workers import JOBS, Call, open_workers
from digitpad.ink.pictures import Source, one_page
from digitpad.model.model import Model
from digitpad.model.store import as_model
from digitpad.reading.documents.file_list import list_files, pages_in
from digitpad.reading.documents.forms.form import Form
from digitpad.reading.documents.forms.form_file import load_form
from digitpad.reading.documents.journal import Journal, stamp
from digitpad.reading.documents.page import Page
from digitpad.reading.documents.page_reader import PageReader, page_name
from digitpad.reading.numbers import second_reader_file
from digitpad.reading.numbers.result import Box

_WORTH_SHARING = 3.0  # seconds of work: a new process takes over one to start
_WARMING_UP = 0.8  # seconds of a first page that go in loading the readers
_CALL_SECONDS, _MOST_IN_A_CALL = 0.12, 32  # small pictures travel to a worker together


def read_pages(
    source: Source | Iterable[PathLike],
    tables: bool = False,
    form: Form | PathLike | None = None,
    within: Box | None = None,
    model: Model | PathLike | None = None,
    turn: int | None = None,
) -> Iterator[Page]:
    """Each page of a file, a folder or several of them, read only when it is asked for.

    A page that cannot be read, or is not of the form, has an `error`, and the rest go on.
    """
    reader = page_reader(tables, form, within, model, turn)
    if isinstance(source, Image.Image | np.ndarray):
        return map(reader.read, [source])
    listing = list_files([source] if isinstance(source, str | os.PathLike) else source)
    for sentence in listing.skipped:
        warnings.warn(sentence, stacklevel=2)
    return iter(Batch(listing.files, reader, jobs=1))


def page_reader(
    tables: bool,
    form: Form | PathLike | None,
    within: Box | None,
    model: Model | PathLike | None,
    turn: int | None,
) -> PageReader:
    """From what a user gives. A fault of the form is raised now, and not for each page."""
    form = form if form is None or isinstance(form, Form) else load_form(form)
    reader = PageReader(tables, form, within, None if model is None else as_model(model), turn)
    reader.prepare()
    return reader


@dataclass(frozen=True)
class _Task:
    file: str
    page: int
    left: float  # pages still to come, by those of the files so far
    stamp: str = ""
    known: Page | None = None  # from the journal, or as a file that cannot be opened
    content: bytes | None = None  # of this page alone, for a worker that has not the file

    def read(self, reader: PageReader) -> Page:
        if self.known:
            return self.known
        if self.content is None:
            return reader.read(self.file, self.page)
        page = reader.read(io.BytesIO(self.content), name=page_name(self.file, self.page))
        return replace(page, file=self.file, page=self.page)


class Batch:
    """Iterating it gives the same pages in the same order, however the work is shared.

    With neither `jobs` nor `scheduler`, other cores join in once the work left is worth it.
    """

    def __init__(
        self,
        files: Sequence[PathLike],
        reader: PageReader,
        jobs: int | None = None,
        scheduler: str | None = None,
        journal: Journal | None = None,
        watch: Watch = unwatched,
    ) -> None:
        self._files, self._reader, self._journal, self._watch = files, reader, journal, watch
        self._jobs, self._scheduler = None if jobs is None else int(JOBS.parse(jobs)), scheduler
        self._read, self._seconds = 0, -_WARMING_UP  # so far

    def __iter__(self) -> Iterator[Page]:
        tasks = self._tasks()
        for done, (task, page) in enumerate(chain(self._here(tasks), self._shared(tasks)), 1):
            self._watch(
                Progress(f"Read {done:,} page{'s' * (done > 1)}", done / (done + task.left))
            )
            yield page

    @property
    def _pace(self) -> float:
        return max(self._seconds, 0) / max(self._read, 1)

    def _tasks(self) -> Iterator[_Task]:
        before = 0
        for place, file in enumerate(map(str, self._files), 1):
            try:
                pages, failed = pages_in(file), None
            except DigitpadError as error:
                pages, failed = 1, Page.failed(file, str(error))
            before += pages
            later = (len(self._files) - place) * before / place
            for page in range(1, pages + 1):
                task = _Task(file, page, pages - page + later, known=failed)
                if self._journal is not None and not failed:
                    known = self._journal.page(mark := stamp(file, page))
                    task = replace(task, stamp=mark, known=known and replace(known, file=file))
                yield task

    def _here(self, tasks: Iterator[_Task]) -> Iterator[tuple[_Task, Page]]:
        if self._scheduler is not None or self._jobs not in (None, 1):
            return
        for task in tasks:
            with single_threaded_blas():
                (page,), seconds = _read_some(self._reader, [task], None, unwatched)
            self._note([task], [page], seconds)
            yield task, page
            if self._jobs is None and task.left >= 2 and task.left * self._pace > _WORTH_SHARING:
                return

    def _shared(self, tasks: Iterator[_Task]) -> Iterator[tuple[_Task, Page]]:
        if (first := next(tasks, None)) is None:
            return
        sent: dict[int, list[_Task]] = {}
        early: dict[int, list[Page]] = {}  # finished before their turn
        jobs, due = self._jobs, 0
        if jobs is None and self._scheduler is None:  # no more processes than there is work for
            from loky import cpu_count

            jobs = min(cpu_count(), 2 + int(first.left * self._pace / _WORTH_SHARING))
        with open_workers(jobs, self._scheduler, caller_works=True) as workers:
            calls = self._calls(chain([first], tasks), sent)
            for position, (pages, seconds) in workers.run(calls, lambda: None):
                self._note(sent[position], pages, seconds)
                early[position] = pages
                while due in early:
                    yield from zip(sent.pop(due), early.pop(due), strict=True)
                    due += 1

    def _calls(
        self, tasks: Iterator[_Task], sent: dict[int, list[_Task]]
    ) -> Iterator[Call[tuple[list[Page], float]]]:
        is_remote, position = self._scheduler is not None, 0
        reader = self._reader.self_contained() if is_remote else self._reader
        has_second = second_reader_file.is_installed()
        while some := list(islice(tasks, self._call_size())):
            sent[position], position = some, position + 1
            some = [_with_content(task) for task in some] if is_remote else some
            yield partial(_read_some, reader, some, has_second)

    def _call_size(self) -> int:
        fits = int(_CALL_SECONDS / self._pace) if self._pace else self._read // 8
        return min(max(fits, 1), _MOST_IN_A_CALL)

    def _note(self, tasks: Sequence[_Task], pages: Sequence[Page], seconds: float) -> None:
        new = [(task, page) for task, page in zip(tasks, pages, strict=True) if not task.known]
        if new:
            # What was allowed for warming up must not hide the pace of later pages.
            self._seconds = max(self._seconds + seconds, 0)
            self._read += len(new)
        for task, page in new:
            if self._journal is not None and page.error is None:
                self._journal.add(task.stamp, page)


def _with_content(task: _Task) -> _Task:
    try:
        return task if task.known else replace(task, content=one_page(task.file, task.page - 1))
    except DigitpadError as error:
        return replace(task, known=Page.failed(task.file, str(error), task.page))


def _read_some(
    reader: PageReader, tasks: Sequence[_Task], has_second: bool | None, watch: Watch
) -> tuple[list[Page], float]:
    """The pages, and the seconds that they took."""
    if has_second not in (None, second_reader_file.is_installed()):
        lacking = "each worker" if has_second else "this machine"
        raise BadSetting(
            "The second reader must be on every machine or on none, for the same results; run "
            f"'digitpad download reader' on {lacking}."
        )
    start = time.perf_counter()
    return [task.read(reader) for task in tasks], time.perf_counter() - start
