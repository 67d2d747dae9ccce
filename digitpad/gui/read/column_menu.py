"""The menu of a table's column: its type, or leaving it blank."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from digitpad.gui.read.desk import Desk
from digitpad.gui.widgets.basics import button, column, label, row
from digitpad.gui.widgets.dialogs import Dialog
from digitpad.reading.documents.field_type import FieldType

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
        ask = partial(TypeDialog, parent, given or FieldType(decimals=0), choose)
        self._add_choice("A range, a list or identifiers…", ask, given not in _TYPES.values())
        self.addSeparator()
        self.addAction("Leave it blank", partial(_leave_blank, desk, table, column))
        self.aboutToHide.connect(self.deleteLater)

    def _add_choice(self, text: str, slot: Callable[[], object], chosen: bool) -> None:
        action = self.addAction(text, slot)
        action.setCheckable(True)
        action.setChecked(chosen)


class TypeDialog(Dialog):
    def __init__(
        self, parent: QWidget, start: FieldType, choose: Callable[[FieldType], object]
    ) -> None:
        from digitpad.gui.forms.type_editor import TypeEditor

        super().__init__(parent, "The column's type", 360)
        self.editor, self._problem = TypeEditor(), label(role="muted", wrap=True)
        self._keep(start)
        self.editor.edited.connect(self._keep)
        self.editor.refused.connect(self._problem.setText)
        self.accepted.connect(lambda: choose(self._type))
        done = button("Read the table again", self.accept, "primary")
        done.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), done)
        self.setLayout(column(self.editor, self._problem, buttons))
        self.open()

    def _keep(self, type: FieldType) -> None:
        self._type = type
        self.editor.show_type(type)


def _leave_blank(desk: Desk, table: int, column: int) -> None:
    desk.leaving.emit()
    if review := desk.review:
        body = [(at, cell) for at, cell in enumerate(review.cells) if not cell.heading]
        desk.correct({at: "" for at, cell in body if cell.place[::2] == (table, column)})
        desk.go_to_sheet(review.sheet.id)
