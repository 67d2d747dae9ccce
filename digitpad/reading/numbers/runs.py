"""Reading one run of characters: a first look along it, then closer ones at each number in it."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import scipy
from PIL import Image, ImageOps

from digitpad.reading.numbers import confidence
from digitpad.reading.numbers.decoding import Candidate, Look, look_at
from digitpad.reading.numbers.finder import Found
from digitpad.reading.numbers.inputs import Strip, cut_strip, piece_boxes
from digitpad.reading.numbers.networks import LINE_HEIGHT, MARKS
from digitpad.reading.numbers.opinions import (
    Opinion,
    combined,
    meaning,
    our_opinion,
    second_opinion,
    shared_with,
)
from digitpad.reading.numbers.result import Ink
from digitpad.reading.numbers.second_reader import SecondReader
from digitpad.reading.numbers.surroundings import Surroundings
from digitpad.reading.numbers.words import WHOLE_LINE, Word, spelt, split

_FIRST_LOOK = 0.95, 0.13  # how far a strip is stretched, and the room above and below
_CLOSER_LOOKS = (1.2, 0.2), (0.85, 0.08)
_SETTLED = 0.999, 0.98  # after one look, and after two: surer than this, there is no other
_BEYOND_DOUBT = 0.993  # surer than this, there is no second reader
_NOTHING_THERE = 0.98
_NO_NUMBER = 0.4  # the weight of that answer: people bring numbers
_BAR = 0.8  # the belief that an upright line as tall as the digits beside it is one of them
_INK = 0.35  # of a strip's darkest ink


@dataclass(frozen=True, eq=False)
class Verdict:
    """What one word was read as, in the pixels of the run's image."""

    text: str
    confidence: float
    opinion: Opinion
    boxes: np.ndarray  # of each character
    inks: list[Ink]
    evidence: list[float]  # that the confidence was calibrated from


class Run:
    """Characters that are level and close together."""

    def __init__(
        self,
        image: Image.Image,
        found: Found,
        limits: tuple[float, float] = (-np.inf, np.inf),
        dots: np.ndarray | None = None,
    ) -> None:
        """Ink beyond `limits`, to the left and right, belongs to other runs."""
        self.image, self.found, self._limits, self._dots = image, found, limits, dots
        self.light = bool(found.lightness @ found.scores > 0)

    @cached_property
    def first(self) -> Look:
        found = _completed(self.image, self.found, self.light)
        return self._look(found, *_FIRST_LOOK)

    def _look(self, found: Found, stretch: float, room: float) -> Look:
        look = look_at(
            cut_strip(self.image, found.boxes, self.light, stretch, room), found, self._dots
        )
        return replace(look, candidates=[each.between(*self._limits) for each in look.candidates])

    @cached_property
    def _around(self) -> Surroundings:
        return Surroundings(self.image, self.found.boxes, self.light)

    def words(self) -> list[Word]:
        return split(self.first.candidates[0], self._around)

    def glance(self) -> Verdict:
        """The whole run as one number, from the first look alone."""
        candidates = self.first.candidates
        return self._verdict(WHOLE_LINE, candidates, self.found, our_opinion([candidates]))

    def read(self, word: Word, second: SecondReader | None, alone: bool = False) -> Verdict:
        """`alone` says that the picture holds nothing else, so that it may be shown whole."""
        looks = [[each.between(word.left, word.right) for each in self.first.candidates]]
        found = self._found_in(word, looks[0][0])
        ours = our_opinion(looks)
        for stretch, room in _CLOSER_LOOKS:
            if max(ours.values()) > _SETTLED[len(looks) > 1] or ours.get("", 0) > _NOTHING_THERE:
                break
            look = self._look(found, stretch, room)
            looks.append([each.between(word.left, word.right) for each in look.candidates])
            ours = our_opinion(looks)
        opinion, readers = ours, []
        if second and max(ours.values()) < _BEYOND_DOUBT and ours.get("", 0) < 0.9:
            crops = self._crops(word, found, looks[0][0], alone)
            readers = [ours, second_opinion(second, crops, _likeliest(ours))]
            opinion = combined(*readers)
        candidates = [each for look in looks for each in look]
        return self._verdict(word, candidates, found, opinion, *readers)

    def _verdict(
        self,
        word: Word,
        candidates: list[Candidate],
        found: Found,
        opinion: Opinion,
        *readers: Opinion,
    ) -> Verdict:
        signs = confidence.evidence(_likeliest(opinion), opinion, *readers)
        belief = confidence.calibrated(signs) * word.certainty
        if readers and _likeliest(opinion):
            # The second reader is told to take letters for digits, so only ours can say it is one.
            belief = min(belief, sum(p for text, p in readers[0].items() if text) ** 0.7)
        text, boxes = _as_written(_likeliest(opinion), candidates, found)
        if text and (doubt := self._doubt(text, boxes, word)):
            opinion = shared_with(opinion, *doubt)
            belief *= max(doubt[2], 1 - doubt[2])
            text, boxes = _with_mark(text, boxes, _likeliest(opinion))
        inks: list[Ink] = [partial(_ink, self.first.strip, box) for box in boxes]
        return Verdict(text, belief, opinion, boxes, inks, signs)

    def _found_in(self, word: Word, best: Candidate) -> Found:
        """The word's characters, as the first look boxed them; failing that, as the finder did."""
        middles = self.found.boxes[:, ::2].mean(axis=1)
        own = self.found.take((word.left <= middles) & (middles <= word.right))
        boxes = best.boxes[[symbol not in MARKS for symbol in best.symbols]]
        boxes = boxes.clip(0, self.image.size * 2)
        boxes = boxes[(boxes[:, 2:] - boxes[:, :2] > (0, 2)).all(axis=1)]
        if len(boxes) < max(len(own.boxes), 1):
            return own if len(own.boxes) else self.found
        return Found(boxes, np.full(len(boxes), 0.5), np.zeros(len(boxes)))

    def _crops(self, word: Word, found: Found, best: Candidate, alone: bool) -> list[Image.Image]:
        boxes, height = np.vstack([found.boxes, best.boxes]), np.median(found.heights)
        left = max(boxes[:, 0].min() - 0.35 * height, word.left)
        right = min(boxes[:, 2].max() + 0.35 * height, word.right)
        top, bottom = boxes[:, 1].min() - 0.2 * height, boxes[:, 3].max() + 0.2 * height
        box = np.clip([left, top, right, bottom], 0, self.image.size * 2).round()
        box[2:] = np.maximum(box[2:], box[:2] + 1)
        crops = [ImageOps.autocontrast(self.image.crop(tuple(box)), 0.5)]
        if alone and self.image.height < 4 * height:
            crops.insert(0, self.image)
        return [ImageOps.invert(crop) if self.light else crop for crop in crops]

    def _doubt(self, text: str, boxes: np.ndarray, word: Word) -> tuple[str, str, float] | None:
        """What the symbols alone do not show: a pattern, what it may mean, and that chance."""
        heights = boxes[:, 3] - boxes[:, 1]
        if len(text) > 2 and text.lstrip("-").isdigit() and text[-3] != "-":
            whole = slice(text.startswith("-"), -2)
            height, baseline = heights[whole].max(), boxes[whole, 3].min()
            below = (
                boxes[-2, ::2].mean(),
                baseline - 0.25 * height,
                boxes[-1, 2],
                baseline - 0.08 * height,
            )
            is_raised = boxes[-2:, 3].max() < baseline - 0.2 * height or self._around.is_bare(
                *below
            )
            is_small = heights[-2:].max() < 0.62 * heights[whole].min() and text[-2:] != "00"
            if is_small or (is_raised and heights[-2:].mean() < 0.8 * height):
                # Many hands raise their zeros, or let these digits hang below the line.
                is_habit = text.endswith("00") or not is_raised or set(text[whole]) <= set("34579")
                return "^(-?[0-9]+)([0-9]{2})$", r"\1.\2", 0.25 if is_habit else 0.7
        if len(text) > 3 and text[-2] == "/" and heights[-3] < 0.75 * heights[-4]:
            return "(?<=[0-9])[0-9]/[0-9]$", "", 0.4  # a fraction
        if word.left == WHOLE_LINE.left and text[0] != "-":
            first = np.array([boxes[0, 0], *boxes[heights.argmax(), 1:]])
            if self._around.has_dash_before(first):
                return "^(?=[.0-9])", "-", 0.6
        return None


def _likeliest(opinion: Opinion) -> str:
    return max(opinion, key=lambda text: opinion[text] * (1 if text else _NO_NUMBER))


def _as_written(text: str, candidates: list[Candidate], found: Found) -> tuple[str, np.ndarray]:
    """The text with its own commas and boxes, from the best candidate that spells it or nearly."""
    ranked = sorted(candidates, key=lambda each: -each.probability)
    spellings = [(*spelt(each.symbols)[:2], each) for each in ranked]
    for written, places, candidate in spellings:
        if meaning(written) == text:
            return written, candidate.boxes[places]
    for written, places, candidate in spellings:
        if len(written) == len(text):
            return text, candidate.boxes[places]
    (left, top), (right, bottom) = found.boxes[:, :2].min(axis=0), found.boxes[:, 2:].max(axis=0)
    edges = np.linspace(left, right, len(text) + 1)
    return text, np.column_stack(np.broadcast_arrays(edges[:-1], top, edges[1:], bottom))


def _with_mark(text: str, boxes: np.ndarray, marked: str) -> tuple[str, np.ndarray]:
    """Where a minus or a point has been added, it gets a box of no width."""
    if len(marked) != len(text) + 1:
        return text, boxes
    at = next((at for at, each in enumerate(meaning(text)) if each != marked[at]), len(text) - 1)
    return text[:at] + marked[at] + text[at:], np.insert(boxes, at, boxes[at, [0, 1, 0, 3]], axis=0)


def _completed(image: Image.Image, run: Found, light: bool) -> Found:
    """The run with what the finder is apt to miss: a stroke's end, and a 1 that is a bare line."""
    strip = cut_strip(image, run.boxes, light, room=0.6)
    pieces, boxes = piece_boxes(strip.pixels > _INK), strip.from_picture(run.boxes)
    pieces = pieces[(pieces[:, 1] > 0) & (pieces[:, 3] < LINE_HEIGHT)]  # a rule runs off the strip
    widths, heights = (pieces[:, 2:] - pieces[:, :2]).T
    for box in boxes:
        shared = np.minimum(pieces[:, 2:], box[2:]) - np.maximum(pieces[:, :2], box[:2])
        own = (shared[:, 0] > 0.4 * widths) & (shared[:, 1] > 0.3 * (box[3] - box[1]))
        own &= ~((pieces[:, :2] < box[:2] - 1) & (pieces[:, 2:] > box[2:] + 1)).all(
            axis=1
        )  # a ring
        if own.any():
            box[:2] = np.minimum(box[:2], pieces[own, :2].min(axis=0) + 0.5)
            box[2:] = np.maximum(box[2:], pieces[own, 2:].max(axis=0) - 0.5)
    top, bottom = boxes[:, 1::2].mean(axis=0)
    is_level = np.abs(pieces[:, 1::2] - (top, bottom)).max(axis=1) < 0.3 * (bottom - top)
    bars = pieces[is_level & (widths < 0.4 * heights)]
    return replace(
        run,
        boxes=strip.to_picture(np.vstack([boxes, bars])),
        scores=np.concatenate([run.scores, np.full(len(bars), _BAR)]),
        lightness=np.concatenate([run.lightness, np.zeros(len(bars))]),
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
