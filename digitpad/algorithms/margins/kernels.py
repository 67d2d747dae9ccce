"""The kernels, for samples that have been centred and scaled, and a cache of their values."""

from dataclasses import dataclass
from typing import Self

import numpy as np

_FAINTEST = -60.0  # exponent: smaller numbers only slow the processor down
CACHED_FLOATS = 24_000_000
_FEWEST_ROWS = 512


@dataclass(frozen=True, eq=False)
class Points:
    x: np.ndarray
    halves: np.ndarray  # of each row's squared length

    @classmethod
    def placed(cls, x: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> Self:
        moved = x - centre
        moved *= scale
        return cls(moved, np.vecdot(moved, moved) / 2)

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: np.ndarray | slice) -> "Points":
        return Points(self.x[rows], self.halves[rows])


@dataclass(frozen=True)
class Kernel:
    """linear: a.b / 2; polynomial: (1 + a.b / 2)^degree; rbf: exp(-|a - b|^2 / 2)."""

    name: str
    degree: int

    def __call__(self, a: Points, b: Points, out: np.ndarray | None = None) -> np.ndarray:
        """(len(a), len(b))"""
        values = np.matmul(a.x, b.x.T, out=out)
        if self.name == "rbf":
            values -= b.halves
            values -= a.halves[:, None]
            return np.exp(values.clip(_FAINTEST, 0, out=values), out=values)
        values /= 2
        if self.name == "polynomial":
            values += 1
            base = values.copy()
            for _ in range(self.degree - 1):
                values *= base
        return values


class KernelCache:
    """As many rows of the kernel matrix as fit in memory: those of the samples in `held`."""

    def __init__(self, kernel: Kernel, points: Points) -> None:
        self._kernel, self._points = kernel, points
        self.capacity = min(len(points), max(CACHED_FLOATS // len(points), _FEWEST_ROWS))
        self._rows = np.empty((self.capacity, len(points)), np.float32)
        self.held = np.empty(0, np.intp)

    def admit(self, samples: np.ndarray, worth: np.ndarray) -> None:
        """Work out these samples' rows. Where room is short, those of least worth make way."""
        count = len(self.held)
        added, swapped = np.split(samples, [self.capacity - count])
        self._kernel(self._points[added], self._points, self._rows[count : count + len(added)])
        if len(swapped):
            slots = np.argsort(worth[self.held])[: len(swapped)]
            swapped = swapped[: len(slots)]
            self._rows[slots] = self._kernel(self._points[swapped], self._points)
            self.held[slots] = swapped
        self.held = np.concatenate([self.held, added])

    @property
    def rows(self) -> np.ndarray:
        return self._rows[: len(self.held)]
