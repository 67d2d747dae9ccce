"""Which way up a page is, and how far it leans: the way in which it reads best."""

from dataclasses import dataclass

import numpy as np
import scipy

from digitpad.ink.pictures import Picture
from digitpad.reading.numbers.finder import LIKELY, Region, find_characters
from digitpad.reading.numbers.layout import tilt
from digitpad.reading.numbers.networks import LINE_HEIGHT, PRINT
from digitpad.reading.numbers.writing import Writing

_UPRIGHT = 0.97  # a page that looks upright with this probability is tried no other way
_WORTH_TRYING = 0.015
_NO_VETO = 0.002
_NOTHING = -6.0  # the legibility of a page with no writing
_AS_IT_LIES = 3.0  # log-odds in favour of a page that has not been turned
_WORTH_STRAIGHTENING = 9  # degrees: each line follows a smaller tilt by itself


@dataclass(frozen=True)
class Oriented:
    writing: Writing
    turn: int  # degrees anticlockwise
    certainty: float


def oriented(picture: Picture) -> Oriented:
    as_it_lies = straight(Region(picture))
    beliefs = _turn_beliefs(as_it_lies)
    if beliefs[0] >= _UPRIGHT:
        return Oriented(as_it_lies, 0, 1.0)
    on_its_side = beliefs[1] + beliefs[3] > _WORTH_TRYING
    turns = [
        0,
        *[180] * bool(beliefs[2] > _WORTH_TRYING or on_its_side),
        *[90, 270] * bool(on_its_side),
    ]
    ways = [straight(Region(picture.turned(turn))) if turn else as_it_lies for turn in turns]
    scores = np.array([_legibility(writing) for writing in ways])
    scores[0] += _AS_IT_LIES
    best = int(scores.argmax())
    certainty = float(1 / np.exp(scores - scores[best]).sum())
    return Oriented(ways[best], turns[best], max(certainty, beliefs[0] * (not best)))


def straight(region: Region) -> Writing:
    writing = Writing(region, found := find_characters(region))
    likely = found.take(found.scores >= LIKELY)
    if len(likely.boxes) < 2 or abs(degrees := tilt(likely.boxes)) < _WORTH_STRAIGHTENING:
        return writing
    level = region.straightened(degrees, 1.2 * LINE_HEIGHT / np.quantile(likely.heights, 0.25))
    return max(writing, Writing(level, find_characters(level)), key=_legibility)


def looks_upright(writing: Writing) -> float:
    return float(_turn_beliefs(writing)[0])


def _turn_beliefs(writing: Writing) -> np.ndarray:
    """The probability that the writing has been given 0 to 3 quarter turns."""
    if not writing.samples:
        return np.eye(4)[0]
    weights = np.array([run.found.scores.sum() for run in writing.samples])
    logs = np.log([run.first.turns + _NO_VETO for run in writing.samples])
    # Samples of one page err alike, so they are averaged and not added.
    return scipy.special.softmax(weights @ logs / weights.sum())


def _legibility(writing: Writing) -> float:
    """Like a log-likelihood: more where the samples look upright, and read clearly."""
    if not writing.samples:
        return _NOTHING
    weights, scores = np.array([run.found.scores.sum() for run in writing.samples]), []
    for run in writing.samples:
        best, upright = run.first.candidates[0], float(run.first.turns[0])
        characters = sum(map(str.isdigit, best.symbols)) + 3 * best.symbols.count(PRINT)
        scores.append(
            np.log(upright + _NO_VETO) + min(characters, 4) * best.probability * upright / 2
        )
    return float(weights @ scores / weights.sum() * min(weights.sum(), 12) ** 0.5)
