"""What the Draw page does with a number. A stand-in reads it: one digit to a stroke."""

import pytest
from PySide6.QtCore import QPoint

from digitpad.data.lessons import stored_lessons
from digitpad.ink.strokes import bounds
from digitpad.reading import canvas_answer
from digitpad.reading.digit.recogniser import recognise
from digitpad.reading.numbers.result import Alternative, Character, Number, Reading
from tests.gui.driving import SEVEN, answer_dialog, click, draw, press, settle, text_of

ONE = [[(2, 0), (0, 100)]]


def read_each_stroke(strokes, model):
    guesses = [recognise([stroke], model) for stroke in strokes]
    characters = tuple(
        Character(str(guess.digit), (*low, *high), guess.confidence, guess.sure, [stroke])
        for stroke, guess in zip(strokes, guesses, strict=True)
        for low, high in [bounds([stroke])]
    )
    text = "".join(each.text for each in characters)
    others = Alternative("4", 0.3), Alternative("", 0.001)
    numbers = tuple(
        Number(each.text, None, 0.7, each.text == "7", each.box, others, (each,))
        for each in characters
    )
    return Reading(text, 0.9, False, characters, guesses[0] if len(guesses) == 1 else None, numbers)


@pytest.fixture
def page(window, monkeypatch):
    monkeypatch.setattr(canvas_answer, "read", read_each_stroke)
    draw(window, SEVEN, 180, (150, 70))
    draw(window, ONE, 180, (360, 70))
    settle(window)
    return window.page("Draw")


def test_a_click_or_a_key_picks_a_digit_and_leaves_no_ink(window, page):
    assert text_of(window, "verdict") == "71"
    assert page.answer.bars.shares.argmax() == 1
    click(page.canvas, page.canvas.box_places()[0].center().toPoint())
    settle(window)
    assert len(page.canvas.strokes()) == 2
    assert page.insight.models.figure.rows[0][1] == "7"
    assert text_of(window, "verdict") == "71"
    press(window, ".")
    settle(window)
    assert page.answer.bars.shares.argmax() == 1
    assert not window.grab().isNull()


def test_the_number_in_doubt_is_named_with_what_else_it_may_be(window, page):
    assert text_of(window, "certainty") == "Unsure of 1 of 2"
    assert text_of(window, "reason") == "1 may be 4 (30%)."


def test_a_click_between_the_digits_is_a_point(page):
    click(page.canvas, QPoint(315, 245))
    assert len(page.canvas.strokes()) == 3


def test_only_the_picked_digit_is_taught(window, page):
    press(window, ",")
    settle(window)
    answer_dialog("Teach")
    press(window, "2")
    (lesson,), _ = stored_lessons()
    assert (lesson.label, len(lesson.strokes), len(lesson.strokes[0])) == (2, 1, len(SEVEN[0]))
