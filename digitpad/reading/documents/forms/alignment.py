"""Where a form's picture lies on a sheet, whatever the sheet's size, slant and way up.

Matched features, or else the whole page in each turn, give first guesses at a homography. Block
matching refines each, and the best correlation wins. A form that repeats itself also fits one row
off or upside down, so those rivals of the winner are tried too.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from digitpad.reading.documents.forms.print_map import (
    Placement,
    PrintMap,
    corners_of,
    correlation_of,
    pixel_centres,
)

_FEWEST_MATCHES = 8
_BLOCK, _SEARCH = 32, 7  # pixels at each level
_GOOD, _POSSIBLE, _CLOSE = 0.55, 0.12, 0.12  # correlations
_SELF_SIMILAR, _MOST_RIVALS = 0.45, 5


class Aligner:
    def __init__(self, form: PrintMap) -> None:
        self.form = form

    def place(self, sheet: PrintMap, tick: Callable[[], None]) -> Placement | None:
        """The best fit that there is, of this form or not. `tick` may raise, to cancel."""

        def refined(guess: np.ndarray) -> Placement:
            tick()
            return self._refined(sheet, guess)

        fits = [refined(guess) for guess in self._from_features(sheet)]
        if max((fit.correlation for fit in fits), default=0) < _GOOD:
            fits += [refined(guess) for guess in self._from_whole_page(sheet)]
        best = max(fits, key=lambda fit: fit.correlation, default=None)
        if best is None or best.correlation < _POSSIBLE:
            return None
        for _ in range(4):  # each round may move it by a row
            rivals = [self._flat(best.homography @ each) for each in self._symmetries]
            rivals = [self._bent(sheet, rival, 2) for rival in rivals]
            close = best.correlation - _CLOSE
            rivals = [refined(r.homography) if r.correlation > close else r for r in rivals]
            rivals = [rival for rival in rivals if self._apart(rival, best)]
            rival = max(rivals, key=lambda fit: fit.correlation, default=None)
            lead = best.correlation - (rival.correlation if rival else 0)
            if rival is None or lead >= 0:
                break
            best = rival
        return replace(self._bent(sheet, best, 1), lead=lead)

    def _from_features(self, sheet: PrintMap) -> Iterator[np.ndarray]:
        (own_points, own), (points, theirs) = self.form.features, sheet.features
        if own is None or theirs is None or min(len(own), len(theirs)) < _FEWEST_MATCHES:
            return
        distances = (own**2).sum(axis=1)[:, None] + (theirs**2).sum(axis=1) - 2 * own @ theirs.T
        nearest = np.argpartition(distances, (0, 1), axis=1)[:, :2]
        first, second = np.take_along_axis(distances, nearest, axis=1).T
        clear = first < 0.72 * second
        start, end = own_points[clear], points[nearest[clear, 0]]
        if len(start) < _FEWEST_MATCHES:
            return
        homography, inliers = cv2.findHomography(start, end, cv2.USAC_DEFAULT, 5)
        if homography is not None and self._is_plausible(homography, sheet):
            yield homography
            if np.ptp(start[inliers.ravel() > 0], axis=0).prod() > 0.4 * math.prod(self.form.size):
                return
        # Matches in one corner say little of perspective, and a simpler guess may be nearer.
        similar, _ = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=10)
        if similar is not None and self._is_plausible(guess := _square(similar), sheet):
            yield guess

    def _from_whole_page(self, sheet: PrintMap) -> Iterator[np.ndarray]:
        """Edge to edge and print to print, in each turn: the best after ECC on blurred pages."""
        outlines = (self.form.edges, sheet.edges), (self.form.outline, sheet.outline)
        found = []
        for tried, ((own, theirs), turn) in enumerate(product(outlines, range(4))):
            guess = cv2.getPerspectiveTransform(own, np.roll(theirs, turn, axis=0))
            correlation = 0.0
            for shrunk, motion in ((12, cv2.MOTION_AFFINE), (6, cv2.MOTION_HOMOGRAPHY)):
                guess, correlation = self._ecc(sheet, guess, shrunk, motion)
            if self._is_plausible(guess, sheet):
                found.append((correlation, tried, guess))
        for _, _, guess in sorted(found, reverse=True)[:3]:
            yield guess

    def _ecc(
        self, sheet: PrintMap, guess: np.ndarray, shrunk: int, motion: int
    ) -> tuple[np.ndarray, float]:
        own, theirs = self.form.band(shrunk), sheet.band(shrunk)
        into, out = _zoom(self.form.size, own.shape[::-1]), _zoom(sheet.size, theirs.shape[::-1])
        warp = (out @ guess @ np.linalg.inv(into)).astype(np.float32)
        warp = warp[:2] if motion == cv2.MOTION_AFFINE else warp / warp[2, 2]
        until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 1e-3
        try:
            correlation, warp = cv2.findTransformECC(own, theirs, warp, motion, until, None, 3)  # type: ignore[call-overload]
        except cv2.error:  # how it says that it did not converge
            return guess, 0.0
        return np.linalg.inv(out) @ _square(warp) @ into, correlation

    def _flat(self, homography: np.ndarray) -> Placement:
        return Placement(homography, np.zeros((1, 1, 2), np.float32), self.form.size)

    def _refined(self, sheet: PrintMap, homography: np.ndarray) -> Placement:
        placement = self._flat(homography)
        for shrunk in (4, 2):
            shifts, weights = self._block_shifts(sheet, placement, shrunk)
            start = pixel_centres((0, 0, *self.form.size), weights.shape[::-1])
            clear = weights > 0.15 * np.quantile(weights, 0.8)
            if clear.sum() < _FEWEST_MATCHES:
                continue
            step, _ = cv2.findHomography(
                start[clear], (start + shifts)[clear], cv2.RANSAC, 2 * shrunk, maxIters=200
            )
            if step is not None and self._is_plausible(moved := placement.homography @ step, sheet):
                placement = replace(placement, homography=moved)
        return self._bent(sheet, placement, 2)

    def _bent(self, sheet: PrintMap, placement: Placement, shrunk: int) -> Placement:
        shifts, _ = self._block_shifts(sheet, placement, shrunk)
        shifts = np.dstack([cv2.medianBlur(shifts[..., axis].copy(), 3) for axis in (0, 1)])
        earlier = cv2.resize(placement.bends, shifts.shape[1::-1])
        bent = replace(placement, bends=earlier + cv2.GaussianBlur(shifts, (3, 3), 0.6))
        own, theirs = self.form.band(shrunk), sheet.seen_through(bent, shrunk)
        return replace(bent, correlation=correlation_of(own, theirs))

    def _block_shifts(
        self, sheet: PrintMap, placement: Placement, shrunk: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """How far each block of the form has still to move, and how strongly it says so.

        A block of level rules cannot tell left from right, so its neighbours have a say.
        """
        own, reach = self.form.band(shrunk), _SEARCH if shrunk > 1 else _SEARCH // 2
        theirs = np.pad(sheet.seen_through(placement, shrunk), reach)
        block = _BLOCK * (1.5 if shrunk == 1 else 1)
        tops, lefts = (
            np.linspace(0, side, max(round(side / block), 1) + 1).round().astype(int)
            for side in own.shape
        )
        span = 2 * reach + 1
        scores = np.zeros((len(tops) - 1, len(lefts) - 1, span, span), np.float32)
        for row, column in np.ndindex(scores.shape[:2]):
            (top, bottom), (left, right) = tops[row : row + 2], lefts[column : column + 2]
            around = theirs[top : bottom + 2 * reach, left : right + 2 * reach]
            part = own[top:bottom, left:right]
            scores[row, column] = cv2.matchTemplate(around, part, cv2.TM_CCORR)
        for axis in (0, 1):
            places = np.arange(scores.shape[axis])
            before, after = np.maximum(places - 1, 0), np.minimum(places + 1, places[-1])
            scores = scores + 0.4 * (scores.take(before, axis) + scores.take(after, axis))
        shifts, peaks = peak_offsets(scores.reshape(-1, span, span))
        shifts *= np.divide(self.form.size, own.shape[::-1])
        return shifts.reshape(*scores.shape[:2], 2), peaks.reshape(scores.shape[:2])

    @cached_property
    def _symmetries(self) -> list[np.ndarray]:
        """The shifts and half turns that lay the form nearly on itself."""
        band = self.form.band(2)
        (height, width), energy = band.shape, float((band**2).sum()) or 1
        into = _zoom(self.form.size, (width, height))
        padded = np.pad(band, ((height // 2,), (width // 2,)))
        half_turn = np.array([[-1, 0, width - 1], [0, -1, height - 1], [0, 0, 1]])
        found = []
        for turn, laid in ((np.eye(3), band), (half_turn, band[::-1, ::-1].copy())):
            scores = cv2.matchTemplate(padded, laid / energy, cv2.TM_CCORR)
            is_peak = (scores == cv2.dilate(scores, np.ones((9, 9)))) & (scores > _SELF_SIMILAR)
            for y, x in np.argwhere(is_peak) - (height // 2, width // 2):
                if x or y or turn is half_turn:
                    moved = np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) @ turn
                    score = scores[y + height // 2, x + width // 2]
                    found.append((score, np.linalg.inv(into) @ moved @ into))
        found.sort(key=lambda each: -each[0])
        return [symmetry for _, symmetry in found[:_MOST_RIVALS]]

    def _apart(self, one: Placement, other: Placement) -> bool:
        grid = pixel_centres((0, 0, *self.form.size), (4, 4))
        return bool(np.median(np.linalg.norm(one.apply(grid) - other.apply(grid), axis=2)) > 4)

    def _is_plausible(self, homography: np.ndarray, sheet: PrintMap) -> bool:
        """A sheet of paper is not mirrored, folded over or a speck in its photo."""
        if not np.isfinite(homography).all():
            return False
        outline = cv2.perspectiveTransform(corners_of(self.form.size)[None], homography)[0]
        area = cv2.contourArea(outline, oriented=True) / math.prod(sheet.size)
        return cv2.isContourConvex(outline) and 0.04 < area < 12


def peak_offsets(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each square of scores, the x and y of its peak from its middle, and the peak's height.

    Of peaks that are nearly as high as each other, the nearest is taken.
    """
    count, span, _ = scores.shape
    reach, each = span // 2, np.arange(count)
    distance = np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1]) / reach
    tallest = np.abs(scores).max(axis=(1, 2), keepdims=True) + 1e-9
    best = (scores - 0.15 * tallest * distance**2).reshape(count, -1).argmax(axis=1)
    y, x = np.divmod(best, span)
    peaks, offsets = scores[each, y, x], np.column_stack([x, y]).astype(np.float32) - reach
    edged = np.pad(scores, ((0, 0), (1, 1), (1, 1)), mode="reflect")
    for axis, (dy, dx) in enumerate(((0, 1), (1, 0))):  # a parabola through three scores
        before, after = edged[each, y + 1 - dy, x + 1 - dx], edged[each, y + 1 + dy, x + 1 + dx]
        curve = np.maximum(2 * peaks - before - after, 0.05 * tallest.ravel())
        offsets[:, axis] += np.clip((after - before) / (2 * curve), -0.5, 0.5)
    return offsets, peaks


def _zoom(size: tuple[int, ...], to: tuple[int, ...]) -> np.ndarray:
    across, down = np.divide(to, size)
    return np.array([[across, 0, (across - 1) / 2], [0, down, (down - 1) / 2], [0, 0, 1]])


def _square(warp: np.ndarray) -> np.ndarray:
    return np.vstack([warp, [0, 0, 1]])[:3]
