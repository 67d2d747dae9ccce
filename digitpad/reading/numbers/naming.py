"""The last word on each digit: the reader's, the built-in model's, or the user's model's."""

from dataclasses import replace

import numpy as np

from digitpad.ink.strokes import Strokes, bounds
from digitpad.lab.model import Model
from digitpad.lab.store import BUILT_IN
from digitpad.reading.numbers.pages import SURE, Symbol
from digitpad.reading.numbers.wording import as_character
from digitpad.reading.result import Character
from digitpad.reading.teaching import memory

_CERTAIN = 0.995  # past this, a second opinion is not worth its time
_DRAWN, _PICTURED = (0.01, 0.001), (0.0, 0.05)
"""What is added to the reader's and the model's probabilities, so that neither has a veto.

Strokes are cleanly parted, and may have been taught; ink cut from a picture may be neither.
"""


def named(symbol: Symbol, model: Model, strokes: Strokes | None = None) -> Character:
    """The built-in model and the reader vote together; any other model answers alone."""
    character = as_character(symbol)
    if strokes:
        left, top, right, bottom = np.concatenate(bounds(strokes)).tolist()
        character = replace(character, box=(left, top, right, bottom), strokes=strokes, ink=None)
    if model.name != BUILT_IN:
        guess = character.guesses([model])[0]
        best = guess.probabilities.argmax()
        text, confidence = str(guess.classes[best]), float(guess.probabilities[best])
        return replace(character, text=text, confidence=confidence, sure=guess.sure)
    if not (strokes and memory(model)) and symbol.digits.max() > _CERTAIN:
        return character
    own, other = _DRAWN if strokes else _PICTURED
    odds = (symbol.digits + own) * (character.guesses([model])[0].probabilities + other)
    is_there = min(1, symbol.confidence / symbol.digits[int(symbol.text)])
    confidence = float(is_there * odds.max() / odds.sum())
    return replace(
        character, text=str(odds.argmax()), confidence=confidence, sure=confidence >= SURE
    )
