"""The separate marks in a field's window, and which of them the form has printed there."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from digitpad.reading.documents.forms.field_window import FieldWindow
from digitpad.reading.documents.rules import bar

_FAINTEST = 0.045  # darkness: anything lighter is the paper
_GRAINY = 0.06  # of the pen's darkness: more grain, as of a photocopy, breaks the strokes up
_SPECK = 0.16  # of the field's shorter side
_SMALL_PRINT = 0.68  # of the height of a sheet's writing
_LOWEST = 0.3  # of that height: a lower mark is no digit
_TALL = 0.42  # of the field's shorter side: what looks like small print may then be a small hand
_SHADOW = 0.2  # of the sheet's pen: a field with nothing darker holds only the paper's grain
_ADDED = 0.4  # of the ink that the form's picture has: less may be scraps of a rule


class Marks:
    """Connected components, once the rules are erased. Arrays have an entry for each label."""

    def __init__(self, dark: np.ndarray, window: FieldWindow) -> None:
        self.window, self.ruled = window, dark
        self.dark = window.rules.erased_from(dark, window.unit)
        self.noise, self.strength = self._shades()
        self.grain = self.noise  # before any smoothing
        if self.noise > _GRAINY * self.strength > _GRAINY * _FAINTEST:
            self.dark = cv2.GaussianBlur(self.dark, (0, 0), 1.4)
            self.dark = np.maximum(self.dark - np.median(self.dark[window.inside]), 0)
            self.noise, self.strength = self._shades()
        self.floor = max(_FAINTEST, 4 * self.noise)
        # The pen's darkness in each column: one box may be in a glare, or written more lightly.
        self.pen = np.full(dark.shape[1], max(self.strength, self.floor), np.float32)
        for left, right in window.rules.boxes:
            self.pen[left:right] = max(self._darkest(left, right), 0.4 * self.pen[left])
        weak = self.dark > np.maximum(0.28 * self.pen, 0.6 * self.floor)
        count, self.labels, self.stats, _ = cv2.connectedComponentsWithStats(weak.astype(np.uint8))
        strong = self.dark > np.maximum(0.42 * self.pen, self.floor)
        self.is_ink = np.bincount(self.labels[strong], minlength=count) >= 3
        self.is_ink[0] = False
        self.speck = _SPECK * min(window.unit, 80)
        self.is_large = self.is_ink & (self.stats[:, 2:4].max(axis=1) > self.speck)
        self.is_inside = self.share_in(window.inside) >= 0.5
        self.is_on_form = self.share_in(near(window.unruled)) > 0.85

    @property
    def heights(self) -> np.ndarray:
        """As shares of the field's shorter side."""
        return self.stats[:, cv2.CC_STAT_HEIGHT] / self.window.unit

    @property
    def areas(self) -> np.ndarray:
        return self.stats[:, cv2.CC_STAT_AREA] / self.window.unit**2

    def share_in(self, mask: np.ndarray) -> np.ndarray:
        counts = np.bincount(self.labels[mask], minlength=len(self.stats))
        return counts / np.maximum(self.stats[:, cv2.CC_STAT_AREA], 1)

    def has_all_of_the_form(self) -> bool | None:
        """Whether what the form's picture has in the field is here too; None if it has nothing."""
        core = cv2.erode(self.window.inside.astype(np.uint8), bar(11, 11)) > 0
        if (own := self.window.unruled & core).sum() < 30:
            return None
        return bool(near(self.dark > 0.6 * self.floor, 3)[own].mean() > 0.9)

    def _shades(self) -> tuple[float, float]:
        """The darkness of the paper's grain, and that of the pen."""
        strength = self._darkest(*self.window.rules.area[::2])
        paper = self.dark[self.window.inside & ~near(self.dark > 0.5 * strength, 9)]
        return float(np.quantile(paper if len(paper) > 100 else self.dark, 0.7)), strength

    def _darkest(self, left: int, right: int) -> float:
        _, top, _, bottom = self.window.rules.area
        core = self.dark[top + 5 : bottom - 5, left + 5 : right - 5]
        shades = np.sort(core if core.size else self.dark, axis=None)
        return float(shades[-min(self.window.unit // 2, len(shades))])


class Print(NamedTuple):
    """Which of a field's marks the form has printed: a label beside it, or a "/20" within it."""

    marks: np.ndarray
    doubtful: bool  # a large mark of the form's picture may be print, or writing


def printed_marks(fields: Sequence[Marks]) -> list[Print]:
    """For each field of a sheet.

    The form's picture may be filled in, even be this very sheet, and one 1 can lie on another. So
    a mark in a field is print only if it is small print, or if the sheet has all that the picture
    has and a good deal of writing besides, which shows that the picture is blank.
    """
    pen = np.quantile([each.strength for each in fields], 1 - 0.5 / len(fields))
    written = [m.is_large & m.is_inside & (m.strength > _SHADOW * pen) for m in fields]
    pairs = list(zip(fields, written, strict=True))
    old, new = (
        np.array([m.areas[own & (m.is_on_form == is_old)].sum() for m, own in pairs])
        for is_old in (True, False)
    )
    is_added = new > _ADDED * old
    heights = [m.heights[own & ~m.is_on_form].max(initial=0) for m, own in pairs]
    if not is_added.any():
        heights = [m.heights[own].max(initial=0) for m, own in pairs]
    writing = float(np.median([height for height in heights if height] or [0]))
    small = [(m.is_on_form & ~m.is_inside) | _small_print(m, writing) for m in fields]
    has_large = [
        bool((own & m.is_on_form & (m.heights > np.where(tiny, _TALL, _LOWEST * writing))).any())
        for (m, own), tiny in zip(pairs, small, strict=True)
    ]
    found = [has for each in fields if (has := each.has_all_of_the_form()) is not None]
    shared = sum((own & m.is_on_form).sum() for m, own in pairs)
    may_be_blank = shared >= 2 and np.mean(found or [True]) >= 0.9 and is_added.any()
    side_by_side = int((is_added & has_large).sum())  # as a mark and its "/20" are
    if may_be_blank and new[is_added].sum() > _ADDED * old.sum():
        # Or the picture is this sheet at an earlier time, when less had been filled in.
        doubts = [large and side_by_side < 2 for large in has_large]
        return [Print(m.is_on_form, doubt) for m, doubt in zip(fields, doubts, strict=True)]
    is_unclear = bool(may_be_blank and side_by_side)
    return [Print(tiny, is_unclear and large) for tiny, large in zip(small, has_large, strict=True)]


def _small_print(marks: Marks, writing: float) -> np.ndarray:
    """Small marks that the form has too, standing apart from any large ones that it has."""
    shared = marks.is_ink & marks.is_on_form & marks.is_inside
    if marks.window.rules.boxes or not (shared & marks.is_large).any():
        return np.zeros_like(shared)
    gap = bar(3, int(0.3 * writing * marks.window.unit))
    _, words = cv2.connectedComponents(cv2.dilate(shared[marks.labels].astype(np.uint8), gap))
    word_of = np.zeros(len(shared), int)
    word_of[marks.labels[marks.labels > 0]] = words[marks.labels > 0]
    is_print = np.zeros_like(shared)
    for word in np.unique(word_of[shared & marks.is_large]):
        letters = shared & (word_of == word)
        height = marks.heights[letters].max()
        if 0.2 * writing < height < _SMALL_PRINT * writing:  # a minus is lower still
            is_print |= letters
    return is_print


def near(mask: np.ndarray, side: int = 5) -> np.ndarray:
    return cv2.dilate(mask.astype(np.uint8), bar(side, side)) > 0
