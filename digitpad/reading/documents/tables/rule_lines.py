"""The rules of a flat page. All is written for level rules; upright ones are found transposed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import scipy

from digitpad.reading.documents.rules import bar, level_rules
from digitpad.reading.documents.tables.blots import middles, sizes

_STEP = 8  # pixels between the points of a rule
_SHORTEST = 33  # pixels of a piece of rule
_FAINTEST = 5  # darkness, of 255


@dataclass(frozen=True, eq=False)
class Line:
    """A rule, or a lane between rows of writing, which has no darkness."""

    along: np.ndarray  # x, rising
    aside: np.ndarray  # y
    darkness: float = 0.0

    @property
    def start(self) -> float:
        return self.along[0]

    @property
    def end(self) -> float:
        return self.along[-1]

    @cached_property
    def place(self) -> float:
        return float(np.median(self.aside))

    def at(self, along: np.ndarray | float) -> np.ndarray:
        return np.interp(along, self.along, self.aside)

    def covers(self, start: float, end: float) -> float:
        """The share of that stretch along which it is drawn."""
        drawn = np.count_nonzero((start <= self.along) & (self.along <= end)) * _STEP
        return min(drawn / max(end - start, _STEP), 1.0)

    def is_drawn(self, along: np.ndarray, slack: float) -> np.ndarray:
        return np.searchsorted(self.along, along + slack) > np.searchsorted(
            self.along, along - slack
        )

    def between(self, start: float, end: float) -> "Line":
        inside = (start <= self.along) & (self.along <= end)
        return Line(self.along[inside], self.aside[inside], self.darkness)


def merged(lines: Sequence[Line]) -> Line:
    """One line along the middle of several pieces, or of a double rule."""
    if len(lines) == 1:
        return lines[0]
    along, group = np.unique(np.concatenate([each.along for each in lines]), return_inverse=True)
    weights = np.concatenate([np.full(len(each.along), each.darkness + 1) for each in lines])
    aside = np.bincount(group, weights * np.concatenate([each.aside for each in lines]))
    aside = scipy.ndimage.median_filter(aside / np.bincount(group, weights), 7, mode="nearest")
    return Line(along, aside, float(np.median(weights)) - 1)


def distinct(lines: Sequence[Line], apart: float) -> list[Line]:
    """In order, with those merged that are less than `apart` from one another."""
    bunches: list[list[Line]] = []
    for line in sorted(lines, key=lambda each: each.place):
        if bunches and line.place - bunches[-1][0].place < apart:
            bunches[-1].append(line)
        else:
            bunches.append([line])
    return [merged(bunch) for bunch in bunches]


def cut_share(lines: Sequence[Line], boxes: np.ndarray, reach: float = 0.22) -> float:
    """The share of the boxes that have one of the lines within `reach` of their middles."""
    (x, y), cut = middles(boxes).T, np.zeros(len(boxes), bool)
    for line in lines:
        along = (line.start < x) & (x < line.end)
        cut |= along & (np.abs(line.at(x) - y) < reach * sizes(boxes)[:, 1])
    return float(cut.sum() / max(len(boxes), 1))


def groups(linked: np.ndarray) -> list[np.ndarray]:
    """The indices in each connected part of a square matrix of links."""
    count, labels = scipy.sparse.csgraph.connected_components(linked, directed=False)
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.cumsum(np.bincount(labels))[:-1]) if count else []


def find_rules(dark: np.ndarray, writing: np.ndarray, unit: float, gap: float) -> list[Line]:
    """From the top down, on a page whose characters are about `unit` pixels high.

    A rule may be broken for `gap` such heights.
    """
    written = np.zeros(dark.shape, bool)
    for left, top, right, bottom in (
        writing[sizes(writing)[:, 1] > 0.35 * unit].astype(int).tolist()
    ):
        written[top:bottom, left:right] = True
    pieces = [
        piece
        for piece in _pieces(dark, max(_SHORTEST, int(1.3 * unit)))
        # The strokes of the writing can line up too.
        if piece.end - piece.start > 6 * unit
        or written[piece.aside.astype(int), piece.along.astype(int)].mean() < 0.5
    ]
    if not pieces:
        return []
    starts, ends, firsts, lasts, shades = np.array(
        [(p.start, p.end, p.aside[:4].mean(), p.aside[-4:].mean(), p.darkness) for p in pieces]
    ).T
    gaps = starts - ends[:, None]
    misses = np.abs(firsts - lasts[:, None]) / (3 + 0.08 * unit + 0.02 * np.abs(gaps))
    follows = (gaps > -2 * _STEP) & (gaps < gap * max(unit, 20)) & (misses < 1)
    costs = np.where(follows, misses + gaps / unit + np.abs(np.log(shades / shades[:, None])), 1e9)
    follows &= (costs == costs.min(axis=0)) & (costs == costs.min(axis=1, keepdims=True))
    lengths, needed = ends - starts + _STEP, max(2.1 * unit, 50)
    chains = (group for group in groups(follows) if lengths[group].max() > needed)
    rules = (merged([pieces[index] for index in chain]) for chain in chains)
    return sorted(rules, key=lambda rule: rule.place)


def _pieces(dark: np.ndarray, shortest: int) -> list[Line]:
    runs = np.ascontiguousarray(level_rules(dark, shortest)[:, ::_STEP])
    ridge = cv2.morphologyEx(runs, cv2.MORPH_TOPHAT, bar(21, 1))
    crest = (ridge > _FAINTEST) & (ridge > 0.6 * cv2.dilate(ridge, bar(9, 1)))
    # A row of print blurs into a line too, but one with much darker strokes all along it.
    strokes = cv2.dilate(dark, bar(5, _STEP))[:, ::_STEP]
    _, labels = cv2.connectedComponents(crest.view(np.uint8))
    y, x = np.nonzero(crest)
    keys, group, counts = np.unique(
        labels[y, x] * crest.shape[1] + x, return_inverse=True, return_counts=True
    )
    middles, strengths, even = (
        np.bincount(group, each) / counts
        for each in (y, ridge[y, x], ridge[y, x] > 0.45 * strokes[y, x] - 3)
    )
    owners, columns = np.divmod(keys, crest.shape[1])
    pieces = []
    for own in np.split(np.arange(len(keys)), np.flatnonzero(np.diff(owners)) + 1):
        if len(own) >= shortest // _STEP and even[own].mean() > 0.4:
            darkness = float(strengths[own].mean())
            pieces.append(Line(columns[own] * float(_STEP), middles[own], darkness))
    return pieces
