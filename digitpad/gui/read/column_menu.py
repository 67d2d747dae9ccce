"""The menu of a table's column: its type, or leaving it blank."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from digitpad.gui.read.desk import Desk
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.form_file import MAX_DIGITS

_TYPES = {
    "Learn its type from the column": None,
    "Whole numbers": FieldType(decimals=0),
    "One decimal": FieldType(decimals=1),
    "Two decimals": FieldType(decimals=2),
    "Three decimals": FieldType(decimals=3),
    "Any number": FieldType(),
}

SetType = Callable[[int, int, FieldType | None], object]
"""Takes a table, one of its columns and the type."""


class ColumnMenu(QMenu):
    """For a column of the table that holds the current cell."""

    def __init__(self, parent: QWidget, desk: Desk, set_type: SetType, column: int) -> None:
        super().__init__(parent)
        assert desk.review and desk.cell
        table = desk.cell.place.table
        given = dict(enumerate(desk.review.sheet.layouts[table].types)).get(column)
        choose = partial(set_type, table, column)
        for text, each in _TYPES.items():
            self._add_choice(text, partial(choose, each), each == given)
        digits = given.digits if given else None
        ask = partial(_ask_digits, parent, digits or 4, choose)
        self._add_choice("Identifiers, with their zeros…", ask, bool(digits))
        self.addSeparator()
        self.addAction("Leave it blank", partial(_leave_blank, desk, table, column))
        self.aboutToHide.connect(self.deleteLater)

    def _add_choice(self, text: str, slot: Callable[[], object], chosen: bool) -> None:
        action = self.addAction(text, slot)
        action.setCheckable(True)
        action.setChecked(chosen)


def _ask_digits(parent: QWidget, start: int, choose: Callable[[FieldType], object]) -> None:
    prompt = "How many digits has each?"
    digits, accepted = QInputDialog.getInt(parent, "Identifiers", prompt, start, 1, MAX_DIGITS)
    if accepted:
        choose(FieldType(digits=digits))


def _leave_blank(desk: Desk, table: int, column: int) -> None:
    desk.leaving.emit()
    if review := desk.review:
        body = [(at, cell) for at, cell in enumerate(review.cells) if not cell.heading]
        desk.correct({at: "" for at, cell in body if cell.place[::2] == (table, column)})
        desk.go_to_sheet(review.sheet.id)
