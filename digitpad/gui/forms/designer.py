"""The dialog in which a form is drawn on one sheet, and saved."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from digitpad.core.errors import DigitpadError
from digitpad.core.folders import bundled
from digitpad.gui.forms.field_canvas import FieldCanvas
from digitpad.gui.forms.type_editor import TypeEditor
from digitpad.gui.jobs import Jobs, or_reason
from digitpad.gui.theme import PAD, scaled
from digitpad.gui.widgets.basics import Card, button, column, label, panel, restyle, row
from digitpad.gui.widgets.dialogs import Dialog, confirm, open_path, save_path
from digitpad.ink.pictures import READABLE_SUFFIXES
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.draft import Draft, picture_to_draw_on
from digitpad.reading.documents.forms.form_file import load_form
from digitpad.reading.numbers.result import Box

FORM_FILES = "digitpad form (*.json)"

_PICTURES = f"Pictures and PDFs ({' '.join(f'*{each}' for each in sorted(READABLE_SUFFIXES))})"
_HINT = "Drag to draw a field. The wheel zooms, the right button pans, and Ctrl+click chooses more."
_FIRST_BOX = 0.4, 0.45, 0.6, 0.5


def design_form(
    parent: QWidget,
    picture: Path | None = None,
    page: int = 1,
    turn: int = 0,
    form: Path | None = None,
) -> Path | None:
    """Draw a new form on a page, or change a saved one. Gives where it was saved, if it was."""
    if not (form or (picture := picture or open_path(parent, "Draw a form on", _PICTURES))):
        return None
    saved: list[Path] = []
    designer = FormDesigner(parent)
    designer.saved.connect(saved.append)
    if form:
        designer.open_form(form)
    elif picture:
        designer.open_picture(picture, page, turn)
    designer.exec()
    return saved[-1] if saved else None


class FormDesigner(Dialog):
    saved = Signal(object)  # the form's path

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Draw a form", 1220, 680)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.jobs, self.draft, self._kept = Jobs(self), Draft(), Draft()
        self.chosen: list[int] = []
        self._undone: list[Draft] = []
        self._done: list[Draft] = []
        self._typing: object = None  # edits of one control in a row are undone together
        self._picture: Image.Image | None = None
        self._source: tuple[Path, int, int] | None = None
        self._in_place: tuple[Path, Path] | None = None  # a saved form's file, and its picture's
        self._build()
        self._connect()
        self._show()

    def open_picture(self, file: Path, page: int = 1, turn: int = 0) -> None:
        self._source = file, page, turn
        self._load(lambda: picture_to_draw_on(file, page, turn))

    def open_form(self, path: Path) -> None:
        try:
            form = load_form(path)
        except DigitpadError as error:
            self._take_picture(str(error))
            return
        self.setWindowTitle(f"Change the form {path.name}")
        self.draft = self._kept = Draft.of(form)
        if not path.resolve().is_relative_to(bundled("resources").resolve()):  # never a sample
            self._in_place = path, form.picture
            self._save.setText("Save the form")
        self._load(lambda: picture_to_draw_on(form.picture, straighten=False))

    def reject(self) -> None:
        if self.draft == self._kept or confirm(self, "Discard the changes?", "Discard"):
            super().reject()

    def done(self, result: int) -> None:
        self.jobs.stop()
        super().done(result)

    def _build(self) -> None:
        self.canvas, self.list, self.types = FieldCanvas(), QListWidget(), TypeEditor()
        self.name, self.checks = QLineEdit(placeholderText="Name"), QPlainTextEdit()
        self.columns, self.rows = (QSpinBox(minimum=1, maximum=200) for _ in range(2))
        self.columns.setSuffix(" across")
        self.rows.setSuffix(" down")
        self.status = label(wrap=True)
        for name, widget in (
            *(("Fields", self.list), ("Name", self.name), ("Checks", self.checks)),
            *(("Columns", self.columns), ("Rows", self.rows), ("Status", self.status)),
        ):
            widget.setAccessibleName(name)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.setMinimumHeight(scaled(60))
        self.checks.setPlaceholderText("One to a line, such as\nyes + no = total")
        self.checks.setTabChangesFocus(True)
        self.checks.setFixedHeight(scaled(76))

        self._add = self._action("Add", self._add_below, "Add a field below the last", "Ins")
        self._delete = self._action("Delete", self._remove, "Delete the chosen fields", "Del")
        self._undo = self._action("Undo", self.undo, "Undo", QKeySequence.StandardKey.Undo)
        self._redo = self._action("Redo", self.redo, "Redo", QKeySequence.StandardKey.Redo)
        self._turn = self._action("Turn", self._turn_picture, "Turn it, before drawing", "Ctrl+R")
        tip = "Check that the field chosen last is the sum of the others"
        self._sum = self._action("Sum the chosen fields", self._add_sum, tip, "Ctrl+M")
        tip = "Cut the field into equal ones, as for a row of marks"
        self._split = self._action("Split", self._split_chosen, tip, "Ctrl+T", "")
        save = QKeySequence.StandardKey.Save
        self._save = self._action("Save the form…", self.save, "Save and close", save, "primary")
        zooms = [
            self._action(text, lambda by=by: self.canvas.zoom_by(by), text, keys)  # type: ignore[misc]
            for text, by, keys in (("Zoom in", 1.5, "Ctrl++"), ("Fit", 0, "Ctrl+0"))
        ]

        sheet = Card("The sheet", (self.canvas, 1), note=_HINT)
        splitting = row((self.columns, 1), (self.rows, 1), self._split)
        self._details = panel(column(self.name, self.types, splitting))
        fields, checks = Card("Fields", (self.list, 1), self._details), Card("Checks", self.checks)
        for card, actions in (
            (sheet, [self._undo, self._redo, self._turn, *zooms]),
            (fields, [self._add, self._delete]),
            (checks, [self._sum]),
        ):
            for action in actions:
                card.header.addWidget(action)
        side = panel(column((fields, 1), checks, gap=PAD))
        side.setFixedWidth(scaled(340))
        ending = row((self.status, 1), button("Cancel", self.reject), self._save)
        self.setLayout(column((row((sheet, 1), side, gap=PAD), 1), ending, gap=PAD))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)  # Enter ends a name; it must not close the dialog

    def _action(
        self,
        text: str,
        slot: Callable[[], object],
        tip: str,
        keys: str | QKeySequence.StandardKey,
        role: str = "quiet",
    ) -> QPushButton:
        shown = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
        made = button(text, slot, role, f"{tip} ({shown})")
        QShortcut(QKeySequence(keys) if isinstance(keys, str) else keys, self, made.click)
        return made

    def _connect(self) -> None:
        self.jobs.failed.connect(self._complain)
        self.canvas.drawn.connect(self._add_field)
        self.canvas.chosen.connect(self._choose)
        self.canvas.reshaped.connect(self._reshape)
        self.list.itemSelectionChanged.connect(self._follow_list)
        self.name.editingFinished.connect(self._rename)
        self.name.returnPressed.connect(self.canvas.setFocus)
        self.types.edited.connect(self._set_type)
        self.types.refused.connect(self._complain)
        self.checks.textChanged.connect(self._set_checks)
        for count in (self.columns, self.rows):
            count.valueChanged.connect(self._show)

    def undo(self) -> None:
        self._step(self._done, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._done)

    def save(self) -> None:
        if not self._rename() or self._picture is None:
            return
        path, picture = self._in_place or (None, self._picture)
        if path := path or save_path(self, "Save the form", "form", FORM_FILES):
            try:
                self.draft.save(path, picture)
            except DigitpadError as error:
                self._complain(str(error))
                self._in_place = None  # the next try asks for another place
                return
            self.saved.emit(path)
            self.accept()

    def _load(self, work: Callable[[], Image.Image]) -> None:
        self.canvas.words, self._picture = "Opening…", None
        self.jobs.run(or_reason(lambda _: work()), self._take_picture)
        self._show()

    def _take_picture(self, picture: Image.Image | str) -> None:
        if isinstance(picture, str):
            self.canvas.words = picture
        else:
            self._picture = picture
            self.canvas.set_picture(picture)
            self.canvas.setFocus()
        self._show()

    def _turn_picture(self) -> None:
        if self._source:
            self.open_picture(*self._source[:2], (self._source[2] - 90) % 360)
            self._done, self._undone = [], []

    def _edit(
        self,
        change: Callable[[], Draft],
        chosen: Sequence[int] | None = None,
        typing: object = None,
    ) -> bool:
        try:
            draft = change()
        except DigitpadError as error:
            self._complain(str(error))
            return False
        if draft != self.draft:
            if typing is None or typing != self._typing:
                self._done.append(self.draft)
            self.draft, self._undone, self._typing = draft, [], typing
        self.chosen = self.chosen if chosen is None else list(chosen)
        self._show()
        return True

    def _step(self, source: list[Draft], target: list[Draft]) -> None:
        if source:
            target.append(self.draft)
            self.draft, self._typing = source.pop(), None
            self.chosen = [at for at in self.chosen if at < len(self.draft.fields)]
            self._show()

    def _add_field(self, box: Box) -> None:
        """Of the type of the one before it, since neighbours are mostly alike."""
        fields = self.draft.fields
        kind = fields[-1].type if fields and not fields[-1].type.is_identifier else FieldType(0)
        if self._edit(lambda: self.draft.added(box, kind), [len(fields)]):
            self.name.setFocus()
            self.name.selectAll()

    def _add_below(self) -> None:
        self._rename()
        left, top, right, bottom = self.draft.fields[-1].box if self.draft.fields else _FIRST_BOX
        down = min(bottom - top, 1 - bottom)
        self._add_field((left, top + down, right, min(bottom + down, 1)))

    def _remove(self) -> None:
        self._edit(lambda: self.draft.removed(set(self.chosen)), [])

    def _rename(self) -> bool:
        if len(self.chosen) != 1 or not self.name.isModified():
            return True
        self.name.setModified(False)
        return self._edit(lambda: self.draft.named(self.chosen[0], self.name.text()))

    def _reshape(self, boxes: dict[int, Box]) -> None:
        fields = {at: replace(self.draft.fields[at], box=box) for at, box in boxes.items()}
        self._edit(lambda: self.draft.changed(fields))

    def _set_type(self, kind: FieldType) -> None:
        fields = {at: replace(self.draft.fields[at], type=kind) for at in self.chosen}
        self._edit(lambda: self.draft.changed(fields), typing=(self.focusWidget(), *self.chosen))

    def _split_chosen(self) -> None:
        at, rows, columns = self.chosen[0], self.rows.value(), self.columns.value()
        parts = range(at, at + rows * columns)
        if self._rename() and self._edit(lambda: self.draft.split(at, rows, columns), parts):
            self.rows.setValue(1)
            self.columns.setValue(1)

    def _add_sum(self) -> None:
        self._edit(lambda: self.draft.with_sum(self.chosen))

    def _set_checks(self) -> None:
        if (text := self.checks.toPlainText()) != self.draft.checks:
            self._edit(lambda: replace(self.draft, checks=text), typing=self.checks)

    def _choose(self, chosen: list[int]) -> None:
        self._rename()
        self.chosen = chosen
        self._show()

    def _follow_list(self) -> None:
        rows = sorted(index.row() for index in self.list.selectedIndexes())
        kept = [at for at in self.chosen if at in set(rows)]
        self._choose(kept + sorted(set(rows) - set(kept)))

    def _show(self) -> None:
        fields, chosen, is_open = self.draft.fields, self.chosen, self._picture is not None
        self.canvas.show_fields(fields, chosen)
        self._show_list()
        self._details.setEnabled(bool(chosen))
        self.name.setEnabled(len(chosen) == 1)
        if not self.name.isModified():
            several = f"{len(chosen)} fields" if chosen else ""
            self.name.setText(fields[chosen[0]].name if len(chosen) == 1 else several)
        self.types.show_type(fields[chosen[-1]].type if chosen else FieldType(0))
        if self.checks.toPlainText() != self.draft.checks:
            self.checks.setPlainText(self.draft.checks)
        try:
            checks, is_sound = self.draft.as_form(Path("form")).checks, True
        except DigitpadError as error:
            is_sound = False
            self._tell(str(error), "bad" if fields else "muted")
        else:
            counts = (len(fields), "field"), (len(checks), "check")
            self._tell(" and ".join(f"{n} {word}{'s' * (n != 1)}" for n, word in counts), "muted")
        for action, enabled in (
            (self._add, is_open),
            (self._delete, chosen),
            (self._undo, self._done),
            (self._redo, self._undone),
            (self._turn, is_open and self._source and not fields),
            (self._sum, len(chosen) > 1),
            (self._split, len(chosen) == 1 and self.rows.value() * self.columns.value() > 1),
            (self._save, is_open and is_sound),
        ):
            action.setEnabled(bool(enabled))

    def _show_list(self) -> None:
        self.list.blockSignals(True)
        if [self.list.item(at).text() for at in range(self.list.count())] != self.draft.names:
            self.list.clear()
            self.list.addItems(self.draft.names)
        if {index.row() for index in self.list.selectedIndexes()} != set(self.chosen):
            self.list.clearSelection()
            self.list.setCurrentRow(self.chosen[-1] if self.chosen else -1)
            for at in self.chosen:
                self.list.item(at).setSelected(True)
        self.list.blockSignals(False)

    def _complain(self, sentence: str) -> None:
        self._show()
        self._tell(sentence, "bad")

    def _tell(self, sentence: str, tone: str) -> None:
        self.status.setText(sentence)
        restyle(self.status, tone=tone)
