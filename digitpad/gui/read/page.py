"""The Read page: the sheets, the page on view, the cell to check and the grid of them all."""

import re
import uuid
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import (
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QGuiApplication,
    QImage,
    QKeySequence,
    QShowEvent,
)
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget

from digitpad.gui.data.dropped import accept_as_copy, local_paths
from digitpad.gui.page import Page
from digitpad.gui.read.cell_checker import CellChecker
from digitpad.gui.read.desk import Desk
from digitpad.gui.read.exporting import copy_list, export_list
from digitpad.gui.read.grid_card import GridCard
from digitpad.gui.read.method_bar import MethodBar
from digitpad.gui.read.model_choice import ModelChoice
from digitpad.gui.read.page_card import PageCard
from digitpad.gui.read.reading_queue import ReadingQueue, ReadingStrip
from digitpad.gui.read.scans import Scans, Source
from digitpad.gui.read.second_reader_offer import SecondReaderOffer
from digitpad.gui.read.sheet_view import SheetView, sheet_name
from digitpad.gui.state import AppState
from digitpad.gui.theme import GAP, PAD
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import (
    Card,
    EmptyState,
    action_button,
    button,
    column,
    row,
)
from digitpad.gui.widgets.export import save_png
from digitpad.gui.widgets.split import one_above_another, side_by_side
from digitpad.ink.pictures import READABLE_SUFFIXES
from digitpad.model.model import Model
from digitpad.reading.review.sample_sheets import is_sample, samples
from digitpad.reading.review.sheet import Method, pasted_folder

_PATTERNS = " ".join(f"*{suffix}" for suffix in sorted(READABLE_SUFFIXES))
_PICTURES = f"Pictures and PDFs ({_PATTERNS});;All files (*)"
_KEYS = QKeySequence.StandardKey


class ReadPage(Page):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.setAcceptDrops(True)
        self.desk = desk = Desk(state, self)
        self._scans = Scans(state.jobs, self)
        self.strip = ReadingStrip(self)
        self.queue = ReadingQueue(state, desk, self.strip)
        self.separate()
        self._lay_out()
        for signal in (desk.changed, self.queue.changed, self._scans.loaded):
            signal.connect(self._show_current)
        self.methods.chosen.connect(self._read_as)
        self.page_card.tables_wanted.connect(partial(self.methods.choose, Method(tables=True)))
        self.page_card.view.picked.connect(self._to_line)
        self.sheet_view.clicked.connect(self._to_line)
        self.sheet_view.activated.connect(self._to_line)
        self.checker.finished.connect(self._say_finished)
        self.checker.line.stepped.connect(self.grid.step_row)
        self.grid.typed.connect(self.checker.take_key)
        self.grid.doubleClicked.connect(self._to_line)
        self.offer.installed.connect(self._use_second_reader)
        self._show_current()

    def open(self, paths: Sequence[Path]) -> None:
        """Read files and folders, after any that are being read."""
        if paths:
            self.queue.open(lambda: paths, self._method_for_new_files())

    def open_samples(self) -> None:
        for paths, method in self.state.attempt(samples) or ():
            self.queue.open(paths.copy, method)

    def paste(self, data: QMimeData | None = None) -> None:
        data = data or QGuiApplication.clipboard().mimeData()
        paths = local_paths(data) if data else []
        if len(paths) == 1 and paths[0].suffix.lower() == ".json":
            self.methods.use_form(paths[0])
        elif paths:
            self.open(paths)
        elif data and _is_text(data) and self.desk.cell:
            self.checker.paste(data.text())
        elif data and data.hasImage():
            self.queue.open(partial(_saved, QImage(data.imageData())), self._method_for_new_files())
        else:
            self.state.tell("There is no picture on the clipboard.")

    def closing(self) -> None:
        self.desk.close()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.offer.refresh()
        self.desk.save()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasImage() or local_paths(event.mimeData()):
            accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if accept_as_copy(event):
            self.paste(event.mimeData())

    def _lay_out(self) -> None:
        """In the order of the menu."""
        desk = self.desk
        opening = [
            self.command("Open…", _KEYS.Open, self._choose_files, "Open pictures or PDFs"),
            self.command("Open a folder…", "Ctrl+D", self._choose_folder),
            self.command("Paste", _KEYS.Paste, self.paste, "Read a picture from the clipboard"),
        ]
        trying = self.command("Try the samples", "Ctrl+T", self.open_samples)
        self._export = self.command("Export…", _KEYS.Save, partial(export_list, self, desk))
        self._copy = self.command("Copy the list", "Ctrl+Shift+C", partial(copy_list, self, desk))
        self.separate()
        self.methods = MethodBar(self, desk)
        models = ModelChoice(self)
        models.chosen.connect(self._use_model)
        self.offer = SecondReaderOffer(self)
        self.separate()
        self.checker = CellChecker(self, desk)
        self.command("Next sheet", "PgDown", partial(desk.step_sheet, 1))
        self.command("Previous sheet", "PgUp", partial(desk.step_sheet, -1))
        self.command("Between the line and the grid", "F6", self._swap_focus)
        self.separate()
        self.page_card = PageCard(self, desk, self.queue)
        self._grid_card = GridCard(self, desk, self.page_card.set_column_type)
        self.separate()
        self._remove = self.command("Remove from the list…", "Ctrl+R", self._remove_current)
        self._clear = self.command("Clear the list…", "Ctrl+Shift+Del", self._clear_list)

        self.sheet_view, self.grid = SheetView(desk), self._grid_card.grid
        self._notes = button("", self._show_left_out, "quiet", "Files that were skipped, and why")
        self._list_card = Card("Sheets", (self.sheet_view, 1), self._notes)
        self._list_card.header.addWidget(action_button(self._clear, "quiet", "Clear"))
        cells = one_above_another((self.checker, 5), (self._grid_card, 7))
        self._samples = action_button(trying, "primary")
        invitation = EmptyState(
            "Drop scans, photos, PDFs or a folder here",
            "Handwritten numbers, tables and forms are read on this computer. You check only the "
            "unsure cells, from the keyboard, and export a spreadsheet.",
            self._samples,
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(Card("", (invitation, 1)))
        self._stack.addWidget(side_by_side((self._list_card, 7), (self.page_card, 17), (cells, 24)))
        self.strip.setContentsMargins(PAD, 0, PAD, 0)
        self.methods.setContentsMargins(PAD, 0, 0, 0)
        tools = row(
            *(action_button(each, text=each.text()) for each in opening),
            self.methods,
            models,
            (self.strip, 100),
            None,
            action_button(self._copy, text="Copy"),
            action_button(self._export, text="Export…"),
        )
        self.setLayout(column(tools, (self._stack, 1), self.offer, gap=GAP))

    def _show_current(self) -> None:
        desk, review = self.desk, self.desk.review
        self._scans.want(sources := self._sources())
        scan = self._scans.get(sources[0]) if sources else ""
        for view in (self.sheet_view, self.methods):
            view.show_current()
        self.page_card.show_current(scan)
        self.checker.show_current(scan)
        self._grid_card.show_current(pictured=not isinstance(scan, str))
        count = len(desk.sheets.reviews)
        self._list_card.describe(f"{count:,} sheet{'s' * (count != 1)}")
        notes = len(self.queue.left_out)
        self._notes.setText(f"{notes:,} note{'s' * (notes != 1)} on files")
        self._notes.setVisible(bool(notes))
        for action in (self._export, self._copy):
            action.setEnabled(bool(count))
        for action in (self._clear, self._remove):
            action.setEnabled(review is not None and not self.queue.busy)
        if self._stack.currentIndex() != bool(sources) or self.focusProxy() is None:
            self._stack.setCurrentIndex(bool(sources))
            self.setFocusProxy(self.checker.line if sources else self._samples)
            if self.isVisible():
                self.setFocus()

    def _sources(self) -> list[Source]:
        """The page to show, and the one that Enter will lead to."""
        desk = self.desk
        if desk.review is None:
            return [Source(str(desk.opening))] if desk.opening else []
        shown = desk.review.sheet
        later = [each for each in desk.sheets.reviews.values() if each.sheet.id > shown.id]
        doubtful = [each for each in later if each.doubts]
        sheets = [
            min((each.sheet for each in some), key=lambda sheet: sheet.id)
            for some in (doubtful, later)
            if some
        ]
        return list(map(Source.of, [shown, *sheets]))

    def _method_for_new_files(self) -> Method:
        self._to_line()
        sample = self.desk.review and is_sample(self.desk.review.sheet)
        return Method() if sample else self.methods.method

    def _choose_files(self) -> None:
        self.open(dialogs.open_paths(self, "Open pictures or PDFs", _PICTURES))

    def _choose_folder(self) -> None:
        if folder := dialogs.open_folder(self, "Open a folder of pictures or PDFs"):
            self.open([folder])

    def _read_as(self, way: Method) -> None:
        self.queue.read_batch_as(way)
        self._to_line()

    def _use_model(self, model: Model | None) -> None:
        self.queue.model = model
        sheets = [each.sheet for each in self.desk.sheets.in_order()]
        self.queue.read_again({each.id: each.method for each in sheets})

    def _use_second_reader(self) -> None:
        self.state.tell("The second reader is installed, and is used from now on.")
        reviews = self.desk.sheets.in_order()
        sheets = [each.sheet for each in reviews if each.doubts or each.sheet.page.tables]
        self.queue.read_again({each.id: each.method for each in sheets})

    def _to_line(self) -> None:
        if self.isVisible():
            self.setFocus()

    def _swap_focus(self) -> None:
        (self.grid if self.checker.line.hasFocus() else self).setFocus()

    def _show_left_out(self) -> None:
        notes = QPlainTextEdit(readOnly=True)
        notes.setPlainText("\n".join(self.queue.left_out))
        dialog = dialogs.Dialog(self, "Notes on files", 640, 320)
        dialog.setLayout(column(notes))
        dialog.show()

    def _say_finished(self) -> None:
        if not self.queue.busy:
            keys = self._export.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            self.state.tell(f"Nothing is left to check. Press {keys} to export.")

    def _clear_list(self) -> None:
        question = (
            "Clear the list? Its corrections and pasted pictures go with it; your files stay."
        )
        self._remove_if_confirmed(list(self.desk.sheets.reviews), question, "Clear")

    def _remove_current(self) -> None:
        if review := self.desk.review:
            question = f"Remove {sheet_name(review.sheet)} from the list?"
            self._remove_if_confirmed([review.sheet.id], question, "Remove")

    def _remove_if_confirmed(self, ids: list[int], question: str, verb: str) -> None:
        self.desk.leaving.emit()
        if dialogs.confirm(self, question, verb):
            self.desk.sheets.remove(self.desk.sheets.reviews.keys() & ids)
            if not self.desk.sheets.reviews:
                self.queue.left_out.clear()
            self.desk.edited()


def _is_text(data: QMimeData) -> bool:
    """A spreadsheet offers a picture of its cell too, and a browser the address of its picture."""
    text = data.text().strip()
    return bool(text) and not (data.hasImage() and re.match(r"\w+://|data:", text))


def _saved(image: QImage) -> list[Path]:
    path = pasted_folder() / f"pasted-{datetime.now():%Y-%m-%d-%H%M%S}-{uuid.uuid4().hex[:4]}.png"
    save_png(image, path)
    return [path]
