"""Choosing preparation steps and their order."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from digitpad.core.errors import BadSetting
from digitpad.features.chain import parse_steps, step_types
from digitpad.features.contract import Step
from digitpad.gui.theme import TIGHT
from digitpad.gui.widgets.basics import (
    ElidedLabel,
    button,
    clear_layout,
    column,
    icon_button,
    label,
    panel,
    plain_tip,
    row,
)
from digitpad.gui.widgets.settings_form import SettingEditor, form_row

_NO_STEPS = "None: the pixels as they are."


class PreparationChooser(QWidget):
    changed = Signal()

    def __init__(self, untouched: str = _NO_STEPS) -> None:
        """`untouched` is shown while there are no steps and the user has chosen none."""
        super().__init__()
        self._untouched, self._default, self._own = untouched, "", False
        self._steps: list[Step] = []
        self._rows = column(gap=TIGHT)
        self._nothing = label(role="muted", wrap=True)
        self.menu = QMenu(self, toolTipsVisible=True)
        add = button("Add a step", role="quiet", tip="Steps are applied in order, before training")
        add.setMenu(self.menu)
        self._reset = button("Reset", partial(self.set_prep, None), "quiet", "The algorithm's own")
        self.setLayout(column(self._rows, row((self._nothing, 1), add, self._reset), gap=TIGHT))
        self._waiting: str | None = None  # steps from a file of code that is not open, or not yet
        self.list_steps()

    def list_steps(self) -> None:
        """Call it again when a user's own steps may have changed."""
        self.menu.clear()
        for name, step_type in step_types().items():
            action = self.menu.addAction(name, partial(self._add, step_type))
            action.setToolTip(plain_tip(step_type.explanation()))
        self.set_prep(self._waiting or self.prep())

    def prep(self) -> str | None:
        """What `--prep` takes, or None for the algorithm's own."""
        return ",".join(map(str, self._steps)) if self._own else None

    def set_prep(self, prep: str | None) -> None:
        waiting = None
        try:
            steps = parse_steps(self._default if prep is None else prep)
        except BadSetting:
            steps, prep, waiting = _known(self._default), None, prep
        self._set(list(steps), own=prep is not None)
        self._waiting = waiting

    def saved(self) -> list[str]:
        return [] if (prep := self.prep()) is None else [prep]

    def restore(self, saved: list[str]) -> None:
        self.set_prep(next(iter(saved), None))

    def set_default(self, prep: str) -> None:
        """The algorithm's own steps, which are shown until the user changes them."""
        self._default = prep
        if not self._own:
            self.set_prep(self._waiting)

    def _set(self, steps: list[Step], own: bool = True) -> None:
        self._steps, self._own, self._waiting = steps, own, None
        self._show()
        self.changed.emit()

    def _add(self, step_type: type[Step]) -> None:
        self._set([*self._steps, step_type()])

    def _remove(self, index: int) -> None:
        self._set(self._steps[:index] + self._steps[index + 1 :])

    def _move_up(self, index: int) -> None:
        steps = list(self._steps)
        steps.insert(index - 1, steps.pop(index))
        self._set(steps)

    def _edit(self, index: int, editor: SettingEditor) -> None:
        try:
            values = {editor.setting.name: editor.value()}
        except BadSetting:  # half typed
            return
        self._steps[index], self._own = self._steps[index].configured(values), True
        self._reset.show()
        self.changed.emit()

    def _show(self) -> None:
        clear_layout(self._rows)
        for index, step in enumerate(self._steps):
            self._rows.addWidget(self._row(index, step))
        nothing = _NO_STEPS if self._own else self._untouched
        self._nothing.setText("" if self._steps else nothing)
        self._reset.setVisible(self._own)

    def _row(self, index: int, step: Step) -> QWidget:
        line = row((ElidedLabel(f"{index + 1}. {step.name}"), 1), gap=0)
        further = []
        for place, setting in enumerate(step.settings()):
            editor = SettingEditor(setting)
            editor.set_value(step.values()[setting.name])
            editor.changed.connect(partial(self._edit, index, editor))
            if place:
                further.append(form_row(f"    {setting.name.replace('_', ' ')}", editor))
            else:
                line.addWidget(editor, 1)
        up = icon_button("up", f"Apply {step.name} earlier", partial(self._move_up, index))
        up.setEnabled(index > 0)
        line.addWidget(up)
        line.addWidget(icon_button("close", f"Remove {step.name}", partial(self._remove, index)))
        made = panel(column(line, *further, gap=TIGHT))
        made.setToolTip(plain_tip(step.explanation()))
        return made


def _known(prep: str) -> tuple[Step, ...]:
    """No steps, where a user's algorithm asks for one that is not there. Training will say so."""
    try:
        return parse_steps(prep)
    except BadSetting:
        return ()
