"""The last word on each digit: the reader's, the built-in model's, or the user's model's."""

from dataclasses import replace

import numpy as np

from digitpad.ink.strokes import Strokes, bounds
from digitpad.model.model import Model
from digitpad.model.store import BUILT_IN
from digitpad.reading.digit.lesson_memory import memory
from digitpad.reading.numbers.assembly import as_character
from digitpad.reading.numbers.lines import SURE, Symbol
from digitpad.reading.numbers.result import Character

_CERTAIN = 0.995  # past this, a second opinion is not worth its time
_READER_DOUBT, _MODEL_DOUBT = 0.01, 0.001  # added to each one's probabilities: neither has a veto


def named(symbol: Symbol, model: Model, strokes: Strokes | None = None) -> Character:
    """On strokes the built-in model votes with the reader; any other model answers alone."""
    character = as_character(symbol)
    if strokes:
        left, top, right, bottom = np.concatenate(bounds(strokes)).tolist()
        character = replace(character, box=(left, top, right, bottom), strokes=strokes, ink=None)
    if model.name != BUILT_IN:
        guess = character.guesses([model])[0]
        best = guess.probabilities.argmax()
        text, confidence = str(guess.classes[best]), float(guess.probabilities[best])
        return replace(character, text=text, confidence=confidence, sure=guess.sure)
    if not strokes or (symbol.digits.max() > _CERTAIN and not memory(model)):
        return character
    seen = character.guesses([model])[0].probabilities
    odds = (symbol.digits + _READER_DOUBT) * (seen + _MODEL_DOUBT)
    is_there = min(1, symbol.confidence / symbol.digits[int(symbol.text)])
    confidence = float(is_there * odds.max() / odds.sum())
    return replace(
        character, text=str(odds.argmax()), confidence=confidence, sure=confidence >= SURE
    )
