import numpy as np
import pytest
from PIL import Image, ImageChops

from digitpad.core.errors import BadFile
from digitpad.reading.documents.batch import read_pages
from digitpad.reading.documents.forms.fillers import is_filler, is_stroke_through, is_struck_out
from tests.reading.documents.paper_forms import (
    Layout,
    captured,
    filled,
    random_answers,
    random_layout,
)
from tests.reading.handwriting import DIGITS, FORMS, NOT_DIGITS, line
from tests.reading.written import ink, strokes_of

ANSWERS = {"id": "0420", "apart": "35", "comb": "208", "line": "4.5", "mark": "13", "none": ""}


def small_layout():
    layout = Layout((720, 640))
    layout.text((360, 50), "Stock count of the western station", 32, "mm")
    styles = "joined", "apart", "comb", "dotted", "out of", "box"
    for row, (name, style) in enumerate(zip(ANSWERS, styles, strict=True)):
        top, places = 110 + 80 * row, 4 if name == "id" else 3
        layout.text((50, top + 25), f"Entry {row + 1}, for the {style} kind")
        kind = {"digits": 4} if name == "id" else {}
        layout.add(name, (420, top, 420 + 50 * places, top + 54), style, places, **kind)
    layout.checks += ["apart + mark = 48", "comb <= 200"]
    return layout


def read_sheet(form, sheet):
    (page,) = read_pages(sheet, form=form)
    return page


def texts(page):
    return {name: number.text for name, number in page.fields.items()}


@pytest.mark.parametrize(("is_blank", "turn"), [(True, 180), (False, 90)])
def test_a_turned_photo_is_read_from_a_blank_or_a_filled_form(tmp_path, is_blank, turn):
    layout, rng = small_layout(), np.random.default_rng(turn)
    others = {"id": "1111", "apart": "170", "comb": "7", "mark": "9", "none": "66"}
    form = layout.save(tmp_path / "form.json", filled(layout, {} if is_blank else others, rng))
    sheet = captured(filled(layout, ANSWERS, rng, filler="X", untidy=0.5), rng, turn=turn)
    page = read_sheet(form, sheet)
    assert texts(page) == ANSWERS and page.failed_checks == ("comb <= 200",)
    assert page.fields["id"].value is None and page.fields["none"].sure and not page.sure
    assert (page.turn + turn) % 360 == 0 and page.size == sheet.rotate(page.turn, expand=True).size
    boxes = np.array([number.box for number in page.fields.values()])
    assert (np.diff(boxes[:, 1]) > 0).all() and (boxes[:, 0] > page.size[0] / 3).all()


def test_the_sheet_that_the_form_was_drawn_on_keeps_its_ones(tmp_path):
    layout, answers = small_layout(), ANSWERS | {"id": "1101", "apart": "111"}
    sheet = filled(layout, answers, np.random.default_rng(1), filler="", untidy=0.3)
    assert texts(read_sheet(layout.save(tmp_path / "form.json", sheet), sheet)) == answers


@pytest.mark.parametrize("later", [{"none": "7"}, {"comb": "208", "line": "4.5", "none": "572"}])
def test_what_was_written_before_the_form_was_drawn_is_never_surely_lost(tmp_path, later):
    layout, rng = small_layout(), np.random.default_rng(2)
    earlier = {name: text for name, text in ANSWERS.items() if name not in later}
    form = layout.save(tmp_path / "form.json", picture := filled(layout, earlier, rng, filler=""))
    page = read_sheet(form, ImageChops.darker(picture, filled(layout, later, rng, filler="")))
    kept = [texts(page)[name] == text for name, text in earlier.items()]
    assert all(
        is_kept or not page.fields[name].sure for name, is_kept in zip(earlier, kept, strict=True)
    )
    assert all(kept) or len(later) > 1


def test_large_print_in_the_fields_of_a_blank_form_is_passed_over(tmp_path):
    layout, rng = Layout((720, 520)), np.random.default_rng(0)
    layout.text((360, 50), "Marks of the spring examination", 32, "mm")
    answers = {"a": "13", "b": "27", "c": "", "d": "35"}
    for row, name in enumerate(answers):
        layout.text((50, top := 135 + 90 * row), f"Marks for part {name} of the paper")
        layout.add(name, (420, top - 25, 560, top + 29), "line", 3)
        layout.text((566, top + 22), "/40", 40, "ls")
    sheet = filled(layout, answers, rng, untidy=0.3)
    for slot in layout.slots:  # the fields take in the print
        slot.box = (*slot.box[:2], 640, slot.box[3])
    assert texts(read_sheet(layout.save(tmp_path / "form.json", layout.image), sheet)) == answers


def test_a_field_that_is_cut_off_or_covered_is_not_surely_blank(tmp_path):
    layout = small_layout()
    form = layout.save(tmp_path / "form.json", layout.image)
    layout.pen.rectangle((412, 182, 580, 252), 255)
    page = read_sheet(form, layout.image.crop((0, 0, 720, 515)))
    assert page.fields["id"].sure and not page.fields["none"].sure and not page.fields["apart"].sure


def test_another_form_is_refused_even_with_the_same_rules(tmp_path):
    layout = random_layout(0)
    form = layout.save(tmp_path / "form.json", layout.image)
    for other in random_layout(0, words=1).image, small_layout().image, Image.new("L", (9, 900)):
        page = read_sheet(form, other)
        assert page.fields is None and page.error.endswith("it is not a sheet of this form.")


def test_shared_frames_do_not_pass_for_shared_words_on_a_filled_picture(tmp_path):
    layout, rng = random_layout(101), np.random.default_rng(0)
    form = layout.save(
        tmp_path / "form.json", filled(layout, random_answers(layout, rng), rng), rng=rng
    )
    other = random_layout(101, words=1)
    assert read_sheet(form, filled(other, random_answers(other, rng), rng)).fields is None


def test_a_form_whose_picture_is_gone(tmp_path):
    form = small_layout().save(tmp_path / "form.json", Image.new("L", (9, 9)))
    (tmp_path / "picture.png").unlink()
    with pytest.raises(BadFile, match=r"the form's picture .*picture\.png"):
        read_pages("sheet.png", form=form)


@pytest.mark.parametrize("pen", [0.05, 0.1, 0.16])
def test_a_cross_or_a_blob_is_a_filler_and_no_digit_is(pen):
    shapes = DIGITS | {name: strokes for name, (_, strokes) in FORMS.items()}
    shapes |= {name: NOT_DIGITS[name] for name in ("X", "blob")}
    drawn = {name: np.asarray(ink(strokes, 40, pen)) / 255 for name, strokes in shapes.items()}
    assert [name for name in shapes if is_filler(drawn[name])] == ["X", "blob"]


def test_a_line_is_told_from_a_long_number_and_from_one_that_is_struck_out():
    number, across = strokes_of("4071128356"), [line((-40, 130), (1700, 70))]
    bare, alone, both = (
        np.asarray(ink(each, 30)) > 99 for each in (number, across, number + across)
    )
    assert [is_stroke_through(each, 12) for each in (bare, alone, both)] == [False, True, False]
    assert not is_struck_out(bare) and is_struck_out(both)
