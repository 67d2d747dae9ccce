import csv

import openpyxl
import pytest
from PIL import Image

from digitpad.core.errors import BadFile
from digitpad.reading.review import exports
from digitpad.reading.review.review import Review
from tests.reading.review.sheets import FORM, filled, listing, plain, table, unreadable


@pytest.fixture
def rows(tmp_path):
    def rows(reviews):
        exports.export_csv(tmp_path / "out.csv", reviews)
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    return rows


@pytest.fixture
def book(tmp_path):
    def book(reviews, thousands=None):
        exports.export_workbook(tmp_path / "out.xlsx", reviews, thousands)
        return openpyxl.load_workbook(tmp_path / "out.xlsx")

    return book


def corrected(sheet, texts):
    listed = listing(sheet)
    listed.correct(sheet.id, texts)
    return listed.reviews[sheet.id]


def shaded(sheet):
    return [cell.coordinate for row in sheet for cell in row if cell.fill.patternType]


def test_plain_readings_keep_their_columns_and_give_nothing_to_alter_or_run(rows):
    texts = ["42", "007", "12.50", "3/4", "-5", "1234567890123456", ""]
    reviews = [Review(plain(text)) for text in texts]
    reviews += [corrected(plain("7?", "=1+1.png"), {0: "=2+2"}), corrected(plain("7?"), {0: "7"})]
    head, *read, typed, agreed, skipped = rows([*reviews, corrected(unreadable(), {0: ""})])
    assert head == ["file", "text", "confidence", "sure", "corrected", "error"]
    assert [row[1] for row in read] == ["42", *(f"'{text}" for text in texts[1:-1]), ""]
    assert read[0] == ["a.png", "42", "0.99", "yes", "no", ""]
    assert typed == ["'=1+1.png", "'=2+2", "", "yes", "yes", ""]
    assert agreed[3:5] == ["yes", "no"] and skipped[3:] == ["no", "no", "Cannot read b.png."]
    assert [row[-1] for row in rows([Review(plain("1", page=2))])] == ["page", "2"]


def test_a_workbook_has_the_text_as_written_and_the_number_beside_it(book):
    texts = ["007", "12,50", "3/4", "=2+2", "{=1}", "4096\n2517"]
    readings, numbers = book([Review(plain(text, f"{text[0]}\udce9.png")) for text in texts])
    head = ["file", "text", "number", "confidence", "sure", "corrected", "error", "path"]
    assert [cell.value for cell in readings[1]] == head
    assert [cell.value for cell in readings["B"]] == ["text", *texts]
    assert {cell.data_type for cell in readings["A"] + readings["B"]} == {"s"}
    assert [cell.value for cell in readings["C"]] == ["number", 7, 12.5, None, None, None, None]
    assert readings["B7"].alignment.wrap_text and readings.row_dimensions[7].height == 30
    assert [cell.value for cell in numbers["D"]][-2:] == [4096, 2517]


def test_a_form_is_a_row_with_its_doubts_and_failed_checks(book, rows):
    reviews = [
        Review(filled("007", "012?", "", "12")),
        corrected(filled("010", "1", "2", "4"), {1: "1", 2: "2", 3: "400"}),
        Review(unreadable(form=FORM)),
    ]
    (sheet,) = book(reviews)
    head, doubted, wrong, refused = sheet.values
    assert sheet.title == "votes" and head[:6] == ("file", "page", "id", "yes", "no", "valid")
    assert doubted == ("form.png", 1, "007", 12, None, 12, "yes", None, None)
    assert wrong[7] == "yes + no = valid; valid: 400 is over 300"
    assert refused[-1] == "Cannot read b.png." and shaded(sheet) == ["D2", "C4", "D4", "E4", "F4"]
    assert rows(reviews)[1] == ["form.png", "1", "'007", "12", "", "12", "yes", "", ""]


def test_each_table_is_a_worksheet_of_real_numbers_under_its_headings(book, rows):
    lines = "=Jan|2024|sum", "-.50|1,25?|0.75", "|2|3", "-.50|3.25|3.75"
    reviews = [Review(table(*lines, headings=1, totals=True, file="a:b.png"))] * 2
    first, second = book(reviews)
    assert (first.title, second.title) == ("a b", "a b (2)")
    assert list(first.values)[:3] == [("=Jan", 2024, "sum"), (-0.5, 1.25, 0.75), (None, 2, 3)]
    assert first["A1"].data_type == "s" and first["A2"].number_format == "0.00"
    notes = [cell.value for cell in first["A"]][5:]
    assert notes[0] == "From a:b.png, page 1" and "Row 3 adds up to 2, not 3" in notes[2]
    assert "B2" in shaded(first) and "A2" not in shaded(first)
    head, line, *_ = rows(reviews)
    assert head[:7] == ["file", "page", "table", "row", "'=Jan", "2024", "sum"]
    assert line[3:8] == ["2", "-0.50", "1.25", "0.75", "2024"]
    assert "\t-0,50\t1,25\t" in exports.clipboard_text(reviews, ",")


@pytest.mark.parametrize(
    ("others", "thousands", "value"),
    [
        (["4.72"], None, 25.441),
        (["12,50"], None, 25441),
        (["1.234.567"], None, 25441),
        (["1,234,567"], None, 25.441),
        (["4.72", "12,50"], None, None),
        (["7"], None, None),
        (["4.72"], True, 25441),
    ],
)
def test_the_batch_settles_its_decimal_mark(book, others, thousands, value):
    reviews = [Review(plain(text)) for text in ["25.441", *others]]
    assert book(reviews, thousands).active["C2"].value == value
    assert exports.unsettled_mark(reviews) == ("25.441" if value is None else None)


def test_no_scan_is_overwritten(tmp_path):
    Image.new("L", (4, 4)).save(tmp_path / "scan", "PNG")
    for name in ("scan", "new.pdf"):
        with pytest.raises(BadFile, match="picture or a PDF"):
            exports.export_csv(tmp_path / name, [])
