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
from digitpad.model.store import as_model
from digitpad.reading.numbers.assembly import assemble
from digitpad.reading.numbers.digit_vote import named
from digitpad.reading.numbers.drawings import read_strokes
from digitpad.reading.numbers.finder import Region, find_characters
from digitpad.reading.numbers.lines import read_page
from digitpad.reading.numbers.result import Box, Reading

_CROP = 64  # pixels: a picture no larger than this may be one digit with no margin


def read(
    source: Source | Iterable[Any], model: Model | PathLike | None = None, within: Box | None = None
) -> Reading:
    """The numbers in a file, a PIL image, an array or strokes; of a picture, those `within`.

    A `model` other than the built-in one names the digits that are found.
    """
    model = as_model(model)
    if isinstance(source, np.ndarray) and source.ndim == 3 and source.shape[2] == 2:
        source = list(source)  # strokes of equal length
    if not isinstance(source, str | os.PathLike | Image.Image | np.ndarray):
        return read_strokes(as_strokes(source), model)
    picture = Picture(source)
    region = Region(picture, within)
    reading = _read_region(region, model)
    if not reading.text and region.size.max() <= _CROP:  # a 1 from edge to edge is like a rule
        reading = _read_region(region.with_margin(), model)
    return replace(reading, sure=False) if picture.pages > 1 else reading  # the rest is unread


def _read_region(region: Region, model: Model) -> Reading:
    return assemble(read_page(region, find_characters(region)), lambda symbol: named(symbol, model))
