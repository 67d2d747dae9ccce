"""What the networks are shown of a grey picture, in training as in reading."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from PIL import Image, ImageFilter

from digitpad.reading.numbers.networks import LINE_HEIGHT, PAGE_MULTIPLE

_SURROUNDINGS = 10  # pixels each way that say how light the paper is
_FAINTEST = 8  # grey levels: weaker ink is not amplified further
_LEVEL = 0.04  # a line that slopes less than this is cut as it lies
_WIDEST = 6000  # pixels
_BORDER = 4  # blank pixels at each end of a strip


def page_input(page: Image.Image) -> np.ndarray:
    """(rows, columns, 2) from -1 to 1: the shade, and the local contrast with faint ink raised."""
    grey = np.asarray(page, dtype=np.float32)
    contrast = np.asarray(page.filter(ImageFilter.BoxBlur(_SURROUNDINGS))) - grey
    rows, columns = (math.ceil(side / PAGE_MULTIPLE) * PAGE_MULTIPLE for side in grey.shape)
    x = np.zeros((rows, columns, 2), np.float32)
    x[: page.height, : page.width, 0] = (grey.mean() - grey) / 255
    x[: page.height, : page.width, 1] = contrast / (np.abs(contrast) + 20)
    return x


@dataclass(frozen=True)
class Strip:
    """A line of writing, levelled and LINE_HEIGHT high, with paper near 0 and ink near 1."""

    pixels: np.ndarray
    corner: np.ndarray  # x, y in the picture of the strip's top left corner
    scale: np.ndarray  # strip pixels for each of the picture's, across and down
    slope: float  # of the line in the picture

    def to_picture(self, boxes: np.ndarray) -> np.ndarray:
        moved = boxes / np.tile(self.scale, 2)
        moved[:, 1::2] += self.slope * moved[:, ::2].mean(axis=1, keepdims=True)
        return moved + np.tile(self.corner, 2)

    def from_picture(self, boxes: np.ndarray) -> np.ndarray:
        moved = boxes - np.tile(self.corner, 2)
        moved[:, 1::2] -= self.slope * moved[:, ::2].mean(axis=1, keepdims=True)
        return moved * np.tile(self.scale, 2)


def line_slope(boxes: np.ndarray) -> float:
    """Through the boxes' middles, held back where a few uneven digits could be all there is."""
    middles = (boxes[:, :2] + boxes[:, 2:]) / 2
    across, down = (middles - middles.mean(axis=0)).T
    return float(across @ down / (across @ across + np.mean(boxes[:, 3] - boxes[:, 1]) ** 2))


def cut_strip(
    image: Image.Image,
    boxes: np.ndarray,
    light: bool,
    stretch: float = 1.0,
    room: float = 0.1,
    reach: float = 1.0,
) -> Strip:
    """The strip around a line's boxes, with `room` of their height above and below them.

    It runs `reach` heights past their ends, for marks and missed digits.
    """
    slope = line_slope(boxes)
    slope = slope if abs(slope) > _LEVEL else 0.0
    first, last = boxes[:, 0].min(), boxes[:, 2].max()
    reach *= np.mean(boxes[:, 3] - boxes[:, 1])
    left, right = max(first - reach, 0), min(last + reach, image.width)
    drop = slope * (boxes[:, ::2].mean(axis=1) - left)
    top, bottom = (boxes[:, 1] - drop).min(), (boxes[:, 3] - drop).max()
    top, bottom = top - room * (bottom - top), bottom + room * (bottom - top)
    fall = slope * (right - left)
    upper, lower = max(top + min(fall, 0), 0), min(bottom + max(fall, 0), image.height)
    zoom = LINE_HEIGHT / (bottom - top)
    stretch = min(stretch, _WIDEST / ((right - left) * zoom))
    width = 4 * max(1, round((right - left) * zoom * stretch / 4))
    height = max(1, round((lower - upper) * zoom))
    across, down = width / (right - left), height / (lower - upper)
    area = left, upper, right, lower
    grey = np.asarray(image.resize((width, height), Image.Resampling.BICUBIC, area, 3.0))

    columns, start = np.arange(width), round((top - upper) * down)
    drops = np.rint(columns * (slope * down / across)).astype(np.intp) if slope else 0
    rows = np.arange(start, start + LINE_HEIGHT)[:, None] + drops
    seen = (rows >= 0) & (rows < height)
    rows = rows.clip(0, height - 1)
    ink = (grey[rows, columns] if slope else grey[rows[:, 0]]).astype(np.float32)
    ink = ink if light else -ink
    written = slice(int(max(first - left, 0) * across), math.ceil((last - left) * across) + 1)
    shades = np.sort(ink[:, written], axis=None)
    paper, darkest = shades[int(0.3 * len(shades))], shades[int(0.985 * len(shades))]
    pixels = np.zeros((LINE_HEIGHT, width + 2 * _BORDER), np.float32)
    pixels[:, _BORDER:-_BORDER] = ((ink - paper) / max(darkest - paper, _FAINTEST)).clip(
        -2, 2
    ) * seen
    corner = left - _BORDER / across, upper + start / down - slope * _BORDER / across
    return Strip(pixels, np.array(corner), np.array([across, down]), slope)


def piece_boxes(inked: np.ndarray) -> np.ndarray:
    """(n, 4): the box of each connected piece."""
    spans = scipy.ndimage.find_objects(scipy.ndimage.label(inked, np.ones((3, 3)))[0])
    return np.array([(x.start, y.start, x.stop, y.stop) for y, x in spans], float).reshape(-1, 4)
