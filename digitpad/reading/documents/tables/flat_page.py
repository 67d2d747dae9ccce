"""A page made flat, and reduced to its rules and the boxes of its writing."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from digitpad.ink.pictures import Picture
from digitpad.reading.documents.rules import darkness, with_dots_joined, without_rules
from digitpad.reading.documents.tables.backdrop import without_desk
from digitpad.reading.documents.tables.blots import find_blots, middles, sizes, transposed
from digitpad.reading.documents.tables.flattening import Flattening, flattening
from digitpad.reading.documents.tables.rule_lines import Line, find_rules

_PIXELS, _MOST_PIXELS, _LONGEST = 2_200_000, 7_000_000, 5000  # that a page is looked at with
_SMALL, _COMFORTABLE, _LARGE = 11, 24, 48  # heights of characters
_WIDEST_STROKE, _LONGEST_STROKE, _DOT_GAP = 31, 75, 11


@dataclass(frozen=True)
class FlatPage:
    level: list[Line]  # rules, from the top down
    upright: list[Line]  # from left to right, with x and y exchanged
    writing: np.ndarray  # (n, 4): the boxes of characters, and of joined-up words
    unit: float  # the usual height of a character
    flattening: Flattening


def flat_page(picture: Picture) -> FlatPage:
    area, longest = math.prod(picture.size), _LONGEST / max(picture.size)
    scale = min(math.sqrt(_PIXELS / area), 1.5, longest)
    page = _look(picture, scale)
    better = min(scale * _COMFORTABLE / page.unit, math.sqrt(_MOST_PIXELS / area), 2.5, longest)
    if page.unit > _LARGE or (page.unit < _SMALL and better > 1.25 * scale):
        return _look(picture, better)
    return page


def scaled(picture: Picture, scale: float) -> np.ndarray:
    grey = np.asarray(picture.image(scale))
    width, height = (max(1, round(scale * side)) for side in picture.size)
    while grey.shape[1] >= 2 * width and len(grey) > 1:
        grey = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(grey, (width, height))


def _look(picture: Picture, scale: float) -> FlatPage:
    grey = scaled(picture, scale)
    dark = without_desk(darkness(grey, _WIDEST_STROKE), grey)
    way = flattening(dark)
    dark = with_dots_joined(way.flat(dark), _DOT_GAP)
    blots = find_blots(without_rules(dark, _LONGEST_STROKE, _LONGEST_STROKE, mended=False))
    unit = blots.character_height() or _COMFORTABLE
    widths, heights = sizes(blots.boxes).T
    written = blots.is_clear & (heights > 0.4 * unit) & (heights < 4 * unit) & (widths < 14 * unit)
    boxes = blots.boxes[written & (blots.areas > 0.02 * unit**2)]
    level = find_rules(dark, boxes, unit, 1.5)
    upright = find_rules(cv2.transpose(dark), transposed(boxes), unit, 3)
    boxes = boxes[~_on_rules(boxes, level, unit) & ~_on_rules(transposed(boxes), upright, unit)]
    return FlatPage(level, upright, boxes, unit, Flattening(way.mesh / scale))


def _on_rules(boxes: np.ndarray, rules: list[Line], unit: float) -> np.ndarray:
    """Which boxes are only what a rule has left behind."""
    (x, y), thin = middles(boxes).T, sizes(boxes)[:, 1] < max(0.3 * unit, 6)
    found = np.zeros(len(boxes), bool)
    for rule in rules:
        near = (rule.start - unit < x) & (x < rule.end + unit)
        found |= near & (np.abs(rule.at(x) - y) < 2 + 0.08 * unit)
    return found & thin
