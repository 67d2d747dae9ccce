"""Files of several pages, and the odd ones that scanners and phones give."""

import io
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image, features

from digitpad.core.errors import BadFile, TooLarge
from digitpad.ink import pictures
from digitpad.ink.pictures import Picture, count_pages, is_picture_file, one_page

PAGES = [np.kron(np.arange(6).reshape(2, 3) == k, np.full((32, 32), 255, "u1")) for k in range(3)]


def saved(path):
    first, *rest = map(Image.fromarray, PAGES)
    first.save(path, save_all=True, append_images=rest, resolution=300)
    return path


def is_near(picture, pixels):
    return np.abs(np.asarray(picture.image()).astype(int) - pixels).mean() < 2


def pdf_of(objects, trailer=""):
    body = "".join(f"{at} 0 obj {each} endobj\n" for at, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer <</Root 1 0 R {trailer}>>\n%%EOF".encode()


@pytest.mark.parametrize("suffix", ["pdf", "tif"])
def test_each_page_has_its_own_pixels_on_any_thread_and_alone(tmp_path, suffix):
    path = saved(tmp_path / f"scans.{suffix}")
    assert count_pages(path) == Picture(path).pages == 3
    with ThreadPoolExecutor(3) as threads:
        assert all(threads.map(lambda k: is_near(Picture(path, page=k), PAGES[k]), [0, 1, 2] * 5))
    assert Picture(io.BytesIO(one_page(path, 2))).image() == Picture(path, page=2).image()
    with pytest.raises(BadFile):
        Picture(path, page=3)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270, -90])
def test_quarter_turns_before_and_after_decoding(tmp_path, degrees):
    for path in saved(tmp_path / "a.pdf"), saved(tmp_path / "a.tif"):
        turned, wanted = Picture(path).turned(degrees), np.rot90(PAGES[0], degrees // 90)
        assert turned.size == wanted.shape[::-1] and is_near(turned, wanted)
        assert is_near(turned.turned(-degrees), PAGES[0])


def test_the_pages_before_a_cut_in_a_tiff_are_kept(tmp_path):
    path = saved(tmp_path / "cut.tif")
    path.write_bytes(path.read_bytes()[:9000])
    assert count_pages(path) > 1 and is_near(Picture(path), PAGES[0])
    with pytest.raises(BadFile, match="cut short"):
        Picture(path, page=1)


def test_a_pdf_that_is_damaged_locked_or_too_large(tmp_path, monkeypatch):
    path = saved(tmp_path / "a.pdf")
    monkeypatch.setattr(pictures, "MAX_PAGES", 2)
    with pytest.raises(TooLarge, match=r"a\.pdf: it has over 2 pages"):
        count_pages(path)
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(BadFile, match=r"a\.pdf: it is cut short or damaged"):
        Picture(path)
    catalogue = ["<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>"]
    page, key = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>", "<" + "ab" * 32 + ">"
    lock = f"<</Filter/Standard/V 1/R 2/P -4/O {key}/U {key}>>"
    path.write_bytes(pdf_of([*catalogue, page, lock], f"/Encrypt 4 0 R/ID[{key}{key}]"))
    with pytest.raises(BadFile, match=r"a\.pdf: it is locked"):
        Picture(path)
    with pypdfium2.PdfDocument.new() as poster:
        poster.new_page(14400, 14400)
        poster.save(path)
    with pytest.raises(TooLarge, match="100 megapixels"):
        Picture(path)


@pytest.mark.parametrize(
    "orientation", [(3, 1, b"\6\0\0\0"), (2, 2, b"6\0\0\0"), (1, 1, b"\6\0\0\0")]
)
def test_oddly_typed_exif_tags(tmp_path, orientation):
    tags = struct.pack("<HHI4s", 274, *orientation) + struct.pack("<HHI4s", 282, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + tags + bytes(4)
    Image.fromarray(np.rot90(PAGES[0])).save(tmp_path / "odd.jpg", exif=exif)
    picture = Picture(tmp_path / "odd.jpg")
    assert picture.size == (96, 64) and is_near(picture, PAGES[0])


@pytest.mark.skipif(not features.check("avif"), reason="this Pillow has no AVIF")
def test_avif(tmp_path):
    Image.fromarray(PAGES[0]).save(tmp_path / "a.avif", speed=10)
    assert is_near(Picture(tmp_path / "a.avif"), PAGES[0])


def test_a_heic_without_a_decoder_says_what_to_do(monkeypatch):
    monkeypatch.setattr(pictures, "_formats", lambda: ["PNG", "JPEG"])
    path = Path(__file__).parents[1] / "reading" / "fixtures" / "30758.heic"
    assert is_picture_file(path)
    with pytest.raises(BadFile, match=r"no decoder for HEIC.*pillow-heif"):
        Picture(path)


@pytest.mark.parametrize("text", ["", "BMI,age\n22,40\n" * 9, "P1 P2\n1 2\n", "file,text\n"])
def test_text_that_begins_like_a_picture_is_none(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert not is_picture_file(tmp_path / "a.csv")
