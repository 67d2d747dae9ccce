"""Whether a sheet is of a form: rules alone do not say, since two forms may share them."""

from collections.abc import Sequence

import cv2
import numpy as np

from digitpad.reading.documents.forms.print_map import Placement, PrintMap, correlation_of
from digitpad.reading.documents.rules import bar
from digitpad.reading.numbers.result import Box

_PATCH = 24  # pixels of the page as it is compared
_SAME_PATCH = 0.5  # the correlation from which two patches hold the same words
_FEWEST_PATCHES = 8
_FRAME, _UPRIGHT_RULE = 10, 21  # pixels: around a field, and the least length of a rule
_LEAST_CORRELATION, _LEAST_TOGETHER = 0.3, 0.8  # of the whole page; and with the share below added
# The share of words that agree: under the first a sheet is refused, and under the second doubted.
# Much of a filled picture's "words" are its own handwriting, which no other sheet has.
_LEAST_WORDS = {"blank": (0.55, 0.8), "filled": (0.3, 0.4)}
_WORDS_BY_FIT = 0.45, 0.65  # the same, times the correlation: a clear sheet has fewer excuses
_CLEAR_LEAD = 0.02  # over the fit that is a row off or upside down
_AROUND, _LEAST_AROUND = 40, 0.3  # pixels around a field, and the correlation needed there


class Likeness:
    def __init__(self, form: PrintMap, boxes: Sequence[Box], is_blank: bool) -> None:
        self._least_words = _LEAST_WORDS["blank" if is_blank else "filled"]
        self._band = form.band(1)
        self._boxes = (np.array(boxes) * np.tile(form.size, 2)).round().astype(int)
        self._outside = np.ones_like(self._band)
        for left, top, right, bottom in self._boxes + np.array([2, 2, -2, -2]):
            self._outside[top:bottom, left:right] = 0
        # Frames and the joints of rules agree on any form with these rules, so they count as words
        # only where there are no others.
        for mask in (_clear_of_frames(self._band, self._outside), self._outside):
            self._judged, self._words = mask, _words(self._band) * mask
            self._energy = _by_patch(self._words**2)
            self._is_worded = self._energy > max(0.2 * np.quantile(self._energy, 0.98), 1e-3)
            if self._is_worded.sum() >= _FEWEST_PATCHES:
                break

    def fields_placed(self, sheet: PrintMap, placement: Placement) -> list[bool] | None:
        """For each field, whether it has surely been found. None for a sheet of another form."""
        seen = sheet.seen_through(placement, 1)
        if self._is_worded.sum() >= _FEWEST_PATCHES:
            same = self._same_words(seen)
        else:  # its rules must then agree closely
            same = min(1.25 * placement.correlation, 1)
        least = max(_LEAST_CORRELATION, _LEAST_TOGETHER - same)
        by_fit = np.multiply(_WORDS_BY_FIT, placement.correlation)
        refused_under, doubted_under = np.maximum(self._least_words, by_fit)
        if placement.correlation < least or same < refused_under:
            return None
        placed = [self._is_placed(seen, box) for box in self._boxes]
        if np.mean(placed) < 0.5:
            return None
        is_clear = bool(placement.lead >= _CLEAR_LEAD and same >= doubted_under)
        return [each and is_clear for each in placed]

    def _same_words(self, seen: np.ndarray) -> float:
        """Of the patches where both have words, the share where they are the same."""
        words = _words(seen) * self._judged
        energy = _by_patch(words**2)
        shifted = (np.roll(words, step, axis) for axis in (0, 1) for step in (-1, 1))
        shared = np.max([_by_patch(self._words * each) for each in (words, *shifted)], axis=0)
        # Words that a glare or a finger hides speak neither for the sheet nor against it.
        both = self._is_worded & (energy > 0.05 * np.quantile(energy, 0.98))
        is_same = shared[both] > _SAME_PATCH * np.sqrt(self._energy[both] * energy[both])
        return float(is_same.sum() / max(both.sum(), self._is_worded.sum() / 2))

    def _is_placed(self, seen: np.ndarray, box: np.ndarray) -> bool:
        left, top, right, bottom = (box + _AROUND * np.array([-1, -1, 1, 1])).clip(0)
        around = np.s_[top:bottom, left:right]
        own, theirs = (each[around] * self._outside[around] for each in (self._band, seen))
        is_bare = (own**2).mean() <= 0.05 * (self._band**2).mean()
        return bool(is_bare or correlation_of(own, theirs) > _LEAST_AROUND)


def _words(band: np.ndarray) -> np.ndarray:
    """Less whatever runs on across or down: rules, and the bare shape of a line of print."""
    band = band - cv2.blur(band, (11, 1))
    return band - cv2.blur(band, (1, 21))


def _clear_of_frames(band: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """1 away from the fields and from upright rules, and otherwise 0."""
    ink = cv2.dilate((band > 0.03).astype(np.uint8), bar(1, 3))
    rules = cv2.morphologyEx(ink, cv2.MORPH_OPEN, bar(_UPRIGHT_RULE, 1))
    return cv2.erode(outside, bar(2 * _FRAME, 2 * _FRAME)) * (1 - cv2.dilate(rules, bar(3, 3)))


def _by_patch(values: np.ndarray) -> np.ndarray:
    size = [max(side // _PATCH, 1) for side in values.shape[::-1]]
    return cv2.resize(values, size, interpolation=cv2.INTER_AREA)
