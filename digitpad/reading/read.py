"""Reading the numbers in a picture or a drawing."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from digitpad.core.files import PathLike
from digitpad.ink.pictures import Picture, Source
from digitpad.ink.strokes import as_strokes
from digitpad.model.model import Model
from digitpad.reading.digit.recogniser import Recogniser
from digitpad.reading.numbers.drawings import read_strokes
from digitpad.reading.numbers.reader import number_reader
from digitpad.reading.numbers.result import Box, Reading


def read(
    source: Source | Iterable[Any],
    model: Recogniser | Model | PathLike | None = None,
    within: Box | None = None,
) -> Reading:
    """The numbers in a file, a PIL image, an array or strokes; of a picture, those `within`.

    A `model` other than the built-in one names the digits that are found.
    """
    if isinstance(source, np.ndarray) and source.ndim == 3 and source.shape[2] == 2:
        source = list(source)  # strokes of equal length
    if not isinstance(source, str | os.PathLike | Image.Image | np.ndarray):
        return read_strokes(as_strokes(source), Recogniser.of(model))
    reader, picture = number_reader(model), Picture(source)
    reading = reader.read(picture, within)
    return replace(reading, sure=False) if picture.pages > 1 else reading  # the rest is unread
