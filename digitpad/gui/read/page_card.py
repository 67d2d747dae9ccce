"""The page on view, with all that changes how this one sheet is read."""

import math
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup

from digitpad.core.progress import Watch
from digitpad.gui.jobs import Lane
from digitpad.gui.page import Page
from digitpad.gui.read.desk import Desk
from digitpad.gui.read.line_tools import TOOLS, LineTool
from digitpad.gui.read.page_view import PageView
from digitpad.gui.read.reading_queue import ReadingQueue
from digitpad.gui.read.scans import Scan
from digitpad.gui.read.sheet_view import sheet_name
from digitpad.gui.theme import TIGHT
from digitpad.gui.widgets.basics import Card, ElidedLabel, action_button, button, panel, row
from digitpad.ink.pictures import Picture
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.tables.grid import Grid, Point
from digitpad.reading.documents.tables.offer import looks_like_table
from digitpad.reading.numbers.reader import number_reader
from digitpad.reading.numbers.result import Box
from digitpad.reading.review.sheet import Layout, Sheet

_ZOOM_STEP = 1.5


class PageCard(Card):
    tables_wanted = Signal()

    def __init__(self, page: Page, desk: Desk, queue: ReadingQueue) -> None:
        super().__init__("Page")
        self._state, self._desk, self._queue = page.state, desk, queue
        self.view = view = PageView()
        self._tool = LineTool(self._set_grid)
        self._cutting = Lane(page.state.jobs)
        self._looked_at: Sheet | None = None
        self._sees_table = False
        self._add_commands(page)
        self._tools = QButtonGroup(self)
        for kind, (text, tip) in TOOLS.items():
            self._tools.addButton(
                tool := button(text, partial(self._take_tool, kind), "quiet", tip)
            )
            tool.setCheckable(True)
            tool.setChecked(kind == self._tool.kind)
        again = button("Find again", partial(self._read, layouts=()), "quiet", "Undo every change")
        self._tool_bar = panel(row(*self._tools.buttons(), None, again, gap=TIGHT))
        self._remark = ElidedLabel(role="muted")
        self.offer = button("Read as tables", self.tables_wanted.emit, "primary")
        self._part_buttons = [
            action_button(self._every_part, "quiet", "This part of every picture"),
            action_button(self._whole, "quiet", "Whole picture"),
        ]
        footer = row((self._remark, 1), self.offer, *self._part_buttons, gap=TIGHT)
        self.add(self._tool_bar, (view, 1), footer)
        view.picked.connect(desk.go_to_cell)
        view.marked.connect(self._read_part)
        view.double_clicked.connect(self._open_digit)

    @property
    def _sheet(self) -> Sheet | None:
        return self._queue.latest(self._desk.review.sheet) if self._desk.review else None

    def show_current(self, scan: Scan | str) -> None:
        desk, sheet, view = self._desk, self._sheet, self.view
        tables = sheet is not None and sheet.method.tables
        editing = tables and self.lines.isChecked()
        self.describe(sheet_name(sheet) if sheet else Path(desk.opening or "").name)
        view.grids = [each.grid for each in sheet.layouts] if sheet else []
        self._tool.show_grids(view.grids)
        view.tool = self._tool if editing and view.grids else None
        view.marks_parts = sheet is not None and not sheet.method.form and not view.grids
        view.show_cell(scan, desk.review, desk.at)
        self._look_for_table(desk.review.sheet if desk.review else None)
        self._tool_bar.setVisible(view.tool is not None)
        self._lines_button.setVisible(bool(view.grids))
        self._lines_button.setChecked(editing)
        self.lines.setEnabled(bool(view.grids))
        for action in self._turns:
            action.setEnabled(sheet is not None and not sheet.method.form)
        marked = sheet is not None and sheet.method.within is not None
        self._whole.setEnabled(sheet is not None)
        self._every_part.setEnabled(marked)
        for each in self._part_buttons:
            each.setVisible(marked)
        self.offer.setVisible(self._sees_table)
        self._remark.setText("" if marked else self._remark_on(sheet))

    def set_column_type(self, table: int, column: int, type: FieldType | None) -> None:
        if self._sheet and table < len(layouts := self._sheet.layouts):
            self._set_layout(table, layouts[table].with_type(column, type))

    def _add_commands(self, page: Page) -> None:
        zoom_by = self.view.zoom_by
        closer = page.command("Zoom in", "Ctrl+Up", partial(zoom_by, _ZOOM_STEP))
        further = page.command("Zoom out", "Ctrl+Down", partial(zoom_by, 1 / _ZOOM_STEP))
        page.command("Show the whole page", "Ctrl+0", partial(zoom_by, 0))
        self._turns = [
            page.command("Turn the page left", "Ctrl+L", partial(self._turn, 90)),
            page.command("Turn the page right", "Ctrl+Shift+L", partial(self._turn, -90)),
        ]
        self.lines = page.command("Edit the table's lines", "Ctrl+G", self._queue.changed.emit)
        self.lines.setCheckable(True)
        self._whole = page.command("Read the whole picture again", "F5", self._read_whole)
        self._every_part = page.command(
            "Read this part of every picture", "Shift+F5", self._read_every_part
        )
        self._lines_button = action_button(self.lines, "quiet", "Edit lines")
        self._lines_button.setCheckable(True)
        self.header.addWidget(self._lines_button)
        for action, text in ((self._turns[0], "Turn"), (further, "−"), (closer, "+")):
            self.header.addWidget(made := action_button(action, "quiet", text))
            made.setAccessibleName(action.text())

    def _remark_on(self, sheet: Sheet | None) -> str:
        if sheet is None or self._queue.is_pending(sheet):
            return "Reading…"
        if isinstance(self.view.scan, str):
            return ""
        if self._sees_table:
            return "This page looks like a table."
        if self.view.tool:
            return f"{TOOLS[self._tool.kind][1]}."
        if not self.view.marks_parts:
            return "Click a cell to go to it. The wheel zooms, and dragging pans."
        if sheet.method.tables:
            return "No table was found. Drag a rectangle round it, and add its lines."
        return "Drag a rectangle to read only that part. The wheel zooms."

    def _take_tool(self, kind: str) -> None:
        self._tool.kind = kind
        self._remark.setText(self._remark_on(self._sheet))

    def _read(self, **changes: Any) -> None:
        """What the user draws holds for the page as it is turned now."""
        if sheet := self._sheet:
            changes = {"turn": sheet.turn} | changes
            self._queue.read_now(sheet, replace(sheet.method, **changes))

    def _turn(self, degrees: int) -> None:
        if sheet := self._sheet:
            turn = sheet.turn if sheet.method.turn is None else sheet.method.turn
            self._read(turn=(turn + degrees) % 360, within=None, layouts=())

    def _read_whole(self) -> None:
        if sheet := self._sheet:
            self._read(within=None, turn=sheet.method.turn)

    def _read_part(self, box: Box) -> None:
        if self._sheet and self._sheet.method.tables:
            self.lines.setChecked(True)
            self._read(layouts=(Layout(Grid.even(box)),))
        else:
            self._read(within=box)

    def _read_every_part(self) -> None:
        if shown := self._sheet:
            sheets = [each.sheet for each in self._desk.sheets.in_order()]
            self._queue.read_again(
                {
                    each.id: replace(each.method, within=shown.method.within, turn=each.turn)
                    for each in sheets
                    if each.method.is_like(shown.method)
                }
            )

    def _set_grid(self, table: int, grid: Grid) -> None:
        if self._sheet:
            self._set_layout(table, self._sheet.layouts[table].with_grid(grid))

    def _set_layout(self, table: int, layout: Layout) -> None:
        if self._sheet:
            layouts = self._sheet.layouts
            self._read(layouts=(*layouts[:table], layout, *layouts[table + 1 :]))

    def _look_for_table(self, sheet: Sheet | None) -> None:
        if sheet is not self._looked_at:
            self._looked_at, self._sees_table = sheet, False
            if sheet and not (sheet.method.tables or sheet.method.form or sheet.method.within):
                self._sees_table = looks_like_table(sheet.page.numbers)

    def _open_digit(self, point: Point) -> None:
        if (sheet := self._sheet) is None or (cell := self._desk.cell) is None:
            return

        def cut_out(watch: Watch) -> np.ndarray | None:
            """The list keeps no ink, so the number is read again."""
            left, top, right, bottom = cell.number.box
            room = (bottom - top) / 2
            within = (left - room, top - room, right + room, bottom + room) if room else None
            picture = Picture(sheet.file, page=sheet.page.page - 1).turned(sheet.turn)
            found = number_reader().read(picture, within, 0).characters
            middles = {tuple(np.reshape(each.box, (2, 2)).mean(axis=0)): each for each in found}
            nearest = middles[min(middles, key=partial(math.dist, point))] if found else None
            return nearest.ink() if nearest and nearest.ink else None

        def show(ink: np.ndarray | None) -> None:
            if ink is not None:
                self._state.open_digit(ink, f"From {sheet_name(sheet)}")

        self._cutting.replace(cut_out, show)
