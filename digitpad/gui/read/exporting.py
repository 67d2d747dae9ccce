"""Saving the list for a spreadsheet."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from digitpad.core.progress import Watch
from digitpad.gui.jobs import Work
from digitpad.gui.widgets import dialogs
from digitpad.reading.numbers.notation import is_ambiguous
from digitpad.reading.review.export import export_csv, export_workbook, left_out
from digitpad.reading.review.ledger import Entry

_KINDS = "Workbook for Excel or LibreOffice (*.xlsx);;CSV table (*.csv)"


def ask_export(parent: QWidget, entries: Sequence[Entry]) -> Work | None:
    """The work that saves them and returns what to tell the user; None if the user backs out."""
    path = dialogs.save_path(parent, "Export the readings", "readings", _KINDS)
    if path is None:
        return None
    thousands = None
    example = next((entry.text for entry in entries if is_ambiguous(entry.text)), None)
    if example and _is_workbook(path) and (thousands := _ask_thousands(parent, example)) is None:
        return None
    return partial(_export, path, list(entries), thousands)


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _ask_thousands(parent: QWidget, example: str) -> bool | None:
    box = QMessageBox(parent, text=f"Is the mark in {example} for thousands, or for decimals?")
    box.setWindowTitle("Export the readings")
    box.setInformativeText("Your answer goes for every number that could be read both ways.")
    role = QMessageBox.ButtonRole.AcceptRole
    answers: dict[object, bool] = {
        box.addButton("&Thousands", role): True,
        box.addButton("&Decimals", role): False,
    }
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    box.deleteLater()
    return answers.get(box.clickedButton())


def _export(path: Path, entries: Sequence[Entry], thousands: bool | None, watch: Watch) -> str:
    results, sentences = [entry.result for entry in entries], [f"Saved {path}."]
    if doubtful := sum(entry.doubtful for entry in entries):
        sentences.append(f"Still to check: {doubtful:,}.")
    if _is_workbook(path):
        export_workbook(path, results, thousands)
        sentences.append(left_out(results, thousands))
    else:
        export_csv(path, results)
    return " ".join(sentences).strip()
