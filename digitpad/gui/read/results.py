"""The table of readings, with those that need a look at the top."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal

from digitpad.core.figures import Cell, Table
from digitpad.gui.jobs import Lane
from digitpad.gui.read.exporting import ask_export
from digitpad.gui.state import AppState
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.table import TableView
from digitpad.reading.review import export, ledger
from digitpad.reading.review.ledger import Entry

_COLUMNS = ("File", "Text", "Status", "Confidence")
_GATHER_MS = 200


class _Table(TableView):
    entries: Sequence[Entry] = ()

    def cells(self) -> list[list[Cell]]:
        """As the command line writes them: in the order of reading, with leading zeros kept."""
        return export.table(entry.result for entry in self.entries)


class Results(FigureCard):
    """It keeps the entries, in memory and on disk. A row is an index into `entries`."""

    changed = Signal()
    exporting = Signal()

    def __init__(self, state: AppState) -> None:
        self.table = _Table(stretch=_COLUMNS.index("Text"))
        super().__init__(state, "Readings", self.table)
        self.entries: list[Entry] = []
        self._rows: dict[str, int] = {}
        self._unsaved: dict[str, Entry] = {}
        self._disk = Lane(state.jobs)
        self._gathering = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._gathering.timeout.connect(self.flush)
        self.save_button.setText("Export…")
        self.empty.describe("", "Each picture gets a row here, with the unsure ones first.")
        self._disk.add(lambda watch: ledger.load_entries(), self._restore)

    @property
    def current(self) -> Entry | None:
        row = self.table.current_row()
        return self.entries[row] if 0 <= row < len(self.entries) else None

    def copy(self) -> None:
        self.exporting.emit()
        super().copy()

    def save(self) -> None:
        self.exporting.emit()
        if work := ask_export(self, self.entries):
            self._disk.add(work, self._state.tell)

    def add_read(self, entry: Entry) -> None:
        """A picture that is read again keeps its correction, unless it has become another."""
        if (before := self.entry_of(entry.file)) and entry.digest in (before.digest, ""):
            entry = replace(entry.corrected(before.result.correction), digest=before.digest)
        self._place(entry)
        self._unsaved[entry.file] = entry
        if not self._gathering.isActive():
            self._gathering.start()

    def correct(self, file: str, text: str | None) -> None:
        if before := self.entry_of(file):
            entry = before.corrected(text)
            self._place(entry)
            self._disk.add(lambda watch: ledger.save_correction(entry))
            self._list()

    def flush(self) -> None:
        """Save and show what has been gathered."""
        self._gathering.stop()
        unsaved, self._unsaved = list(self._unsaved.values()), {}
        if unsaved:
            self._disk.add(lambda watch: ledger.save_entries(unsaved))
            self._list()

    def remove(self, gone: Sequence[Entry]) -> None:
        gone, files = list(gone), {entry.file for entry in gone}
        self._unsaved = {file: each for file, each in self._unsaved.items() if file not in files}
        self._start_with([entry for entry in self.entries if entry.file not in files])
        self._disk.add(lambda watch: ledger.forget_entries(gone))
        self._list()

    def select(self, file: str) -> None:
        self.table.select(self._rows.get(file, -1))
        self.table.scrollTo(self.table.currentIndex())
        self.changed.emit()

    def entry_of(self, file: str) -> Entry | None:
        return self.entries[self._rows[file]] if file in self._rows else None

    def shown_order(self) -> list[Entry]:
        return [self.entries[row] for row in self.table.shown_order()]

    def _place(self, entry: Entry) -> None:
        row = self._rows.setdefault(entry.file, len(self.entries))
        self.entries[row : row + 1] = [entry]

    def _start_with(self, entries: list[Entry]) -> None:
        self.entries = entries
        self._rows = {entry.file: row for row, entry in enumerate(entries)}

    def _restore(self, entries: list[Entry]) -> None:
        newer = self.entries
        self._start_with(entries)
        for entry in newer:
            self.add_read(entry)
        self._list()

    def _list(self) -> None:
        first = not self.table.figure.columns
        self.table.entries = self.entries
        doubtful, count = sum(entry.doubtful for entry in self.entries), len(self.entries)
        note = f"{doubtful:,} of {count:,} to check." if doubtful else f"{count:,} ready to export."
        names = export.short_names([entry.file for entry in self.entries])
        rows = list(map(_row, names, self.entries))
        self.show_figure(Table("Readings", _COLUMNS, rows, ("", "", "", ".0%")), note)
        if first:
            self.table.sortByColumn(_COLUMNS.index("Status"), Qt.SortOrder.DescendingOrder)
        if not rows:
            self.show_empty()
        elif self.current is None:
            self.table.select(self.table.shown_order()[0])
        self.changed.emit()


def _row(name: str, entry: Entry) -> tuple[Cell, ...]:
    confidence = entry.result.confidence
    shown = min(confidence, 0.99) if confidence is not None and entry.text else None
    return name, on_one_line(entry.text), entry.status, shown


def on_one_line(text: str) -> str:
    return text.replace("\n", " | ")
