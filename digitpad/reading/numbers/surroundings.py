"""Straight ink beside the digits, which a strip is too small to show: walls and a distant minus."""

import math
from enum import IntEnum

import numpy as np
import scipy
from PIL import Image

from digitpad.reading.numbers.inputs import piece_boxes

_DARK = 0.4  # of the digits' own ink


class Wall(IntEnum):
    NONE = 0
    BOX = 1  # the edge of a box, which ends with the line
    RULE = 2  # a table's rule, which runs on


class Surroundings:
    """The picture around some characters, with paper at 0 and their ink near 1."""

    def __init__(self, image: Image.Image, boxes: np.ndarray, light: bool) -> None:
        self.height = float(np.median(boxes[:, 3] - boxes[:, 1]))
        whole = np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])
        area = (whole + self.height * np.array([-3.2, -1.5, 1, 1.5])).clip(0, image.size * 2)
        self._corner = np.floor(area[:2])
        ink = np.asarray(image.crop((*self._corner, *np.ceil(area[2:]))), np.float32)
        self._ink = ink if light else -ink
        written = np.sort(self._part(*whole), axis=None)
        if len(written):
            paper, darkest = written[len(written) // 3], written[int(0.97 * len(written))]
            self._ink = (self._ink - paper) / max(darkest - paper, 8)

    def wall(self, before: np.ndarray, after: np.ndarray) -> Wall:
        """What stands upright between two boxes, past both the top and the bottom of them."""
        left, right, height = before[2], after[0], self.height
        top, bottom = (before[1] + after[1]) / 2, (before[3] + after[3]) / 2
        if right - left < 0.22 * height:
            return Wall.NONE

        def is_ruled(upper: float, lower: float) -> bool:
            part = self._part(left, upper, right, lower)
            if part.shape[0] < 0.6 * (lower - upper) or part.shape[1] < 3:
                return False
            part = part - np.quantile(part, 0.2)  # a shadow is no line
            leaning = scipy.ndimage.maximum_filter1d(part, 1 + round(0.1 * height), axis=1)
            return bool(((leaning > _DARK).mean(axis=0) > 0.92).any())

        if not is_ruled(top - 0.12 * height, bottom + 0.12 * height):
            return Wall.NONE
        runs_on = is_ruled(top - 1.4 * height, top) or is_ruled(bottom, bottom + 1.4 * height)
        return Wall.RULE if runs_on else Wall.BOX

    def has_dash_before(self, box: np.ndarray) -> bool:
        """Whether the nearest ink to the left is a lone dash, level with the box's middle."""
        height = self.height
        part = self._part(box[0] - 3.2 * height, box[1], box[0] - 0.25 * height, box[3])
        if not part.size:
            return False
        pieces = piece_boxes(part - np.median(part) > _DARK)
        pieces = pieces[(pieces[:, 2:] - pieces[:, :2]).max(axis=1) > 0.15 * height]
        if len(pieces) != 1:
            return False
        left, top, right, bottom = pieces[0] / height
        is_dash = 0.22 < right - left < 1.3 and bottom - top < 0.5 * (right - left) + 0.03
        return bool(is_dash and left > 0 and top > 0.2 and bottom < 0.82 * len(part) / height)

    def is_bare(self, *box: float) -> bool:
        part = self._part(*box)
        return bool(part.size and (part > _DARK).mean() < 0.02)

    def _part(self, *box: float) -> np.ndarray:
        left, top, right, bottom = (np.array(box) - np.tile(self._corner, 2)).clip(0)
        return self._ink[int(top) : math.ceil(bottom), int(left) : math.ceil(right)]
