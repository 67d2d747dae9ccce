"""Forms generated from declared settings."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox, QWidget

from digitpad.core.errors import BadSetting
from digitpad.core.settings import Setting, Value
from digitpad.gui.theme import TIGHT
from digitpad.gui.widgets.basics import (
    ElidedLabel,
    clear_layout,
    column,
    combo,
    panel,
    plain_tip,
    reset_button,
    row,
)

_LARGEST_SPUN = 2**31 - 1


class SettingEditor(QWidget):
    """A list, a spin box or a line of text, whichever suits, with a reset."""

    changed = Signal()

    def __init__(self, setting: Setting) -> None:
        super().__init__()
        self.setting = setting
        self.field = self._make_field()
        self.field.setAccessibleName(setting.name)
        self.field.setAccessibleDescription(setting.help)
        self.field.setMinimumWidth(60)
        self.setToolTip(plain_tip(describe(setting)))
        self.reset_button = reset_button(f"Reset to {setting.default}", self.reset)
        self.setLayout(row((self.field, 1), self.reset_button, gap=2))
        self.reset()
        self._edited()

    def text(self) -> str:
        if isinstance(self.field, QComboBox):
            return self.field.currentText()
        return str(self.field.value()) if isinstance(self.field, QSpinBox) else self.field.text()

    def value(self) -> Value:
        """Raises BadSetting if what was typed is not allowed."""
        return self.setting.parse(self.text())

    def set_value(self, value: object) -> None:
        """A value that is not allowed, such as one from an older run, gives the default."""
        try:
            parsed = self.setting.parse(value)
        except BadSetting:
            parsed = self.setting.default
        if isinstance(self.field, QComboBox):
            self.field.setCurrentText(str(parsed))
        elif isinstance(self.field, QSpinBox):
            self.field.setValue(int(parsed))
        else:
            self.field.setText(str(parsed))

    def reset(self) -> None:
        self.set_value(self.setting.default)

    def is_default(self) -> bool:
        try:
            return self.value() == self.setting.default
        except BadSetting:
            return False

    def _make_field(self) -> QComboBox | QSpinBox | QLineEdit:
        setting = self.setting
        if setting.choices:
            choices = combo(setting.name, letters=4)
            choices.addItems(setting.choices)
            choices.setEditable(setting.low is not None)
            choices.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            choices.currentTextChanged.connect(self._edited)
            return choices
        assert setting.low is not None and setting.high is not None
        if setting.whole and setting.high <= _LARGEST_SPUN:
            number = QSpinBox()
            number.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            number.setRange(int(setting.low), int(setting.high))
            number.valueChanged.connect(self._edited)
            return number
        line = QLineEdit()
        line.textChanged.connect(self._edited)
        return line

    def _edited(self) -> None:
        self.reset_button.setVisible(not self.is_default())
        self.changed.emit()


def describe(setting: Setting) -> str:
    return f"{setting.help}\n\nAllowed: {setting.allowed}.\nDefault: {setting.default}."


class SettingsForm(QWidget):
    changed = Signal()

    def __init__(self, settings: Sequence[Setting] = ()) -> None:
        super().__init__()
        self.editors: dict[str, SettingEditor] = {}
        self._rows = column(gap=TIGHT)
        self.setLayout(self._rows)
        self.show_settings(settings)

    def show_settings(
        self, settings: Sequence[Setting], values: Mapping[str, object] | None = None
    ) -> None:
        clear_layout(self._rows)
        self.editors = {setting.name: SettingEditor(setting) for setting in settings}
        for name, editor in self.editors.items():
            if values and name in values:
                editor.set_value(values[name])
            editor.changed.connect(self.changed)
            self._rows.addWidget(form_row(name.replace("_", " "), editor))

    def values(self) -> dict[str, Value]:
        """Raises BadSetting if something typed is not allowed."""
        return {name: editor.value() for name, editor in self.editors.items()}

    def edited(self) -> dict[str, str]:
        """What differs from the defaults, as it was typed."""
        return {name: each.text() for name, each in self.editors.items() if not each.is_default()}


def form_row(name: str, editor: QWidget) -> QWidget:
    """A name beside its editor, lined up with every other such row."""
    editor.setSizePolicy(editor.sizePolicy().Policy.Ignored, editor.sizePolicy().Policy.Fixed)
    made = panel(row((ElidedLabel(name), 2), (editor, 3)))
    made.setToolTip(editor.toolTip())
    return made
