import csv
import threading

import numpy as np
import openpyxl
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.gui.draw.examples import example
from digitpad.gui.read import page as read_page
from digitpad.ink.strokes import draw
from digitpad.reading.review import ledger
from tests.gui.driving import (
    LEFT,
    activate,
    answer_dialog,
    click,
    message,
    press,
    settle,
    text_of,
    train,
)
from tests.gui.dropping import drop


def write(path, digits):
    """A picture with a digit in each 200-pixel square."""
    page = Image.new("L", (200 * max(len(digits), 1), 200), 245)
    for place, digit in enumerate(digits):
        ink = draw(list(example(int(digit), np.random.default_rng(1))), 0.08, 90)
        page.paste(30, (200 * place + 65, 55), Image.fromarray((255 * ink).astype(np.uint8)))
    page.save(path)
    return path


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "scans"
    folder.mkdir()
    write(folder / "a.png", "7")
    write(folder / "b.png", "")
    (folder / "c.png").write_text("not a picture")
    write(folder / "d.png", "3")
    return folder


def opened(window, *paths):
    window.show_page("Read")
    page = window.page("Read")
    page.open(paths)
    settle(window)
    return page


def listed(page):
    return [(entry.file[-5:], entry.text, entry.status) for entry in page.results.shown_order()]


def test_a_folder_is_read_corrected_by_keyboard_and_exported(window, folder, choose_file, tmp_path):
    page = opened(window)
    choose_file(folder)
    press(window, "Ctrl+Shift+O")
    settle(window)
    assert listed(page) == [
        ("b.png", "", "unsure"),
        ("c.png", "", "unreadable"),
        ("a.png", "7", "sure"),
        ("d.png", "3", "sure"),
    ]
    for text in ("007", "=1+1 | 5"):
        QTest.keyClicks(window.focusWidget(), text)
        press(window, "Return")
    assert "Nothing is left" in message(window)
    path = choose_file(tmp_path / "amounts.csv")
    press(window, "Ctrl+S")
    settle(window)
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ["7", "'007", "'=1+1\n5", "3"]


def type_in(window, text):
    activate(window)
    QTest.keyClicks(window.focusWidget(), text)


def shown_file(page):
    return page.results.current.file[-5:]


def test_enter_goes_onwards_and_a_slip_is_gone_back_to(window, folder):
    write(folder / "e.png", "")
    page = opened(window, folder)
    press(window, "Down")
    type_in(window, "15\r")
    assert shown_file(page) == "c.png" and "e.png: 15" in page.checking.trail.text()
    press(window, "Shift+Return")
    assert (shown_file(page), page.checking.line.selectedText()) == ("e.png", "15")
    press(window, "Ctrl+U")
    assert ("e.png", "", "unsure") in listed(page)
    type_in(window, "51\r\r\r")
    assert ("c.png", "", "skipped") in listed(page) and "Nothing is left" in message(window)
    page.results.select(str(folder / "a.png"))
    press(window, "Return")
    assert shown_file(page) == "d.png"


def test_keys_do_nothing_on_the_empty_page_and_work_once_the_list_is_back(open_window, folder):
    page = opened(window := open_window())
    type_in(window, "12\r")
    assert not message(window) and not page.checking.line.text()
    opened(window, folder)
    window.close()
    page = opened(window := open_window())
    type_in(window, "12\r")
    assert ("b.png", "12", "corrected") in listed(page)


def test_a_workbook_asks_what_a_mark_means_and_says_what_is_missing(window, folder, choose_file):
    opened(window, folder)
    type_in(window, "25.441\r")
    path = choose_file(folder / "amounts.xlsx")
    for answer in ("Cancel", "Thousands"):
        assert not path.exists()
        activate(window)
        asked = answer_dialog(answer)
        press(window, "Ctrl+S")
        settle(window)
    assert "25.441" in asked[0] and "to check: 1" in message(window) and "c.png" in message(window)
    numbers = [cell.value for cell in openpyxl.load_workbook(path).active["C"]]
    assert numbers == ["number", 7, 25441, None, 3]


def test_one_picture_is_removed_and_namesakes_are_told_apart(window, folder):
    (folder / "more").mkdir()
    write(folder / "more" / "a.png", "2")
    page = opened(window, folder)
    activate(window)
    answer_dialog("Remove")
    press(window, "Ctrl+R")
    settle(window)
    names = [row[0].replace("\\", "/") for row in page.results.table.figure.rows]
    assert names == ["scans/a.png", "c.png", "d.png", "more/a.png"]
    assert shown_file(page) == "c.png" and (folder / "b.png").exists()
    assert len(ledger.load_entries()) == 4


def test_a_small_number_on_a_large_page_gets_a_close_up(window, folder):
    sheet = Image.new("L", (2400, 1800), 245)
    sheet.paste(Image.open(folder / "a.png"), (1500, 400))
    sheet.save(folder / "sheet.png")
    checking = opened(window, folder / "sheet.png").checking
    (far,), (near,) = checking.picture.box_places(), checking.close_up.box_places()
    assert checking.close_up.isVisible() and near.height() > 2 * far.height()
    assert checking.close_up.rect().contains(near.toRect()) and not checking.grab().isNull()
    assert not opened(window, folder / "a.png").checking.close_up.isVisible()


def test_a_list_read_by_a_trained_model_is_read_again_by_the_built_in(window, folder):
    train(window, "naive-bayes", limit=20)
    page = opened(window, folder)
    assert ("a.png", "7", "sure") not in listed(page)
    press(window, "Ctrl+B")
    settle(window)
    assert window.state.current.built_in and ("a.png", "7", "sure") in listed(page)


def test_corrections_outlive_the_window_and_a_second_reading(open_window, folder):
    window = open_window()
    opened(window, folder)
    QTest.keyClicks(window.focusWidget(), "11")
    press(window, "Down")
    QTest.keyClicks(window.focusWidget(), "22")  # never accepted
    window.close()
    window = open_window()
    page = opened(window, folder)
    assert [entry.text for entry in page.results.entries] == ["7", "11", "22", "3"]
    write(folder / "b.png", "2")
    opened(window, folder)
    assert page.results.entries[1].text == "2"


def test_a_second_window_does_not_spoil_a_correction(open_window, folder):
    second = open_window()
    opened(second)
    first = open_window()
    opened(first, folder / "b.png")
    QTest.keyClicks(first.focusWidget(), "11\r")
    first.close()
    opened(second, folder)
    assert ledger.load_entries()[0].text == "11"


def test_a_dragged_rectangle_is_read_and_a_digit_opens_in_draw(window, tmp_path):
    page = opened(window, write(tmp_path / "two.png", "73"))
    picture = page.checking.picture
    start, end = (picture.placing().map(QPoint(*at)) for at in ((390, 190), (210, 10)))
    QTest.mousePress(picture, LEFT, pos=start)
    QTest.mouseMove(picture, end)
    QTest.mouseRelease(picture, LEFT, pos=end)
    settle(window)
    assert page.checking.line.text() == "3"
    assert not picture.grab().isNull()
    click(picture, picture.box_places()[0].center().toPoint())
    settle(window)
    assert window.page("Draw").isVisible()
    assert text_of(window, "verdict") == "3"


def test_pictures_are_dropped_and_pasted_and_the_list_is_cleared(window, folder, home):
    page = opened(window)
    drop(page, folder / "a.png")
    QApplication.clipboard().setImage(QImage(str(folder / "d.png")))
    press(window, "Ctrl+V")
    settle(window)
    QApplication.clipboard().clear()
    assert [entry.text for entry in page.results.entries] == ["7", "3"]
    activate(window)
    answer_dialog("Clear")
    press(window, "Ctrl+Shift+Del")
    settle(window)
    assert not page.results.entries and not list((home / "pasted").iterdir())
    assert (folder / "a.png").exists()


def test_cancelling_keeps_what_was_read(window, folder, monkeypatch):
    cancelled, read_entry = threading.Event(), read_page.read_entry
    monkeypatch.setattr(read_page, "read_entry", lambda *a: cancelled.wait(9) and read_entry(*a))
    page = opened(window)
    page.open([folder])
    press(window, "Ctrl+.")
    cancelled.set()
    settle(window)
    assert listed(page) == [("a.png", "7", "sure")]


def test_a_damaged_list_is_named_and_left_alone(window, folder, home):
    home.mkdir(exist_ok=True)
    (home / "readings.sqlite").write_text("damaged " * 50)
    page = opened(window, folder / "a.png")
    assert "readings.sqlite" in message(window)
    assert page.checking.line.text() == "7"
    assert (home / "readings.sqlite").read_text().startswith("damaged")
