"""Reading a picture: find the characters, read each run of them, and put the runs in order."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy
from PIL import Image

from digitpad.reading.numbers.architecture import LINE_HEIGHT
from digitpad.reading.numbers.decoding import agreed, candidates, meaning
from digitpad.reading.numbers.finder import LIKELY, Found, Region
from digitpad.reading.numbers.inputs import Strip, cut_strip
from digitpad.reading.numbers.layout import arrange
from digitpad.reading.numbers.result import Ink

SURE = 0.9

_BAR = 0.99  # the belief that an upright line as tall as the digits beside it is one of them
_SETTLED = 0.97  # a run that is read less surely than this is cut and read again
_FIRST_LOOK, _SECOND_LOOK = 0.85, 1.1  # how far a strip is stretched; a narrow one is quicker
_CLEAR = 0.75  # the finder's score for a run that is no speck, where there is better writing
_INK = 0.35  # of a strip's darkest ink


@dataclass(frozen=True, eq=False)
class Symbol:
    text: str
    box: np.ndarray  # in the whole picture
    confidence: float
    digits: np.ndarray  # the probability of each digit, given that it is one
    ink: Ink


@dataclass(frozen=True)
class Page:
    lines: list[list[Symbol]]
    confidence: float  # that the symbols are right and none is missing


def read_page(region: Region, found: Found) -> Page:
    if not len(found.boxes):
        return Page([], 1.0)
    image = region.image(0.8 * LINE_HEIGHT / np.quantile(found.heights, 0.25))
    zoom = np.tile(image.size / region.size, 2)
    lines, confidence = [], 1.0
    for runs in arrange(found.boxes):
        line: list[Symbol] = []
        for run in runs:
            needed = LIKELY if found.scores.argmax() in run else _CLEAR
            symbols, probability = _read_run(image, found.take(run), needed, zoom, region.corner)
            # Strips overlap in the gaps between runs, where both may see the same dash.
            line += [each for each in symbols if not line or each.box[::2].mean() > line[-1].box[2]]
            confidence *= probability
        lines.append(line)
    return Page(lines, confidence)


def _read_run(
    image: Image.Image, run: Found, needed: float, zoom: np.ndarray, corner: np.ndarray
) -> tuple[list[Symbol], float]:
    """A run that the finder scored below `needed` is kept only if it reads surely."""
    run = replace(run, boxes=run.boxes * zoom)
    light = bool(run.lightness @ run.scores > 0)
    presence, run = float(run.scores.max()), _completed(image, run, light)
    strip = cut_strip(image, run.boxes, light, _FIRST_LOOK)
    views = [candidates(strip, run)]
    best, confidence, each = agreed(views)
    if confidence < _SETTLED:
        views.append(candidates(cut_strip(image, run.boxes, light, _SECOND_LOOK), run))
        best, confidence, each = agreed(views)
    if presence < needed:
        if not meaning(best.symbols):
            return [], 1.0
        if confidence < SURE:
            return [], 1 - presence * confidence
        confidence, each = confidence * presence / needed, each * presence / needed
    placed = best.boxes.clip(0, image.size * 2) / zoom + np.tile(corner, 2)
    return [
        Symbol(text, placed[i], float(each[i]), best.digits[i], partial(_ink, strip, best.boxes[i]))
        for i, text in enumerate(best.symbols)
    ], confidence


def piece_boxes(inked: np.ndarray) -> np.ndarray:
    """(n, 4): the box of each connected piece."""
    spans = scipy.ndimage.find_objects(scipy.ndimage.label(inked, np.ones((3, 3)))[0])
    return np.array([(x.start, y.start, x.stop, y.stop) for y, x in spans], float).reshape(-1, 4)


def _completed(image: Image.Image, run: Found, light: bool) -> Found:
    """The run with what the finder is apt to miss: a stroke's end, and a 1 that is a bare line."""
    strip = cut_strip(image, run.boxes, light, room=0.6)
    pieces, boxes = piece_boxes(strip.pixels > _INK), strip.from_picture(run.boxes)
    pieces = pieces[(pieces[:, 1] > 0) & (pieces[:, 3] < LINE_HEIGHT)]  # a rule runs off the strip
    widths, heights = (pieces[:, 2:] - pieces[:, :2]).T
    for box in boxes:
        shared = np.minimum(pieces[:, 2:], box[2:]) - np.maximum(pieces[:, :2], box[:2])
        own = (shared[:, 0] > 0.4 * widths) & (shared[:, 1] > 0.3 * (box[3] - box[1]))
        if own.any():
            box[:2] = np.minimum(box[:2], pieces[own, :2].min(axis=0) + 0.5)
            box[2:] = np.maximum(box[2:], pieces[own, 2:].max(axis=0) - 0.5)
    top, bottom = boxes[:, 1::2].mean(axis=0)
    is_level = np.abs(pieces[:, 1::2] - (top, bottom)).max(axis=1) < 0.3 * (bottom - top)
    bars = pieces[is_level & (widths < 0.4 * heights)]
    return Found(
        strip.to_picture(np.vstack([boxes, bars])),
        np.concatenate([run.scores, np.full(len(bars), _BAR)]),
        np.concatenate([run.lightness, np.zeros(len(bars))]),
    )


def _ink(strip: Strip, box: np.ndarray) -> np.ndarray:
    """The ink in a box, less the specks and the neighbours' tails that stray into it."""
    pieces, count = scipy.ndimage.label(strip.pixels > _INK, np.ones((3, 3)))
    left, top, right, bottom = strip.from_picture(box[None])[0].round().astype(int).clip(0)
    window = np.s_[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1]
    inside = np.bincount(pieces[window].ravel(), minlength=count + 1)
    inside[0] = 0
    own = inside > np.where(2 * inside > np.bincount(pieces.ravel()), 0.04, 0.4) * inside.max()
    return strip.pixels[window].clip(0, 1) * own[pieces[window]]
