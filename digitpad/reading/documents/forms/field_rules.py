"""The rules in and around one field: found on the form's picture, and erased on each sheet.

Only the form says where rules are. A sheet's tall 1 or square 0 is never taken for one.
"""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import cv2
import numpy as np

from digitpad.reading.documents.rules import bar

Area = tuple[int, int, int, int]
"""Left, top, right and bottom, in the pixels of a field's crop."""

_WANDER = 4  # pixels that a sheet's rule may stray from the form's
# The rest are shares of the field's shorter side.
_OUTSIDE, _INSIDE = 0.36, 0.3  # how far from a drawn edge the printed one may be
_THICKEST, _NARROWEST_BOX, _SHORTEST_TICK = 0.2, 0.36, 0.12


@dataclass(frozen=True)
class Rule:
    middle: int
    thickness: int
    drawn: np.ndarray  # true wherever the form has ink along it
    span: slice = field(default_factory=lambda: slice(None))  # all but a comb's teeth run on


@dataclass(frozen=True)
class FieldRules:
    level: tuple[Rule, ...]
    upright: tuple[Rule, ...]
    area: Area  # where the writing belongs: the drawn box, or the printed one that it stands for
    ruled_sides: tuple[bool, bool]  # whether its left and right edges are printed
    boxes: tuple[tuple[int, int], ...]  # the left and right of each digit's, if there are several

    def mask(self, shape: tuple[int, ...], reach: int, upright: bool = True) -> np.ndarray:
        """True within `reach` pixels of a rule."""
        mask = np.zeros(shape, bool)
        for view, rules in ((mask, self.level), (mask.T, self.upright if upright else ())):
            for rule in rules:
                half = rule.thickness // 2 + reach
                view[max(rule.middle - half, 0) : rule.middle + half + 1, rule.span] = True
        return mask

    def erased_from(self, dark: np.ndarray, unit: int) -> np.ndarray:
        dark = dark.copy()
        for rule in self.level:
            _erase(dark, rule, unit)
        for rule in self.upright:
            _erase(dark.T, rule, unit)
        return dark


def find_rules(marked: np.ndarray, drawn: Area) -> FieldRules:
    """From the form's ink around a field, as zeros and ones, with its rules level."""
    left, top, right, bottom = drawn
    unit = min(right - left, bottom - top)
    level = _level_rules(marked, drawn, unit)
    top, bottom, (_, is_underlined) = _edges(level, top, bottom, unit)
    inset = max((rule.thickness for rule in level), default=0) // 2 + 2
    upright = _upright_rules(marked, top + inset, bottom - inset)
    left, right, sides = _edges(upright, left, right, unit)
    if is_underlined and not any(left < rule.middle < right for rule in upright):
        upright += _ticks(marked, (left, top, right, bottom - inset), unit)
    upright = _without_ones(upright, left, right, unit)
    lines = sorted({left, right, *(each.middle for each in upright if left < each.middle < right)})
    boxes = [(a, b) for a, b in pairwise(lines) if b - a >= _NARROWEST_BOX * unit]
    widest = max((b - a for a, b in boxes), default=0)
    boxes = [(a, b) for a, b in boxes if b - a > 0.55 * widest or widest > 1.7 * unit]
    is_comb = len(boxes) > 1 and widest < 1.7 * unit
    area = left, top, right, bottom
    return FieldRules(tuple(level), tuple(upright), area, sides, tuple(boxes) if is_comb else ())


def _level_rules(marked: np.ndarray, drawn: Area, unit: int) -> list[Rule]:
    left, top, right, bottom = drawn
    spread = cv2.dilate(marked, bar(3, 1))
    solid = cv2.morphologyEx(spread, cv2.MORPH_OPEN, bar(1, int(0.5 * unit)))
    share = solid[:, left:right].mean(axis=1)
    rows = np.arange(len(share))
    is_amid = np.abs(rows - (top + bottom) / 2) < 0.22 * (bottom - top)
    is_rule = share > np.where(is_amid | (right - left < 1.7 * unit), 0.75, 0.5)
    # A dotted line is a row of small marks, which the feet of a row of writing are not.
    _, labels, stats, _ = cv2.connectedComponentsWithStats(marked)
    is_dot = stats[:, cv2.CC_STAT_HEIGHT] < _THICKEST * unit
    dots = cv2.dilate(
        np.take(is_dot, np.asarray(labels, np.int32)).astype(np.uint8) & marked, bar(3, 1)
    )
    dotted = cv2.morphologyEx(dots, cv2.MORPH_CLOSE, bar(1, int(0.25 * unit)))
    dotted = cv2.morphologyEx(dotted, cv2.MORPH_OPEN, bar(1, int(0.6 * unit)), borderValue=0)
    is_rule |= dotted[:, left:right].mean(axis=1) > 0.4
    return _bands(is_rule, marked)


def _upright_rules(marked: np.ndarray, top: int, bottom: int) -> list[Rule]:
    share = cv2.dilate(marked, bar(1, 3))[top : max(bottom, top + 1)].mean(axis=0)
    return _bands(share > 0.93, marked.T)


def _ticks(marked: np.ndarray, area: Area, unit: int) -> list[Rule]:
    """The teeth of a comb: short, evenly spaced, and standing on its line."""
    left, _, right, foot = area
    standing = _upright_rules(marked, foot - int(_SHORTEST_TICK * unit), foot)
    standing = [rule for rule in standing if rule.thickness < _THICKEST * unit]
    places = np.array([rule.middle for rule in standing])
    for count in range(int((right - left) / (_NARROWEST_BOX * unit)), 2, -1):
        for first, last in ((places[:1], places[-1:]), ([left], [right])):
            if len(places) < 2 or last[0] - first[0] < 0.75 * (right - left):
                continue
            misses = np.abs(np.linspace(first[0], last[0], count + 1)[:, None] - places)
            if (misses[1:-1].min(axis=1) <= 3).all():
                teeth = [standing[at] for at in np.flatnonzero(misses.min(axis=0) <= 3)]
                above = cv2.dilate(marked, bar(1, 3))[:foot][::-1]
                height = int(np.median([above[:, rule.middle].argmin() for rule in teeth]))
                span = slice(max(foot - height - _WANDER, 0), foot + 2 * _WANDER)
                return [replace(rule, span=span) for rule in teeth]
    return []


def _bands(is_rule: np.ndarray, marked: np.ndarray) -> list[Rule]:
    changes = np.flatnonzero(np.diff(is_rule, prepend=False, append=False)).reshape(-1, 2)
    return [
        Rule((a + b) // 2, max(b - a - 2, 1), marked[a:b].max(axis=0) > 0)
        for a, b in changes.tolist()
    ]


def _edges(
    rules: list[Rule], start: int, end: int, unit: int
) -> tuple[int, int, tuple[bool, bool]]:
    """The printed edges that two drawn ones stand for, where there are any."""
    edges, ruled = [], []
    for edge, inwards in ((start, 1), (end, -1)):
        depths = [(rule.middle - edge) * inwards for rule in rules]
        near = [depth for depth in depths if -_OUTSIDE * unit <= depth <= _INSIDE * unit]
        edges.append(edge + inwards * min(near, key=abs, default=0))
        ruled.append(bool(near))
    return edges[0], edges[1], (ruled[0], ruled[1])


def _without_ones(upright: list[Rule], left: int, right: int, unit: int) -> list[Rule]:
    """Less any that halves a box like the others: on a filled form, that is a tall 1."""
    inner = sorted(rule.middle for rule in upright if left < rule.middle < right)
    lines = np.array([left, *inner, right])
    widths = np.diff(lines)
    is_written = widths[:-1] + widths[1:] < min(1.08 * widths.max(), 1.7 * unit)
    is_written &= np.minimum(widths[:-1], widths[1:]) > 0.25 * (widths[:-1] + widths[1:])
    written = set(lines[1:-1][is_written].tolist())
    return [rule for rule in upright if rule.middle not in written]


def _erase(dark: np.ndarray, rule: Rule, unit: int) -> None:
    """Follow a level rule along the sheet, and clear it but for the strokes that meet it."""
    drawn = rule.drawn[rule.span] if rule.drawn[rule.span].any() else slice(None)
    dark = dark[:, rule.span]
    columns, reach = np.arange(dark.shape[1]), rule.thickness // 2 + 7
    rows = (rule.middle + np.arange(-_WANDER, _WANDER + 1)).clip(0, len(dark) - 1)
    # Capped, so that a dark stroke beside a faint rule does not draw the trace to itself.
    cap = max(float(_quantile(dark[rows][:, drawn].max(axis=0), 0.35)), 0.03)
    strength = np.minimum(dark[rows], cap) + 0.05 * dark[rows]
    strength = cv2.blur(strength, (int(1.5 * unit) | 1, max(min(rule.thickness, 5), 3) | 1))
    strength *= 1 - 0.15 * np.linspace(-1, 1, len(rows))[:, None] ** 2
    middles = cv2.blur(rows[strength.argmax(axis=0)][None].astype(np.float32), (unit // 2 | 1, 1))
    rows = middles.round().astype(int) + np.arange(-reach, reach + 1)[:, None]
    rows = rows.clip(0, len(dark) - 1)
    band = dark[rows, columns]
    profile = _quantile(band[:, drawn], 0.45)
    is_clear = profile < max(0.3 * profile[reach - 1 : reach + 2].max(), 0.02)
    is_clear[[0, 1, -2, -1]], is_clear[reach] = True, False
    first = int(np.flatnonzero(is_clear[:reach])[-1])
    last = reach + int(np.flatnonzero(is_clear[reach:])[0])
    beside = np.maximum(band[first - 1] - profile[first - 1], band[last + 1] - profile[last + 1])
    # The foot of a 0 that sinks into the rule goes on between the two places where it meets it.
    beside = cv2.morphologyEx(beside[None], cv2.MORPH_CLOSE, bar(1, int(0.14 * unit)))
    # A stroke that runs along it, as the top of a 7 may, makes it darker or wider than it is.
    usual = np.maximum(profile, 0.8 * np.maximum(np.roll(profile, 1), np.roll(profile, -1)))
    excess = np.maximum(band.T - 1.25 * usual - 0.03, 0) / np.maximum(1 - usual, 0.4)
    ruled = slice(first, last + 1)
    band[ruled] = np.minimum(band[ruled], np.maximum(1.5 * excess.T[ruled], beside))
    dark[rows, columns] = band


def _quantile(values: np.ndarray, share: float) -> np.ndarray:
    """Along the last axis. numpy's own takes ten times as long on so few."""
    return np.sort(values)[..., int(share * values.shape[-1])]
