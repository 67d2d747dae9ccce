"""A file's first digits with their labels, shown before it is imported."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from digitpad.core.errors import DigitpadError
from digitpad.core.figures import ImageGrid
from digitpad.core.progress import Progress, Watch
from digitpad.data.catalogue import keep_dataset, suggested_name
from digitpad.data.options import AUTO, LABEL_WORDS, ORIENTATION, POLARITY, ImportOptions
from digitpad.data.reading import Imported, import_file, interpret
from digitpad.gui.jobs import Lane, or_reason
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD
from digitpad.gui.widgets.basics import (
    Card,
    EmptyState,
    button,
    combo,
    label,
    plain_tip,
    restyle,
    row,
)
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.image_grid import ImageGridView
from digitpad.gui.widgets.settings_form import form_row
from digitpad.lab.views.samples import first_digits, label_counts_text

_SHOWN = 60
_LABEL_HELP = "Where a table keeps its labels. You can also type a heading or a column's number."
_SHAPE_HELP = "Rows and columns, such as 20x16, for flat rows of images that are not square."

Looked = tuple[Imported, ImageGrid, str, str]  # the first digits, a summary and a free name


class ImportPreview(QWidget):
    imported = Signal(str)  # the new dataset's name
    closed = Signal()

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, self._lane = state, Lane(state.jobs)
        self._path = Path()
        self._asked: ImportOptions | None = None
        self._read: tuple[ImportOptions, Imported] | None = None
        self.label_column = _choice("Label column", LABEL_WORDS, _LABEL_HELP)
        self.label_column.setEditable(True)
        self.label_column.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.polarity = _choice("Polarity", POLARITY.choices, POLARITY.help)
        self.orientation = _choice("Orientation", ORIENTATION.choices, ORIENTATION.help)
        self.shape = QLineEdit(placeholderText=AUTO)
        self.shape.setAccessibleName("Shape")
        self.shape.setToolTip(plain_tip(_SHAPE_HELP))
        self.name = QLineEdit()
        self.name.setAccessibleName("Name")
        self.account = label(role="muted", wrap=True)
        self.accept_button = button("Import", self.accept, "primary", "Keep a copy, and list it")
        self.cancel_button = button("Cancel", self.dismiss)
        self.card = FigureCard(state, "", ImageGridView(largest=120), empty=EmptyState(""))
        self._form = Card(
            "Import",
            form_row("label column", self.label_column),
            form_row("polarity", self.polarity),
            form_row("orientation", self.orientation),
            form_row("shape", self.shape),
            self.account,
            None,
            form_row("name", self.name),
            row((self.accept_button, 1), self.cancel_button),
        )
        self.setLayout(row((self._form, 27), (self.card, 73), gap=PAD))
        for chooser in (self.label_column, self.polarity, self.orientation):
            chooser.activated.connect(self._look)
        for typed in (self.label_column.lineEdit(), self.shape):
            assert typed is not None
            typed.editingFinished.connect(self._look)
        self.name.returnPressed.connect(self.accept_button.click)

    def open(self, path: Path) -> None:
        self._path, self._asked, self._read = path, None, None
        self._list_columns(())
        for chooser in (self.label_column, self.polarity, self.orientation):
            chooser.setCurrentIndex(0)
            chooser.setEnabled(True)
        self.shape.clear()
        self.name.clear()
        self._form.describe(
            f"Import {path.name}", "Check that the digits are upright and rightly labelled."
        )
        self.name.setFocus()  # Enter then imports
        self._look()

    def accept(self) -> None:
        if self._read and self.accept_button.isEnabled():
            data, name = self._read[1].data, self.name.text()
            self._set_saving(True)
            job = self._state.jobs.run(lambda watch: keep_dataset(data, name), self._kept)
            job.ended.connect(partial(self._set_saving, False))

    def dismiss(self) -> None:
        self._lane.clear()
        self._asked = self._read = None
        self.closed.emit()

    def _set_saving(self, saving: bool) -> None:
        self.setEnabled(not saving)
        self.accept_button.setText("Importing…" if saving else "Import")

    def _kept(self, name: str) -> None:
        self.dismiss()
        self.imported.emit(name)

    def _look(self) -> None:
        if self.isHidden():  # a field that loses the focus as the preview closes
            return
        try:
            options = ImportOptions(
                self.label_column.currentText().strip() or AUTO,
                self.polarity.currentText(),
                self.orientation.currentText(),
                self.shape.text().strip().lower().replace("×", "x") or AUTO,
            )
        except DigitpadError as error:
            self._lane.clear()
            self._asked = None
            self._show(ImportOptions(), str(error))
            return
        if options != self._asked:
            self._asked = options
            self.accept_button.setEnabled(False)
            if self._read is None:
                self._show_instead(f"Reading {self._path.name}…")
            work = or_reason(partial(_looked_at, self._path, options, self._read))
            self._lane.replace(work, partial(self._show, options), self._show_progress)

    def _show_progress(self, news: list[Progress]) -> None:
        self._show_instead(f"Reading {self._path.name}…", f"{news[-1].done:.0%}")

    def _show_instead(self, title: str, text: str = "", tone: str = "muted") -> None:
        self.account.clear()
        self.card.empty.describe(title, text)
        restyle(self.card.empty.text, tone=tone)
        self.card.show_empty()

    def _show(self, options: ImportOptions, outcome: Looked | str) -> None:
        self.accept_button.setEnabled(not isinstance(outcome, str))
        if isinstance(outcome, str):
            self._read = None
            self._show_instead("This cannot be imported as it is", _in_words(outcome), "bad")
            return
        imported, shown, summary, name = outcome
        self._read, part = (options, imported), imported.parts[0]
        self.card.show_figure(shown, summary)
        self.account.setText(imported.account())
        self.polarity.setEnabled(part.framing is None)  # what the reader drew has its ink high
        self._list_columns(part.columns)
        self.name.setText(self.name.text() or name)

    def _list_columns(self, columns: Sequence[str]) -> None:
        chosen = self.label_column.currentText()
        self.label_column.clear()
        self.label_column.addItems([*LABEL_WORDS, *columns])
        self.label_column.setCurrentText(chosen)


def _looked_at(
    path: Path, options: ImportOptions, before: tuple[ImportOptions, Imported] | None, watch: Watch
) -> Looked:
    if before and (before[0].label_column, before[0].shape) == (
        options.label_column,
        options.shape,
    ):
        imported = interpret(path, before[1].parts, options)
    else:
        imported = import_file(path, options, watch)
    data = imported.data
    shown = first_digits(data, _SHOWN)
    summary = f"{data.summary()}. {label_counts_text(data)}"
    return imported, shown, summary, suggested_name(data)


def _choice(name: str, choices: Sequence[str], tip: str) -> QComboBox:
    made = combo(name)
    made.addItems(choices)
    made.setToolTip(plain_tip(tip))
    return made


def _in_words(refusal: str) -> str:
    """A message names the command line's options; here they are fields."""
    return refusal.replace("--label-column", "label column").replace("--shape", "shape")
