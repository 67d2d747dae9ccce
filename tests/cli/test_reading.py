from pathlib import Path

import openpyxl

from digitpad.core.folders import bundled
from digitpad.reading.documents import batch
from digitpad.reading.numbers.result import Reading
from tests.reading.written import picture


def test_bad_files_are_named_and_the_rest_are_read(command, tmp_path):
    picture("007").save(tmp_path / "3.png")
    (tmp_path / "1.png").write_text("not a picture")
    (tmp_path / "2.png").write_bytes((tmp_path / "3.png").read_bytes()[:300])
    outcome = command("read", tmp_path, "--json", "--csv", tmp_path / "out.csv")
    text, cut, good = outcome.json
    assert outcome.status == 1 and set(text) == set(cut) == {"file", "error"}
    assert "1.png: it is not a PNG" in text["error"] and "2.png: it is cut short" in cut["error"]
    assert (good["text"], good["sure"]) == ("007", True)
    assert [len(character["box"]) for character in good["characters"]] == [4, 4, 4]
    assert "'007" in (tmp_path / "out.csv").read_text(encoding="utf-8")


def test_a_workbook_leaves_an_ambiguous_number_out_until_told(command, tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "read", lambda *_: Reading("25.441", 0.99, True))
    for flags, number in ([], None), (["--thousands"], 25441), (["--decimals"], 25.441):
        outcome = command("read", "a.png", "--xlsx", tmp_path / "out.xlsx", *flags)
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
    results = command("read", bundled("resources/samples"), "--json").json
    assert {Path(result["file"]).stem: result["text"] for result in results} == {
        "notebook": "12.50 007\n24/12\n-38 916",
        "photo": "4096\n2517",
        "register": "258",
    }
