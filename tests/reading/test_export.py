import csv

import openpyxl

from digitpad.reading.documents.batch import FileReading
from digitpad.reading.numbers.result import Reading
from digitpad.reading.review.export import export_csv, export_workbook, table


def test_a_spreadsheet_is_given_nothing_to_alter_or_run(tmp_path):
    texts = ["42", "007", "12.50", "3/4", "-5", "1234567890123456", ""]
    results = [FileReading("a.png", Reading(text, 0.99, True)) for text in texts]
    results += [FileReading("=1+1.png", Reading("7", 0.4, False), correction="=2+2")]
    export_csv(tmp_path / "out.csv", [*results, FileReading("b.png", error="No such file.")])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        *plain, corrected, failed = csv.DictReader(file)
    assert [row["text"] for row in plain] == ["42", *(f"'{text}" for text in texts[1:-1]), ""]
    assert list(corrected.values()) == ["'=1+1.png", "'=2+2", "", "yes", "yes", ""]
    assert (failed["sure"], failed["error"]) == ("no", "No such file.")


def test_agreeing_is_no_correction_and_a_skipped_file_is_not_sure():
    agreed = FileReading("a.png", Reading("7", 0.4, False), correction="7")
    skipped = FileReading("b.png", error="No such file.", correction="")
    assert [row[3:5] for row in table([agreed, skipped])[1:]] == [["yes", "no"], ["no", "no"]]


def test_a_workbook_has_the_text_as_written_and_the_number_beside_it(tmp_path):
    texts = ["007", "12,50", "3/4", "=2+2", "{=1}"]
    results = [FileReading(f"{text[0]}\udce9.png", Reading(text, 0.5, False)) for text in texts]
    export_workbook(tmp_path / "out.xlsx", results)
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.value for cell in sheet["B"]] == ["text", *texts]
    assert {cell.data_type for cell in sheet["A"] + sheet["B"]} == {"s"}
    assert [cell.value for cell in sheet["C"]] == ["number", 7, 12.5, None, None, None]
