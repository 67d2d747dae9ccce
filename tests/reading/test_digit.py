from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import digitpad
from digitpad.core.errors import BadData
from digitpad.ink.framing import Framing
from digitpad.ink.strokes import draw
from digitpad.reading.digit.recogniser import Guess, Recogniser, recognise_all
from tests.reading.handwriting import DIGITS, FORMS, NOT_DIGITS, line, moved


@pytest.mark.parametrize("digit", DIGITS)
def test_a_plain_digit_is_sure(digit):
    guess = digitpad.recognise([stroke.tolist() for stroke in DIGITS[digit]])
    assert (guess.digit, guess.sure, guess.verdict) == (digit, True, str(digit))
    assert type(guess.digit) is int and type(guess.sure) is bool
    assert guess.classes.tolist() == list(range(10))
    assert guess.confidence == guess.probabilities[digit] <= guess.probabilities.sum() <= 1
    assert guess.stages.grid.shape == (16, 16) and set(np.unique(guess.stages.grid)) == {0, 1}


@given(st.integers(0, 9), st.floats(-4, 4), st.tuples(*[st.floats(-500, 3000)] * 2))
def test_size_and_place_make_no_difference(digit, magnitude, place):
    """Tiny, huge, in a corner or past the edge; on a HiDPI screen or in a resized window."""
    expected = digitpad.recognise(DIGITS[digit])
    guess = digitpad.recognise(moved(DIGITS[digit], 10**magnitude, place))
    assert guess.digit == digit
    assert np.abs(guess.stages.grid - expected.stages.grid).sum() <= 1


@pytest.mark.parametrize("digit", DIGITS)
def test_a_digit_a_dozen_pixels_high(digit):
    strokes = [stroke.round() for stroke in moved(DIGITS[digit], 0.06, (300, 200))]
    assert digitpad.recognise(strokes).digit == digit


@pytest.mark.parametrize("name", FORMS)
def test_other_ways_to_write_a_digit(name):
    digit, strokes = FORMS[name]
    assert digitpad.recognise(strokes).verdict == str(digit)


@pytest.mark.parametrize("digit", DIGITS)
def test_a_digit_traced_twice(digit):
    assert digitpad.recognise(DIGITS[digit] + moved(DIGITS[digit], 0.97, (7, 5))).digit == digit


def test_few_events_and_many_give_the_same_grid():
    corners = [(0, 0), (130, 0), (45, 200)]
    resting = np.repeat(line(*corners), 3, axis=0)  # a stylus reports while it stands still
    fast, slow = (digitpad.recognise([stroke]).stages.grid for stroke in (corners, resting))
    np.testing.assert_array_equal(fast, slow)


@pytest.mark.parametrize("digit", DIGITS)
def test_a_fast_hand_and_a_shaky_finger(digit):
    rng = np.random.default_rng(digit)
    fast = [np.vstack([stroke[::8], stroke[-1]]) for stroke in DIGITS[digit]]
    shaky = [stroke + rng.normal(0, 2, stroke.shape) for stroke in DIGITS[digit]]
    assert digitpad.recognise(fast).digit == digitpad.recognise(shaky).digit == digit


@pytest.mark.parametrize(
    "strokes", [[], [[]], [[(40, 50)]], [[(0.5, 0.5)] * 3], [[(40, 50), (40, 51), (41, 52)]]]
)
def test_nothing_or_one_click_has_no_answer(strokes):
    guess = digitpad.recognise(strokes)
    assert (guess.digit, guess.sure, guess.stages, guess.verdict) == (None, False, None, "")


def test_a_stroke_one_unit_long_is_no_click():
    assert digitpad.recognise([[(0, 0), (0, 1)]]).digit == 1


@pytest.mark.parametrize("dot", [[(600, 500)], [(-90, 100), (-87, 103)], [(60, -400), (62, -400)]])
@pytest.mark.parametrize("digit", DIGITS)
def test_a_stray_dot_changes_nothing(digit, dot):
    expected = digitpad.recognise(DIGITS[digit]).stages.grid
    np.testing.assert_array_equal(digitpad.recognise([dot, *DIGITS[digit]]).stages.grid, expected)


@pytest.mark.parametrize("name", NOT_DIGITS)
def test_letters_scribbles_and_blobs_are_not_digits(name):
    guess = digitpad.recognise(NOT_DIGITS[name])
    assert (guess.digit, guess.sure, guess.verdict) == (None, False, "not a digit")


@pytest.mark.parametrize(
    "strokes",
    [
        [line((0, 70), (0, 200)), [(0, 20)]],
        [[(20, 20)], [(200, 90)]],
        DIGITS[1] + moved(DIGITS[0], by=(120, 0)),
        DIGITS[4] + moved(DIGITS[2], by=(170, 0)),
    ],
    ids=["i", "two clicks", "10", "42"],
)
def test_ink_that_is_more_than_a_digit_is_never_sure(strokes):
    assert not digitpad.recognise(strokes).sure


def test_an_unsure_verdict_names_the_digits_in_the_running():
    stages = digitpad.recognise(DIGITS[4]).stages
    torn = Guess(9, 0.6, False, np.array([4, 7, 9]), np.array([0.39, 0.01, 0.6]), stages)
    assert torn.verdict == "unsure: 9 or 4"
    assert replace(torn, probabilities=np.array([0.01, 0.0, 0.6])).verdict == "unsure: 9"


def test_a_picture_is_read_like_its_strokes():
    recognise_picture = Recogniser.of().guess_picture
    for digit, strokes in DIGITS.items():
        assert recognise_picture(np.pad(draw(strokes, 0.05, 150), 30)).digit == digit
    assert recognise_picture(np.zeros((20, 20))).stages is None
    with pytest.raises(BadData, match="shape"):
        recognise_picture(np.zeros((20, 20, 3)))


def test_models_that_share_a_framing_frame_the_ink_once(monkeypatch, tmp_path):
    data = digitpad.load_dataset("optdigits")
    named = replace(data, labels=np.array(list("abcdefghij"))[data.labels], test=None)
    models = [digitpad.load_model(), *(digitpad.train("naive-bayes", d) for d in (data, named))]
    framed, strokes = [], Framing.strokes
    monkeypatch.setattr(Framing, "strokes", lambda *args: framed.append(1) or strokes(*args))
    assert [guess.digit for guess in recognise_all(DIGITS[0], models)] == [0, 0, "a"]
    assert len(framed) == 2
    models[2].save(tmp_path / "letters.npz")
    assert digitpad.recognize(DIGITS[0], model=tmp_path / "letters.npz").digit == "a"


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 30), (130, 0), (70, 200)],
        [(0, 12), (70, 18), (130, 0), (70, 200)],
        [(0, 0), (110, 0), (106, 200)],
    ],
    ids=["climbing", "sagging", "over an upright stem"],
)
def test_a_long_level_hook_is_never_a_sure_7(corners):
    assert digitpad.recognise([line(*corners)]).verdict in ("unsure: 7 or 1", "unsure: 1 or 7", "1")


def test_a_crossbar_or_a_lesson_settles_a_climbing_7():
    climbing = [line((0, 30), (130, 0), (70, 200))]
    assert digitpad.recognise([*climbing, line((50, 105), (150, 100))]).verdict == "7"
    lesson = digitpad.teach(climbing, 7)
    guess = digitpad.recognise(climbing)
    assert (guess.verdict, guess.lesson.path, guess.untaught.sure) == ("7", lesson.path, False)
    assert digitpad.recognise(DIGITS[3]).lesson is None
