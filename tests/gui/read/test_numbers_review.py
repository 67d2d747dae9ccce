import csv
import threading

import openpyxl
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.core.progress import Progress
from digitpad.reading.numbers import second_reader_file
from digitpad.reading.review import intake
from tests.gui.driving import LEFT, activate, answer_dialog, message, press, settle, text_of, train
from tests.gui.dropping import drop
from tests.gui.read.paper import (
    drag,
    listed,
    on_screen,
    opened,
    show_samples,
    type_in,
    write,
    written,
)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "scans"
    folder.mkdir()
    write(folder / "a.png", "7")
    write(folder / "b.png", "")
    (folder / "c.png").write_text("not a picture")
    write(folder / "d.png", "3")
    return folder


@pytest.fixture
def export(choose_file, tmp_path):
    def export(window):
        path = choose_file(tmp_path / "amounts.csv")
        press(window, "Ctrl+S")
        settle(window)
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [row["text"] for row in csv.DictReader(file)]

    return export


def shown_file(page):
    return page.desk.review.sheet.file[-5:]


def test_a_folder_is_read_corrected_by_keyboard_and_exported(window, folder, choose_file, export):
    (folder / "notes.txt").write_text("Monday")
    page = opened(window)
    type_in(window, "12\r")
    assert not message(window) and not page.checker.line.text()
    choose_file(folder)
    press(window, "Ctrl+D")
    settle(window)
    assert listed(page) == [("7", "sure"), ("", "1 to check"), ("", "not read"), ("3", "sure")]
    assert "notes.txt" in message(window)
    type_in(window, "19o..7\r")
    assert shown_file(page) == "b.png" and "not a number" in page.checker.status.text()
    type_in(window, "007\r12 | 5\r")
    assert "Nothing is left" in message(window)
    assert export(window) == ["7", "'007", "'12\n5", "3"]


def test_a_slip_is_gone_back_to_and_undone(window, folder):
    page = opened(window, folder)
    type_in(window, "15\r")
    press(window, "Shift+Return")
    assert (shown_file(page), page.checker.line.selectedText()) == ("b.png", "15")
    type_in(window, "51\r\r")
    assert listed(page)[1:3] == [("51", "checked"), ("", "skipped")]
    for keys, text in (("Ctrl+Z", ""), ("Ctrl+Z", "15"), ("Ctrl+Shift+Z", "51"), ("Ctrl+U", "")):
        press(window, keys)
        assert page.checker.line.text() == text
    type_in(window, "1\r2\r")
    press(window, "Up")
    press(window, "PgUp")
    press(window, "Return")
    assert listed(page)[0] == ("7", "checked") and shown_file(page) == "b.png"


def test_a_workbook_asks_what_a_mark_means_and_says_what_is_missing(
    window, folder, choose_file, monkeypatch
):
    opened(window, folder)
    type_in(window, "25.441\r")
    path = choose_file(folder / "amounts.xlsx")
    for answer in (None, True):
        assert not path.exists()
        monkeypatch.setattr("digitpad.gui.read.exporting._ask_thousands", lambda *_, a=answer: a)
        press(window, "Ctrl+S")
        settle(window)
        settle(window)
    assert "to check: 1" in message(window) and "c.png" in message(window)
    numbers = [cell.value for cell in openpyxl.load_workbook(path).active["C"]]
    assert numbers == ["number", 7, 25441, None, 3]


def test_a_trained_model_reads_only_when_it_is_asked_to(window, folder, monkeypatch):
    models, read_page = [], intake.read_page
    monkeypatch.setattr(intake, "read_page", lambda *a: models.append(a[3]) or read_page(*a))
    trained = train(window, "naive-bayes", limit=20)
    opened(window, folder / "a.png")
    for choice in (1, 0):
        press(window, "Ctrl+B")
        menu = QApplication.activePopupWidget()
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[choice]).center())
        settle(window)
    assert models == [None, trained.model, None]


def test_corrections_outlive_the_window_and_reach_a_second_one(open_window, folder, export):
    opened(first := open_window(), folder)
    opened(second := open_window())
    type_in(first, "11")
    press(first, "Down")
    type_in(first, "22")  # never accepted
    first.close()
    assert export(second) == ["7", "11", "22", "3"]


def test_a_value_stays_with_its_rectangle(window, tmp_path, export):
    page = opened(window, write(tmp_path / "1.png", "7 3"), write(tmp_path / "2.png", "2 4"))
    drag(page, (10, 10), (190, 190))
    type_in(window, "77\r")
    page.desk.go_to_sheet(min(page.desk.sheets.reviews))
    settle(window)
    drag(page, (590, 190), (410, 10))
    press(window, "Shift+F5")
    settle(window)
    assert export(window) == ["3", "4"]
    drag(page, (10, 10), (190, 190))
    assert page.checker.line.text() == "77"


def test_a_page_is_turned_and_a_digit_opens_in_draw(window, tmp_path):
    written("7").rotate(90).save(tmp_path / "turned.png")
    page = opened(window, tmp_path / "turned.png")
    for _ in range(4):
        before = page.desk.review.sheet.turn
        press(window, "Ctrl+Shift+L")
        settle(window)
        assert page.desk.review.sheet.turn == (before - 90) % 360
        if page.desk.review.sheet.turn == 270:
            break
    assert page.checker.line.text() == "7"
    QTest.mouseDClick(page.page_card.view, LEFT, pos=on_screen(page.page_card.view, (100, 100)))
    settle(window)
    assert window.page("Draw").isVisible() and text_of(window, "verdict") == "7"


def test_pictures_are_dropped_pasted_and_removed_and_a_cell_is_pasted_as_text(window, folder, home):
    page = opened(window)
    drop(page, folder / "a.png")
    picture = QImage(str(folder / "d.png"))
    QApplication.clipboard().setImage(picture)
    press(window, "Ctrl+V")
    settle(window)
    cell = QMimeData()
    cell.setText("12.50\r\n")
    cell.setImageData(picture)
    QApplication.clipboard().setMimeData(cell)
    press(window, "Ctrl+V")
    press(window, "Return")
    settle(window)
    QApplication.clipboard().clear()
    assert listed(page) == [("7", "sure"), ("12.50", "checked")]
    for keys, answer, left in (("Ctrl+R", "Remove", 1), ("Ctrl+Shift+Del", "Clear", 0)):
        activate(window)
        answer_dialog(answer)
        press(window, keys)
        settle(window)
        assert len(listed(page)) == left and not list((home / "pasted").iterdir())
    assert (folder / "a.png").exists()


def test_every_page_is_listed_and_cancelling_keeps_what_was_read(window, tmp_path, monkeypatch):
    first, *rest = map(written, "732")
    first.save(tmp_path / "scans.pdf", save_all=True, append_images=rest)
    at_third, read_page = threading.Event(), intake.read_page

    def endless_third(file, page, method, model, watch):
        while page == 3:
            at_third.set()
            watch(Progress("", 0))
            threading.Event().wait(0.01)
        return read_page(file, page, method, model, watch)

    page = opened(window)
    with monkeypatch.context() as patch:
        patch.setattr(intake, "read_page", endless_third)
        page.open([tmp_path / "scans.pdf"])
        while not at_third.wait(0.005):
            QTest.qWait(0)
        press(window, "Ctrl+.")
        assert not page.queue.busy and not page.strip.isVisible()
        settle(window)
    assert [text for text, _ in listed(page)] == ["7", "3"]
    assert [text for text, _ in listed(opened(window, tmp_path / "scans.pdf"))] == ["7", "3", "2"]


def test_a_small_number_on_a_large_page_is_enlarged_and_the_page_zooms(window, tmp_path):
    sheet = Image.new("L", (1600, 1200), 245)
    sheet.paste(written("7"), (1300, 100))
    sheet.save(tmp_path / "sheet.png")
    page = opened(window, tmp_path / "sheet.png")
    views = page.page_card.view, page.checker.close_up

    def places():
        return [each.placing().map(each.outline(page.desk.cell)).boundingRect() for each in views]

    far, near = places()
    for _ in range(3):
        press(window, "Ctrl+Up")
    assert near.height() > 2 * far.height() and places()[0].height() > 3 * far.height()
    assert all(v.rect().contains(p.toRect()) for v, p in zip(views, places(), strict=True))
    assert not page.grab().isNull()


def test_the_second_reader_is_offered_until_it_is_there(window, folder, choose_file, monkeypatch):
    page = opened(window)
    choose_file(folder / "c.png")
    press(window, "Shift+F4")
    settle(window)
    assert "c.png is not" in message(window) and page.offer.isVisible()

    def download(watch):
        monkeypatch.setattr(second_reader_file, "is_installed", lambda: True)

    monkeypatch.setattr(second_reader_file, "download", download)
    press(window, "F4")
    settle(window)
    assert "is installed" in message(window) and not page.offer.isVisible()


def test_the_samples_are_a_table_a_form_and_numbers(window):
    table, *sheets = show_samples(window).desk.sheets.in_order()
    assert table.sheet.page.tables[0].totals and not any(each.unread for each in sheets)
    assert {each.is_plain for each in sheets} == {False, True}
