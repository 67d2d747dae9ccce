"""Reading strokes: the page reader says how many digits there are, and `recognise` what each is."""

from dataclasses import replace

import numpy as np
import scipy

from digitpad.ink.pictures import Picture
from digitpad.ink.strays import without_strays
from digitpad.ink.strokes import Strokes, bounds, draw, trace
from digitpad.model.model import Model
from digitpad.model.store import BUILT_IN
from digitpad.reading.digit.recogniser import Guess, recognise
from digitpad.reading.numbers.assembly import assemble
from digitpad.reading.numbers.digit_vote import named
from digitpad.reading.numbers.finder import Found, Region
from digitpad.reading.numbers.lines import Page, piece_boxes, read_page
from digitpad.reading.numbers.result import Character, Reading

_STROKE_SIZE, _PEN, _MARGIN, _LONGEST = 36, 2.6, 10, 1200  # pixels, as the strokes are drawn
_MOST_TRAVEL = 300_000  # pixels of line: a frantic scribble is drawn smaller
_BRIDGE = 3  # pixels each way across which a loose top joins its digit
_OWNED = 0.8  # a stroke with this share of its length in one character's box is not divided


def read_strokes(strokes: Strokes, model: Model) -> Reading:
    page = _as_page(strokes) if without_strays(strokes) else Page([], 1.0)
    if _is_one_character(strokes, assemble(page), model):
        return _one_digit(strokes, recognise(strokes, model))
    symbols = [symbol for line in page.lines for symbol in line]
    shares = _shared_out(strokes, np.array([symbol.box for symbol in symbols]))
    own = dict(zip(symbols, shares, strict=True))
    return assemble(page, lambda symbol: named(symbol, model, own[symbol]))


def _is_one_character(strokes: Strokes, seen: Reading, model: Model) -> bool:
    if len(seen.characters) < 2:
        return True
    first, second, *others = seen.characters
    is_apart = first.box[2] < second.box[0] - 0.1 * (second.box[3] - second.box[1])
    if not first.text.isdigit() and not others:
        return not (first.text == "-" and is_apart and len(strokes) > 1)  # or a stray dot
    if seen.sure or (is_apart and len(strokes) > 1):
        return False
    is_scribble = len(strokes) == 1 and seen.confidence < 0.5
    return is_scribble or (model.name == BUILT_IN and recognise(strokes, model).sure)


def _one_digit(strokes: Strokes, guess: Guess) -> Reading:
    if guess.digit is None:
        return Reading("", guess.confidence, False, (), guess)
    left, top, right, bottom = np.concatenate(bounds(strokes)).tolist()
    text, box = str(guess.digit), (left, top, right, bottom)
    character = Character(text, box, guess.confidence, guess.sure, strokes)
    return Reading(text, guess.confidence, guess.sure, (character,), guess)


def _as_page(strokes: Strokes) -> Page:
    """The strokes drawn at a handy size and read, with the boxes back in their own units."""
    corner, far_corner = bounds(strokes)
    span = (far_corner - corner).max()
    heights = np.array([np.ptp(stroke[:, 1]) for stroke in strokes])
    typical = max(np.median(heights[heights >= heights.max() / 2]), span * _STROKE_SIZE / _LONGEST)
    travel = sum(np.abs(np.diff(stroke, axis=0)).sum() for stroke in strokes) or span
    size = round(min(span * _STROKE_SIZE / typical, max(_MOST_TRAVEL * span / travel, 8)) + _PEN)
    ink = np.pad(draw(strokes, _PEN / size, size), _MARGIN)
    page = read_page(Region(Picture(1 - ink)), _pieces(ink))
    middle, drawn_middle = np.tile((corner + far_corner) / 2, 2), np.tile(ink.shape[::-1], 2) / 2
    scale = span / (size - _PEN)
    lines = [
        [replace(each, box=(each.box - drawn_middle) * scale + middle) for each in line]
        for line in page.lines
    ]
    return Page(lines, page.confidence)


def _pieces(ink: np.ndarray) -> Found:
    """A drawing has no paper to be told from: any tall piece of its ink is writing."""
    bridged = scipy.ndimage.maximum_filter1d(ink > 0.3, 2 * _BRIDGE + 1, axis=0)
    boxes = piece_boxes(bridged) + np.array([0, _BRIDGE, 0, -_BRIDGE])
    heights = boxes[:, 3] - boxes[:, 1]
    boxes = boxes[heights >= min(0.45 * _STROKE_SIZE, heights.max())]
    return Found(boxes, np.full(len(boxes), 0.99), np.full(len(boxes), -1.0))


def _shared_out(strokes: Strokes, boxes: np.ndarray) -> list[Strokes]:
    """Each box's strokes. One that runs through several digits is cut where it leaves each."""
    shares: list[Strokes] = [[] for _ in boxes]
    height = np.median(boxes[:, 3] - boxes[:, 1])
    middles = (boxes[:, :2] + boxes[:, 2:]) / 2
    for stroke in strokes:
        points = trace([stroke], height / 20)
        outside = np.maximum(boxes[:, :2] - points[:, None], points[:, None] - boxes[:, 2:])
        outside = outside.max(axis=2).clip(0) / height
        cost = outside + 0.1 * np.abs(points[:, None, 0] - middles[:, 0]) / height
        best = int(cost.mean(axis=0).argmin())
        if outside.min() > 0.3:  # a stray dot, or an underline
            continue
        owners = cost.argmin(axis=1)
        if np.mean((outside[:, best] < 0.1) | (owners == best)) >= _OWNED:
            shares[best].append(stroke)
            continue
        cuts = np.flatnonzero(np.diff(owners)) + 1
        for piece, owner in zip(np.split(points, cuts), owners[[0, *cuts]], strict=True):
            shares[owner].append(piece)
    return shares
