"""Where the characters are: a look at the whole picture, then closer ones if they are small."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy
from PIL import Image, ImageFilter, ImageOps

from digitpad.core.errors import BadData
from digitpad.ink.pictures import Picture
from digitpad.reading.numbers.inputs import page_input, piece_boxes
from digitpad.reading.numbers.networks import CELL, run_finder
from digitpad.reading.numbers.result import Box, as_box

LIKELY = 0.5  # the score of a character that is more probably there than not

_POSSIBLE, _PLAIN = 0.25, 0.9
_FIRST_PIXELS, _MOST_PIXELS = 48_000, 1_500_000  # that the finder is shown
_GLANCE_PIXELS, _MOST_GLANCES = 400_000, 5  # in the search for smaller writing
_SHORTEST_SIDE, _LONGEST_SIDE = 56, 4096
_SEEN, _SMALL, _COMFORTABLE, _LARGE = (
    9,
    13,
    22,
    70,
)  # heights of characters, as the finder sees them


@dataclass(frozen=True)
class Found:
    boxes: np.ndarray  # (n, 4)
    scores: np.ndarray
    lightness: np.ndarray  # the log-odds that the ink is lighter than its ground

    @property
    def heights(self) -> np.ndarray:
        return self.boxes[:, 3] - self.boxes[:, 1]

    def take(self, chosen: np.ndarray | list[int]) -> Self:
        return type(self)(self.boxes[chosen], self.scores[chosen], self.lightness[chosen])


class Region:
    """The part of a picture that is being read. Its own pixels count from its corner."""

    def __init__(self, picture: Picture, within: Box | None = None) -> None:
        self.picture = picture
        self._tilt: tuple[float, np.ndarray, Region] | None = None
        corners = np.reshape(np.array((0, 0, *picture.size) if within is None else within), (2, 2))
        corners = np.sort(corners, axis=0).clip(0, picture.size).round()
        self.corner, self.size = corners[0], corners[1] - corners[0]
        if not (self.size >= 1).all():
            raise BadData("The rectangle to read holds none of the picture.")

    def to_picture(self, boxes: np.ndarray) -> np.ndarray:
        if self._tilt is None:
            return boxes + np.tile(self.corner, 2)
        zoom, rotation, tilted = self._tilt
        corners = (boxes[:, [[0, 1], [2, 1], [0, 3], [2, 3]]] - self.size / 2) @ rotation
        corners = (corners / zoom + tilted.size / 2).clip(0, tilted.size)
        return tilted.to_picture(np.hstack([corners.min(axis=1), corners.max(axis=1)]))

    def straightened(self, degrees: float, scale: float) -> "Region":
        """Turned anticlockwise, at `scale` times its size or more."""
        image = self.image(scale)
        image = image.reduce(max(1, int(image.width / self.size[0] / scale)))
        level = image.rotate(degrees, Image.Resampling.BICUBIC, True, fillcolor=_paper(image))
        region, angle = Region(Picture(level)), math.radians(degrees)
        rotation = np.array(
            [[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]]
        )
        region._tilt = image.width / self.size[0], rotation, self
        return region

    def with_margin(self) -> "Region":
        """The same on a larger piece of paper, in the shade of its edges."""
        image, margin = self.image(1), int(self.size.max() // 4)
        larger = Region(Picture(ImageOps.expand(image, margin, _paper(image))))
        larger.corner = self.corner - margin
        return larger

    def image(self, scale: float) -> Image.Image:
        """At `scale` times its size or more, as far as the picture has the pixels."""
        image = self.picture.image(max(scale, 64 / self.size.min()))
        if tuple(self.size) == self.picture.size:
            return image
        zoom = np.divide(image.size, self.picture.size)
        left, top = (self.corner * zoom).round().astype(int).tolist()
        width, height = (self.size * zoom).round().astype(int).tolist()
        return image.crop((left, top, left + width, top + height))


def _paper(image: Image.Image) -> int:
    grey = np.asarray(image)
    return int(np.median(np.concatenate([*grey[[0, -1]], *grey.T[[0, -1]]])))


def find_characters(region: Region) -> Found:
    area, longest = region.size.prod(), _LONGEST_SIDE / region.size.max()
    enlarged = max(1, _SHORTEST_SIDE / region.size.min())
    scale = min(math.sqrt(_FIRST_PIXELS / area), enlarged, longest)
    closest = min(math.sqrt(_MOST_PIXELS / area), 1.6 * enlarged, longest)
    region.image(3 * scale)  # a JPEG then seldom has to be decoded twice
    found = _look(region, scale)
    while scale * 1.3 < closest:
        heights = found.heights[found.scores >= LIKELY] * scale
        small = np.quantile(heights, 0.25) if len(heights) else _COMFORTABLE / 2.7
        if small >= _SMALL and (small := _overlooked(region, found, scale, closest)) >= _SMALL:
            break
        scale = min(scale * _COMFORTABLE / small, closest)
        large = found.take((found.heights * scale > _LARGE) & (found.scores >= LIKELY))
        both = zip(vars(large).values(), vars(_look(region, scale)).values(), strict=True)
        found = _distinct(Found(*map(np.concatenate, both)))
    return found


def _overlooked(region: Region, found: Found, scale: float, closest: float) -> float:
    """The height at `scale` of any writing that was too small to be seen beside what was found."""
    if closest < 2 * scale:
        return math.inf
    zoom = min(closest, math.sqrt(_GLANCE_PIXELS / region.size.prod()))
    size = np.maximum(region.size * zoom, 1).round().astype(int).tolist()
    page = region.image(zoom).resize(size, Image.Resampling.BOX)
    contrast = np.asarray(page.filter(ImageFilter.BoxBlur(6)), np.int16) - np.asarray(page)
    contrast *= -1 if found.lightness @ found.scores > 0 else 1
    strongest = []
    for left, top, right, bottom in found.boxes[found.scores >= LIKELY] * zoom:
        window = contrast[int(top) : math.ceil(bottom) + 1, int(left) : math.ceil(right) + 1]
        strongest.append(window.max(initial=0))
        window[:] = 0
    inked = contrast > max(0.3 * np.median(strongest), 12)
    boxes = piece_boxes(inked | np.roll(inked, 2, axis=1))  # the digits of a number run together
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    boxes = boxes[(heights >= 5) & (heights * scale / zoom < _SEEN) & (widths < 8 * heights)]
    strengths = [
        contrast[top:bottom, left:right].max() for left, top, right, bottom in boxes.astype(int)
    ]
    for box in boxes[np.argsort(strengths)[::-1][:_MOST_GLANCES]] / zoom:
        height = box[3] - box[1]
        around = box + height * np.array([-2, -1, 2, 1])
        part = Region(region.picture, as_box(around + np.tile(region.corner, 2)))
        seen = _look(part, _COMFORTABLE / height)
        if ((seen.scores > _PLAIN) & (seen.heights < 2 * height)).any():
            return float(height * scale)
    return math.inf


def _look(region: Region, scale: float) -> Found:
    width, height = np.maximum(region.size * scale, 1).round().astype(int).tolist()
    page = region.image(scale).resize((width, height), Image.Resampling.BICUBIC, reducing_gap=2)
    out = run_finder(page_input(page))[: math.ceil(height / CELL), : math.ceil(width / CELL)]
    odds = out[..., 0]
    rows, columns = np.nonzero(odds > math.log(_POSSIBLE / (1 - _POSSIBLE)))
    # Small characters can be a cell apart, so a peak need only be one from top to bottom.
    padded = np.pad(odds, ((1, 1), (0, 0)), constant_values=-np.inf)
    peak = odds[rows, columns] >= np.maximum(padded[rows, columns], padded[rows + 2, columns])
    rows, columns = rows[peak], columns[peak]
    cells = out[rows, columns].astype(np.float64)
    sizes = np.exp(cells[:, 3:5].clip(-1, 7))
    middles = np.column_stack([columns, rows]) + 0.5 + cells[:, 1:3] * sizes[:, 1:]
    boxes = np.hstack([middles - sizes / 2, middles + sizes / 2]) * CELL
    boxes = boxes.clip(0, [width, height] * 2) * np.tile(region.size / (width, height), 2)
    found = Found(boxes, scipy.special.expit(cells[:, 0]), cells[:, 5])
    return _distinct(found.take((boxes[:, 2:] > boxes[:, :2]).all(axis=1)))


def _distinct(found: Found) -> Found:
    """The best of each group of boxes that are around the same ink, and none that is a part."""
    boxes, heights = found.boxes, found.heights
    areas = (boxes[:, 2] - boxes[:, 0]) * heights
    kept, left = [], np.argsort(-found.scores * heights**0.25)
    while len(left):
        best, left = left[0], left[1:]
        kept.append(best)
        sides = np.minimum(boxes[left, 2:], boxes[best, 2:])
        sides -= np.maximum(boxes[left, :2], boxes[best, :2])
        shared = sides.clip(0).prod(axis=1)
        same = shared > 0.45 * (areas[left] + areas[best] - shared)
        left = left[~same & (shared < 0.75 * np.minimum(areas[left], areas[best]))]
    return found.take(kept)
