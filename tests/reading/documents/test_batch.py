import os

import pytest

from digitpad.core.errors import BadSetting
from digitpad.core.folders import bundled
from digitpad.reading.documents.batch import Batch, read_pages
from digitpad.reading.documents.file_list import list_files
from digitpad.reading.documents.forms.form_file import load_form
from digitpad.reading.documents.journal import Journal, stamp
from digitpad.reading.documents.page_reader import PageReader
from tests.reading.written import picture


@pytest.fixture
def files(tmp_path):
    for name in "1.pdf", "3.tif":
        first, *rest = (picture(text) for text in ("61", "792", "30"))
        first.save(tmp_path / name, save_all=True, append_images=rest)
    (tmp_path / "2.png").write_text("no picture")
    return sorted(tmp_path.glob("*.*"))


def test_a_folder_is_listed_in_natural_order_and_the_rest_is_named(tmp_path):
    (tmp_path / "more").mkdir()
    for name in ("10.png", "2.JPG", "more/1.pdf", "notes.txt", "._2.JPG"):
        (tmp_path / name).touch()
    picture("1").save(tmp_path / "scan", "PNG")
    listing = list_files([tmp_path])
    listed = [path.relative_to(tmp_path).as_posix() for path in listing.files]
    assert listed == ["2.JPG", "10.png", "more/1.pdf", "scan"]
    assert sorted(each.rpartition(os.sep)[2] for each in listing.skipped) == [
        "._2.JPG: it is hidden.",
        "notes.txt: it is not a picture or a PDF.",
    ]


def test_pages_are_read_only_when_asked_for_and_keep_no_pixels(files):
    pages = read_pages(files)
    first = next(pages)
    assert first.text == "61" and all(each.ink is None for each in first.characters)
    files[2].unlink()
    assert [page.text or page.error[:11] for page in pages] == ["792", "30", *["Cannot read"] * 2]


def test_a_name_that_the_system_refuses(tmp_path):
    (page,) = read_pages(tmp_path / ("n" * 5000))
    assert page.error.startswith("Cannot read")


def test_processes_give_the_same_pages_in_order(files):
    assert list(Batch(files, PageReader(), jobs=2)) == list(read_pages(files))


def test_a_cluster_gives_the_same_pages_without_the_files(files, monkeypatch):
    distributed = pytest.importorskip("distributed")
    sample = bundled("resources/samples/form")
    sheets, form = [sample / "sheets" / "2-photo.jpg"], load_form(sample / "form.json")
    wanted, rows, read = (
        list(read_pages(files)),
        list(read_pages(sheets, form=form)),
        PageReader.read,
    )

    def read_content(reader, source, **named):
        assert not isinstance(source, str) and (reader.form_picture or not reader.form)
        return read(reader, source, **named)

    monkeypatch.setattr(PageReader, "read", read_content)
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as own:
        assert list(Batch(files, PageReader(), scheduler=own.scheduler_address)) == wanted
        assert list(Batch(sheets, PageReader(form=form), scheduler=own.scheduler_address)) == rows


def test_a_journal_gives_back_whole_pages_of_the_same_job_only(files, home):
    page, mark = PageReader().read(files[0]), stamp(files[0], 1)
    Journal(files, PageReader()).add(mark, page)
    assert Journal(files, PageReader()).page(mark) == page
    assert Journal(files, PageReader(turn=180)).page(mark) is None
    (path,) = (home / "batches").iterdir()
    path.write_bytes(path.read_bytes()[:-20])
    assert Journal(files, PageReader()).page(mark) is None


def test_a_turn_must_be_in_quarters():
    with pytest.raises(BadSetting, match="not by 45"):
        read_pages("a.png", turn=45)
