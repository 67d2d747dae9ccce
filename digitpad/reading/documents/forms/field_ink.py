"""The writing in one field, apart from the form's print, the neighbours' ink and the fillers."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from digitpad.reading.documents.forms.fillers import is_filler, is_stroke_through, is_struck_out
from digitpad.reading.documents.forms.marks import Marks, Print, near
from digitpad.reading.documents.rules import bar

_MOST_FILLERS = 12
_ON_THE_RULES = 0.25  # of a boxed digit's ink: erasing the box may then have taken a stroke


@dataclass(frozen=True)
class FieldInk:
    glyphs: tuple[np.ndarray, ...]  # ink from 0 to 1: of each box that is written in, or of all
    in_boxes: bool
    strength: float  # the darkness of its pen
    doubtful: bool  # some ink may be lost from it, or not be its own
    ruled: np.ndarray | None = None  # the same with the rule that it touches

    def pictures(self) -> list[Image.Image]:
        """One or two views of it, black on white."""
        views = [self._side_by_side()] + ([] if self.ruled is None else [self.ruled])
        margin = max(len(views[0]) * 2 // 5, 8)
        views = [np.pad(view, ((margin,), (2 * margin,))) for view in views]
        return [Image.fromarray((245 - 215 * view).astype(np.uint8)) for view in views]

    def _side_by_side(self) -> np.ndarray:
        """Boxed digits as they would be written without their boxes."""
        height = max(map(len, self.glyphs))
        gap = np.zeros((height, max(height // 5, 1)), np.float32)
        parts = []
        for glyph in self.glyphs:
            rest = height - len(glyph)
            above = rest if _is_point(glyph, height) else rest // 2
            parts += [np.pad(glyph, ((above, rest - above), (0, 0))), gap]
        return np.hstack(parts[:-1])


def field_ink(marks: Marks, own_print: Print, has_sign: bool) -> FieldInk:
    printed, may_be_print = own_print
    window, is_scrap = marks.window, _are_rule_scraps(marks)
    written, inside = marks.is_ink & ~printed & ~is_scrap, marks.share_in(window.inside)
    is_own = written & marks.is_inside
    is_own |= is_scrap & ~printed & _are_points(marks, is_own & marks.is_large)
    straddles = bool((written & marks.is_large & (inside > 0.3) & (inside < 0.6)).any())
    own = is_own[marks.labels]
    if not (is_own & marks.is_large).any() or is_stroke_through(own, 1.2 * marks.speck):
        return FieldInk((), False, 0, may_be_print or straddles or _is_smudged(marks))

    ink = np.clip((marks.dark - marks.noise) / np.maximum(marks.pen - marks.noise, 0.01), 0, 1)
    if window.rules.boxes:
        kept, is_odd = _in_boxes(marks, is_own, ink, has_sign)
    else:
        kept, is_odd = _in_the_open(marks, is_own, ink)
    doubtful = (
        may_be_print
        or straddles
        or is_odd
        or own[:, [0, -1]].any()
        or is_struck_out(own)
        or _runs_on(marks, written & ~is_own, is_own)
        or _has_stray_rule(marks, is_own)
    )
    glyphs = tuple((ink * mask)[_extent(mask)] for mask in (near(part, 3) for part in kept))
    ruled = _with_its_rules(marks, kept[0]) if kept and not window.rules.boxes else None
    return FieldInk(glyphs, bool(window.rules.boxes), marks.strength, bool(doubtful), ruled)


def _in_boxes(
    marks: Marks, is_own: np.ndarray, ink: np.ndarray, has_sign: bool
) -> tuple[list[np.ndarray], bool]:
    """The ink of each box that holds a digit, and whether one may have been lost or cut."""
    window, parts = marks.window, _by_box(marks, is_own)
    sizes = np.array([part[_extent(part)].shape for part in parts])
    is_dash = sizes[:, 1] > np.maximum(2.5 * sizes[:, 0], 0.25 * window.unit)
    is_spare = _are_fillers(marks, parts, ink) | (is_dash & (is_dash.sum() > 1 or not has_sign))
    used = np.flatnonzero(sizes.all(axis=1) & ~is_spare)
    empty = [box for box, part in zip(window.rules.boxes, parts, strict=True) if not part.any()]
    ruled = window.rules.mask(ink.shape, 2)
    is_odd = (
        (np.diff(used) > 1).any()
        or any(_is_smudged(marks, slice(*box)) for box in empty)
        or any(ruled[parts[at]].mean() > _ON_THE_RULES for at in used)
    )
    return [parts[at] for at in used], bool(is_odd)


def _in_the_open(
    marks: Marks, is_own: np.ndarray, ink: np.ndarray
) -> tuple[list[np.ndarray], bool]:
    """All the ink but its fillers, and whether one of those follows a digit."""
    large = np.flatnonzero(is_own & marks.is_large)
    large = large[np.argsort(marks.stats[large, cv2.CC_STAT_LEFT])][:_MOST_FILLERS]
    is_spare = _are_fillers(marks, [marks.labels == label for label in large], ink)
    if is_spare.all():
        return [], len(large) == _MOST_FILLERS
    own = is_own[marks.labels] & ~np.isin(marks.labels, large[is_spare])
    return [own], bool(is_spare[is_spare.argmin() :].any())


def _are_fillers(marks: Marks, parts: list[np.ndarray], ink: np.ndarray) -> np.ndarray:
    heights = np.array([len(part[_extent(part)]) for part in parts])
    # An X from corner to corner keeps scraps of the rules at its ends.
    views = ink, ink * ~marks.window.rules.mask(ink.shape, 3)
    return np.array(
        [
            is_tall and any(is_filler(view * part) for view in views)
            for part, is_tall in zip(parts, heights > max(0.4 * heights.max(), 12), strict=True)
        ]
    )


def _are_rule_scraps(marks: Marks) -> np.ndarray:
    on, beside = (marks.share_in(marks.window.rules.mask(marks.dark.shape, r)) for r in (4, 7))
    return (on > 0.9) | ((beside > 0.95) & (marks.heights < 0.35))


def _by_box(marks: Marks, is_own: np.ndarray) -> list[np.ndarray]:
    """A mark belongs to the box of its middle, unless it is two digits that touch."""
    boxes = np.array(marks.window.rules.boxes)
    borders = (boxes[1:, 0] + boxes[:-1, 1]) / 2
    left, width = marks.stats[:, 0], marks.stats[:, 2]
    box_of = np.searchsorted(borders, left + width / 2)[marks.labels]
    is_wide = (width > 1.35 * np.diff(boxes).mean())[marks.labels]
    box_of = np.where(is_wide, np.searchsorted(borders, np.arange(box_of.shape[1])), box_of)
    parts = [is_own[marks.labels] & (box_of == box) for box in range(len(boxes))]
    least = marks.speck
    written = [at for at, part in enumerate(parts) if max(part[_extent(part)].shape) > least]
    first, last = min(written, default=0), max(written, default=-1)
    return [part & (first <= at <= last) for at, part in enumerate(parts)]


def _are_points(marks: Marks, is_digit: np.ndarray) -> np.ndarray:
    """Marks like a decimal point that is written on the rule: dark, round, and among the digits."""
    left, top, width, height, _ = marks.stats.T
    if marks.window.rules.boxes or not is_digit.any():
        return np.zeros_like(is_digit)
    tall, foot = height[is_digit].max(), (top + height)[is_digit].max()
    is_among = (left > left[is_digit].min() - 0.6 * tall) & (left < left[is_digit].max())
    is_round = (np.minimum(width, height) >= 4) & (np.maximum(width, height) < 0.35 * tall)
    is_dark = marks.share_in(marks.dark > 0.75 * marks.pen) > 0.15
    return marks.is_ink & is_among & is_round & is_dark & (np.abs(top - foot) < 0.3 * tall)


def _with_its_rules(marks: Marks, own: np.ndarray) -> np.ndarray | None:
    """Writing that meets a level rule as it lies there, since erasing may have cut its strokes."""
    ruled = marks.window.rules.mask(own.shape, 3, upright=False)
    if not (own & ruled).any():
        return None
    rows, columns = _extent(near(own, 7))
    kept = near(own, 3) | ruled
    ink = np.clip(marks.ruled / marks.pen, 0, 1) * kept
    return ink[rows, max(columns.start - 8, 0) : columns.stop + 8]


def _runs_on(marks: Marks, is_other: np.ndarray, is_own: np.ndarray) -> bool:
    """Whether more writing follows closely on the same line, past an edge with no rule."""
    left, top, width, height, _ = marks.stats.T
    (start, _, end, _), (ruled_left, ruled_right) = (
        marks.window.rules.area,
        marks.window.rules.ruled_sides,
    )
    upper, lower = top[is_own].min(), (top + height)[is_own].max()
    shared = np.minimum(top + height, lower) - np.maximum(top, upper)
    gap = np.maximum(left - (left + width)[is_own].max(), left[is_own].min() - left - width)
    is_next = is_other & (shared > 0.55 * (lower - upper)) & (gap < 0.5 * (lower - upper))
    middle = left + width / 2
    return bool(
        (is_next & np.where(middle < (start + end) / 2, not ruled_left, not ruled_right)).any()
    )


def _has_stray_rule(marks: Marks, is_own: np.ndarray) -> bool:
    """Whether a mark like a 1 may be a rule that a crease has moved too far to be erased."""
    left, _, width, height, _ = marks.stats[is_own].T
    rules, unit = marks.window.rules, marks.window.unit
    is_bar = (height > 0.9 * (rules.area[3] - rules.area[1])) & (width < 0.2 * unit)
    middles = (left + width / 2)[is_bar]
    return any((np.abs(middles - rule.middle) < 0.25 * unit).any() for rule in rules.upright)


def _is_smudged(marks: Marks, columns: slice = slice(None)) -> bool:
    """Whether a place with no mark has something too faint, or too much grain, to be sure of."""
    core = cv2.erode(marks.window.inside.astype(np.uint8), bar(13, 13)) > 0
    faint = (marks.dark > max(0.6 * marks.floor, 0.18 * marks.strength)) & core
    faint &= ~marks.window.rules.mask(faint.shape, 5)
    faint &= ~near(marks.is_ink[marks.labels] | marks.window.unruled & (marks.dark > marks.floor))
    stats = cv2.connectedComponentsWithStats(faint[:, columns].astype(np.uint8))[2][1:]
    return bool((stats[:, 3] > 0.25 * marks.window.unit).any()) or marks.grain > 0.06


def _is_point(glyph: np.ndarray, height: int) -> bool:
    return len(glyph) < 0.35 * height and glyph.shape[1] < 1.6 * len(glyph)


def _extent(mask: np.ndarray) -> tuple[slice, slice]:
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return slice(top, top + height), slice(left, left + width)
