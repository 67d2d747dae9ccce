"""Taking the slant out of handwriting, by the ink's second moments."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from digitpad.core.archive import Arrays
from digitpad.features.contract import Layout, Step
from digitpad.ink.centring import centres_of_mass

_STEEPEST = 1.0  # columns for each row: flatter ink is a dash, not a slanted digit


@dataclass(frozen=True, kw_only=True)
class Deskew(Step):
    """Slides each row sideways until the digit stands upright, so that slant does not count."""

    name = "deskew"

    def apply(self, learned: Arrays, x: np.ndarray, given: Layout) -> np.ndarray:
        return upright(x.reshape(-1, *given.grid(self.name))).reshape(x.shape)


def upright(images: np.ndarray) -> np.ndarray:
    """Each image sheared by cov(x, y) / var(y) about its centre of mass."""
    _, rows, columns = images.shape
    y = np.arange(rows) - centres_of_mass(images)[:, :1]
    powers = np.vander(np.arange(columns, dtype=np.float32), 2)
    moments, masses = (images @ powers).transpose(2, 0, 1)
    covariance, variance = (moments * y).sum(axis=1), (masses * y**2).sum(axis=1)
    slant = np.clip(covariance / np.maximum(variance, 1e-6), -_STEEPEST, _STEEPEST)
    return _slid(images, slant[:, None] * y)


def _slid(images: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Each row read from (n, rows) offsets further right, between pixels linearly."""
    columns = images.shape[2]
    whole, part = np.divmod(offsets.ravel(), 1)
    margin = int(np.abs(whole).max(initial=0)) + 1
    padded = np.pad(images.reshape(-1, columns), ((0, 0), (margin, margin)))
    windows = sliding_window_view(padded, columns + 1, axis=1)
    read = windows[np.arange(len(padded)), margin + whole.astype(np.intp)]
    slid = np.diff(read)
    slid *= part.astype(np.float32)[:, None]
    slid += read[:, :-1]
    return slid.reshape(images.shape)
