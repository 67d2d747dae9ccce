"""The grids that the shipped model learns from, and the writers kept back to calibrate it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import scipy

import digitpad
from digitpad.data.dataset import Dataset
from digitpad.ink.framing import GRID16, pen_widths
from digitpad.ink.strokes import Strokes
from digitpad.model.model import NOT_A_DIGIT
from models.handwriting.distortion import unit, varied
from models.handwriting.drawings import REFERENCE, drawings, unlike_digits
from models.handwriting.forms import read_forms, scribble, side_by_side, written
from models.handwriting.thinning import centre_lines, warped

FRAMING = replace(GRID16, pen=0.075)
"""The app's grid with a finer pen than MNIST's, which keeps small loops and gaps open."""
MNIST_HELD_OUT = 3000

Sample = tuple[np.ndarray, int]
Source = Callable[[np.random.Generator], Sample]


def grid(strokes: Strokes, rng: np.random.Generator) -> np.ndarray:
    """Mostly with the canvas's own pen; otherwise with one as thin or thick as in a picture."""
    pen = FRAMING.pen if rng.random() < 0.75 else rng.uniform(0.06, 0.18)
    return replace(FRAMING, pen=pen).strokes(strokes).grid.astype(bool)


def mnist(name: str, held_out: bool = False) -> Dataset:
    part = slice(-MNIST_HELD_OUT, None) if held_out else slice(-MNIST_HELD_OUT)
    return digitpad.load_dataset(name).take(part)


def pen_digit(rng: np.random.Generator) -> Sample:
    strokes, label, _ = _one_of(drawings("pendigits-train"), rng)
    return grid(varied(strokes, rng), rng), label


def written_digit(rng: np.random.Generator) -> Sample:
    strokes, label = _digit_form(rng)
    return grid(varied(strokes, rng), rng), label


def mnist_digit(rng: np.random.Generator) -> Sample:
    data = mnist("mnist")
    index = rng.integers(len(data))
    image = warped(data.images[index], rng) ** np.exp(rng.uniform(-0.4, 0.8))
    return FRAMING.picture(image).grid.astype(bool), data.labels[index]


def mnist_line(rng: np.random.Generator) -> Sample:
    """As its writer would have drawn it on the canvas."""
    data = fine_mnist()
    index = rng.integers(len(data))
    lines = centre_lines(warped(data.images[index], rng))
    return FRAMING.picture(lines).grid.astype(bool), data.labels[index]


@cache
def fine_mnist(held_out: bool = False) -> Dataset:
    """Without the boldest digits, whose filled loops would thin to lines."""
    data = mnist("mnist", held_out)
    widths = pen_widths(data.images)
    return data.take(widths < np.quantile(widths, 0.85))


def semeion_digit(rng: np.random.Generator) -> Sample:
    """Narrowed again, as Semeion stretches every digit over the grid. That ruins its 1s."""
    data = _semeion()
    index = rng.choice(np.flatnonzero(data.labels != 1))
    image = scipy.ndimage.zoom(data.images[index], (3, rng.uniform(1.5, 2.8)), order=1)
    return FRAMING.picture(image).grid.astype(bool), data.labels[index]


def other_mark(rng: np.random.Generator) -> Sample:
    chance = rng.random()
    if chance < 0.12:
        strokes = scribble(rng)
    elif chance < 0.2:
        strokes = side_by_side(unit(_digit_form(rng)[0]), unit(_digit_form(rng)[0]), rng)
    else:
        forms = read_forms("other")
        letters = [character for character in forms if len(character) == 1 and character.isalpha()]
        character = _one_of(letters if chance < 0.8 else list(forms), rng)
        strokes = written(_one_of(forms[character], rng), rng.uniform(0.55, 1.1), rng)
    return grid(varied(strokes, rng), rng), NOT_A_DIGIT


def foreign_letter(rng: np.random.Generator) -> Sample:
    strokes = _one_of(unlike_digits(), rng).strokes
    return grid(varied(strokes, rng), rng), NOT_A_DIGIT


def _digit_form(rng: np.random.Generator) -> tuple[Strokes, int]:
    label = int(rng.integers(10))
    form = _one_of(read_forms("digit")[str(label)], rng)
    return written(form, rng.uniform(0.45, 0.85), rng), label


@cache
def _semeion() -> Dataset:
    return digitpad.load_dataset(REFERENCE / "semeion.data")


def _one_of(choices: list, rng: np.random.Generator):
    return choices[rng.integers(len(choices))]
