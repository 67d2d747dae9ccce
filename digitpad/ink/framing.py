"""Redrawing ink so that it looks like a dataset's digits: crop, fit, centre, binarise."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy
from PIL import Image

from digitpad.core.progress import Report, silent
from digitpad.ink.centring import centres_of_mass, centring_shifts, ink_bounds, shifted
from digitpad.ink.strokes import DRAWN_SIZE, Strokes, draw

INK_LEVEL = 0.25  # of the darkest ink: fainter pixels do not count towards a digit's extent
BINARY_LEVEL = 0.45  # a little under half, so that a thin diagonal stays in one piece
THIN = 0.7  # of a framing's pen: ink thinner than this is thickened

Aspect = Literal["keep", "soft", "stretch"]


@dataclass(frozen=True)
class Stages:
    """What became of some ink. Each picture runs from 0 to 1, with ink high."""

    cropped: np.ndarray  # the ink alone, in its own shape
    fitted: np.ndarray  # scaled into the middle of the grid
    centre: tuple[float, float]  # row and column of the centre of mass of `fitted`
    shift: tuple[int, int]  # rows down and columns right
    centred: np.ndarray
    grid: np.ndarray  # what the model gets


@dataclass(frozen=True)
class Framing:
    """How a dataset's digits sit in their images."""

    rows: int
    columns: int
    box: float  # the share of the grid that a digit's long side takes
    aspect: Aspect  # how far its short side is widened
    centring: Literal["mass", "box"]
    pen: float  # the stroke's width as a share of the long side
    binary: bool
    offset: float = 0.0  # how far below and right of the middle the centre of mass lies
    widest: float = 1.0  # the share of the grid past which a wide digit is squeezed

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    def resembles(self, other: "Framing") -> bool:
        """Whether the other's images can be used as they are. Measured framings vary a little."""
        alike = (self.shape, self.aspect, self.binary) == (other.shape, other.aspect, other.binary)
        return alike and abs(self.box - other.box) < 0.1

    def strokes(self, strokes: Strokes) -> Stages:
        """Frame a drawing of at least one stroke."""
        return self._place(crop(draw(strokes, self.pen)))

    def picture(self, ink: np.ndarray) -> Stages:
        """Frame a picture of one digit, of any size, with ink high on a ground of zero."""
        cropped = crop(ink.astype(np.float32) / (ink.max() or 1))
        pen = pen_widths(cropped[None])[0] / max(cropped.shape)
        if 0 < pen < THIN * self.pen:
            cropped = crop(_thickened(cropped, (self.pen - pen) / (1 - self.pen)))
        return self._place(cropped)

    def reframe(self, images: np.ndarray, report: Report = silent) -> np.ndarray:
        """Another dataset's images, as this one would have them."""
        grids = np.empty((len(images), *self.shape), np.float32)
        for index, image in enumerate(images):
            if index % 100 == 0:
                report(index / len(images))
            grids[index] = self.picture(image).grid
        return grids

    def _place(self, cropped: np.ndarray) -> Stages:
        height, width = cropped.shape
        ratio = self._widened(min(height, width) / max(height, width))
        down, across = (1, ratio) if height >= width else (ratio, 1)
        fitted = (
            _resampling(height, self.rows, self.box * down)
            @ cropped
            @ _resampling(width, self.columns, min(self.box * across, self.widest)).T
        )
        fitted /= fitted.max() or 1
        shift = np.zeros((1, 2), dtype=np.intp)
        if self.centring == "mass":
            shift = centring_shifts(fitted[None], (np.array(self.shape) - 1) / 2 + self.offset)
        centred = shifted(fitted[None], shift)[0]
        grid = (centred > BINARY_LEVEL).astype(np.float32) if self.binary else centred
        row, column = centres_of_mass(fitted[None])[0].tolist()
        down_by, right_by = shift[0].tolist()
        return Stages(cropped, fitted, (row, column), (down_by, right_by), centred, grid)

    def _widened(self, ratio: float) -> float:
        if self.aspect == "soft":  # narrow loops get room to stay open, while a 1 stays thin
            return min(np.sqrt(np.sin(np.pi * ratio / 2)), 1.5 * ratio)
        return 1.0 if self.aspect == "stretch" else ratio


GRID16 = Framing(16, 16, box=14 / 16, aspect="soft", centring="mass", pen=0.12, binary=True)
"""The app's own binary grid: `mnist16`, taught digits and the shipped model."""


def crop(ink: np.ndarray) -> np.ndarray:
    (first,), (last,) = ink_bounds(ink[None] > INK_LEVEL)
    return ink[first[0] : last[0] + 1, first[1] : last[1] + 1]


def pen_widths(images: np.ndarray) -> np.ndarray:
    """Each image's mean stroke width in pixels: twice the ink's area over its outline."""
    padded = np.pad(images, ((0, 0), (1, 1), (1, 1)))
    steps = sum(np.abs(np.diff(padded, axis=axis)).sum(axis=(1, 2)) for axis in (1, 2))
    outline = steps * np.pi / 4  # a curve is this much shorter than its staircase, on average
    return 2 * images.sum(axis=(1, 2)) / np.maximum(outline, 1e-9)


def _thickened(cropped: np.ndarray, extra: float) -> np.ndarray:
    """Strokes made wider by `extra` times the long side."""
    scale = DRAWN_SIZE / max(cropped.shape)
    size = [max(1, round(side * scale)) for side in cropped.shape[::-1]]
    resized = np.asarray(Image.fromarray(cropped).resize(size, Image.Resampling.BILINEAR))
    # A line that shrank below one pixel wide is faint but must stay whole.
    level = (0.4 if scale > 1 else 0.25) * resized.max()
    radius = extra * DRAWN_SIZE / 2
    paper = np.pad(resized <= level, int(radius) + 1, constant_values=True)
    return np.clip(radius + 1 - scipy.ndimage.distance_transform_edt(paper), 0, 1).astype(
        np.float32
    )


def _resampling(pixels: int, cells: int, share: float) -> np.ndarray:
    """(cells, pixels): how much of each cell a pixel covers, once spread over a central share."""
    edges = cells * (0.5 + share * np.linspace(-0.5, 0.5, pixels + 1))
    covered = np.clip(edges - np.arange(cells)[:, None], 0, 1).round(6)
    return np.diff(covered, axis=1).astype(np.float32)
