import io
import struct
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from digitpad.core.errors import BadData, BadFile, TooLarge
from digitpad.ink.pictures import Picture, for_display

GREYS = np.kron(np.array([[255, 0, 255], [255, 120, 255]], np.uint8), np.ones((32, 32), np.uint8))
UNDONE_BY = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    6: Image.Transpose.ROTATE_90,
    8: Image.Transpose.ROTATE_270,
}


def load_grey(source, **options):
    return np.asarray(Picture(source, **options).image())


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff"])
@pytest.mark.parametrize("orientation", UNDONE_BY)
def test_a_picture_is_turned_upright(tmp_path, suffix, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    path = tmp_path / f"turned.{suffix}"
    Image.fromarray(GREYS).transpose(UNDONE_BY[orientation]).save(path, exif=exif)
    assert Picture(path).size == (96, 64)
    assert np.abs(load_grey(path).astype(int) - GREYS).mean() < 3


def test_a_jpeg_is_decoded_small_and_again_when_more_is_wanted(tmp_path):
    Image.new("RGB", (1600, 800)).save(tmp_path / "large.jpg")
    picture = Picture(tmp_path / "large.jpg")
    assert [picture.image(scale).width for scale in (0.1, 0.5, 0.1, 3)] == [200, 800, 800, 1600]
    pixels, size = for_display(tmp_path / "large.jpg", 300)
    assert (pixels.shape, size) == ((150, 300, 3), (1600, 800))


def test_the_callers_image_is_left_as_it_was(tmp_path):
    Image.new("RGB", (1600, 800)).save(tmp_path / "large.jpg")
    with Image.open(tmp_path / "large.jpg") as image:
        for_display(image, 100)
        assert (image.size, image.mode, image.getpixel((0, 0))) == ((1600, 800), "RGB", (0, 0, 0))


@pytest.mark.parametrize(
    "array", [GREYS / 255, GREYS * 2.0, GREYS.astype("uint16") * 257, GREYS / 127.5 - 1]
)
def test_an_array_of_any_range(array):
    assert np.abs(load_grey(array).astype(int) - GREYS).max() <= 1


@pytest.mark.parametrize(
    "array", [np.zeros(5), np.zeros((0, 4)), np.zeros((4, 4, 5)), np.full((4, 4), np.nan)]
)
def test_an_array_that_is_no_picture(array):
    with pytest.raises(BadData):
        load_grey(array)


def test_an_open_file_is_called_by_the_name_given():
    with pytest.raises(BadFile, match=r"3/a\.png in digits\.zip"):
        load_grey(io.BytesIO(b"no picture"), name="3/a.png in digits.zip")


@pytest.mark.parametrize("side", [10_001, 60_000])
def test_the_limit_is_applied_before_any_pixel_is_decoded(tmp_path, side):
    path = tmp_path / "huge.png"
    Image.new("L", (1, 1)).save(path)
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(TooLarge, match=r"huge\.png.*100 megapixels"):
        load_grey(path)


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "bmp", "tiff", "gif"])
def test_a_truncated_file_is_refused(tmp_path, suffix):
    path = tmp_path / f"cut.{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (90, 90), "uint8")).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(BadFile, match=rf"cut\.{suffix}: it is cut short or damaged\.$"):
        load_grey(path)
