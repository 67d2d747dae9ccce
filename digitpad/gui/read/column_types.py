"""The menu that sets the type of a table's column."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.form_file import MAX_DIGITS

_TYPES = {
    "Learn it from the column": None,
    "Whole numbers": FieldType(decimals=0),
    "One decimal": FieldType(decimals=1),
    "Two decimals": FieldType(decimals=2),
    "Three decimals": FieldType(decimals=3),
    "Any number": FieldType(),
}


def type_menu(
    parent: QWidget, given: FieldType | None, choose: Callable[[FieldType | None], object]
) -> QMenu:
    """`given` is the type that the user has set, if any."""

    def ask_digits() -> None:
        prompt, start = "How many digits has each?", (given and given.digits) or 4
        digits, accepted = QInputDialog.getInt(parent, "Identifiers", prompt, start, 1, MAX_DIGITS)
        if accepted:
            choose(FieldType(digits=digits))

    def add(text: str, slot: Callable[[], object], chosen: bool) -> None:
        action = menu.addAction(text, slot)
        action.setCheckable(True)
        action.setChecked(chosen)

    menu = QMenu(parent)
    menu.aboutToHide.connect(menu.deleteLater)
    for text, each in _TYPES.items():
        add(text, partial(choose, each), each == given)
    add("Identifiers, with their zeros…", ask_digits, bool(given and given.digits))
    return menu
