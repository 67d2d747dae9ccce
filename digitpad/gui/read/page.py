"""The Read page."""

import uuid
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject
from PySide6.QtGui import (
    QAction,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QStackedWidget

from digitpad.core.folders import bundled
from digitpad.core.progress import Progress, Watch
from digitpad.data.formats.pictures import PICTURE_SUFFIXES
from digitpad.gui.data.dropped import local_paths
from digitpad.gui.jobs import Work
from digitpad.gui.page import Page
from digitpad.gui.read.correction import Checking
from digitpad.gui.read.results import Results, on_one_line
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import (
    Card,
    ElidedLabel,
    EmptyState,
    action_button,
    column,
    restyle,
    row,
)
from digitpad.gui.widgets.export import save_png
from digitpad.gui.widgets.job_strip import JobStrip
from digitpad.gui.widgets.split import side_by_side
from digitpad.model.model import Model
from digitpad.reading.documents.batch import list_pictures
from digitpad.reading.numbers.result import Box
from digitpad.reading.review.ledger import Entry, pasted_folder, read_entry

_PATTERNS = " ".join(f"*{suffix}" for suffix in sorted(PICTURE_SUFFIXES))
_PICTURES = f"Pictures ({_PATTERNS});;All files (*)"
_KEYS = "Enter accepts, and goes on. Up and Down move through the list."


class ReadPage(Page):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.setAcceptDrops(True)
        self.results = Results(state)
        self.checking = Checking(state)
        self._waiting: list[Work] = []
        self._batch: list[str] = []  # the files that the latest job has read
        self._accepted: list[str] = []  # files, to go back through
        self._lay_out()
        self.results.changed.connect(self._show_current)
        self.results.table.row_selected.connect(self._show_current)
        self.results.table.row_activated.connect(lambda: self.checking.line.setFocus())
        self.checking.corrected.connect(self.results.correct)
        self.results.exporting.connect(self.checking.keep_typing)
        self.checking.accepted.connect(self._accept)
        self.checking.line.stepped.connect(self._step)
        self.checking.line.installEventFilter(self)
        self.checking.dragged.connect(self._read_part)
        self.strip.busy_changed.connect(self._start_next)
        state.current_changed.connect(self._name_model)
        self._name_model()
        self._show_current()

    def open(self, paths: Sequence[Path], within: Box | None = None) -> None:
        """Read files and folders, after any that are being read."""
        if paths:
            self._queue(partial(_read_all, paths, self._model(), within))

    def paste(self, data: QMimeData | None = None) -> None:
        data = data or QGuiApplication.clipboard().mimeData()
        if not _has_pictures(data):
            self.state.tell("There is no picture on the clipboard.")
        elif paths := local_paths(data):
            self.open(paths)
        else:
            self._queue(partial(_read_pasted, QImage(data.imageData()), self._model()))

    def closing(self) -> None:
        self.checking.keep_typing()
        self.results.flush()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _has_pictures(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.paste(event.mimeData())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The line of text has the focus. It would take a pasted picture, and on X11 Ctrl+U."""
        if not isinstance(event, QKeyEvent):
            return False
        if event.matches(QKeySequence.StandardKey.Paste):
            return _has_pictures(QGuiApplication.clipboard().mimeData())
        return QKeySequence(event.keyCombination()) == self._revert.shortcut()

    def _lay_out(self) -> None:
        keys = QKeySequence.StandardKey
        files = self.command("Open pictures…", keys.Open, self._choose_files)
        folder = self.command("Open a folder…", "Ctrl+Shift+O", self._choose_folder)
        paste = self.command("Paste", keys.Paste, self.paste, "Read a picture from the clipboard")
        samples = self.command("Try the samples", "Ctrl+T", self._open_samples)
        self.separate()
        self._whole = self.command("Read the whole picture", "F5", partial(self._read_part, None))
        self._all = self.command(
            "Read this part of every picture", "Shift+F5", self._read_all_again
        )
        self._built_in = self.command(
            "Use the built-in model", "Ctrl+B", self._use_built_in, "And read the list again"
        )
        self.separate()
        self._revert = self.command("Take back the correction", "Ctrl+U", self._take_back)
        self._back = self.command(
            "Back to the last one accepted", "Shift+Enter; Shift+Return", self._go_back
        )
        self._remove = self.command("Remove from the list…", "Ctrl+R", self._remove_current)
        self.separate()
        self._export = self.command("Export…", keys.Save, self.results.save)
        self._clear = self.command("Clear the list…", "Ctrl+Shift+Del", self._clear_list)
        self.separate()
        self.strip = JobStrip(self)
        self._part_buttons = [
            action_button(self._all, "quiet", "This part of every picture"),
            action_button(self._whole, "quiet", "Whole picture"),
        ]
        for button in self._part_buttons:
            self.checking.header.addWidget(button)
        self._samples = action_button(samples, "primary")
        invitation = EmptyState(
            "Drop pictures or a folder here",
            "Photos and scans of handwritten numbers are read on this computer. You check the "
            "unsure ones from the keyboard, and export the list for a spreadsheet.",
            self._samples,
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(Card("", (invitation, 1)))
        self._stack.addWidget(self.checking)
        self._model_name = ElidedLabel()
        restyle(self._model_name, tone="caution")
        self._built_in_button = action_button(self._built_in, "quiet")
        self.results.add(self.strip)
        opening = (action_button(each, text=each.text()) for each in (files, folder, paste))
        tools = row(
            *opening, (self._model_name, 1), self._built_in_button, action_button(self._clear)
        )
        cards = side_by_side((self._stack, 4), (self.results, 3))
        self.setLayout(column(tools, (cards, 1), gap=PAD))

    def _model(self) -> Model | None:
        return self.state.current.model if self.state.current else None

    def _name_model(self) -> None:
        current = self.state.current
        name = current.name if current and not current.built_in else ""
        self._model_name.setText(name and f"Digits are read by '{name}', the model in use.")
        self._built_in_button.setVisible(bool(name) and self.state.models[0].built_in)
        self._enable()

    def _use_built_in(self) -> None:
        self.state.choose(self.state.models[0])
        for within, entries in groupby(self.results.entries, lambda entry: entry.within):
            self.open([Path(entry.file) for entry in entries], within)

    def _choose_files(self) -> None:
        self.open(dialogs.open_paths(self, "Open pictures", _PICTURES))

    def _choose_folder(self) -> None:
        if folder := dialogs.open_folder(self, "Open a folder of pictures"):
            self.open([folder])

    def _open_samples(self) -> None:
        self.open([bundled("resources/samples")])

    def _read_part(self, within: Box | None) -> None:
        if entry := self.results.current:
            self.open([Path(entry.file)], within)

    def _read_all_again(self) -> None:
        if entry := self.results.current:
            self.open([Path(each.file) for each in self.results.entries], entry.within)

    def _take_back(self) -> None:
        self.checking.line.setModified(False)
        if entry := self.results.current:
            self.results.correct(entry.file, None)
            self.results.select(entry.file)  # its row has moved

    def _clear_list(self) -> None:
        question = (
            "Clear the list? Its corrections and pasted pictures go with it; your files stay."
        )
        if dialogs.confirm(self, question, "Clear"):
            self.checking.line.setModified(False)
            self.results.remove(self.results.entries)

    def _remove_current(self) -> None:
        entry = self.results.current
        if entry and dialogs.confirm(
            self, f"Remove {Path(entry.file).name} from the list?", "Remove"
        ):
            self.checking.line.setModified(False)
            following = self._following()
            self.results.remove([entry])
            if following:
                self.results.select(following[0].file)

    def _queue(self, work: Work) -> None:
        self._waiting.append(work)
        self._start_next()

    def _start_next(self) -> None:
        if self._waiting and self.strip.job is None:
            self._batch = []
            job = self.state.jobs.run(self._waiting.pop(0), self._show_batch, self._take_news)
            job.cancelled.connect(self._waiting.clear)
            job.ended.connect(self.results.flush)
            self.strip.follow(job)
        self._enable()

    def _take_news(self, news: list[Progress]) -> None:
        for progress in news:
            if isinstance(progress.partial, Entry):
                self.results.add_read(progress.partial)
                self._batch.append(progress.partial.file)

    def _show_batch(self, _: object) -> None:
        """Go to the first of the new pictures in the list, unless a correction is under way."""
        self.results.flush()
        current, batch = self.results.current, set(self._batch)
        busy = current is not None and current.file in batch and current.doubtful
        if not busy and not self.checking.line.isModified():
            self.results.select(next(e.file for e in self.results.shown_order() if e.file in batch))
        if self.isVisible():
            self.checking.line.setFocus()

    def _step(self, step: int) -> None:
        files = [entry.file for entry in self.results.shown_order()]
        if entry := self.results.current:
            self.results.select(files[min(max(files.index(entry.file) + step, 0), len(files) - 1)])

    def _following(self) -> list[Entry]:
        """The rows below the current one, and then those above it."""
        order = self.results.shown_order()
        at = next(at for at, entry in enumerate(order) if entry is self.results.current)
        return order[at + 1 :] + order[:at]

    def _accept(self, file: str, text: str) -> None:
        """On to the next doubtful one; or to the next sure one, for a user who checks those too."""
        current, following = self.results.current, self._following()
        wanted = [entry for entry in following if entry.doubtful]
        if not wanted and current is not None and current.status == "sure":
            wanted = [entry for entry in following if entry.status == "sure"]
        self._accepted.append(file)
        self.results.correct(file, text)
        self.results.select(wanted[0].file if wanted else file)
        if not wanted and self.strip.job is None:
            self.state.tell(f"Nothing is left to check. Press {_keys(self._export)} to export.")

    def _last_accepted(self) -> Entry | None:
        return self.results.entry_of(self._accepted[-1]) if self._accepted else None

    def _go_back(self) -> None:
        current = self.results.current
        if len(self._accepted) > 1 and current is self._last_accepted():
            self._accepted.pop()
        self.results.select(self._accepted.pop())

    def _show_current(self) -> None:
        current = self.results.current
        self._accepted = [file for file in self._accepted if self.results.entry_of(file)]
        self.checking.show_entry(current)
        trail = _KEYS
        if last := self._last_accepted():
            text, name = on_one_line(last.text) or "no number", Path(last.file).name
            trail = f"{_keys(self._back)} goes back to {name}: {text}"
        self.checking.trail.setText(trail)
        focused = self.hasFocus()
        self._stack.setCurrentIndex(current is not None)
        self.setFocusProxy(self._samples if current is None else self.checking.line)
        if focused:
            self.setFocus()
        self._enable()

    def _enable(self) -> None:
        entry = self.results.current
        for action in (self._whole, self._all, self._export):
            action.setEnabled(entry is not None)
        self._built_in.setEnabled(
            self._built_in_button.isVisibleTo(self) and self.strip.job is None
        )
        for action in (self._clear, self._remove):
            action.setEnabled(entry is not None and self.strip.job is None)
        self._back.setEnabled(bool(self._accepted))
        self._revert.setEnabled(entry is not None and entry.result.correction is not None)
        for button in self._part_buttons:
            button.setVisible(entry is not None and entry.within is not None)


def _keys(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def _has_pictures(data: QMimeData | None) -> bool:
    return data is not None and (data.hasImage() or bool(local_paths(data)))


def _read_all(paths: Sequence[Path], model: Model | None, within: Box | None, watch: Watch) -> None:
    files = list_pictures(path.absolute() for path in paths)
    for done, file in enumerate(files, 1):
        entry = read_entry(file, model, within)
        watch(Progress(f"Read {done:,} of {len(files):,}", done / len(files), partial=entry))


def _read_pasted(image: QImage, model: Model | None, watch: Watch) -> None:
    path = pasted_folder() / f"pasted-{datetime.now():%Y-%m-%d-%H%M%S}-{uuid.uuid4().hex[:4]}.png"
    save_png(image, path)
    _read_all([path], model, None, watch)
