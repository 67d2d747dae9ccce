"""Reading strokes: the page reader says how many digits there are, and `recognise` what each is."""

from dataclasses import replace

import numpy as np
import scipy

from digitpad.ink.pictures import Picture
from digitpad.ink.strays import without_strays
from digitpad.ink.strokes import Strokes, bounds, draw, trace
from digitpad.reading.digit.recogniser import Guess, Recogniser
from digitpad.reading.numbers.digit_vote import voted
from digitpad.reading.numbers.finder import Found, Region
from digitpad.reading.numbers.inputs import piece_boxes
from digitpad.reading.numbers.notation import number_in
from digitpad.reading.numbers.result import Alternative, Character, Number, Reading, as_box
from digitpad.reading.numbers.writing import Writing

_STROKE_SIZE, _PEN, _MARGIN, _LONGEST = 36, 2.6, 10, 1200  # pixels, as the strokes are drawn
_MOST_TRAVEL = 300_000  # pixels of line: a frantic scribble is drawn smaller
_BRIDGE = 3  # pixels each way across which a loose top joins its digit
_OWNED = 0.8  # a stroke with this share of its length in one character's box is not divided
_SHORT = 0.6  # of a digit's height: a longer stroke is no comma, whatever hook it ends in
_FLAT = 0.12  # of its width: a stroke lower than this is a dash, and no digit or joined digits


def read_strokes(strokes: Strokes, recogniser: Recogniser) -> Reading:
    sizes = np.array([np.ptp(stroke, axis=0) for stroke in without_strays(strokes)]).reshape(-1, 2)
    if not (sizes[:, 1] > _FLAT * sizes[:, 0]).any():
        return _one_digit(strokes, recogniser.guess(strokes))
    writing, scale, shift = _as_writing(strokes)
    verdicts, whole = writing.verdicts(None)
    lines = [[writing.number(verdict) for verdict in line] for line in verdicts]
    seen, symbols = Reading.of_lines(lines, whole), _every_symbol(writing)
    if _is_one_character(strokes, seen, symbols):
        return _one_digit(strokes, recogniser.guess(strokes))
    boxes = np.array([each.box for each in seen.characters])
    # A sign's strokes are no part of the digit beside it.
    signs = [box for box in symbols if not _is_among(box, boxes)]
    boxes = np.vstack([boxes, *signs]) * scale + shift
    placed = iter(zip(boxes, _shared_out(strokes, boxes), strict=True))
    for line, own in zip(lines, verdicts, strict=True):
        for place, (number, verdict) in enumerate(zip(line, own, strict=True)):
            characters = tuple(_drawn(each, *next(placed)) for each in number.characters)
            box = as_box(np.array([each.box for each in characters]))
            number = replace(number, box=box, characters=characters)
            line[place] = voted(number, verdict.opinion, recogniser)
    return Reading.of_lines(lines, whole)


def _every_symbol(writing: Writing) -> np.ndarray:
    boxes = [run.first.candidates[0].boxes for line in writing.lines for run in line]
    return np.vstack([np.empty((0, 4)), *boxes])


def _is_among(box: np.ndarray, boxes: np.ndarray) -> bool:
    middle = (box[:2] + box[2:]) / 2
    return bool(((boxes[:, :2] <= middle) & (middle <= boxes[:, 2:])).all(axis=1).any())


def _drawn(character: Character, box: np.ndarray, strokes: Strokes) -> Character:
    if not strokes or not character.text.isdigit():
        return replace(character, box=as_box(box))
    return replace(
        character, box=as_box(np.concatenate(bounds(strokes))), strokes=strokes, ink=None
    )


def _is_one_character(strokes: Strokes, seen: Reading, symbols: np.ndarray) -> bool:
    if not seen.characters or max(len(seen.characters), len(symbols)) < 2:
        return True
    boxes = symbols if len(symbols) > 1 else np.array([each.box for each in seen.characters])
    height = np.ptp(boxes[:, 1::2])
    is_apart = len(strokes) > 1 and (boxes[:-1, 2] < boxes[1:, 0] - 0.03 * height).any()
    if len(seen.characters) == 1:  # beside a sign, or a stray dot
        if is_apart and len(without_strays(strokes)) == len(strokes):
            return False
        return not seen.sure or len(strokes) == 1 or Recogniser.of().guess(strokes).sure
    if is_apart or (seen.sure and seen.text.isdigit()):
        return False
    is_scribble = len(strokes) == 1 and seen.confidence < 0.5
    return is_scribble or Recogniser.of().guess(strokes).sure


def _one_digit(strokes: Strokes, guess: Guess) -> Reading:
    if guess.digit is None:
        return Reading("", guess.confidence, False, (), guess)
    text, box = str(guess.digit), as_box(np.concatenate(bounds(strokes)))
    characters = (Character(text, box, guess.confidence, guess.sure, strokes),)
    likely = tuple(
        Alternative(str(guess.classes[at]), float(guess.probabilities[at]))
        for at in np.argsort(-guess.probabilities, kind="stable")[:3]
    )
    number = Number(text, number_in(text), guess.confidence, guess.sure, box, likely, characters)
    return Reading(text, guess.confidence, guess.sure, characters, guess, (number,))


def _as_writing(strokes: Strokes) -> tuple[Writing, float, np.ndarray]:
    """The strokes drawn at a handy size, and the scale and shift that take a box back to them."""
    corner, far_corner = bounds(strokes)
    span = (far_corner - corner).max()
    heights = np.array([np.ptp(stroke[:, 1]) for stroke in strokes])
    typical = max(np.median(heights[heights >= heights.max() / 2]), span * _STROKE_SIZE / _LONGEST)
    travel = sum(np.abs(np.diff(stroke, axis=0)).sum() for stroke in strokes) or span
    size = round(min(span * _STROKE_SIZE / typical, max(_MOST_TRAVEL * span / travel, 8)) + _PEN)
    ink = np.pad(draw(strokes, _PEN / size, size), _MARGIN)
    middle, drawn_middle = np.tile((corner + far_corner) / 2, 2), np.tile(ink.shape[::-1], 2) / 2
    scale = span / (size - _PEN)
    shift = middle - drawn_middle * scale
    boxes = np.array([np.concatenate(bounds([stroke])) for stroke in strokes])
    dots = (boxes[heights < _SHORT * typical] - shift) / scale
    return Writing(Region(Picture(1 - ink)), _pieces(ink), dots), scale, shift


def _pieces(ink: np.ndarray) -> Found:
    """A drawing has no paper to be told from: any tall piece of its ink is writing."""
    bridged = scipy.ndimage.maximum_filter1d(ink > 0.3, 2 * _BRIDGE + 1, axis=0)
    boxes = piece_boxes(bridged) + np.array([0, _BRIDGE, 0, -_BRIDGE])
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    is_tall = heights >= min(0.45 * _STROKE_SIZE, heights.max())
    # Small zeros, or digits beside a tall bracket: they keep a run whole, but prove nothing.
    kept = is_tall | (np.minimum(widths, heights) >= 0.28 * _STROKE_SIZE)
    return Found(boxes[kept], np.where(is_tall, 0.9, 0.5)[kept], np.full(kept.sum(), -1.0))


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
