import shutil

import pytest
from PIL import Image

from digitpad.reading.documents.page import Page
from digitpad.reading.review import intake
from digitpad.reading.review.sheet import Method, Sheet
from tests.reading.review.sheets import listing, texts


@pytest.fixture
def read(monkeypatch):
    """The pages that were read. Each says its own shade of grey."""
    seen = []

    def read_page(file, page, *_):
        seen.append((file, page))
        try:
            with Image.open(file) as image:
                image.seek(page - 1)
                shade = str(image.getpixel((0, 0)))
                return Page(shade, 0.5, False, file=file, page=page, size=image.size)
        except OSError:
            return Page.failed(file, f"Cannot read {file}.", page)

    monkeypatch.setattr(intake, "read_page", read_page)
    return seen


def scan(path, *shades):
    first, *rest = (Image.new("L", (4, 4), shade) for shade in shades)
    first.save(path, save_all=True, append_images=rest)


def placing(listed):
    return lambda news: isinstance(news.partial, Sheet) and listed.place(news.partial)


def take(listed, *paths):
    sheets = [each.sheet for each in listed.in_order()]
    return intake.Intake(Method(), sheets).read(paths, placing(listed))


def again(listed):
    sheets = [(each.sheet, each.sheet.method) for each in listed.in_order()]
    return intake.read_again(sheets, None, placing(listed))


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "scans").mkdir()
    scan(folder / "a.tif", 1, 2)
    scan(folder / "b.tif", 3)
    return folder


@pytest.fixture
def listed(read, folder):
    take(listed := listing(), folder)
    listed.correct(listed.in_order()[1].sheet.id, {0: "7"})
    return listed


def test_a_renamed_folder_keeps_its_rows_and_is_not_read_again(read, listed, folder):
    assert not take(listed, folder.rename(folder.with_name("renamed")))
    assert texts(listed) == ["1", "7", "3"] and len(read) == 3
    assert all("renamed" in each.sheet.file for each in listed.in_order())


def test_files_that_swap_names_keep_their_corrections(listed, folder):
    for old, new in ("ac", "ba", "cb"):
        (folder / f"{old}.tif").rename(folder / f"{new}.tif")
    take(listed, folder)
    assert texts(listed) == ["1", "7", "3"] and listed.in_order()[0].sheet.file.endswith("b.tif")


def test_readings_stay_while_their_files_are_away_or_spoilt(listed, folder):
    (folder / "a.tif").unlink()
    (folder / "b.tif").write_text("spoilt")
    away, spoilt = again(listed)
    assert "a.tif is away" in away and "b.tif has changed" in spoilt
    assert len(take(listed, folder / "a.tif", folder / "b.tif")) == 2
    assert texts(listed) == ["1", "7", "3"]


def test_readings_stay_when_what_reads_them_is_away(listed, monkeypatch):
    failed = Page.failed("a.tif", "The form's picture is away.")
    monkeypatch.setattr(intake, "read_page", lambda *_: failed)
    assert again(listed) == [failed.error] and texts(listed) == ["1", "7", "3"]


def test_another_picture_under_an_old_name_gets_no_correction(listed, folder):
    scan(folder / "a.tif", 9)
    take(listed, folder)
    assert texts(listed) == ["9", "3"]


def test_copies_and_files_that_are_no_pictures_are_named(listed, folder):
    shutil.copy(folder / "b.tif", folder / "c.tif")
    (folder / "notes.txt").write_text("hello")
    (folder / "d.png").write_text("cut short")
    skipped, copied = take(listed, folder)
    assert "notes.txt" in skipped and "c.tif is a copy of" in copied
    assert texts(listed) == ["1", "7", "3", "3", ""]
