"""The piece of a sheet that one field is read from, and what the form has printed there."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from digitpad.reading.documents.forms.alignment import peak_offsets
from digitpad.reading.documents.forms.field_rules import Area, find_rules
from digitpad.reading.documents.forms.print_map import Placement, correlation_of, pixel_centres
from digitpad.reading.documents.rules import bar, darkness
from digitpad.reading.numbers.result import Box

_UNIT = 64  # pixels of a field's shorter side, unless the field is a large one
_LEAST_ZOOM, _MOST_PIXELS = 1.6, 400_000
_MARGIN, _SETTLING = 0.5, 0.2  # of the shorter side
_SEEN = 0.45  # the correlation of a field's rules with the form's
_SLOPES = np.linspace(-0.2, 0.2, 41)


@dataclass(frozen=True)
class Scan:
    """A page's full pixels, and the way to them from the form's compared ones."""

    grey: np.ndarray
    compared: tuple[int, int]  # the size at which this page was compared
    placement: Placement | None = None  # None for the form's own picture

    def places(self, grid: np.ndarray) -> np.ndarray:
        grid = self.placement.apply(grid) if self.placement else grid
        zoom = np.divide(self.grey.shape[::-1], self.compared).astype(np.float32)
        return (grid + 0.5) * zoom - 0.5

    def cut(self, places: np.ndarray) -> np.ndarray:
        """Smoothed where that shrinks it, or a halftone would turn into stripes."""
        size = np.array(self.grey.shape[::-1])
        corners = places[[0, 0, -1, -1], [0, -1, 0, -1]]
        left, top = (corners.min(axis=0) - 16).clip(0, size - 1).astype(int)
        right, bottom = (corners.max(axis=0) + 16).clip(1, size).astype(int)
        part, places = self.grey[top:bottom, left:right], places - np.array([left, top], np.float32)
        step = np.linalg.norm(corners[1] - corners[0]) / places.shape[1]
        if step > 1.3:
            part = cv2.blur(part, (round(step) | 1,) * 2)
        return cv2.remap(part, places, None, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)


@dataclass(frozen=True)
class Crop:
    dark: np.ndarray  # from 0 on paper to 1 on black
    outline: np.ndarray  # (4, 2): the field on the sheet
    is_whole: bool  # on the sheet, and not cut off by the picture's edge
    is_hidden: bool  # its rules are not to be seen, as under a glare, a finger or a sticker


class FieldWindow:
    def __init__(self, box: Box, form: Scan) -> None:
        """`box` is in shares of the form's picture."""
        left, top, right, bottom = np.multiply(box, np.tile(form.compared, 2))
        width, height = max(right - left, 1), max(bottom - top, 1)
        margin = _MARGIN * min(width, height)
        across, down = width + 2 * margin, height + 2 * margin
        zoom = max(_UNIT / min(width, height), _LEAST_ZOOM)
        zoom = min(zoom, math.sqrt(_MOST_PIXELS / (across * down)), 8000 / max(across, down))
        self.size = max(round(across * zoom), 16), max(round(down * zoom), 16)
        self.unit, edge = max(round(min(width, height) * zoom), 8), round(margin * zoom)
        self._middle = np.array([left + right, top + bottom], np.float32) / 2 - 0.5
        self._step = np.eye(2, dtype=np.float32) / np.float32(zoom)
        self._level(form)
        self.dark = self._dark(form, form.places(self._grid()))
        self.marked = marks(self.dark)
        self.drawn: Area = edge, edge, self.size[0] - edge, self.size[1] - edge
        self.rules = find_rules(self.marked, self.drawn)

    def crop(self, sheet: Scan) -> Crop:
        """Settled on the print around the field, since a fold leaves it a few pixels off."""
        places = sheet.places(self._grid())
        dark = self._dark(sheet, places)
        if np.abs(offset := self._offsets(dark)).max() > 0.75:
            places = sheet.places(self._grid(offset))
            dark = self._dark(sheet, places)
        left, top, right, bottom = self.drawn
        outline = places[[top, top, bottom - 1, bottom - 1], [left, right - 1, right - 1, left]]
        slack = 0.15 * min(np.linalg.norm(outline[[1, 3]] - outline[0], axis=1)) + 1
        is_whole = ((outline > -slack) & (outline < np.add(sheet.grey.shape[::-1], slack))).all()
        ruled = self.rules.mask(dark.shape, 2) & self._around_inside
        own, seen = (_band(each)[ruled] for each in (self.dark, dark))
        is_hidden = bool(ruled.any()) and correlation_of(own, seen) < _SEEN
        return Crop(dark, outline + 0.5, bool(is_whole), is_hidden)

    @cached_property
    def inside(self) -> np.ndarray:
        left, top, right, bottom = self.rules.area
        inside = np.zeros(self.size[::-1], bool)
        inside[top:bottom, left:right] = True
        return inside

    @cached_property
    def _around_inside(self) -> np.ndarray:
        return cv2.dilate(self.inside.astype(np.uint8), bar(9, 9)) > 0

    @cached_property
    def unruled(self) -> np.ndarray:
        """The form's own ink, less its rules: labels, and whatever was written on it."""
        return marks(self.rules.erased_from(self.dark, self.unit), self.dark) > 0

    @property
    def is_written_in(self) -> bool:
        stats = cv2.connectedComponentsWithStats((self.unruled & self.inside).astype(np.uint8))[2]
        is_stroke = stats[1:, cv2.CC_STAT_AREA] > self.unit
        return bool((is_stroke & (stats[1:, cv2.CC_STAT_HEIGHT] > 0.35 * _UNIT)).any())

    @cached_property
    def _surroundings(self) -> np.ndarray:
        written = cv2.dilate((self.unruled & self.inside).astype(np.uint8), bar(7, 7))
        return _band(self.dark * (1 - written))

    def _offsets(self, dark: np.ndarray) -> np.ndarray:
        """(columns, 2): how far the sheet's print is from the form's. Each end may differ."""
        reach, width = max(round(_SETTLING * self.unit), 2), self.size[0]
        seen, own = np.pad(_band(dark), reach), self._surroundings
        cuts = np.linspace(0, width, max(round(width / self.unit / 1.5), 1) + 1).astype(int)
        parts = [(seen[:, a : b + 2 * reach], own[:, a:b]) for a, b in pairwise(cuts)]
        scores = np.array([cv2.matchTemplate(*pair, cv2.TM_CCORR) for pair in parts])
        offsets, peaks = peak_offsets(scores + 0.25 * scores.mean(axis=0))
        sizes = np.array([np.linalg.norm(one) * np.linalg.norm(other) for one, other in parts])
        offsets *= (peaks > 0.3 * sizes)[:, None]
        middles = (cuts[1:] + cuts[:-1]) / 2
        return np.column_stack([np.interp(range(width), middles, each) for each in offsets.T])

    def _grid(self, offset: np.ndarray | float = 0) -> np.ndarray:
        width, height = self.size
        grid = pixel_centres((0, 0, width, height), self.size)
        grid += np.array([1 - width, 1 - height], np.float32) / 2 + offset
        return cv2.transform(grid, np.column_stack([self._step, self._middle]))

    def _dark(self, page: Scan, places: np.ndarray) -> np.ndarray:
        grey = cv2.GaussianBlur(page.cut(places), (5, 5), 0.9)
        return darkness(grey, int(0.55 * min(self.unit, 2 * _UNIT))).astype(np.float32) / 255

    def _level(self, form: Scan) -> None:
        """Slant the window as the form's rules slant, since its picture may be a photo."""
        marked = marks(self._dark(form, form.places(self._grid())))
        ys, xs = np.nonzero(marked)
        if len(xs):
            down = sharpest_slope(xs, ys, _SLOPES)
            across = sharpest_slope(ys, xs, -down + _SLOPES[14:27])
            self._step = self._step @ np.array([[1, across], [down, 1]], np.float32)


def marks(dark: np.ndarray, beside: np.ndarray | None = None) -> np.ndarray:
    """Ones on the core of each line, faint or strong. `beside` says how strong lines are."""
    beside = dark if beside is None else beside
    least = max(0.04, 0.15 * float(np.quantile(beside[::2, ::2], 0.99)))
    return (dark > np.maximum(0.4 * cv2.dilate(beside, bar(5, 5)), least)).astype(np.uint8)


def _band(dark: np.ndarray) -> np.ndarray:
    dark = np.sqrt(dark, dtype=np.float32)  # so that a faint rule counts beside a black label
    return cv2.blur(dark, (3, 3)) - cv2.blur(dark, (15, 15))


def sharpest_slope(along: np.ndarray, across: np.ndarray, slopes: np.ndarray) -> float:
    """The slope at which points gather in the fewest lines; the middle one, if they form none."""
    sharpness = []
    for slope in slopes:
        lines = across - slope * along
        counts = np.bincount((lines - lines.min() + 0.5).astype(int)).astype(float)
        sharpness.append((counts**3).sum())
    best, middle = int(np.argmax(sharpness)), len(slopes) // 2
    return float(slopes[best if sharpness[best] > 1.05 * sharpness[middle] else middle])
