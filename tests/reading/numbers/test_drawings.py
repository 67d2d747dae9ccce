import numpy as np
import pytest

import digitpad
from digitpad.data.lessons import teach
from tests.reading.handwriting import DIGITS, FORMS, NOT_DIGITS, joined, line, moved
from tests.reading.written import HEIGHT, characters, strokes_of

SINGLES = {**DIGITS, **NOT_DIGITS, **{name: strokes for name, (_, strokes) in FORMS.items()}}


@pytest.mark.parametrize("name", SINGLES)
def test_one_character_gets_the_answer_of_recognise(name):
    reading, guess = digitpad.read(SINGLES[name]), digitpad.recognise(SINGLES[name])
    assert reading.guess.verdict == guess.verdict
    assert (reading.confidence, reading.sure) == (guess.confidence, guess.sure)
    assert reading.text == ("" if guess.digit is None else str(guess.digit))


@pytest.mark.parametrize("strokes", [[], [[(40, 40)]]])
def test_no_ink_is_no_answer(strokes):
    reading = digitpad.read(strokes)
    assert (reading.text, reading.sure, reading.guess.verdict) == ("", False, "")


@pytest.mark.parametrize("text", ["42", "10", "11", "17", "445", "12.50", "-7", "12 34\n567"])
@pytest.mark.parametrize("scale", [0.001, 3])
def test_a_number_at_any_scale(text, scale):
    reading = digitpad.read(moved(strokes_of(text), scale, (-50, 900)))
    assert (reading.text, reading.guess) == (text, None)


def test_each_digit_has_its_own_strokes_and_their_box():
    written = characters("484", gap=-5)
    reading = digitpad.read([stroke for character in written for stroke in character][::-1])
    assert reading.text == "484"
    for character, strokes in zip(reading.characters, written, strict=True):
        points = np.concatenate(strokes)
        assert len(character.strokes) == len(strokes)
        assert character.box == pytest.approx([*points.min(axis=0), *points.max(axis=0)])


def test_digits_in_one_stroke():
    assert digitpad.read([joined(*strokes_of("200", gap=10)[1:]), *strokes_of("2")]).text == "200"


def test_a_stray_dot_changes_nothing():
    assert digitpad.read([*strokes_of("42"), line((900, -400), (902, -401))]).text == "42"


def test_lessons_count_alone_and_within_a_number():
    four, seven = characters("47")
    teach(seven, 1)
    assert digitpad.read(seven).text == "1"
    assert digitpad.read([*four, *seven]).text == "41"


def test_strokes_as_one_array():
    assert digitpad.read(np.array([line((0, 0), (0, 90)), line((50, 0), (50, 90))])).text == "11"


@pytest.mark.parametrize("hook", [(5, -6), (7, -12), (9, -16), (4, -18)])
def test_the_hook_of_a_lifted_pen_is_no_decimal_mark(hook):
    one = [np.array([(0, 0), (-2, 105), np.add((-2, 105), hook)], float)]
    reading = digitpad.read(one + moved(strokes_of("35"), 100 / HEIGHT, (25, 0)))
    assert not any(set(each.text) & set(".,") for each in reading.numbers[0].alternatives[:2])
