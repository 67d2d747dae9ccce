"""What each reader believes one number to be, and what they believe together."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from PIL import Image

from digitpad.reading.numbers.decoding import Candidate, beam_search
from digitpad.reading.numbers.networks import LETTERS
from digitpad.reading.numbers.second_reader import SecondReader
from digitpad.reading.numbers.words import spelt

Opinion = dict[str, float]
"""A probability for each text, with every comma as a point. An empty text is no number."""

_OUR_FLOOR, _SECOND_FLOOR = 0.0005, 0.002  # for a text that one has not thought of: no veto
_SECOND_WEIGHT = 0.5
_AGREES = 0.3
_UNSEEN_MARK = 0.5


def meaning(text: str) -> str:
    return text.replace(",", ".")


def opinion_of(readings: Iterable[tuple[str, float]]) -> Opinion:
    """From symbols and their probabilities. Digits in a word are more likely its letters."""
    opinion: Opinion = defaultdict(float)
    for symbols, probability in readings:
        text, _, trust = spelt(symbols)
        opinion[meaning(text)] += probability * trust
        if text and LETTERS in symbols:
            opinion[""] += probability * (0.5 if len(text) < 3 else 0.2)
    return dict(opinion)


def our_opinion(looks: Sequence[Sequence[Candidate]]) -> Opinion:
    return opinion_of(
        (each.symbols, each.probability / len(looks)) for one in looks for each in one
    )


def second_opinion(reader: SecondReader, crops: Sequence[Image.Image], ours: str) -> Opinion:
    """It is shown the next crop only while it gives our text little chance."""
    beams = []
    for crop in crops:
        beams.append(beam_search(reader.symbols(crop)))
        opinion = opinion_of((text, p / len(beams)) for beam in beams for text, p, _ in beam)
        if opinion.get(ours, 0) > _AGREES:
            break
    return opinion


def combined(ours: Opinion, second: Opinion) -> Opinion:
    """The product of their probabilities."""
    # The second reader passes over much that is faint or small, so that says little.
    silent = second.get("", 0)

    def support(text: str) -> float:
        bare = text.replace(".", "").lstrip("-")
        unmarked = _UNSEEN_MARK * second.get(bare, 0) if bare != text else 0
        return (second.get(text, 0) + unmarked if text else 0) + 0.1 * silent + _SECOND_FLOOR

    product = {
        text: (ours.get(text, 0) + _OUR_FLOOR) * support(text) ** _SECOND_WEIGHT
        for text in ours | second
    }
    total = math.fsum(product.values())
    return {text: weight / total for text, weight in product.items()}


def shared_with(opinion: Opinion, pattern: str, replacement: str, share: float) -> Opinion:
    """With a share of each text's probability given to what it would be after a replacement."""
    shared: Opinion = defaultdict(float)
    for text, probability in opinion.items():
        shared[text] += probability * (1 - share)
        shared[re.sub(pattern, replacement, text)] += probability * share
    return dict(shared)


def digit_odds(opinion: Opinion, text: str, place: int) -> np.ndarray:
    """The probability of each digit at one place, among the texts that have this one's shape."""
    odds, shape = np.full(10, 1e-9), re.sub("[0-9]", "0", meaning(text))
    for other, probability in opinion.items():
        if re.sub("[0-9]", "0", other) == shape:
            odds[int(other[place])] += probability
    return odds / odds.sum()
