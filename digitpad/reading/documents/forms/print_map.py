"""A page's print as it is compared, and the way from one page's pixels to another's."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from digitpad.ink.pictures import Picture
from digitpad.reading.documents.rules import bar

_PIXELS = 500_000  # of a page, as it is compared
_PAPER_REACH = 15  # pixels: anything dark that is wider than this is a shade of the paper
_FEATURES = 1200


@dataclass(frozen=True)
class Placement:
    """From the compared pixels of the form's picture to those of a sheet."""

    homography: np.ndarray
    bends: np.ndarray  # (rows, columns, 2): what folds and curls add first, evenly over the form
    size: tuple[int, int]  # of the form's picture, as compared
    correlation: float = 0.0
    lead: float = 1.0  # over the best rival

    def apply(self, points: np.ndarray) -> np.ndarray:
        """Of shape (rows, columns, 2)."""
        points = points.astype(np.float32)
        nodes = (points + 0.5) * np.float32(np.divide(self.bends.shape[1::-1], self.size)) - 0.5
        bends = cv2.remap(self.bends, nodes, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return cv2.perspectiveTransform(points + bends, self.homography)


class PrintMap:
    """A page's print and writing, as strong in a shadow or a glare as anywhere else."""

    def __init__(self, picture: Picture) -> None:
        zoom = math.sqrt(_PIXELS / math.prod(picture.size))
        self.size = width, height = _scaled(picture.size, zoom)
        grey = np.asarray(picture.image(zoom))
        shrinking = cv2.INTER_AREA if grey.shape[1] > width else cv2.INTER_CUBIC
        grey = cv2.resize(grey, (width, height), interpolation=shrinking)
        square = bar(_PAPER_REACH, _PAPER_REACH)
        paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, square)
        self._paper = paper[::4, ::4].copy()
        ink = cv2.subtract(paper, grey)
        # Far from any print, the grain of the paper or the desk would be raised to its strength.
        grain = cv2.medianBlur(cv2.blur(ink, (3, 3))[::4, ::4].copy(), 11)
        grain = cv2.resize(cv2.erode(grain, bar(5, 5)), self.size)
        ink = cv2.addWeighted(ink, 1, grain, -1.8, 0) / (paper.astype(np.float32) + 10)
        strength = cv2.blur(cv2.dilate(ink, square, iterations=2), (31, 31))
        self.ink = ink / (strength + 0.25 * strength.mean() + 0.04)
        self._bands: dict[int, np.ndarray] = {}

    def band(self, shrunk: int) -> np.ndarray:
        """At 1 / `shrunk` of the size, with no detail finer than a pixel and a mean of 0."""
        if shrunk not in self._bands:
            size = _scaled(self.size, 1 / shrunk)
            small = cv2.resize(self.ink, size, interpolation=cv2.INTER_AREA)
            self._bands[shrunk] = cv2.GaussianBlur(small, (5, 5), 0.9) - cv2.blur(small, (11, 11))
        return self._bands[shrunk]

    @cached_property
    def features(self) -> tuple[np.ndarray, np.ndarray | None]:
        """SIFT doubles a picture first, so it gets a smaller one."""
        size = _scaled(self.size, 0.6)
        small = cv2.resize(self.ink, size, interpolation=cv2.INTER_AREA)
        finder = cv2.SIFT.create(_FEATURES)
        points, described = finder.detectAndCompute(cv2.convertScaleAbs(small, alpha=255), None)
        places = np.array([point.pt for point in points], np.float32).reshape(-1, 2)
        return (places + 0.5) * np.divide(self.size, size) - 0.5, described

    @cached_property
    def edges(self) -> np.ndarray:
        """The corners of the paper where it lies on a darker desk, or else of the picture."""
        darkest = np.quantile(self._paper[[0, -1]], 0.75)
        outlines, _ = cv2.findContours(
            (self._paper > 1.2 * darkest).astype(np.uint8),
            cv2.RETR_EXTERNAL,
            cv2.CHAIN_APPROX_SIMPLE,
        )
        hull = cv2.convexHull(max(outlines, key=cv2.contourArea)) if outlines else None
        if hull is not None and cv2.contourArea(hull) > 0.15 * self._paper.size:
            corners = cv2.approxPolyDP(hull, 0.04 * cv2.arcLength(hull, True), True)
            if len(corners) == 4:
                return corners[:, 0].astype(np.float32) * 4
        return corners_of(self.size)

    @cached_property
    def outline(self) -> np.ndarray:
        """The corners of the least rectangle around its print, clockwise."""
        points = cv2.findNonZero((cv2.blur(self.ink, (3, 3)) > 0.3).astype(np.uint8))
        if points is None or min((around := cv2.minAreaRect(points))[1]) < 2 * _PAPER_REACH:
            return corners_of(self.size)
        return cv2.boxPoints(around)

    def seen_through(self, placement: Placement, shrunk: int) -> np.ndarray:
        """Its band, in the frame of the form's picture."""
        width, height = size = _scaled(placement.size, 1 / shrunk)
        band = self.band(shrunk)
        # The map is smooth, so every fourth pixel of it is enough.
        coarse = _scaled(size, 0.25)
        grid = pixel_centres((0, 0, *placement.size), coarse)
        places = (placement.apply(grid) + 0.5) * np.divide(band.shape[::-1], self.size) - 0.5
        places = cv2.resize(places.astype(np.float32), (width, height))
        return cv2.remap(band, places, None, cv2.INTER_LINEAR)


def pixel_centres(box: tuple[float, ...], size: tuple[int, ...]) -> np.ndarray:
    """(rows, columns, 2): the middles of the pixels of a picture of this size, laid over a box."""
    across = box[0] + (np.arange(size[0]) + 0.5) * (box[2] - box[0]) / size[0] - 0.5
    down = box[1] + (np.arange(size[1]) + 0.5) * (box[3] - box[1]) / size[1] - 0.5
    return np.dstack(np.meshgrid(across.astype(np.float32), down.astype(np.float32)))


def correlation_of(one: np.ndarray, other: np.ndarray) -> float:
    """Of two bands, whose means are 0."""
    return float(np.vdot(one, other) / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))


def _scaled(size: tuple[int, ...], zoom: float) -> tuple[int, int]:
    return max(round(size[0] * zoom), 4), max(round(size[1] * zoom), 4)


def corners_of(size: tuple[int, int]) -> np.ndarray:
    return np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * np.array(size, np.float32)
