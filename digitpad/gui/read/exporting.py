"""Saving the list for a spreadsheet."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from digitpad.core.progress import Watch
from digitpad.gui.page import Page
from digitpad.gui.read.desk import Desk
from digitpad.gui.widgets import dialogs
from digitpad.reading.review import exports
from digitpad.reading.review.review import Review

_KINDS = "Workbook for Excel or LibreOffice (*.xlsx);;CSV table (*.csv)"


def export_list(page: Page, desk: Desk) -> None:
    """With whatever another window has corrected by now."""

    def look_at_marks() -> None:
        reviews = desk.sheets.in_order()
        as_text = not _is_workbook(path) and all(each.is_plain for each in reviews)
        page.state.jobs.run(
            lambda watch: None if as_text else exports.unsettled_mark(reviews),
            lambda example: ask_later(example) if example else save(None),
        )

    def ask_later(example: str) -> None:
        """Not from within the job's signal, since the question has an event loop of its own."""
        QTimer.singleShot(0, page, partial(ask, example))

    def ask(example: str) -> None:
        if (thousands := _ask_thousands(page, example)) is not None:
            save(thousands)

    def save(thousands: bool | None) -> None:
        work = partial(_export, path, desk.sheets.in_order(), thousands)
        page.state.jobs.run(work, page.state.tell)

    desk.leaving.emit()
    if chosen := dialogs.save_path(page, "Export the readings", "readings", _KINDS):
        path = chosen
        desk.save(then=look_at_marks)


def copy_list(page: Page, desk: Desk) -> None:
    def lay_out() -> None:
        reviews, point = desk.sheets.in_order(), QLocale.system().decimalPoint()
        page.state.jobs.run(lambda watch: exports.clipboard_text(reviews, point), put)

    def put(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        page.state.tell("Copied the list. Paste it into a spreadsheet.")

    desk.leaving.emit()
    desk.save(then=lay_out)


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


def _export(path: Path, reviews: Sequence[Review], thousands: bool | None, watch: Watch) -> str:
    sentences = [f"Saved {path}."]
    if doubts := sum(len(each.doubts) for each in reviews):
        sentences.append(f"Still to check: {doubts:,}.")
    export = exports.export_workbook if _is_workbook(path) else exports.export_csv
    return " ".join([*sentences, *export(path, reviews, thousands)])
