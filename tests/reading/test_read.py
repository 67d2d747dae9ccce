"""Pictures as people bring them."""

from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageOps

import digitpad
from digitpad.core.errors import BadData
from tests.reading.handwriting import DIGITS, line
from tests.reading.written import (
    HEIGHT,
    characters,
    grainy,
    ink,
    on_paper,
    photo,
    picture,
    register,
    ruled,
    strokes_of,
)

TEXT = "30758"
MASK = ink(strokes_of(TEXT))
PLAIN = on_paper(MASK)


def text_of(source, **options):
    return digitpad.read(source, **options).text


def bare(colour):
    image = Image.new("RGBA", MASK.size, colour)
    image.putalpha(MASK)
    return image


def test_a_clean_number_is_sure_and_each_digit_is_boxed():
    reading = digitpad.read(on_paper(ink(strokes_of(TEXT), 50, size=(420, 300), at=(90, 120))))
    assert (reading.text, reading.sure) == (TEXT, True)
    assert type(reading.sure) is bool and type(reading.confidence) is float
    for character, strokes in zip(reading.characters, characters(TEXT), strict=True):
        points = np.concatenate(strokes) * 50 / HEIGHT + (90, 120)
        assert character.box == pytest.approx([*points.min(axis=0), *points.max(axis=0)], abs=6)


@pytest.mark.parametrize(
    ("colour", "paper"),
    [("white", "black"), ("#dde", "#243b2f"), ("#2038b0", "white"), ("#c4c4c4", "#e6e6e6")],
    ids=["light on dark", "chalk", "blue ink", "faint pencil"],
)
def test_any_ink(colour, paper):
    assert text_of(grainy(on_paper(MASK, colour, paper), 2)) == TEXT


KINDS = {
    "black on transparent.png": lambda: bare("black"),
    "white on transparent.png": lambda: bare("white"),
    "grey on transparent.png": lambda: bare("black").convert("LA"),
    "transparent palette.png": lambda: bare("navy").quantize(16),
    "palette.png": lambda: PLAIN.quantize(8),
    "grey.png": lambda: PLAIN.convert("L"),
    "1-bit.tiff": lambda: PLAIN.convert("1", dither=Image.Dither.NONE),
    "16-bit.png": lambda: Image.fromarray(np.asarray(PLAIN.convert("L"), "uint16") * 200 + 5000),
    "float.tiff": lambda: Image.fromarray(np.asarray(PLAIN.convert("L"), "float32") / 255),
    "cmyk.jpg": lambda: PLAIN.convert("CMYK"),
    **{f"plain.{suffix}": PLAIN.copy for suffix in ("jpeg", "webp", "bmp", "tif", "gif", "PNG")},
}


@pytest.mark.parametrize("name", KINDS)
def test_any_mode_and_format(tmp_path, name):
    KINDS[name]().save(tmp_path / name)
    assert text_of(tmp_path / name) == TEXT


def test_heic():
    assert text_of(Path(__file__).with_name("fixtures") / "30758.heic") == TEXT


def test_a_wrong_extension(tmp_path):
    PLAIN.save(tmp_path / "really a jpeg.png", "JPEG")
    assert text_of(str(tmp_path / "really a jpeg.png")) == TEXT


def test_arrays():
    assert text_of(np.asarray(PLAIN)) == text_of(np.asarray(MASK) / 255) == TEXT


@pytest.mark.parametrize("size", [(4000, 3000), (8160, 6120)], ids=["12 MP", "50 MP"])
def test_a_phone_photo(tmp_path, size):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    on_its_side = photo("4096\n2517").convert("L").transpose(Image.Transpose.ROTATE_90)
    on_its_side.resize(size[::-1], Image.Resampling.NEAREST).save(tmp_path / "p.jpg", exif=exif)
    reading = digitpad.read(tmp_path / "p.jpg")
    assert reading.text == "4096\n2517"
    assert reading.characters[0].box[0] / size[0] == pytest.approx(0.285, abs=0.03)


@pytest.mark.parametrize(("step", "squared"), [(62, False), (30, False), (26, True), (55, True)])
def test_ruled_and_squared_paper(step, squared):
    mask = ink(strokes_of(TEXT), size=(480, 260), at=(110, 96))
    assert text_of(on_paper(mask, "#223", ruled(mask.size, step, squared))) == TEXT


def test_specks():
    page = on_paper(ink(strokes_of(TEXT), size=(480, 260), at=(110, 96)))
    for place in np.random.default_rng(1).uniform(0, page.size, (40, 2)):
        ImageDraw.Draw(page).circle(tuple(place), 1, "#333")
    assert text_of(page) == TEXT


@pytest.mark.parametrize(
    "extra",
    [
        line((-30, 245), (860, 238)),
        line((900, 195), (904, 198)),
        line((-90, -70), (950, -70), (950, 270), (-90, 270), (-90, -70)),
    ],
    ids=["underline", "full stop", "box"],
)
def test_marks_around_a_number(extra):
    assert text_of(on_paper(ink([*strokes_of(TEXT), extra]))) == TEXT


@pytest.mark.parametrize("text", ["7", "41", "116", "258"])
def test_a_row_number_in_a_register(text):
    assert text_of(register(text)) == text


def test_small_writing_on_a_large_page():
    page = on_paper(ink(strokes_of("2051"), 36, size=(1700, 2300), at=(1100, 1700)))
    assert text_of(page) == "2051"


@pytest.mark.parametrize("side", [16, 28])
@pytest.mark.parametrize("digit", DIGITS)
def test_a_crop_with_no_margin(digit, side):
    mask = ink(DIGITS[digit], 100, 0.11)
    assert text_of(ImageOps.pad(mask.crop(mask.getbbox()), (side, side))) == str(digit)


def test_touching_digits():
    assert text_of(on_paper(ink(strokes_of("206839", gap=-4)))) == "206839"


def test_a_digit_in_two_pieces():
    mask = ink(strokes_of("808"), at=(20, 20))
    ImageDraw.Draw(mask).line([(0, 52), (mask.width, 50)], 0, 3)
    assert text_of(on_paper(mask)) == "808"


@pytest.mark.parametrize(
    "text", ["12 345\n678\n90 4 21", "12.50", "3,75", "-42", "12-34", "3/4", "24/12/2025", "007"]
)
def test_lines_spaces_and_marks(text):
    assert text_of(picture(text)) == text


@pytest.mark.parametrize("height", [14, 20, 32, 90])
@pytest.mark.parametrize("gap", [15, 45])
def test_a_decimal_mark_is_never_lost_in_a_sure_reading(height, gap):
    reading = digitpad.read(grainy(on_paper(ink(strokes_of("12.50", gap=gap), height))))
    assert reading.text == "12.50" or not reading.sure


@pytest.mark.parametrize(
    "page",
    [
        Image.new("L", (1, 1)),
        Image.new("L", (3000, 2), 255),
        Image.new("RGBA", (200, 200)),
        grainy(Image.new("L", (400, 300), 225), 6),
        ruled((400, 300), 24, squared=True),
    ],
    ids=["a pixel", "a sliver", "transparent", "grainy", "squared"],
)
def test_a_blank_page(page):
    reading = digitpad.read(page)
    assert (reading.text, reading.sure, reading.characters) == ("", False, ())


def test_a_rectangle_is_read_alone_and_keeps_its_place():
    page = picture("12 345\n678")
    whole = digitpad.read(page).characters[2:5]
    (left, top, _, _), (_, _, right, bottom) = whole[0].box, whole[-1].box
    part = digitpad.read(page, within=(right + 15, bottom + 12, left - 15, top - 12))
    assert part.text == "345"
    assert part.characters[0].box == pytest.approx(whole[0].box, abs=4)
    with pytest.raises(BadData, match="none of the picture"):
        digitpad.read(page, within=(-20, 0, -5, 50))


def test_a_file_of_several_pages_is_never_sure(tmp_path):
    PLAIN.save(tmp_path / "two.tiff", save_all=True, append_images=[picture("1")])
    reading = digitpad.read(tmp_path / "two.tiff")
    assert (reading.text, reading.sure) == (TEXT, False)


def test_another_model_names_the_digits():
    data = digitpad.load_dataset("mnist16")
    few = data.take(np.flatnonzero(data.labels < 2)[:300])
    model = digitpad.train("naive-bayes", few, calibrate=False)
    assert text_of(picture("10.01"), model=model) == "10.01"
    assert set(text_of(PLAIN, model=model)) <= {"0", "1"}
    assert text_of(strokes_of("100"), model=model) == "100"


def test_each_digit_keeps_its_ink_for_the_stages():
    model = digitpad.load_model("built-in")
    guesses = [each.guesses([model])[0] for each in digitpad.read(PLAIN).characters]
    assert "".join(str(guess.digit) for guess in guesses) == TEXT


def test_a_staple_in_the_margin_of_a_full_page_is_no_sure_one():
    lines = ["30758246", "52938407", "76420359", "28573964"]
    page = ImageOps.expand(picture("\n".join(lines)).convert("L"), (260, 40), 255)
    ImageDraw.Draw(page).line((40, 150, 42, 200), 30, 4)
    assert [number.text for number in digitpad.read(page).numbers if number.sure] == lines


def test_two_small_strokes_alone_in_a_cell_are_no_sure_eleven():
    cell = Image.new("L", (90, 70), 235)
    for x in (36, 48):
        ImageDraw.Draw(cell).line([(x - 4, 30), (x + 1, 24), (x, 44)], 40, 2)
    assert not any(number.sure for number in digitpad.read(cell).numbers)
    assert digitpad.read(picture("11")).numbers[0].value == 11
