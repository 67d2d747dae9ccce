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
from digitpad.lab.model import Model
from digitpad.lab.store import BUILT_IN, load_model
from digitpad.reading.numbers.drawings import read_strokes
from digitpad.reading.numbers.finding import Region, find_characters
from digitpad.reading.numbers.pages import Symbol, read_page
from digitpad.reading.numbers.wording import as_character, worded
from digitpad.reading.result import Box, Character, Reading

_CROP = 64  # pixels: a picture no larger than this may be one digit with no margin


def read(
    source: Source | Iterable[Any], model: Model | PathLike | None = None, within: Box | None = None
) -> Reading:
    """The numbers in a file, a PIL image, an array or strokes; of a picture, those `within`.

    A `model` other than the built-in one names the digits that are found.
    """
    if model is not None and not isinstance(model, Model):
        model = load_model(model)
    if not isinstance(source, str | os.PathLike | Image.Image | np.ndarray) or _holds_points(
        source
    ):
        return read_strokes(as_strokes(source), model or load_model(BUILT_IN))

    def name(symbol: Symbol) -> Character:
        character = as_character(symbol)
        if model is None or model.name == BUILT_IN:
            return character
        return Character.guessed(character.guesses([model])[0], character.box, ink=symbol.ink)

    picture = Picture(source)
    region = Region(picture, within)
    reading = worded(read_page(region, find_characters(region)), name)
    if not reading.text and region.size.max() <= _CROP:  # a 1 from edge to edge is like a rule
        region = region.with_margin()
        reading = worded(read_page(region, find_characters(region)), name)
    return replace(reading, sure=False) if picture.pages > 1 else reading  # the rest is unread


def _holds_points(source: object) -> bool:
    return isinstance(source, np.ndarray) and source.ndim == 3 and source.shape[2] == 2
