"""Histograms of edge directions: a metric that sees strokes rather than pixels."""

from dataclasses import dataclass

import numpy as np

from digitpad.core.archive import Arrays
from digitpad.features.contract import Layout, Step
from digitpad.ink.centring import centres_of_mass

DIRECTIONS = 12
CELLS = 7  # histograms along each side
_POINTS = 20  # along each side, at which the gradient is measured, whatever the grid
_WINDOW = 4.2  # standard deviations of the ink
_STRETCH = 0.6  # from 0, which keeps a digit's proportions, to 1, which makes it square
_BLUR = 0.03  # of the window
_POOLING = 0.6  # of a cell
_DASH = 9  # pixels a side, in the picture of one histogram
_BLOCK = 32  # images: their responses stay in the processor's cache


@dataclass(frozen=True, kw_only=True)
class Gradients(Step):
    """Describes a digit by which way its edges run in each part of it, so that digits of one
    shape come out alike whatever their size and place, and however heavy the pen."""

    name = "gradients"

    def output(self, given: Layout) -> Layout:
        given.grid(self.name)
        return Layout(CELLS * CELLS * DIRECTIONS, made_by=self.name)

    def apply(self, learned: Arrays, x: np.ndarray, given: Layout) -> np.ndarray:
        return edge_histograms(x.reshape(-1, *given.grid(self.name)))

    def restore(self, learned: Arrays, rows: np.ndarray, given: Layout, signed: bool) -> None:
        return None

    def draw(self, learned: Arrays, rows: np.ndarray, signed: bool) -> np.ndarray:
        if not signed:
            return _dashes(np.maximum(rows, 0) ** 4)
        both = _dashes(np.hstack([np.maximum(rows, 0), np.maximum(-rows, 0)]) ** 2)
        return np.subtract(*np.split(both, 2, axis=1))


def edge_histograms(images: np.ndarray) -> np.ndarray:
    """(n, DIRECTIONS x CELLS x CELLS) square roots of histograms, each row of length 1 or 0."""
    offsets = _middles(_POINTS) - _middles(_POINTS)[:, None]
    blur = _gaussians(offsets, _BLUR)
    slope = blur * offsets
    pooling = _gaussians(_middles(CELLS)[:, None] - _middles(_POINTS), _POOLING / CELLS)
    centres, windows = _windows(images)
    # A gradient at angle t gives |g| (cos(t - b) - cos(step)) to each bin b within a step of it.
    angles = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
    limit = np.full(DIRECTIONS, -np.cos(angles[1]))
    steering = np.column_stack([np.cos(angles), np.sin(angles), limit]).astype(np.float32)
    histograms = np.empty((len(images), DIRECTIONS, CELLS, CELLS), dtype=np.float32)
    for start in range(0, len(images), _BLOCK):
        part = slice(start, start + _BLOCK)
        block = _resampled(images[part], centres[part], windows[part]).transpose(1, 2, 0).copy()
        across, down = _filtered(block, blur, slope), _filtered(block, slope, blur)
        gradients = np.stack([across, down, np.sqrt(across * across + down * down)])
        votes = steering @ gradients.reshape(3, -1)
        np.maximum(votes, np.zeros(votes.shape[1], dtype=np.float32), out=votes)
        pooled = _filtered(votes.reshape(DIRECTIONS, *across.shape), pooling, pooling)
        histograms[part] = pooled.transpose(3, 0, 1, 2)
    flat = histograms.reshape(len(images), DIRECTIONS * CELLS * CELLS)
    flat /= np.maximum(flat.sum(axis=1, keepdims=True), 1e-12)
    return np.sqrt(flat, out=flat)


def _dashes(strengths: np.ndarray) -> np.ndarray:
    """In each cell, a dash along the edges of each direction, as dark as they are strong.

    A row that holds several sets of histograms gives their pictures one below another.
    """
    angles = (np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS)[:, None, None]
    y, x = np.mgrid[:_DASH, :_DASH] - _DASH // 2
    aside = np.abs(x * np.cos(angles) + y * np.sin(angles))  # an edge runs across its gradient
    dashes = (np.clip(1.5 - aside, 0, 1) * (np.hypot(x, y) < _DASH / 2)).astype(np.float32)
    cells = strengths.reshape(-1, DIRECTIONS, CELLS, 1, CELLS, 1)
    pictures = (cells * dashes[:, None, :, None, :]).max(axis=1)
    pictures = pictures.reshape(len(strengths), -1, CELLS * _DASH)
    peaks = np.maximum(pictures.max(axis=(1, 2), keepdims=True), 1e-12)
    return np.minimum(1.8 * pictures / peaks, 1)


def _windows(images: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The middle and the size, each (n, 2) in pixels, of the part of the grid that is described.

    It follows the ink's moments. A narrow digit is widened only part of the way, so that a 1
    stays a line.
    """
    centres, spreads = centres_of_mass(images), np.empty((len(images), 2))
    for axis, profile in enumerate((images.sum(axis=2), images.sum(axis=1))):
        squares = (np.arange(profile.shape[1]) - centres[:, axis, None]) ** 2
        variance = (profile * squares).sum(axis=1) / np.maximum(profile.sum(axis=1), 1e-9)
        spreads[:, axis] = np.sqrt(np.maximum(variance, 0) + 1 / 12)  # a pixel has its own
    windows = _WINDOW * spreads**_STRETCH * spreads.max(axis=1, keepdims=True) ** (1 - _STRETCH)
    return centres.astype(np.float32), windows.astype(np.float32)


def _resampled(images: np.ndarray, centres: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """Each image's window as _POINTS x _POINTS, linearly, with blank paper beyond the grid."""
    points = centres[..., None] + windows[..., None] * (_middles(_POINTS) - 0.5)
    # A large window takes wider tents, to skip no pixel; only whole widths keep flat ink flat.
    reach = np.maximum(np.rint(windows / _POINTS), 1)[..., None, None]
    pixels = np.arange(max(images.shape[1:]), dtype=np.float32)
    tents = np.maximum(reach - np.abs(points[..., None] - pixels), 0)
    down, across = tents[:, 0, :, : images.shape[1]], tents[:, 1, :, : images.shape[2]]
    return down @ images @ across.transpose(0, 2, 1)


def _filtered(block: np.ndarray, down: np.ndarray, across: np.ndarray) -> np.ndarray:
    """A separable filter of (..., rows, columns, images)."""
    *leading, columns, images = block.shape
    rows_done = down @ block.reshape(*leading, columns * images)
    return across @ rows_done.reshape(*leading[:-1], len(down), columns, images)


def _middles(count: int) -> np.ndarray:
    return (np.arange(count, dtype=np.float32) + 0.5) / count


def _gaussians(offsets: np.ndarray, width: float) -> np.ndarray:
    # Rounded, since far tails would be subnormal numbers, which are very slow to multiply.
    return np.exp(-0.5 * (offsets / width) ** 2).round(4)
