import subprocess
import sys
from dataclasses import replace

import numpy as np

import digitpad
from digitpad.core.folders import bundled
from digitpad.data import lessons
from tests.reading.handwriting import DIGITS, NOT_DIGITS, redrawn

ODD = NOT_DIGITS["K"]


def test_a_lesson_counts_at_once_and_until_it_is_relabelled_or_undone():
    shipped = bundled("models/digits.npz").read_bytes()
    lesson = lessons.teach(ODD, 4)
    assert digitpad.recognise(ODD).verdict == "4"
    lessons.relabel(lesson, 6)
    assert digitpad.recognise(ODD).verdict == "6"
    lessons.undo()
    assert digitpad.recognise(ODD).verdict == "not a digit"
    assert bundled("models/digits.npz").read_bytes() == shipped


def test_a_lesson_overrules_a_sure_answer_and_an_earlier_lesson():
    lessons.teach(DIGITS[7], 1)
    assert digitpad.recognise(DIGITS[7]).digit == 1
    lessons.teach(DIGITS[7], 2)
    assert digitpad.recognise(DIGITS[7]).digit == 2
    lessons.undo()
    assert digitpad.recognise(DIGITS[7]).digit == 1


def test_a_lesson_outlives_its_process():
    strokes = [stroke.tolist() for stroke in ODD]
    code = f"from digitpad.data.lessons import teach; teach({strokes}, 4)"
    assert digitpad.recognise(ODD).digit is None
    subprocess.run([sys.executable, "-c", code], check=True)
    assert digitpad.recognise(ODD).digit == 4


def test_an_odd_form_is_learned_from_three_examples_and_spoils_nothing_else():
    rng = np.random.default_rng(0)
    for _ in range(3):
        lessons.teach(redrawn(ODD, rng), 4)
    assert [digitpad.recognise(redrawn(ODD, rng)).digit for _ in range(20)] == [4] * 20
    assert all(digitpad.recognise(DIGITS[digit]).verdict == str(digit) for digit in DIGITS)
    assert digitpad.recognise(NOT_DIGITS["W"]).digit is None


def test_the_shipped_weights_follow_lessons_under_any_name(tmp_path):
    replace(digitpad.load_model(), name="a copy").save(tmp_path / "copy.npz")
    impostor = replace(digitpad.train("naive-bayes", "optdigits", calibrate=False), name="built-in")
    lessons.teach(DIGITS[0], 5)
    assert digitpad.recognise(DIGITS[0], tmp_path / "copy.npz").digit == 5
    assert digitpad.recognise(DIGITS[0], impostor).digit == 0
