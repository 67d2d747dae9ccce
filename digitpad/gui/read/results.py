"""The table of readings, with those that need a look at the top."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal

from digitpad.gui.jobs import Lane
from digitpad.gui.read import ledger
from digitpad.gui.read.ledger import Entry
from digitpad.gui.state import AppState
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.table import TableView
from digitpad.lab.figures import Cell, Table
from digitpad.reading import batch

NEW_LINE = " | "  # stands for a line break wherever a text has to fit on one line

_COLUMNS = ("File", "Text", "Status", "Confidence")
_GATHER_MS = 200


class _Table(TableView):
    entries: Sequence[Entry] = ()

    def cells(self) -> list[list[Cell]]:
        """As the command line writes them: in the order of reading, with leading zeros kept."""
        return [list(row) for row in batch.table(entry.result for entry in self.entries)]  # type: ignore[arg-type]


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
        self.save_button.setText("Export CSV…")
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
        super().save()

    def add_read(self, entry: Entry) -> None:
        """A picture that is read again keeps its correction, unless it has become another."""
        if entry.file in self._rows:
            before = self.entries[self._rows[entry.file]]
            if entry.digest in (before.digest, ""):
                entry = replace(entry.corrected(before.result.correction), digest=before.digest)
        self._place(entry)
        self._unsaved[entry.file] = entry
        if not self._gathering.isActive():
            self._gathering.start()

    def correct(self, file: str, text: str | None) -> None:
        if file in self._rows:
            entry = self.entries[self._rows[file]].corrected(text)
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

    def clear(self) -> None:
        gone, self.entries, self._rows, self._unsaved = self.entries, [], {}, {}
        self._disk.add(lambda watch: ledger.forget_entries(gone))
        self._list()

    def select(self, file: str) -> None:
        self.table.select(self._rows.get(file, -1))
        self.changed.emit()

    def shown_order(self) -> list[Entry]:
        return [self.entries[row] for row in self.table.shown_order()]

    def _place(self, entry: Entry) -> None:
        row = self._rows.setdefault(entry.file, len(self.entries))
        self.entries[row : row + 1] = [entry]

    def _restore(self, entries: list[Entry]) -> None:
        newer, self.entries, self._rows = self.entries, [], {}
        for entry in entries:
            self._place(entry)
        for entry in newer:
            self.add_read(entry)
        self._list()

    def _list(self) -> None:
        first = not self.table.figure.columns
        self.table.entries = self.entries
        counts = Counter(entry.doubtful for entry in self.entries)
        note = f"{counts[True]:,} of {len(self.entries):,} to check."
        rows = list(map(_row, self.entries))
        self.show_figure(Table("Readings", _COLUMNS, rows, ("", "", "", ".0%")), note)
        if first:
            self.table.sortByColumn(_COLUMNS.index("Status"), Qt.SortOrder.DescendingOrder)
        if not rows:
            self.show_empty()
        elif self.current is None:
            self.table.select(self.table.shown_order()[0])
        self.changed.emit()


def _row(entry: Entry) -> tuple[Cell, ...]:
    reading = entry.result.reading if entry.result.correction is None else None
    confidence = min(reading.confidence, 0.99) if reading and reading.text else None
    name = os.path.basename(entry.file)  # noqa: PTH119  # ten times as quick, for every row
    return name, entry.text.replace("\n", NEW_LINE), entry.status, confidence
