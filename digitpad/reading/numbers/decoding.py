"""From the reader's scores to the likeliest texts of a strip."""

import math
import re
from dataclasses import dataclass

import numpy as np
import scipy

from digitpad.reading.numbers.finder import Found
from digitpad.reading.numbers.inputs import Strip
from digitpad.reading.numbers.networks import (
    FRAME,
    LETTERS,
    LINE_HEIGHT,
    SIGN,
    SPANS,
    SYMBOLS,
    run_reader,
)

_BEAM = 12
_NEGLIGIBLE = 0.001  # of a frame
_FLOOR = 0.0001  # of the best text's probability
_SHARPNESS = 1.3  # real writing is more legible than the lines that the reader learnt from
_SPANS, _PLAINLY = [SYMBOLS.index(symbol) for symbol in SPANS], 0.5
_DOTS, _DOT_REACH, _NO_DOT = [SYMBOLS.index(each) for each in ".,"], 10, 6.0  # pixels; log-odds
_LEAST_DOUBT = 0.05  # the most that a reading loses for one character that it leaves out
# Log-odds. On real paper, signs and letters are rarer than in training, and points fainter.
_ODDS = {".": 0.5, ",": 0.5, SIGN: -1.0, LETTERS: -0.8}
_TEXT_ODDS = {
    re.compile(f"[{SIGN}][0-9.,]+[{SIGN}]"): 15,  # one bracket makes the other likely
    re.compile(r"^-?\.[0-9]{1,3}$"): 2.5,  # in training, a dot there is as often a speck
    re.compile("[0-9]/$|^/[0-9]"): 0.1,  # at a number's end, a slash is a leaning 1
}
_PRIOR = np.array([_ODDS.get(symbol, 0) for symbol in SYMBOLS])


@dataclass(frozen=True, eq=False)
class Candidate:
    """One way to read a strip."""

    symbols: str
    probability: float
    boxes: np.ndarray  # (symbols, 4) in the picture

    def between(self, left: float, right: float) -> "Candidate":
        if (left, right) == (-np.inf, np.inf):
            return self
        middles = (self.boxes[:, 0] + self.boxes[:, 2]) / 2
        own = np.flatnonzero((left <= middles) & (middles <= right))
        return Candidate("".join(self.symbols[i] for i in own), self.probability, self.boxes[own])


@dataclass(frozen=True, eq=False)
class Look:
    """What the reader makes of one strip."""

    strip: Strip
    candidates: list[Candidate]  # best first
    turns: np.ndarray  # the probability that the ink has been given 0 to 3 quarter turns


def look_at(strip: Strip, found: Found, dots: np.ndarray | None = None) -> Look:
    """`dots` are the boxes of all that could be a point or a comma, where that is known."""
    out, turn = run_reader(strip.pixels)
    if dots is not None:
        left, _, right, _ = strip.from_picture(dots).T
        x = (np.arange(len(out))[:, None] + 0.5) * FRAME
        is_near = ((left - _DOT_REACH < x) & (x < right + _DOT_REACH)).any(axis=1)
        out[np.ix_(~is_near, _DOTS)] -= _NO_DOT
    frames = scipy.special.softmax(out[:, : len(SYMBOLS)] * _SHARPNESS + _PRIOR, axis=1)
    edges = out[:, len(SYMBOLS) :] * np.float64(LINE_HEIGHT)
    edges[:, ::2] += (np.arange(len(out))[:, None] + 0.5) * FRAME
    edges[:, 2:] = np.maximum(edges[:, 2:], edges[:, :2] + 1)
    boxes, read = strip.to_picture(edges), []
    middles, slack = found.boxes[:, ::2].mean(axis=1), 0.1 * found.heights
    doubts = np.clip((1 - found.scores) / found.scores, _LEAST_DOUBT, 1)
    beam = beam_search(frames)
    for text, belief, places in beam:
        own = boxes[places]
        for index, symbol in enumerate(text):
            if symbol in SPANS:
                ended = frames[places[index] + 1 :, SYMBOLS.index(symbol)] < 0.2
                own[index, 2] = boxes[places[index] + np.append(ended, True).argmax(), 2]
        written = own[[symbol not in ".,-:" for symbol in text]]
        covers = (written[:, :1] < middles + slack) & (middles - slack < written[:, 2:3])
        # A reading loses credit wherever it has nothing though a character was clearly found.
        belief *= doubts[~covers.any(axis=0)].prod()
        belief *= math.prod(odds for pattern, odds in _TEXT_ODDS.items() if pattern.search(text))
        read.append((text, belief, own))
    scale = sum(belief for _, belief, _ in beam) / (sum(belief for _, belief, _ in read) or 1)
    candidates = [Candidate(text, float(belief * scale), own) for text, belief, own in read]
    candidates.sort(key=lambda each: -each.probability)
    return Look(strip, candidates, scipy.special.softmax(turn.astype(np.float64)))


def beam_search(probabilities: np.ndarray) -> list[tuple[str, float, list[int]]]:
    """CTC's prefix search: texts, best first, with their probabilities and each symbol's frame.

    A text's probability is kept in two parts: of the paths that end in a blank, and of those
    that end in its last symbol, which a repeat of that symbol only prolongs.
    """
    beam: list[tuple[str, float, float, list[int]]] = [("", 1.0, 0.0, [])]
    busy = np.flatnonzero(probabilities[:, 0] < 1 - _NEGLIGIBLE)
    after_blanks = np.diff(busy, prepend=-1) > 1
    # The inside of a word adds nothing to its first frame, and would take most of the time.
    spans = probabilities[busy][:, _SPANS] > _PLAINLY
    repeats = ~after_blanks & (spans & np.roll(spans, 1, axis=0)).any(axis=1)
    repeats[:1] = False
    busy, after_blanks = busy[~repeats], after_blanks[~repeats]
    for frame, row, rested in zip(
        busy.tolist(), probabilities[busy].tolist(), after_blanks, strict=True
    ):
        options = [(p, SYMBOLS[k]) for k, p in enumerate(row) if k and p > _NEGLIGIBLE / 4]
        options.sort(reverse=True)
        if rested:
            beam = [(text, closed + running, 0.0, frames) for text, closed, running, frames in beam]
        floor, grown = _FLOOR * (beam[0][1] + beam[0][2]) * max(row), {}
        for text, closed, running, frames in beam:
            prolonged = running * row[SYMBOLS.index(text[-1])] if running else 0.0
            grown[text] = (text, (closed + running) * row[0], prolonged, frames)
        for text, closed, running, frames in beam:
            for p, symbol in options:
                if (closed + running) * p <= floor:
                    break
                added = (closed if text[-1:] == symbol else closed + running) * p
                if added > floor:
                    longer, ended, open_, earlier = grown.get(
                        text + symbol, (text + symbol, 0, 0, [])
                    )
                    places = earlier if ended + open_ > added else [*frames, frame]
                    grown[longer] = (longer, ended, open_ + added, places)
        beam = sorted(grown.values(), key=lambda entry: -entry[1] - entry[2])[:_BEAM]
        beam = beam[:1] + [entry for entry in beam[1:] if entry[1] + entry[2] > floor]
    return [(text, closed + running, frames) for text, closed, running, frames in beam]
