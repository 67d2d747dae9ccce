"""Tables and forms. What is read is fixed here, so that these are tests of the page alone."""

import time
from dataclasses import replace

import openpyxl
import pytest
from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from digitpad.core.progress import Progress
from digitpad.gui.read.column_menu import TypeDialog
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.form_file import save_form
from digitpad.reading.review import intake
from tests.gui.driving import click, message, press, settle
from tests.gui.pointing import click_cell
from tests.gui.read.paper import drag, listed, on_screen, opened, type_in
from tests.reading.review.sheets import FORM, filled, plain, table

ROWS = "Jan|Feb|sum", "1|2?|8", "4|9|9", "5|12|17"


@pytest.fixture
def page(window, tmp_path, monkeypatch):
    def read_page(file, page, method, *_):
        if method.form:
            return filled("007", "12?", "30", "47", file=file).page
        if not method.tables:
            return plain("1 2 8\n4 9 9\n5 12 17\n1 2 3", file).page
        if not method.layouts:
            return table(*ROWS, file=file, headings=1, totals=True).page
        grid = method.layouts[0].grid
        read = table(*["|".join("1" * grid.shape[1])] * grid.shape[0], file=file).page
        return replace(read, tables=(replace(read.tables[0], grid=grid),))

    monkeypatch.setattr(intake, "read_page", read_page)
    Image.new("L", (400, 300), 245).save(tmp_path / "sheet.png")
    return opened(window, tmp_path / "sheet.png")


def as_table(page):
    press(page.window(), "Ctrl+J")
    settle(page.window())


def press_button(page, text):
    (button,) = [b for b in page.findChildren(QPushButton) if b.text() == text and b.isVisible()]
    click(button)
    settle(page.window())


def test_a_table_is_offered_and_enter_visits_the_unsure_and_then_what_breaks_a_sum(
    window, page, choose_file, tmp_path
):
    press_button(page, "Read as tables")
    visited = []
    for text in ("7\r", "5\r"):
        visited.append(page.checker.title.text())
        type_in(window, text)
    assert visited == ["Row 2, column 2 (Feb)", "Row 3, column 2 (Feb)"]
    assert "Nothing is left" in message(window)
    path = choose_file(tmp_path / "out.xlsx")
    press(window, "Ctrl+S")
    settle(window)
    rows = list(openpyxl.load_workbook(path).active.values)[:4]
    assert rows == [("Jan", "Feb", "sum"), (1, 7, 8), (4, 5, 9), (5, 12, 17)]
    press(window, "Ctrl+Shift+C")
    settle(window)
    assert "\t4\t5\t9\t" in QApplication.clipboard().text()


def test_cells_are_reached_from_the_grid_the_page_and_the_keys(window, page):
    as_table(page)
    click_cell(page.grid, 0, 0)
    page.grid.setFocus()
    type_in(window, "May")
    press(window, "Tab")
    press(window, "Down")
    assert page.desk.cell.place[1:] == (1, 1) and page.desk.review.cells[0].text == "May"
    click(page.page_card.view, on_screen(page.page_card.view, (250, 175)))
    assert page.checker.line.selectedText() == "17"


def test_lines_are_dragged_added_and_removed_and_a_column_is_typed(window, page):
    def lines(axis):
        return page.desk.review.sheet.page.tables[0].grid.lines(axis)[:, 0, int(axis == "row")]

    as_table(page)
    press_button(page, "Edit lines")
    drag(page, (100, 75), (120, 75))
    assert lines("column") == pytest.approx([0, 120, 200, 300], abs=2)
    press_button(page, "Add row")
    drag(page, (150, 250), (150, 250))
    press_button(page, "Remove")
    drag(page, (200, 25), (200, 25))
    assert lines("row") == pytest.approx([0, 50, 100, 150, 200, 250], abs=2)
    assert len(lines("column")) == 3 and not page.grab().isNull()
    press(window, "Ctrl+Z")
    assert len(lines("column")) == 4
    press(window, "F3")
    menu = QApplication.activePopupWidget()
    click(menu, menu.actionGeometry(menu.actions()[1]).center())
    settle(window)
    type_in(window, "4.5\r")
    assert "not a whole number" in page.checker.status.text()
    press(window, "Ctrl+Z")
    press(window, "F3")
    menu = QApplication.activePopupWidget()
    click(menu, menu.actionGeometry(menu.actions()[-3]).center())
    QTest.keyClicks(page.findChild(TypeDialog).editor.high, "20\r")
    settle(window)
    assert page.desk.cell.type == FieldType(decimals=0, max=20)
    press(window, "F3")
    QApplication.activePopupWidget().actions()[-1].trigger()
    assert page.desk.review.text == "\n".join(["1 1"] * 5)


def test_a_form_holds_typing_to_its_types_and_shows_the_writers_own_mistake(
    window, page, choose_file, tmp_path
):
    save_form(FORM, choose_file(tmp_path / "votes.json"))
    press(window, "Ctrl+F")
    settle(window)
    type_in(window, "301\r")
    assert (page.checker.title.text(), page.desk.cell.checked) == ("yes", False)
    press(window, "Ctrl+Return")
    assert "yes + no = valid" in page.checker.status.text()
    press_button(page, "Wrong on the paper")
    assert listed(page) == [("007\n301\n30\n47", "sum is wrong")]
    for keys in ("Ctrl+N", "Ctrl+F"):
        press(window, keys)
        settle(window)
    QTest.qWait(0)
    assert listed(page) == [("007\n301\n30\n47", "sum is wrong")]


def test_another_way_is_chosen_in_mid_batch(window, page, tmp_path, monkeypatch):
    read_page = intake.read_page

    def endless_if_plain(file, number, method, model, watch):
        while not method.tables:
            watch(Progress("", 0))
            time.sleep(0.01)
        return read_page(file, number, method)

    monkeypatch.setattr(intake, "read_page", endless_if_plain)
    Image.new("L", (400, 300), 240).save(tmp_path / "next.png")
    page.open([tmp_path / "next.png"])
    while not page.desk.opening:
        QTest.qWait(0)
        time.sleep(0.005)
    as_table(page)
    assert [each.is_plain for each in page.desk.sheets.in_order()] == [True, False]
