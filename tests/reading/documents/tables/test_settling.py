"""Column shapes and totals, on readings that are given."""

import numpy as np
import pytest

from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.tables.offer import looks_like_table
from digitpad.reading.documents.tables.settling import settle
from digitpad.reading.documents.tables.totals import find_totals
from digitpad.reading.numbers.notation import number_in
from digitpad.reading.numbers.result import Alternative, Number


def number(text, box=(0, 0, 1, 1)):
    """`7|1` is an unsure 7 that may be a 1."""
    texts = text.split("|")
    listed = tuple(map(Alternative, texts, (0.6, 0.35) if len(texts) > 1 else (0.99,)))
    return Number(
        texts[0], number_in(texts[0]), listed[0].probability, len(texts) == 1, box, listed
    )


def settled(*columns, types=None):
    read = {
        (row, column): number(text)
        for column, texts in enumerate(columns)
        for row, text in enumerate(texts.split())
    }
    return settle(read, len(columns[0].split()), types or [None] * len(columns))


def test_a_lost_comma_is_restored():
    table = settled("21,4 19,8 23,0 284 25,1 22,7 20,3")
    assert (table.cells[3, 0].text, table.cells[3, 0].value) == ("28,4", 28.4)
    assert table.types == (FieldType(decimals=1),)


def test_most_commas_may_be_too_faint_to_see():
    cells = settled("214 19,8 230 284 25,1 227 203 24,6 219 263").cells
    assert all(19 < cell.value < 29 for cell in cells.values())


@pytest.mark.parametrize(
    "column", ["12 12.5 13 14 13.5 15 11", "214 198 230 284 251", "3.50 12 7.25 100 25 8 4.99"]
)
def test_what_is_plainly_written_stays(column):
    assert [cell.text for cell in settled(column).cells.values()] == column.split()


def test_a_column_of_unlike_things_is_not_forced_into_one_shape():
    column = "120 5.3 66 1.55 7.2 99 1.09 11.5 142 74 1.31 13.6"
    assert [cell.text for cell in settled(column).cells.values()] == column.split()


def test_rows_have_the_shapes_where_each_is_one_kind_of_thing():
    days = [f"{36 + d % 3}.{d} {68 + 3 * d} {115 + 2 * d} 1.{20 + d} {15 + d}" for d in range(7)]
    days[2] = days[2].replace("38.2", "382")
    cells = settled(*days).cells
    assert [cells[row, 2].text for row in range(5)] == ["38.2", "74", "119", "1.22", "17"]


def test_the_size_of_the_others_chooses_among_readings():
    assert settled("21.4 19.8 23.0 78.4|28.4 25.1 22.7").cells[3, 0].text == "28.4"


def test_the_odd_one_out_is_doubted_and_not_changed():
    cells = settled("21 19 23 2841 25 22 24").cells
    assert (cells[3, 0].text, cells[3, 0].sure) == ("2841", False)
    assert sum(cell.sure for cell in cells.values()) == 6


def test_a_row_of_years_keeps_its_own_shape():
    cells = settled(*(f"{year} 4.72 6.12 .55 1.19 3.72 2.06" for year in (1941, 1946, 1951))).cells
    assert [cells[0, column].text for column in range(3)] == ["1941", "1946", "1951"]


def test_a_mark_before_three_digits_among_whole_numbers_is_for_thousands():
    assert settled("856 1,234 990 2,051 1,400").cells[1, 0].value == 1234


def test_a_type_that_the_user_sets_is_kept():
    table = settled("214 198 230 284", types=[kind := FieldType(decimals=1, max=50)])
    assert (table.types, table.cells[0, 0].text) == ((kind,), "21.4")


def test_a_total_chooses_a_likely_reading():
    table = settled("31 47|41 26 38 136", "52 18 33 45 148")
    assert [total.place for total in table.totals] == [(4, 0), (4, 1)]
    assert table.cells[1, 0].text == "41"


def test_a_wrong_total_is_named_and_no_digit_is_invented():
    columns = "31 41 26 38 146", "52 18 33 45 148", "27 64 19 40 150"
    table = settled(*columns)
    values = [[table.cells[row, column].value for column in range(3)] for row in range(5)]
    assert values == np.array([each.split() for each in columns], float).T.tolist()
    failures = [total.failure(values) for total in table.totals]
    assert failures == ["Column 1 adds up to 136, not 146", None, None]


def test_subtotals_and_row_totals_are_noticed():
    rng = np.random.default_rng(0)
    first, second = rng.integers(5, 90, (2, 3, 4)).astype(float)
    values = np.vstack([first, first.sum(0), second, second.sum(0), first.sum(0) + second.sum(0)])
    totals = find_totals(np.column_stack([values, values.sum(1)]))
    found = {total.place: total.terms for total in totals if total.place[1] == 0}
    assert {place: [row for row, _ in terms] for place, terms in found.items()} == {
        (3, 0): [0, 1, 2],
        (7, 0): [4, 5, 6],
        (8, 0): [3, 7],
    }
    assert sum(total.terms[0][0] == total.place[0] for total in totals) == 9


def test_totals_are_seldom_seen_where_there_are_none():
    rng = np.random.default_rng(0)
    tables = [
        rng.integers(0, rng.choice([10, 100, 1000]), rng.integers((4, 1), (25, 9))).astype(float)
        for _ in range(200)
    ]
    assert sum(bool(find_totals(values)) for values in tables) <= 2


def test_a_table_is_offered_for_rows_and_columns_only():
    def at(places):
        return [number("12", (x, y, x + 40, y + 20)) for x, y in places]

    assert looks_like_table(at((90 * c, 40 * r + 5 * c) for r in range(4) for c in range(3)))
    assert not looks_like_table(at((90 * c, 0) for c in range(12)))
    assert not looks_like_table(at((0, 40 * r) for r in range(12)))
