"""Where one number of a line ends and the next begins, and what text some symbols spell."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from digitpad.reading.numbers.decoding import Candidate
from digitpad.reading.numbers.layout import spaces
from digitpad.reading.numbers.networks import LETTERS, MARKS, PRINT, SIGN, SPANS, SPOILT
from digitpad.reading.numbers.surroundings import Surroundings, Wall

_NUMBER = re.compile(r"-?[.,]?[0-9](?:.*[0-9])?")
_TWO_DECIMALS = re.compile(r"([.,])(?=([0-9]{3,})\1[0-9]{1,2}(?![0-9]))")  # as in 3.952.66
_CROWDED = 0.7
_EVEN = 1.3
_APART = 0.3  # heights of clear paper that part a number from a word or a struck-out one
_BY_A_RULE, _IN_BOXES = 0.85, 0.01  # the chance that a wall parts two digits


@dataclass(frozen=True)
class Word:
    """A stretch of a line that holds one number at most."""

    left: float
    right: float
    certainty: float = 1.0  # that it begins and ends where a number does


WHOLE_LINE = Word(-np.inf, np.inf)


def split(line: Candidate, around: Surroundings) -> list[Word]:
    """A sign between two numbers lies in both words, since it could be a digit of either."""
    symbols, boxes = line.symbols, line.boxes
    if len(symbols) < 2:
        return [WHOLE_LINE]
    parted = _partings(line, around)
    is_clear = np.maximum(parted, 1 - parted)
    middles = (boxes[:, 0] + boxes[:, 2]) / 2
    edges = [-np.inf, *(middles[:-1] + middles[1:]) / 2, np.inf]
    words = []
    for first, stop in pairwise([0, *np.flatnonzero(parted > 0.5) + 1, len(symbols)]):
        own, start = symbols[first:stop], first
        for signs in re.finditer(f"(?<=[0-9])[^0-9]*[{SIGN}{PRINT}][^0-9]*(?=[0-9])", own):
            last_sign = first + signs.start() + max(signs[0].rfind(SIGN), signs[0].rfind(PRINT))
            words.append((start, last_sign + 1))
            start = last_sign
        words.append((start, stop))
    return [
        Word(edges[first], edges[stop], float(is_clear[max(first - 1, 0) : stop].min()))
        for first, stop in words
    ]


def _partings(line: Candidate, around: Surroundings) -> np.ndarray:
    """For each gap, the chance that a number ends there."""
    symbols, boxes = line.symbols, line.boxes
    is_mark = np.array([symbol in MARKS for symbol in symbols])
    parted, gaps = spaces(boxes, is_mark), (boxes[1:, 0] - boxes[:-1, 2]) / around.height
    walls = np.zeros(len(parted), int)
    for at, (before, after) in enumerate(pairwise(symbols)):
        if before in SPANS + SIGN or after in SPANS + SIGN:
            is_span = {before, after} & {LETTERS, SPOILT}
            width, height = boxes[at + 1, 2:] - boxes[at + 1, :2]
            is_fraction = after == SPOILT and width < 0.8 * height
            parted[at] = gaps[at] > (1 if is_fraction else _APART) if is_span else parted[at] > 0.5
        elif before == "-" and not symbols[:at].endswith(tuple("0123456789")):
            parted[at] = np.interp(gaps[at], (0.6, 1), (0, 0.2))  # a minus set apart
        elif before == "-" and parted[at] > 0.5 and parted[at - 1] > 0.5:
            parted[at - 1 : at + 1] = 0.3  # as in 12 - 34
        elif after in MARKS and not re.search("[0-9]", symbols[at + 1 :]):
            parted[at] = 0  # a full stop or a dash, which is passed over wherever it is
        elif before.isdigit() and after.isdigit():
            walls[at] = around.wall(boxes[at], boxes[at + 1])
    if walls.any():
        cells = np.split(np.char.isdigit(list(symbols)), np.flatnonzero(walls) + 1)
        pitches = np.diff(boxes[np.char.isdigit(list(symbols)), ::2].mean(axis=1))
        # A digit can touch its box's edge, which is then not seen; an even pitch tells as much.
        is_single = max(map(sum, cells)) == 1 or pitches.max() < _EVEN * pitches.min()
        if is_single and walls.max() == Wall.BOX:
            parted[walls > 0] = _IN_BOXES
        else:
            is_plain = gaps > (0.9 if is_single else 0.6)
            parted = np.where(walls, np.where(is_plain, 1, np.maximum(parted, _BY_A_RULE)), parted)
    for joined in _TWO_DECIMALS.finditer(symbols):
        within = slice(joined.start(2), joined.end(2) - 1)
        if parted[within].max() < 0.5:
            parted[within.start + gaps[within].argmax()] = _CROWDED
    return parted


def spelt(symbols: str) -> tuple[str, list[int], float]:
    """The number in some symbols, their places, and how far what is beside it allows it."""
    number = _NUMBER.search(symbols)
    if number is None:
        return "", [], 1.0
    start = number.start()
    if start and symbols[start] in ".," and symbols[start - 1] in SPANS + MARKS:
        start += 1  # as in No.5
    places = [at for at in range(start, number.end()) if symbols[at] not in SPANS + SIGN]
    is_broken = len(places) < number.end() - start
    trust = 0.15 if is_broken or LETTERS in symbols else 0.5 if SPOILT in symbols else 1.0
    return "".join(symbols[at] for at in places), places, trust
