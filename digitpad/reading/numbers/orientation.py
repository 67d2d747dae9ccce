"""Which way up a page is, and how far it leans: the way in which it reads best."""

from dataclasses import dataclass

import numpy as np

from digitpad.ink.pictures import Picture
from digitpad.reading.numbers.finder import LIKELY, Region, find_characters
from digitpad.reading.numbers.layout import tilt
from digitpad.reading.numbers.networks import LINE_HEIGHT, PRINT
from digitpad.reading.numbers.sheet import Sheet

_UPRIGHT = 0.97  # a page that looks upright with this probability is tried no other way
_AS_IT_LIES = 1.0  # log-odds in favour of a page that has not been turned
_WORTH_STRAIGHTENING = 9  # degrees: each line follows a smaller tilt by itself


@dataclass(frozen=True)
class Oriented:
    sheet: Sheet
    turn: int  # degrees anticlockwise
    certainty: float


def oriented(picture: Picture) -> Oriented:
    sheets = [straight(Region(picture))]
    if (belief := looks_upright(sheets[0])) >= _UPRIGHT:
        return Oriented(sheets[0], 0, 1.0)
    sheets += [straight(Region(picture.turned(turn))) for turn in (90, 180, 270)]
    scores = np.array([_legibility(sheet) for sheet in sheets])
    scores[0] += _AS_IT_LIES
    best = int(scores.argmax())
    certainty = float(1 / np.exp(scores - scores[best]).sum())
    return Oriented(sheets[best], 90 * best, max(certainty, belief * (not best)))


def straight(region: Region) -> Sheet:
    sheet = Sheet(region, found := find_characters(region))
    likely = found.take(found.scores >= LIKELY)
    if len(likely.boxes) < 2 or abs(degrees := tilt(likely.boxes)) < _WORTH_STRAIGHTENING:
        return sheet
    level = region.straightened(degrees, 1.2 * LINE_HEIGHT / np.quantile(likely.heights, 0.25))
    return max(sheet, Sheet(level, find_characters(level)), key=_legibility)


def looks_upright(sheet: Sheet) -> float:
    """The reader's belief, averaged over the clearest writing."""
    weights = np.array([run.found.scores.sum() for run in sheet.clearest])
    if not len(weights):
        return 1.0
    return float(weights @ [run.first.turns[0] for run in sheet.clearest] / weights.sum())


def _legibility(sheet: Sheet) -> float:
    """Like a log-likelihood: more for each character that reads clearly and looks upright."""
    score, weights = 0.0, 1e-9
    for run in sheet.clearest:
        best, weight = run.first.candidates[0], float(run.found.scores.sum())
        characters = sum(map(str.isdigit, best.symbols)) + 3 * best.symbols.count(PRINT)
        upright = float(run.first.turns[0])
        score += weight * (
            np.log(upright + 0.003) + min(characters, 4) * best.probability * upright / 2
        )
        weights += weight
    return score / weights * min(weights, 4) ** 0.5 if sheet.clearest else -6.0
