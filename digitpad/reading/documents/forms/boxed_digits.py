"""Where each digit has its own box, the single-digit recogniser votes with the line's reader."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitpad.reading.digit.recogniser import Recogniser
from digitpad.reading.documents.field_type import SURE
from digitpad.reading.numbers.notation import number_in
from digitpad.reading.numbers.result import Alternative, Number

_BEYOND_DOUBT = 0.99
_VOTE_DOUBT = 0.03  # added to each of the recogniser's probabilities, so that it has no veto
_OTHER_LENGTH = 0.01  # the odds that the boxes do not hold one digit each
_UNLISTED = 0.004  # the least that the line's reader gives to what the recogniser sees


def with_votes(number: Number, glyphs: Sequence[np.ndarray]) -> Number:
    """`glyphs` has the ink of each box that is written in."""
    if number.confidence >= _BEYOND_DOUBT and len(number.text) == len(glyphs):
        return number
    height = max(map(len, glyphs))
    if any(len(glyph) < 0.4 * height for glyph in glyphs):  # a sign or a mark has a box
        return number
    recogniser = Recogniser.of()
    guesses = [recogniser.guess_picture(glyph) for glyph in glyphs]
    votes = np.array([guess.probabilities for guess in guesses]) + _VOTE_DOUBT
    # What is no digit to the recogniser may be a filler, or two digits in one box.
    odd = np.array([max(1 - guess.probabilities.sum(), _OTHER_LENGTH) for guess in guesses])
    no_vote = float(odd.max() * votes.max(axis=1).prod() / votes[odd.argmax()].max())

    read = {each.text: each.probability for each in number.alternatives}
    unlisted = max(1 - sum(read.values()), 0)
    own = "".join(map(str, votes.argmax(axis=1)))
    for text in {own, own[1:] or own}:
        read[text] = max(read.get(text, 0), _UNLISTED, 0.15 * unlisted)
    weights = {}
    for text, probability in read.items():
        digits = [int(each) for each in text if each.isdecimal()]
        if (fillers := len(glyphs) - len(digits)) < 0:
            weights[text] = probability * no_vote
        else:
            vote = odd[:fillers].prod() * votes[range(fillers, len(glyphs)), digits].prod()
            weights[text] = probability * float(vote)
    total = sum(weights.values()) + unlisted * max(_VOTE_DOUBT * votes.max(axis=1).prod(), no_vote)
    ranked = [Alternative(text, float(weight / total)) for text, weight in weights.items()]
    ranked.sort(key=lambda each: -each.probability)
    text, confidence = ranked[0].text, ranked[0].probability
    agreed = text == number.text and (number.sure or 0.6 < number.confidence < SURE)
    return replace(
        number,
        text=text,
        value=number_in(text),
        confidence=confidence,
        sure=agreed and confidence >= SURE,
        alternatives=tuple(ranked),
    )
