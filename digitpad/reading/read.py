"""Reading the numbers in a picture or a drawing."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from PIL import Image

from digitpad.core.files import PathLike
from digitpad.ink.pictures import Source, load_grey
from digitpad.ink.strokes import as_strokes, bounds
from digitpad.lab.model import Model
from digitpad.reading.digit import recognise, recognise_picture
from digitpad.reading.result import Box, Character, Reading


def read(
    source: Source | Iterable[Any], model: Model | PathLike | None = None, within: Box | None = None
) -> Reading:
    """The numbers in a file, a PIL image, an array or strokes; of a picture, those `within`."""
    if not isinstance(source, str | os.PathLike | Image.Image | np.ndarray):
        strokes = as_strokes(source)
        guess = recognise(strokes, model)
        if guess.digit is None:
            return Reading("", guess.confidence, False, (), guess)
        (left, top), (right, bottom) = bounds(strokes)
        box = left, top, right, bottom
        digit = Character(str(guess.digit), box, guess.confidence, guess.sure, strokes)
        return Reading(digit.text, guess.confidence, guess.sure, (digit,), guess)
    grey = load_grey(source)
    left, top, right, bottom = map(int, within or (0, 0, *grey.shape[::-1]))
    grey = grey[top:bottom, left:right]
    contrast = np.abs(grey - np.median(grey)).astype(np.float32) / 255
    ink = np.where(contrast > max(0.1, contrast.max() / 5), contrast, 0)
    guess = recognise_picture(ink, model)
    if guess.digit is None:
        return Reading("", guess.confidence, False)
    box = left, top, right, bottom
    digit = Character(str(guess.digit), box, guess.confidence, guess.sure, ink=ink)
    return Reading(digit.text, guess.confidence, guess.sure, (digit,))
