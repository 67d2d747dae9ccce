from pathlib import Path

import openpyxl
import pytest

from digitpad.core.folders import bundled
from digitpad.reading.documents.page import Page
from digitpad.reading.documents.page_reader import PageReader
from digitpad.reading.numbers.result import Number
from tests.reading.documents.make_sample_form import NAMES, SCRIPTS
from tests.reading.written import picture


def test_bad_files_are_named_and_the_rest_are_read(command, tmp_path):
    picture("007").save(tmp_path / "3.png")
    (tmp_path / "1.png").write_text("not a picture")
    (tmp_path / "2.png").write_bytes((tmp_path / "3.png").read_bytes()[:300])
    outcome = command("read", tmp_path, "--json", "--csv", tmp_path / "out.csv")
    text, cut, good = outcome.json
    assert outcome.status == 1 and set(text) == set(cut) == {"file", "page", "error"}
    assert "1.png: it is not a PNG" in text["error"] and "2.png: it is cut short" in cut["error"]
    assert (good["text"], good["sure"]) == ("007", True)
    assert [len(character["box"]) for character in good["characters"]] == [4, 4, 4]
    assert "'007" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_a_workbook_leaves_an_ambiguous_number_out_until_told(command, tmp_path, monkeypatch):
    number = Number("25.441", None, 0.99, True, (0, 0, 9, 9))
    page = Page("25.441", 0.99, True, numbers=(number,), file="a.png")
    monkeypatch.setattr(PageReader, "read", lambda *_: page)
    picture("1").save(tmp_path / "a.png")
    for flags, number in ([], None), (["--thousands"], 25441), (["--decimals"], 25.441):
        outcome = command("read", tmp_path / "a.png", "--xlsx", tmp_path / "out.xlsx", *flags)
        assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["C2"].value == number
        assert ("--thousands" in outcome.err) == (number is None)


def test_each_file_gets_one_line(command, tmp_path):
    picture("12\n34").save(tmp_path / "a.png")
    outcome = command("read", tmp_path / "a.png")
    assert (outcome.status, outcome.out) == (0, f"{tmp_path / 'a.png'}: 12 | 34\n")


def test_a_folder_without_pictures(command, tmp_path):
    outcome = command("read", tmp_path)
    assert (outcome.status, outcome.err) == (1, f"There are no pictures in {tmp_path}.\n")


def test_the_samples(command):
    results = command("read", *sorted(bundled("resources/samples").glob("[npr]*.*")), "--json").json
    assert {Path(result["file"]).stem: result["text"] for result in results} == {
        "notebook": "12.50 007\n24/12\n-38 916",
        "photo": "4096\n2517",
        "register": "258",
    }


def test_every_page_gets_an_entry_and_what_is_no_picture_is_named(command, tmp_path):
    first, second = picture("61805"), picture("792")
    first.save(tmp_path / "scans.pdf", save_all=True, append_images=[second])
    (tmp_path / "notes.txt").write_text("792")
    outcome = command("read", tmp_path, "--json")
    assert [(each["page"], each["text"]) for each in outcome.json] == [(1, "61805"), (2, "792")]
    (number,) = outcome.json[1]["numbers"]
    assert set(number) == {"text", "value", "confidence", "sure", "box"} and number["value"] == 792
    assert outcome.status == 0 and "notes.txt: it is not a picture" in outcome.err


def test_within_reads_a_part(command, tmp_path):
    page = picture("12\n34")
    page.save(tmp_path / "a.png")
    lower = f"0,{page.height // 2},{page.width},{page.height}"
    assert command("read", tmp_path / "a.png", "--within", lower, "--json").json[0]["text"] == "34"
    for bad in "1,2,3", "a,b,c,d", "9,0,1,5", "0,0,inf,5":
        outcome = command("read", tmp_path / "a.png", "--within", bad)
        assert outcome.status == 1 and outcome.err.startswith("--within takes")


@pytest.mark.parametrize("option", ["--csv", "--xlsx"])
@pytest.mark.parametrize(
    ("name", "kind"), [("scan.pdf", "PDF"), ("scan", "PDF"), ("photo.csv", "JPEG")]
)
def test_an_export_never_replaces_a_scan(command, tmp_path, option, name, kind):
    picture("7").save(tmp_path / name, kind)
    picture("7").save(tmp_path / "a.jpg")
    before = (tmp_path / name).read_bytes()
    assert command("read", option, tmp_path / name, tmp_path / "a.jpg").status == 1
    assert (tmp_path / name).read_bytes() == before


def test_an_export_never_replaces_an_input(command, tmp_path):
    (form := tmp_path / "form.json").write_text("{}")
    outcome = command("read", "a.png", "--form", form, "--csv", form)
    assert "given twice" in outcome.err and form.read_text() == "{}"


def test_an_interrupted_batch_goes_on_with_the_same_rows(command, tmp_path, monkeypatch, home):
    (scans := tmp_path / "scans").mkdir()
    for text in "123":
        picture(text).save(scans / f"{text}.png")
    whole, read, seen = command("read", scans, "--json").json, PageReader.read, []

    def interrupted(reader, file, page):
        seen.append(Path(file).stem)
        if seen == ["1", "2", "3"]:
            raise KeyboardInterrupt
        return read(reader, file, page)

    monkeypatch.setattr(PageReader, "read", interrupted)
    assert command("read", scans, "--json").status == 130
    picture("2").save(scans / "2.png")  # a file that has changed since is read again
    assert command("read", scans, "--json").json == whole
    assert seen[3:] == ["2", "3"] and not list((home / "batches").iterdir())


def test_the_sample_form_to_a_workbook(command, tmp_path):
    sample, out = bundled("resources/samples/form"), tmp_path / "marks.xlsx"
    outcome = command("read", sample / "sheets", "--form", sample / "form.json", "--xlsx", out)
    assert outcome.status == 0 and outcome.out.count("does not hold: q1 + q2") == 1
    headings, *rows = openpyxl.load_workbook(out).active.values
    read = [[row[headings.index(name)] for name in NAMES] for row in rows]
    assert read == [
        [who, *(int(each) if each else None for each in rest)] for who, *rest in SCRIPTS
    ]


def test_a_table_keeps_its_blanks_in_place(command):
    (entry,) = command("read", bundled("resources/samples/table.jpg"), "--tables", "--json").json
    (table,) = entry["tables"]
    cells = [cell for row in table["cells"] for cell in row]
    assert len({len(row) for row in table["cells"]}) == 1 and any(not c["text"] for c in cells)
    assert entry["numbers"] and all(number in cells for number in entry["numbers"])
