"""The last word on each digit: ours, with the shipped model's vote; or the user's model's."""

import math
from dataclasses import replace

import numpy as np

from digitpad.reading.digit.recogniser import Recogniser
from digitpad.reading.numbers.confidence import SURE
from digitpad.reading.numbers.notation import number_in
from digitpad.reading.numbers.opinions import Opinion, digit_odds
from digitpad.reading.numbers.result import Alternative, Character, Number

_CERTAIN = 0.998  # past this, a second opinion is not worth its time
_READER_DOUBT, _MODEL_DOUBT = 0.03, 0.001  # added to each one's probabilities: neither has a veto


def voted(number: Number, opinion: Opinion, recogniser: Recogniser) -> Number:
    """On strokes the shipped model votes with the reader; any other model answers alone."""
    characters = [
        _named(each, digit_odds(opinion, number.text, place), recogniser)
        if each.text.isdigit()
        else each
        for place, each in enumerate(number.characters)
    ]
    pairs = list(zip(number.characters, characters, strict=True))
    if all(old is new for old, new in pairs):
        return number
    # What no one digit accounts for, such as a doubtful point, stays in doubt.
    rest = number.confidence / math.prod(old.confidence for old, _ in pairs if old.text.isdigit())
    belief = min(rest, 1) * math.prod(new.confidence for old, new in pairs if old.text.isdigit())
    text = "".join(each.text for each in characters)
    others = [
        replace(each, probability=min(each.probability, belief, 1 - belief))
        for each in number.alternatives
        if each.text != text
    ]
    return replace(
        number,
        text=text,
        value=number_in(text),
        confidence=belief,
        sure=belief >= SURE and all(new.sure for old, new in pairs if old.text.isdigit()),
        alternatives=(Alternative(text, belief), *others),
        characters=tuple(characters),
    )


def _named(character: Character, digits: np.ndarray, recogniser: Recogniser) -> Character:
    if not recogniser.shipped:
        guess = character.guesses([recogniser])[0]
        best = guess.probabilities.argmax()
        text, confidence = str(guess.classes[best]), float(guess.probabilities[best])
        return replace(character, text=text, confidence=confidence, sure=guess.sure)
    if not character.strokes or (digits.max() > _CERTAIN and not recogniser.memory):
        return character
    guess = character.guesses([recogniser])[0]
    odds = (digits + _READER_DOUBT) * (guess.probabilities + _MODEL_DOUBT)
    if guess.lesson and guess.sure:
        odds = guess.probabilities
    confidence = float(odds.max() / odds.sum())
    return replace(
        character, text=str(odds.argmax()), confidence=confidence, sure=confidence >= SURE
    )
