"""Rows and columns that only the writing shows: the clear lanes between them."""

from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Self

import numpy as np
import scipy

from digitpad.reading.documents.tables.blots import middles, sizes
from digitpad.reading.documents.tables.rule_lines import Line

WORD_GAP = 0.6  # character heights: a narrower gap is within a word or a number


@dataclass(frozen=True)
class Drift:
    """How rows of writing slope, fan out and bow, about a middle point."""

    middle: np.ndarray
    reach: np.ndarray  # from the middle to the edges of the writing
    rise: float = 0.0  # pixels, at the edge; so are the next two
    fan: float = 0.0
    bow: float = 0.0

    @classmethod
    def of(cls, points: np.ndarray, blur: float) -> Self:
        """That which piles the points up most sharply. `blur` is how exactly they line up."""
        if len(points) < 6:
            return cls(np.zeros(2), np.ones(2))
        low, high = points.min(axis=0), points.max(axis=0)
        level = best = cls((low + high) / 2, np.maximum((high - low) / 2, 4 * blur))
        across, down = best.reach

        def merit(drift: Drift) -> float:
            places = drift.levelled(points) * (2 / blur)
            piles = np.bincount((places - places.min()).astype(int)).astype(float)
            strain = (drift.rise**2 + 2 * drift.fan**2 + 8 * drift.bow**2) / across**2
            strain += (drift.fan / down) ** 2 / 2
            return float(np.square(np.convolve(piles, (1, 4, 6, 4, 1))).sum() / (1 + 6 * strain))

        rises = _steps(0.2 * across, 2 * blur, 15)
        fans = _steps(min(0.1 * across, 0.2 * down), 3 * blur, 3)
        best = max((replace(best, rise=r, fan=f) for r, f in product(rises, fans)), key=merit)
        for step, name in product((2 * blur, blur, blur / 2), ("bow", "rise", "fan")):
            tried = getattr(best, name) + step * np.array([0, -1, 1, -2, 2])
            best = max((replace(best, **{name: value}) for value in tried), key=merit)
        return best if merit(best) > 1.03 * merit(level) else level

    def levelled(self, points: np.ndarray) -> np.ndarray:
        """The y of each point's row, where that row passes the middle."""
        shift, stretch = self._at(points[:, 0])
        return self.middle[1] + (points[:, 1] - self.middle[1] - shift) / stretch

    def level_boxes(self, boxes: np.ndarray) -> np.ndarray:
        moved = boxes.copy()
        moved[:, 1::2] += (self.levelled(middles(boxes)) - middles(boxes)[:, 1])[:, None]
        return moved

    def line(self, place: float, start: float, end: float) -> Line:
        along = np.linspace(start, end, 12)
        shift, stretch = self._at(along)
        return Line(along, self.middle[1] + shift + (place - self.middle[1]) * stretch)

    def _at(self, along: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        x = ((along - self.middle[0]) / self.reach[0]).clip(-1.5, 1.5)
        stretch = np.maximum(1 + self.fan * x / self.reach[1], 0.5)
        return self.rise * x + self.bow * x**2, stretch


def _steps(most: float, step: float, count: int) -> np.ndarray:
    count = min(count, int(most / step))
    return np.arange(-count, count + 1) * (most / max(count, 1))


def row_lanes(boxes: np.ndarray, unit: float) -> list[float]:
    """The places between the rows of these levelled boxes."""
    if len(boxes) < 2:
        return []
    tall = sizes(boxes)[:, 1] > 1.8 * unit
    if np.ptp(boxes[:, 1::2]) > 6 * unit:  # among many rows, a tall blot joins two of them
        tops, feet = boxes[tall], boxes[tall]
        tops[:, 3], feet[:, 1] = tops[:, 1] + unit, feet[:, 3] - unit
        boxes = np.concatenate([boxes[~tall], tops, feet])
    y, (widths, heights) = middles(boxes)[:, 1], sizes(boxes).T
    amounts = (widths / unit).clip(0.4, 3) * (heights / unit).clip(0, 1)
    weights = amounts * np.where(heights < 1.8 * unit, 1, 0.2)
    origin = y.min() - 1
    piles = np.bincount((y - origin).astype(int), weights, int(y.max() - origin) + 2)
    piles = scipy.ndimage.gaussian_filter1d(piles, 0.25 * unit, mode="constant")
    peaks = np.flatnonzero((piles[1:-1] >= piles[:-2]) & (piles[1:-1] > piles[2:])) + 1
    strong = peaks[piles[peaks] > 0.35 * piles.max()]
    pitch = np.median(np.diff(strong)) if len(strong) > 3 else 1.7 * unit
    rows: list[int] = []
    for peak in sorted(peaks, key=lambda each: -piles[each]):
        near = min(rows, key=lambda row: abs(row - peak), default=None)
        if near is not None:
            # What is written just over a number, or hangs below it, is no row of its own.
            weak = piles[peak] < 0.35 * piles[near]
            valley = piles[min(near, peak) : max(near, peak)].min()
            needed = np.clip(0.72 * pitch, unit, 1.7 * unit) if weak else 0.85 * unit
            if abs(peak - near) < needed or valley > 0.8 * piles[peak]:
                continue
        rows.append(int(peak))
    lanes = []
    for upper, lower in pairwise(sorted(rows)):
        off_middle = np.linspace(-1, 1, lower - upper) ** 2 * min(piles[upper], piles[lower])
        lane = origin + upper + (piles[upper:lower] + off_middle).argmin()
        # A large number beside two lines of small print is one row.
        cut = amounts[np.abs(y - lane) < 0.2 * heights].sum()
        sides = [amounts[np.abs(y - origin - row) < 0.5 * unit].sum() for row in (upper, lower)]
        if cut < 0.4 * min(sides) or (len(strong) > 4 and lower - upper > 0.75 * pitch):
            lanes.append(float(lane))
    return lanes


def words(boxes: np.ndarray, gap: float) -> np.ndarray:
    """(n, 2): the left and right of each run of boxes in one row."""
    if not len(boxes):
        return np.zeros((0, 2))
    lefts, rights = boxes[boxes[:, 0].argsort(), ::2].T
    rights = np.maximum.accumulate(rights)
    parted = lefts[1:] - rights[:-1] > gap
    return np.column_stack([lefts[np.append(True, parted)], rights[np.append(parted, True)]])


def column_lanes(rows: list[np.ndarray], unit: float, narrowest: float = 0.8) -> list[float]:
    """The places between the columns of these rows of levelled boxes."""
    spans = [words(row, WORD_GAP * unit) for row in rows if len(row)]
    if len(spans) < 2:
        return []
    origin = min(each[0, 0] for each in spans)
    ends = (np.concatenate(spans) - origin).astype(int)
    size = ends.max() + 1
    cover = np.cumsum(np.bincount(ends[:, 0], None, size) - np.bincount(ends[:, 1], None, size))
    lanes = [origin + lane for lane in _valleys(cover, 0, size)]
    while lanes:  # the gap after a decimal point lines up too, but is narrower than the others
        widths = _lane_widths(spans, lanes) / unit
        needed = np.clip(0.5 * np.median(widths), narrowest, max(narrowest, 1.4))
        if widths.min() >= needed:
            break
        del lanes[widths.argmin()]
    return lanes


def _valleys(cover: np.ndarray, start: int, end: int) -> list[float]:
    part = cover[start:end]
    lower = np.minimum(np.maximum.accumulate(part), np.maximum.accumulate(part[::-1])[::-1])
    depths = np.where(lower > 0, part / np.maximum(lower, 1), 1)
    if not len(part) or depths.min() > 0.34:
        return []
    first = int(depths.argmin())
    last = first + int(np.argmax(part[first:] != part[first]))
    before, after = _valleys(cover, start, start + first), _valleys(cover, start + last, end)
    return [*before, start + (first + last) / 2, *after]


def _lane_widths(spans: list[np.ndarray], lanes: list[float]) -> np.ndarray:
    """The usual gap at each lane, in the rows that have writing on both sides of it."""
    gaps: list[list[float]] = [[] for _ in lanes]
    passing = np.zeros(len(lanes))
    for row in spans:
        columns = np.searchsorted(lanes, row.mean(axis=1))
        for (before, after), gap in zip(pairwise(columns), row[1:, 0] - row[:-1, 1], strict=True):
            passing[before:after] += 1
            if after == before + 1:
                gaps[before].append(gap)
    # Two columns that no row has both of are one, unless they are far apart.
    edges = np.array([min(row[0, 0] for row in spans), *lanes, max(row[-1, 1] for row in spans)])
    apart = np.minimum(np.diff(edges)[:-1], np.diff(edges)[1:]) / 2
    widths = [np.median(each) if each else far for each, far in zip(gaps, apart, strict=True)]
    return np.where(passing >= min(3, len(spans) // 2), widths, 0.0)
