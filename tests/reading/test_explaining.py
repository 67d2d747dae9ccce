from dataclasses import replace

import numpy as np
import pytest

import digitpad
from digitpad.core.errors import BadData
from digitpad.data import lessons
from digitpad.data.dataset import Dataset
from digitpad.ink.framing import GRID16
from digitpad.reading.explaining import important_cells, similar_digits
from tests.reading.handwriting import DIGITS, NOT_DIGITS


def test_the_cells_that_matter_are_those_that_tell_the_classes_apart():
    images, labels = np.zeros((40, 16, 16), np.float32), np.arange(40) % 2
    images[labels == 1, 6:10, 6:10] = 1
    model = digitpad.train("naive-bayes", Dataset("spots", images, labels, GRID16))
    guess = digitpad.recognise(DIGITS[0], model)
    (cells,) = important_cells(guess, model).images
    assert guess.digit == 0 and cells[7:9, 7:9].min() > 0.99
    cells[5:11, 5:11] = 0
    assert np.abs(cells).max() < 1e-3


@pytest.mark.parametrize("strokes", [DIGITS[3], NOT_DIGITS["X"]])
def test_any_answer_of_any_model_is_explained(strokes):
    for model in (digitpad.load_model(), digitpad.train("kmeans", "optdigits")):
        cells = important_cells(digitpad.recognise(strokes, model), model).images
        assert cells.shape == (1, *model.framing.shape) and np.abs(cells).max() == 1


def test_similar_digits_are_of_the_same_kind_and_a_lesson_comes_first():
    model = digitpad.load_model()
    similar = similar_digits(digitpad.recognise(DIGITS[3]), model)
    assert list(similar.captions) == ["3"] * 8 and similar.images.shape == (8, 16, 16)
    lessons.teach(DIGITS[3], 3)
    assert similar_digits(digitpad.recognise(DIGITS[3]), model).captions[0] == "3, taught"


def test_what_cannot_be_explained_is_named():
    model = digitpad.train("naive-bayes", "optdigits")
    with pytest.raises(BadData, match="no ink"):
        important_cells(digitpad.recognise([], model), model)
    moved = replace(model, origin=replace(model.origin, data="gone/digits.npz"))
    with pytest.raises(digitpad.DigitpadError, match="gone"):
        similar_digits(digitpad.recognise(DIGITS[3], moved), moved)
