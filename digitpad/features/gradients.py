"""Histograms of edge directions: a metric that sees strokes rather than pixels."""

from dataclasses import dataclass

import numpy as np

from digitpad.core.archive import Arrays
from digitpad.features.contract import Layout, Step

DIRECTIONS = 12
CELLS = 7  # histograms along each side
_POINTS = 20  # along each side, at which the gradient is measured, whatever the grid
_BLUR = 0.03  # of the side
_POOLING = 0.6  # of a cell
_BLOCK = 32  # images: their responses stay in the processor's cache


@dataclass(frozen=True, kw_only=True)
class Gradients(Step):
    """Describes a digit by which way its edges run in each part of the grid, so that digits of
    one shape come out alike even where their pixels do not overlap."""

    name = "gradients"

    def output(self, given: Layout) -> Layout:
        given.grid(self.name)
        return Layout(CELLS * CELLS * DIRECTIONS, made_by=self.name)

    def apply(self, learned: Arrays, x: np.ndarray, given: Layout) -> np.ndarray:
        return edge_histograms(x.reshape(-1, *given.grid(self.name)))

    def restore(self, learned: Arrays, rows: np.ndarray, given: Layout, signed: bool) -> None:
        return None


def edge_histograms(images: np.ndarray) -> np.ndarray:
    """(n, DIRECTIONS x CELLS x CELLS) square roots of histograms, each row of length 1 or 0."""
    blur_down, slope_down = _filters(images.shape[1])
    blur_across, slope_across = _filters(images.shape[2])
    pooling = _gaussians(_middles(CELLS)[:, None] - _middles(_POINTS), _POOLING / CELLS)
    # A gradient at angle t gives |g| (cos(t - b) - cos(step)) to each bin b within a step of it.
    angles = np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS
    limit = np.full(DIRECTIONS, -np.cos(angles[1]))
    steering = np.column_stack([np.cos(angles), np.sin(angles), limit]).astype(np.float32)
    histograms = np.empty((len(images), DIRECTIONS, CELLS, CELLS), dtype=np.float32)
    for start in range(0, len(images), _BLOCK):
        block = np.ascontiguousarray(images[start : start + _BLOCK].transpose(1, 2, 0))
        across = _filtered(block, blur_down, slope_across)
        down = _filtered(block, slope_down, blur_across)
        gradients = np.stack([across, down, np.sqrt(across * across + down * down)])
        votes = steering @ gradients.reshape(3, -1)
        np.maximum(votes, np.zeros(votes.shape[1], dtype=np.float32), out=votes)
        pooled = _filtered(votes.reshape(DIRECTIONS, *across.shape), pooling, pooling)
        histograms[start : start + _BLOCK] = pooled.transpose(3, 0, 1, 2)
    flat = histograms.reshape(len(images), DIRECTIONS * CELLS * CELLS)
    flat /= np.maximum(flat.sum(axis=1, keepdims=True), 1e-12)
    return np.sqrt(flat, out=flat)


def _filtered(block: np.ndarray, down: np.ndarray, across: np.ndarray) -> np.ndarray:
    """A separable filter of (..., rows, columns, images)."""
    *leading, columns, images = block.shape
    rows_done = down @ block.reshape(*leading, columns * images)
    return across @ rows_done.reshape(*leading[:-1], len(down), columns, images)


def _filters(pixels: int) -> tuple[np.ndarray, np.ndarray]:
    """(_POINTS, pixels): a Gaussian and its derivative, with blank paper beyond the grid."""
    offsets = _middles(pixels) - _middles(_POINTS)[:, None]
    blur = _gaussians(offsets, max(_BLUR, 0.6 / pixels))
    return blur, blur * offsets.astype(np.float32)


def _middles(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count


def _gaussians(offsets: np.ndarray, width: float) -> np.ndarray:
    # Rounded, since far tails would be subnormal numbers, which are very slow to multiply.
    return np.exp(-0.5 * (offsets / width) ** 2).round(4).astype(np.float32)
