from dataclasses import replace

import pytest

from digitpad.reading.review.review import Review
from tests.reading.review.sheets import FORM, filled, listing, plain, table, texts, unreadable


def again(sheet, other):
    return replace(other, id=sheet.id)


def test_a_correction_stays_with_its_rectangle():
    first = plain("120?", within=(0, 0, 100, 50))
    listed = listing(first)
    listed.correct(first.id, {0: "126"})
    listed.place(again(first, plain("45?", within=(0, 50, 100, 100))))
    assert texts(listed) == ["45"] and listed.reviews[first.id].doubts == [0]
    listed.place(first)
    assert texts(listed) == ["126"]


def test_a_correction_follows_its_ink_and_not_its_place_in_the_grid():
    sheet = table("1|2?", "3|4?")
    listed = listing(sheet)
    listed.correct(sheet.id, {1: "7", 3: "9"})
    (read,) = sheet.page.tables
    moved = read.grid.moved("row", 1, (0, 53)).added("row", (0, -50))
    longer = replace(table("|", "1|5", "3|4").page.tables[0], grid=moved)
    listed.place(replace(sheet, page=replace(sheet.page, tables=(longer,))))
    assert texts(listed) == ["1 7\n3 9"]
    joined = replace(table("12", "34").page.tables[0], grid=read.grid.removed("column", 1))
    listed.place(replace(sheet, page=replace(sheet.page, tables=(joined,))))
    assert texts(listed) == ["12\n34"]


def test_numbers_that_were_typed_in_are_not_doubled_once_they_are_found():
    for read, typed, found in (("12?", "12 34", "12 34"), ("5 12?", "12 34", "5 12 34")):
        listed = listing(sheet := plain(read))
        listed.correct(sheet.id, {len(read.split()) - 1: typed})
        assert texts(listed) == [found]
        listed.place(again(sheet, plain(found)))
        assert texts(listed) == [found]


def test_a_skipped_page_is_looked_at_again_once_it_can_be_read():
    listed = listing(sheet := unreadable("a.png"))
    listed.correct(sheet.id, {0: ""})
    assert listed.next_doubt() is None
    listed.place(again(sheet, plain("7?")))
    assert texts(listed) == ["7"] and listed.next_doubt() == (sheet.id, 0)


def test_doubts_are_the_unsure_cells_and_then_those_that_break_a_sum():
    first, sure, last = filled("007", "12?", "30", "47"), plain("5"), plain("1 2?", "c.png")
    listed = listing(first, sure, last)
    assert listed.next_doubt() == (first.id, 1)
    listed.correct(first.id, {1: "17"})
    assert listed.next_doubt((first.id, 1)) == (last.id, 1)
    listed.correct(first.id, {1: "12"})
    assert listed.reviews[first.id].doubts == [2, 3]
    listed.correct(first.id, {2: "30", 3: "47"})
    review = listed.reviews[first.id]
    assert not review.doubts and review.failed_checks() == ["yes + no = valid"]


def test_a_wrong_cell_is_found_where_its_row_and_its_column_fail():
    review = Review(table("1|2|3", "4|9|9", "5|7|12", totals=True))
    assert review.doubts == [4] and len(review.failures) == 2


def test_a_page_in_doubt_is_visited_although_each_of_its_numbers_is_sure():
    sheet = plain("1 2")
    assert Review(replace(sheet, page=replace(sheet.page, sure=False))).doubts == [1]


def test_a_refused_sheet_is_skipped_with_one_key_or_typed_in_whole():
    listed = listing(sheet := unreadable(form=FORM))
    assert listed.reviews[sheet.id].doubts == [0]
    listed.correct(sheet.id, {0: ""})
    assert listed.next_doubt() is None
    listed.correct(sheet.id, {0: "007"})
    assert listed.reviews[sheet.id].doubts == [1, 2, 3]


def test_undo_and_redo_take_corrections_and_readings():
    listed = listing(sheet := plain("1 2?"))
    listed.correct(sheet.id, {1: "7"})
    listed.read_anew(again(sheet, plain("3", within=(0, 0, 9, 9))))
    seen = [texts(listed)]
    for step in (listed.undo, listed.undo, listed.redo, listed.redo):
        assert step()[0] == sheet.id
        seen.append(texts(listed))
    assert seen == [["3"], ["1 7"], ["1 2"], ["1 7"], ["3"]] and listed.redo() is None


@pytest.mark.parametrize(
    ("sheet", "at", "good", "bad"),
    [
        (plain("1"), 0, ["", "19.7", "-.5", "4/27/92", "12 34\n5"], ["19o..7", "1..2", "=1+1"]),
        (table("1|Ada"), 0, ["1,234.50", "Bob 2"], ["19o..7", "1 2"]),
        (filled("007", "1", "2", "3"), 0, ["012"], ["12", "0123"]),
        (filled("007", "1", "2", "3"), 1, ["300", ""], ["301", "4.5", "x"]),
    ],
)
def test_typing_is_held_to_the_type(sheet, at, good, bad):
    cell = Review(sheet).cells[at]
    assert [text for text in good + bad if cell.problem(text)] == bad


def test_a_sum_waits_for_its_unsure_cell_and_unread_headings_come_last():
    review = Review(table("?|?|?", "1|2|3", "4|9?|9", "5|7|12", headings=1, totals=True))
    assert review.doubts == [7, 0, 1, 2] and review.next_doubt() == 7
