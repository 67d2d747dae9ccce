import numpy as np
import pytest

import digitpad
from tests.reading.kinds import READ, READ_OR_UNSURE, Hand, page_of
from tests.reading.written import picture


def example(kind):
    return kind(Hand(np.random.default_rng(0)))


@pytest.mark.parametrize("name", READ)
def test_it_is_read(name):
    source, text = example(READ[name])
    assert digitpad.read(source).text == text


@pytest.mark.parametrize("name", READ_OR_UNSURE)
def test_it_is_read_or_unsure(name):
    source, text = example(READ_OR_UNSURE[name])
    reading = digitpad.read(source)
    assert reading.text == text or not reading.sure


def test_boxes_are_in_the_page_as_it_was_turned_and_still_tilted():
    page, _ = example(page_of)
    upright, turned = digitpad.read(page), digitpad.read(page.rotate(90, expand=True))
    assert (upright.turn, turned.turn) == (0, 270)
    assert turned.numbers[1].box == pytest.approx(upright.numbers[1].box, abs=1)
    tilted = page.rotate(25, expand=True, fillcolor="#f2f1ee")
    across, down = np.reshape(upright.characters[0].box, (2, 2)).mean(0) - np.divide(page.size, 2)
    expected = (across + 1j * down) * np.exp(-1j * np.radians(25))
    middle = np.reshape(digitpad.read(tilted).characters[0].box, (2, 2)).mean(axis=0)
    assert middle - np.divide(tilted.size, 2) == pytest.approx(
        [expected.real, expected.imag], abs=5
    )


@pytest.mark.parametrize("digit", "69")
def test_a_lone_six_or_nine_is_taken_as_it_lies(digit):
    reading = digitpad.read(picture(digit))
    assert (reading.text, reading.turn) == (digit, 0)


def test_each_number_has_its_own_value_box_and_alternatives():
    first, second = digitpad.read(picture("12.50 -37")).numbers
    assert (first.text, first.value, second.text, second.value) == ("12.50", 12.5, "-37", -37)
    assert first.box[2] < second.box[0]
    likely = [each.probability for each in first.alternatives]
    assert first.alternatives[0].text == "12.50" and likely[0] == first.confidence
    assert likely == sorted(likely, reverse=True) and sum(likely) <= 1


def test_one_doubt_does_not_spoil_the_other_numbers():
    hand = Hand(np.random.default_rng(0))
    far_minus = [stroke + np.array([0, 400]) for stroke in hand.write("-   58")]
    reading = digitpad.read(hand.picture(hand.write("3072") + far_minus))
    assert [(each.text, each.sure) for each in reading.numbers] == [("3072", True), ("-58", False)]
    assert not reading.sure


def test_a_level_stroke_is_no_number():
    assert digitpad.read([[(0, 0), (99, 0)]]).guess.verdict == "not a digit"
