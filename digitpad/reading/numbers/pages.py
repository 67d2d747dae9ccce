"""Reading a picture: find the characters, read each run of them, and put the runs in order."""

from dataclasses import dataclass, replace

import numpy as np
import scipy
from PIL import Image

from digitpad.reading.numbers.architecture import LINE_HEIGHT
from digitpad.reading.numbers.decoding import agreed, candidates
from digitpad.reading.numbers.finding import LIKELY, Found, Region
from digitpad.reading.numbers.inputs import Strip, cut_strip
from digitpad.reading.numbers.layout import arrange

SURE = 0.9

_SETTLED = 0.97  # a run that is read less surely than this gets a second look
_INK = 0.35  # of a strip's darkest ink


@dataclass(frozen=True, eq=False)
class Symbol:
    text: str
    box: np.ndarray  # in the whole picture
    confidence: float
    digits: np.ndarray  # the probability of each digit, given that it is one
    ink: np.ndarray | None  # of a digit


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
            symbols, probability = _read_run(image, found.take(run), zoom, region.corner)
            # Strips overlap in the gaps between runs, where both may see the same dash.
            line += [each for each in symbols if not line or each.box[::2].mean() > line[-1].box[2]]
            confidence *= probability
        lines.append(line)
    return Page(lines, confidence)


def _read_run(
    image: Image.Image, run: Found, zoom: np.ndarray, corner: np.ndarray
) -> tuple[list[Symbol], float]:
    run = replace(run, boxes=run.boxes * zoom)
    light = bool(run.lightness @ run.scores > 0)
    boxes, presence = _grown(image, run.boxes, light), float(run.scores.max())
    strip = cut_strip(image, boxes, light)
    views = [candidates(strip, run)]
    best, confidence, each = agreed(views)
    if confidence < _SETTLED:
        views.append(candidates(cut_strip(image, boxes, light, stretch=1.15, room=0.05), run))
        best, confidence, each = agreed(views)
    if presence < LIKELY:
        if confidence < SURE or not best.symbols:
            return [], 1.0
        confidence, each = confidence * presence / LIKELY, each * presence / LIKELY
    inks = _inks(strip, best.boxes)
    placed = best.boxes.clip(0, image.size * 2) / zoom + np.tile(corner, 2)
    return [
        Symbol(text, placed[i], float(each[i]), best.digits[i], inks[i] if text.isdigit() else None)
        for i, text in enumerate(best.symbols)
    ], confidence


def piece_boxes(inked: np.ndarray) -> np.ndarray:
    """(n, 4): the box of each connected piece."""
    spans = scipy.ndimage.find_objects(scipy.ndimage.label(inked, np.ones((3, 3)))[0])
    return np.array([(x.start, y.start, x.stop, y.stop) for y, x in spans], float).reshape(-1, 4)


def _grown(image: Image.Image, boxes: np.ndarray, light: bool) -> np.ndarray:
    """The boxes, with the ends of any strokes that they cut short, such as the top of a 5."""
    strip = cut_strip(image, boxes, light, room=0.6)
    edges, grown = piece_boxes(strip.pixels > _INK), strip.from_picture(boxes)
    edges = edges[(edges[:, 1] > 0) & (edges[:, 3] < LINE_HEIGHT)]  # a rule runs off the strip
    for box in grown:
        height = box[3] - box[1]
        shared = np.minimum(edges[:, 2:], box[2:]) - np.maximum(edges[:, :2], box[:2])
        sizes = edges[:, 2:] - edges[:, :2]
        own = (shared[:, 0] > 0.4 * sizes[:, 0]) & (shared[:, 1] > 0.3 * height)
        if own.any():
            box[:2] = np.minimum(box[:2], edges[own, :2].min(axis=0) + 0.5)
            box[2:] = np.maximum(box[2:], edges[own, 2:].max(axis=0) - 0.5)
    return strip.to_picture(grown)


def _inks(strip: Strip, boxes: np.ndarray) -> list[np.ndarray]:
    """The ink in each box, less the specks and the neighbours' tails that stray into it."""
    pieces, count = scipy.ndimage.label(strip.pixels > _INK, np.ones((3, 3)))
    sizes, inks = np.bincount(pieces.ravel()), []
    for left, top, right, bottom in strip.from_picture(boxes).round().astype(int).clip(0):
        window = np.s_[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1]
        inside = np.bincount(pieces[window].ravel(), minlength=count + 1)
        inside[0] = 0
        own = inside > np.where(2 * inside > sizes, 0.04, 0.4) * inside.max()
        inks.append(strip.pixels[window].clip(0, 1) * own[pieces[window]])
    return inks
