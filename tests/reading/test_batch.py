import csv

import pytest

from digitpad.core.progress import Cancelled
from digitpad.reading.batch import FileReading, export_csv, list_pictures, read_files
from digitpad.reading.result import Reading
from tests.reading.written import picture


def test_a_folder_is_listed_in_natural_order_without_other_files(tmp_path):
    (tmp_path / "more").mkdir()
    for name in ("10.png", "2.JPG", "more/1.heic", "notes.txt", "._2.JPG"):
        (tmp_path / name).touch()
    listed = [path.relative_to(tmp_path).as_posix() for path in list_pictures([tmp_path])]
    assert listed == ["2.JPG", "10.png", "more/1.heic"]


def test_a_batch_reports_each_result_keeps_no_pixels_and_can_be_cancelled(tmp_path):
    picture("42").save(tmp_path / "a.png")
    seen = []

    def watch(progress):
        seen.append(progress.partial)
        if progress.done == 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_files([tmp_path / "a.png"] * 4, watch=watch)
    assert [result.reading.text for result in seen] == ["42", "42"]
    assert all(character.ink is None for character in seen[0].reading.characters)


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


def test_a_name_that_the_system_refuses(tmp_path):
    (result,) = read_files(list_pictures([tmp_path / ("n" * 5000)]))
    assert result.error.startswith("Cannot read")
