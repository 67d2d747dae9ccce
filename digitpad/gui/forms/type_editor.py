"""The controls for a field's type."""

from dataclasses import replace

from charset_normalizer import from_path
from PySide6.QtCore import QRegularExpression, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from digitpad.gui.widgets.basics import button, column, combo, label, panel, plain_tip, row
from digitpad.gui.widgets.dialogs import open_path
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.draft import choices_in
from digitpad.reading.documents.forms.form_file import MAX_DECIMALS, MAX_DIGITS

_WHOLE, _DECIMAL, _ANY, _IDENTIFIER = _KINDS = (
    "Whole number",
    "Decimal",
    "Any number",
    "Identifier",
)
_LONGEST_LIST = 5_000_000  # bytes


class TypeEditor(QWidget):
    edited = Signal(object)  # a FieldType
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._shown = FieldType()
        self.kind, self.count = combo("Type", 12), QSpinBox(minimum=1)
        self.kind.addItems(_KINDS)
        self.kind.setToolTip(
            plain_tip("An identifier, such as a student's number, keeps its zeros.")
        )
        self.count.setAccessibleName("How many digits or decimals")
        self.low, self.high = _bound("Lowest value"), _bound("Highest value")
        self.choices = QLineEdit(placeholderText="Any value", maxLength=_LONGEST_LIST)
        self.choices.setAccessibleName("Allowed values")
        self.choices.setToolTip(plain_tip("The only values allowed, such as 0, 5, 10."))
        self._range = panel(row(label("From"), self.low, label("to"), self.high))
        tip = "Take the allowed values from a text or CSV file, such as a class list."
        listed = row(label("One of"), (self.choices, 1), button("List…", self._open_list, tip=tip))
        self.setLayout(column(row((self.kind, 1), self.count), self._range, listed))
        self.kind.activated.connect(self._set_kind)
        self.count.valueChanged.connect(lambda: self.edited.emit(self._typed()))
        for line in (self.low, self.high, self.choices):
            line.textEdited.connect(lambda: self.edited.emit(self._typed()))

    def show_type(self, kind: FieldType) -> None:
        """What is being typed is left as it is, if it says the same."""
        numeric = {None: _ANY, 0: _WHOLE}.get(kind.decimals, _DECIMAL)
        self.kind.setCurrentText(_IDENTIFIER if kind.digits else numeric)
        self.count.blockSignals(True)
        self.count.setMaximum(MAX_DIGITS if kind.digits else MAX_DECIMALS)
        self.count.setSuffix(" digits" if kind.digits else " decimals")
        self.count.setValue(kind.digits or kind.decimals or 1)
        self.count.blockSignals(False)
        self.count.setVisible(bool(kind.digits or kind.decimals))
        self._range.setVisible(not kind.digits or (kind.min, kind.max) != (None, None))
        for line, bound in ((self.low, kind.min), (self.high, kind.max)):
            if _number(line) != bound:
                line.setText("" if bound is None else f"{bound:.15g}")
        if choices_in(self.choices.text()) != (kind.choices or ()):
            self.choices.setText(", ".join(kind.choices or ()))
            self.choices.setCursorPosition(0)
        self._shown = kind

    def _typed(self) -> FieldType:
        kind, count = self._shown, self.count.value()
        return FieldType(
            kind.decimals and count,
            _number(self.low),
            _number(self.high),
            kind.digits and count,
            choices_in(self.choices.text()) or None,
        )

    def _set_kind(self) -> None:
        chosen, kind = self.kind.currentText(), self._shown
        if chosen == _IDENTIFIER:
            digits = kind.digits or min(max(map(len, kind.choices or ["0000"])), MAX_DIGITS)
            self.edited.emit(FieldType(digits=digits, choices=kind.choices))
        else:
            decimals = {_WHOLE: 0, _DECIMAL: kind.decimals or 1, _ANY: None}[chosen]
            self.edited.emit(replace(kind, decimals=decimals, digits=None))

    def _open_list(self) -> None:
        if not (path := open_path(self, "Open a list", "Text or CSV (*.csv *.tsv *.txt)")):
            return
        try:
            text = from_path(path).best() if path.stat().st_size <= _LONGEST_LIST else None
        except OSError as error:
            self.refused.emit(f"Cannot read {path.name}: {error.strerror}.")
            return
        if choices := choices_in(str(text or "")):
            self.edited.emit(replace(self._shown, choices=choices))
        else:
            self.refused.emit(f"{path.name} is not a text or CSV file with a column of numbers.")


def _bound(name: str) -> QLineEdit:
    line = QLineEdit(placeholderText="any")
    line.setAccessibleName(name)
    digits = QRegularExpression(r"-?[0-9]{0,15}([.,][0-9]{0,10})?")
    line.setValidator(QRegularExpressionValidator(digits, line))
    return line


def _number(line: QLineEdit) -> float | None:
    if not any(map(str.isdigit, line.text())):
        return None
    value = float(line.text().replace(",", "."))
    return int(value) if value.is_integer() else value
