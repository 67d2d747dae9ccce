"""The current cell, enlarged, and the line in which it is accepted or corrected."""

import re

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

from digitpad.gui.page import Page
from digitpad.gui.read.desk import Desk
from digitpad.gui.read.page_view import CloseUp
from digitpad.gui.read.scans import Scan
from digitpad.gui.read.sheet_view import on_one_line
from digitpad.gui.widgets.basics import (
    Card,
    ElidedLabel,
    action_button,
    button,
    label,
    plain_tip,
    restyle,
    row,
)
from digitpad.reading.numbers import second_reader_file
from digitpad.reading.review.cells import Cell
from digitpad.reading.review.review import Review
from digitpad.reading.review.sheet_list import Position

_TABS = {Qt.Key.Key_Tab: 1, Qt.Key.Key_Backtab: -1}


class _Line(QLineEdit):
    """It has the focus nearly always, so it must leave the page its shortcuts."""

    stepped = Signal(int)  # by rows

    def __init__(self, page: Page, desk: Desk) -> None:
        super().__init__(placeholderText="blank")
        self._page, self._desk = page, desk
        self.setAccessibleName("Text of this cell")
        self.setProperty("role", "large")
        self.setAcceptDrops(False)  # a file that is dropped here is the page's

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            keys = QKeySequence(event.keyCombination())
            if any(keys in action.shortcuts() for action in self._page.actions()):
                return False
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            step, review = _TABS.get(Qt.Key(event.key())), self._desk.review
            if step and review and 0 <= self._desk.at + step < len(review.cells):
                self._desk.go_to_cell(self._desk.at + step)
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(-1 if event.key() == Qt.Key.Key_Up else 1)
        else:
            super().keyPressEvent(event)


class CellChecker(Card):
    finished = Signal()  # Enter has found nothing more to check

    def __init__(self, page: Page, desk: Desk) -> None:
        super().__init__("Cell")
        self._state, self._desk = page.state, desk
        self._cell: Cell | None = None
        self._trail: list[Position] = []
        self.close_up = CloseUp()
        self.close_up.setMinimumHeight(56)
        self.line = _Line(page, desk)
        self.status = ElidedLabel()
        self._left = label(role="muted")
        self.header.addWidget(self._left)
        self._add_commands(page)
        accept = button("Accept", self._accept, "primary", "Then go to the next doubt (Enter)")
        self._sum_button = action_button(self._sum, "quiet", "Wrong on the paper")
        self.add((self.close_up, 1), row((self.line, 1), accept))
        self.add(row((self.status, 1), self._sum_button))
        self.line.returnPressed.connect(self._accept)
        self.line.textEdited.connect(self._typing)
        desk.leaving.connect(self._keep_typing)

    def show_current(self, scan: Scan | str) -> None:
        """What is being typed stays for as long as its cell does."""
        desk, before = self._desk, self._cell
        review, self._cell = desk.review, desk.cell
        cell = self._cell
        self.close_up.show_cell(scan, review, desk.at)
        same = before and cell and (before.region, before.text) == (cell.region, cell.text)
        if not same:
            self._show_reading()
        self.line.setReadOnly(cell is None)
        self.describe(review.name_of(desk.at) if review else "Reading…")
        left = sum(len(each.doubts) for each in desk.sheets.reviews.values())
        self._left.setText(f"{left:,} left to check" if left else "")
        failing = bool(review and review.failures_at(desk.at) and desk.at in review.suspects)
        self._sum_button.setVisible(failing)
        self._sum.setEnabled(failing)
        self._trail = [each for each in self._trail if each[0] in desk.sheets.reviews]
        self._back.setEnabled(bool(self._trail))
        self._revert.setEnabled(cell is not None and cell.checked)
        self._redo.setEnabled(bool(desk.sheets.redoable))
        self._say(*(_status(review, desk.at) if review else ("", "")))

    def paste(self, text: str) -> None:
        """A spreadsheet ends even one cell with a line break."""
        self.line.setFocus()
        self.line.insert(on_one_line("\n".join(text.strip().replace("\t", " ").splitlines())))
        self.line.setModified(True)

    def take_key(self, event: QKeyEvent) -> None:
        self.line.setFocus()
        self.line.selectAll()
        self.line.keyPressEvent(event)

    def _add_commands(self, page: Page) -> None:
        page.command("Undo", QKeySequence.StandardKey.Undo, self._undo)
        self._redo = page.command("Redo", "Ctrl+Shift+Z; Ctrl+Y", self._redo_step)
        self._back = page.command(
            "Back to the last one accepted", "Shift+Return; Shift+Enter", self._go_back
        )
        self._revert = page.command("Take back the correction", "Ctrl+U", self._take_back)
        page.command(
            "Accept it although it does not fit",
            "Ctrl+Return; Ctrl+Enter",
            lambda: self._accept(as_written=True),
        )
        self._sum = page.command(
            "The sum is wrong on the paper",
            "Ctrl+Shift+Return; Ctrl+Shift+Enter",
            self._accept_sum,
            "Accept every cell of this sum; the export names it as failed",
        )

    def _typed(self) -> str:
        text = " ".join(self.line.text().split())
        return re.sub(r" *\| *", "\n", text)

    def _show_reading(self) -> None:
        self.line.setText(on_one_line(self._cell.text) if self._cell else "")
        self.line.selectAll()

    def _say(self, text: str, tone: str) -> None:
        self.status.setText(text)
        self.status.setToolTip(plain_tip(text))
        restyle(self.status, tone=tone)

    def _typing(self) -> None:
        self._desk.waiting = False
        if review := self._desk.review:
            self._say(*_status(review, self._desk.at))

    def _keep_typing(self) -> None:
        """Moving on counts as accepting, unless the text cannot be."""
        if self.line.isModified() and self._cell:
            self.line.setModified(False)
            if problem := self._cell.problem(text := self._typed()):
                self._state.complain(f"{problem} It was not kept.")
                self._show_reading()
            else:
                self._desk.correct({self._desk.at: text})

    def _accept(self, as_written: bool = False) -> None:
        """No key is ever dropped to make a text fit: 4.5 would become 45."""
        desk, text = self._desk, self._typed()
        if self._cell is None or desk.review is None or desk.position is None:
            return
        if not as_written and (problem := self._cell.problem(text)):
            self._say(f"{problem} If the paper says so, press Ctrl+Enter.", "bad")
            self.line.selectAll()
            return
        was_sure = desk.at not in desk.review.doubts and not self._cell.checked
        self._move_on({desk.at: text}, browsing=was_sure and text == self._cell.text)

    def _accept_sum(self) -> None:
        self._keep_typing()
        if review := self._desk.review:
            cells = {at for each in review.failures_at(self._desk.at) for at in each.cells}
            self._move_on({at: review.cells[at].text for at in cells & {*review.suspects}})

    def _move_on(self, texts: dict[int, str], browsing: bool = False) -> None:
        """To the next doubt; or to the next cell, for a user who checks the sure ones too."""
        desk, position = self._desk, self._desk.position
        assert position is not None
        self.line.setModified(False)
        self._trail.append(position)
        desk.sheets.correct(position[0], texts)
        desk.save()
        following = desk.sheets.next_doubt(position)
        following = following or (desk.sheets.next_cell(position) if browsing else None)
        desk.go(following or position)
        self._show_reading()
        if following is None:
            desk.waiting = True
            self.finished.emit()

    def _go_back(self) -> None:
        if len(self._trail) > 1 and self._trail[-1] == self._desk.position:
            self._trail.pop()
        self._desk.go(self._trail.pop())

    def _take_back(self) -> None:
        self._show_reading()
        self._desk.correct({self._desk.at: None})

    def _undo(self) -> None:
        if self.line.isModified():
            self._show_reading()
        elif position := self._desk.sheets.undo():
            self._return_to(position)

    def _redo_step(self) -> None:
        self._show_reading()
        if position := self._desk.sheets.redo():
            self._return_to(position)

    def _return_to(self, position: Position) -> None:
        self._desk.save()
        self._desk.go(position)


def _status(review: Review, at: int) -> tuple[str, str]:
    """A sentence, and its tone."""
    cell, failures = review.cells[at], review.failures_at(at)
    if review.unread:
        if not review.doubts:
            return "Skipped: its row is exported empty.", "muted"
        return "This page could not be read. Type it in, or press Enter to skip it.", "bad"
    if failures and not cell.unsure:
        failure = str(failures[0].failure)
        return (f"Fails: {failure}" if review.sheet.method.form else f"{failure}."), "bad"
    if cell.corrected:
        return f"Corrected; it was read as {on_one_line(cell.number.text) or 'blank'}.", "muted"
    if not cell.unsure:
        return "Checked." if cell.checked else "Sure. Type over it to correct it.", "muted"
    if at in review.labels:
        hint = "" if second_reader_file.is_installed() else " The second reader reads print."
        return f"Type any words that stand here, and press Enter.{hint}", "caution"
    if problem := cell.problem(cell.text):
        return f"{problem} Type what the paper says.", "caution"
    if review.is_plain and not review.text:
        return "No digits were found. Type the number, or press Enter.", "caution"
    others = [each.text or "blank" for each in cell.number.alternatives if each.text != cell.text]
    unsure = f"Unsure: it may be {' or '.join(others[:2])}." if others else "Unsure."
    return f"{unsure} Press Enter if it is right, or type over it.", "caution"
