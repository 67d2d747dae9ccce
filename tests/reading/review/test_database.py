import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from digitpad.core.errors import BadFile
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.review.database import Database
from digitpad.reading.review.sheet import Layout
from digitpad.reading.review.sheet_list import load_list, saved_reviews
from tests.reading.review.sheets import filled, plain, table, texts, unreadable

FIXTURES = Path(__file__).parents[2] / "fixtures"


class Window:
    def __init__(self, *sheets):
        self.database = Database()
        self.list, self.problems = load_list(self.database)
        for sheet in sheets:
            self.list.place(sheet)
        self.save()

    def save(self):
        news = self.database.exchange(*self.list.snapshot())
        self.list.absorb(news)
        self.problems += news.problems


def run(home, script):
    home.mkdir(exist_ok=True)
    with closing(sqlite3.connect(home / "readings.sqlite")) as database:
        database.executescript(script)


def test_every_kind_of_sheet_comes_back_as_it_was():
    ruled = table("a|b", "1|1?", headings=1)
    layout = Layout(ruled.page.tables[0].grid, (None, FieldType(choices=("1", "2"))))
    ruled = replace(ruled, method=replace(ruled.method, layouts=(layout,), turn=90))
    sheets = [ruled, filled("007", "1", "2?", "3"), plain("1 2\n3", "\udce9.png", (1, 2, 3, 4))]
    sheets += [unreadable(), table("1|1", "1|1", totals=True, file="sums.png")]
    Window(*sheets)
    assert [vars(each.sheet) for each in Window().list.in_order()] == list(map(vars, sheets))


def test_format_1_is_migrated_whole(home):
    run(home, (FIXTURES / "readings-format-1.sql").read_text(encoding="utf-8"))
    for _ in range(2):
        window = Window()
        corrected, failed = window.list.in_order()
        (cell,), sheet = corrected.cells, corrected.sheet
        assert (sheet.file, sheet.digest, sheet.method.within) == ("a.png", "ab", (0, 0, 30, 25))
        assert (cell.text, cell.number.text, cell.number.box) == ("041", "47", (1, 2, 24, 22))
        assert "cut short" in failed.sheet.page.error and failed.doubts and not window.problems
    read_again = plain("4 7", within=sheet.method.within)
    window.list.place(replace(read_again, id=sheet.id, digest=sheet.digest))
    assert texts(window.list) == ["041", ""]


def test_format_2_opens(home):
    run(home, (FIXTURES / "readings-format-2.sql").read_text(encoding="utf-8"))
    window = Window()
    assert texts(window.list) == ["1 7", "007\n1\n2\n3", "a b\n4 9", ""] and not window.problems


def test_a_second_window_sees_a_correction_and_cannot_overwrite_it_unseen():
    first = Window(sheet := plain("1?"))
    second = Window()
    first.list.correct(sheet.id, {0: "7"})
    first.save()
    second.list.correct(sheet.id, {0: "1"})
    second.save()
    assert texts(second.list) == texts(Window().list) == ["7"] and "'7'" in second.problems[0]
    second.list.correct(sheet.id, {0: "9"})
    for window in (second, first):
        window.save()
    assert texts(first.list) == ["9"]
    first.list.remove([sheet.id])
    for window in (first, second):
        window.save()
    assert second.list.snapshot() == Window().list.snapshot() == ({}, {})


def test_a_page_that_two_windows_add_at_once_is_listed_once():
    windows = Window(), Window()
    for window in windows:
        window.list.place(plain("1"))
    for window in windows * 3:
        window.save()
    assert [texts(each.list) for each in (*windows, Window())] == [["1"]] * 3


@pytest.mark.parametrize(
    "record", ["'{'", "NULL", "'[]'", "x'ff00'", "replace(record, '0.0', '[]')"]
)
def test_one_damaged_row_hides_no_other(home, record):
    Window(spoilt := plain("1"), plain("2", "b.png"))
    run(home, f"UPDATE sheets SET record = {record} WHERE key = '{spoilt.id}'")
    window = Window()
    assert texts(window.list) == ["2"] and "One damaged row" in window.problems[0]
    assert not Window().problems


def test_a_damaged_row_of_format_1_hides_no_other(home):
    script = (FIXTURES / "readings-format-1.sql").read_text(encoding="utf-8")
    run(home, f"{script} UPDATE readings SET entry = '{{' WHERE digest = 'cd'")
    window = Window()
    assert texts(window.list) == ["041"] and "One damaged row" in window.problems[0]


@pytest.mark.parametrize("start", [0, 60, 100])
def test_a_damaged_header_is_set_aside_and_saving_goes_on(home, start):
    window = Window(sheet := plain("1?"))
    with (home / "readings.sqlite").open("r+b") as file:
        file.seek(start)
        file.write(b"oops")
    window.list.correct(sheet.id, {0: "7"})
    window.save()
    (kept,) = home.glob("readings-damaged-*")
    assert kept.name in window.problems[0] and texts(Window().list) == ["7"]


def test_a_newer_list_is_left_alone(home):
    run(home, "PRAGMA user_version = 3")
    with pytest.raises(BadFile, match="newer"):
        Window()


def test_the_command_line_gets_the_corrections_of_some_files(tmp_path):
    sheets = [plain("1?", str(tmp_path / folder / "a.png")) for folder in ("in", "inside")]
    window = Window(*sheets)
    window.list.correct(sheets[0].id, {0: "7"})
    window.save()
    assert [each.text for each in saved_reviews()[0]] == ["7", "1"]
    assert [each.text for each in saved_reviews([tmp_path / "in"])[0]] == ["7"]
    with pytest.raises(BadFile, match="elsewhere"):
        saved_reviews([tmp_path / "elsewhere"])
