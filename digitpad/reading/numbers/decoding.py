"""From the reader's scores to the likeliest texts of a strip."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import scipy

from digitpad.reading.numbers.architecture import FRAME, LINE_HEIGHT, SYMBOLS
from digitpad.reading.numbers.finder import Found
from digitpad.reading.numbers.inputs import Strip
from digitpad.reading.numbers.networks import run_reader

_BEAM = 8
_NEGLIGIBLE = 0.002  # of a frame
_FLOOR = 0.0003  # of the best text's probability
_SHARPNESS = 1.3  # real writing is more legible than the lines that the reader learnt from
_LONE_LETTER_ODDS = 0.01  # people bring numbers: one odd shape is seldom a letter


@dataclass(frozen=True)
class Candidate:
    """One way to read a strip."""

    symbols: str
    probability: float
    boxes: np.ndarray  # (symbols, 4) in the picture
    digits: np.ndarray  # (symbols, 10): what each would be, were it a digit


def candidates(strip: Strip, found: Found) -> list[Candidate]:
    out = run_reader(strip.pixels).astype(np.float64)
    scores, edges = out[:, : len(SYMBOLS)], out[:, len(SYMBOLS) :] * LINE_HEIGHT
    scores *= _SHARPNESS
    edges[:, ::2] += (np.arange(len(out))[:, None] + 0.5) * FRAME
    edges[:, 2:] = np.maximum(edges[:, 2:], edges[:, :2] + 1)
    boxes, digits = strip.to_picture(edges), scipy.special.softmax(scores[:, 1:11], axis=1)
    texts, beliefs, frames = zip(*beam_search(scipy.special.softmax(scores, axis=1)), strict=True)
    # A reading loses credit wherever it has no character though one was clearly found.
    middles, slack = found.boxes[:, ::2].mean(axis=1), 0.1 * found.heights
    covers = (boxes[:, :1] < middles + slack) & (middles - slack < boxes[:, 2:3])
    doubts, weighed = np.clip((1 - found.scores) / found.scores, 0.01, 1), np.array(beliefs)
    for index, (text, places) in enumerate(zip(texts, frames, strict=True)):
        written = [
            place for symbol, place in zip(text, places, strict=True) if symbol not in ".,-:"
        ]
        weighed[index] *= doubts[~covers[written].any(axis=0)].prod()
        weighed[index] *= _LONE_LETTER_ODDS if text.count("?") == 1 else 1
    weighed *= sum(beliefs) / (weighed.sum() or 1)
    digits[scores[:, 1:].argmax(axis=1) >= 10] *= 1e-3  # a mark beside a digit has no say in it
    return [
        Candidate(text, float(probability), boxes[places], digits[places])
        for text, probability, places in zip(texts, weighed, frames, strict=True)
    ]


def beam_search(probabilities: np.ndarray) -> list[tuple[str, float, list[int]]]:
    """CTC's prefix search: texts, best first, with their probabilities and each symbol's frame.

    A text's probability is kept in two parts: of the paths that end in a blank, and of those
    that end in its last symbol, which a repeat of that symbol only prolongs.
    """
    beam: list[tuple[str, float, float, list[int]]] = [("", 1.0, 0.0, [])]
    busy = np.flatnonzero(probabilities[:, 0] < 1 - _NEGLIGIBLE)
    after_blanks = np.diff(busy, prepend=-1) > 1
    for frame, row, rested in zip(
        busy.tolist(), probabilities[busy].tolist(), after_blanks, strict=True
    ):
        options = [(SYMBOLS[k], p) for k, p in enumerate(row) if k and p > _NEGLIGIBLE / 4]
        if rested:
            beam = [(text, closed + running, 0.0, frames) for text, closed, running, frames in beam]
        floor, grown = _FLOOR * (beam[0][1] + beam[0][2]) * max(row), {}
        for text, closed, running, frames in beam:
            prolonged = running * row[SYMBOLS.index(text[-1])] if running else 0.0
            grown[text] = (text, (closed + running) * row[0], prolonged, frames)
        for text, closed, running, frames in beam:
            for symbol, p in options:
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


def meaning(symbols: str) -> str:
    """What two readings must share to be the same answer."""
    symbols = symbols.replace(",", ".").rstrip("./:-").lstrip("/:")
    return re.sub(r"[?./:-]*\?[?./:-]*", "?", symbols) if re.search("[0-9]", symbols) else ""


def agreed(views: list[list[Candidate]]) -> tuple[Candidate, float, np.ndarray]:
    """The best reading of some views of a run, its probability, and that of each symbol."""
    pooled = [(meaning(each.symbols), each) for view in views for each in view]
    totals: dict[str, float] = defaultdict(float)
    for meant, candidate in pooled:
        totals[meant] += candidate.probability / len(views)
    answer = max(totals, key=totals.__getitem__)
    best = max((c for meant, c in pooled if meant == answer), key=lambda c: c.probability)
    others = [candidate for _, candidate in pooled]
    (symbols, middles), (other_symbols, other_middles) = _places([best]), _places(others)
    widths, heights = (best.boxes[:, 2:] - best.boxes[:, :2]).T
    is_near = np.abs(middles - other_middles[:, None]) < np.maximum(0.4 * widths, 0.15 * heights)
    owners = np.repeat(np.eye(len(others)), [len(each.symbols) for each in others], axis=1)
    beliefs = np.array([each.probability for each in others]) / len(views)
    support = beliefs @ (owners @ (is_near & (symbols == other_symbols[:, None])) > 0)
    digits = (is_near.T * (beliefs @ owners)) @ np.concatenate([each.digits for each in others])
    digits += 1e-9 * best.digits
    confidence = min(max(totals[answer], 1e-9), 1.0)
    best = replace(best, digits=digits / digits.sum(axis=1, keepdims=True))
    return best, confidence, support.clip(confidence, 1)


def _places(readings: list[Candidate]) -> tuple[np.ndarray, np.ndarray]:
    """Every symbol of some readings, and where its middle is."""
    symbols = "".join(each.symbols for each in readings).replace(",", ".")
    boxes = np.concatenate([each.boxes for each in readings])
    return np.array(list(symbols), dtype="U1"), (boxes[:, 0] + boxes[:, 2]) / 2
