"""Where a convolution's patches lie in a flat stack of padded images, for the compiled loops.

Those loops check no index, so every index and every size that they rely on is worked out here.
"""

from functools import lru_cache
from math import prod

import numpy as np

from digitpad.algorithms.network.layers import Pool

_CACHE_LINE = 64  # bytes


class Patches:
    """For (n, rows, columns, channels) images, a square kernel of odd side, and a pooling."""

    def __init__(self, shape: tuple[int, ...], side: int, pool: Pool) -> None:
        from digitpad.algorithms.compiled.vectors import LANES

        n, rows, columns, channels = shape
        self._padded = n, rows + side - 1, columns + side - 1, channels
        self._side, self._run, self._lanes = side, side * channels, LANES
        self._whole_run = -(-self._run // LANES) * LANES  # a row of a patch, in whole pieces
        pitch = self._padded[2] * channels
        self.tiles = rows // pool[0], columns // pool[1]
        steps = self._padded[1] * pitch, pool[0] * pitch, pool[1] * channels
        self.corners = _offsets((n, *self.tiles), steps)
        self.places = _offsets(pool, (pitch, channels))
        self.taps = _offsets((side, self._run), (pitch, 1))
        pieces = _offsets((side, self._whole_run // LANES), (pitch, LANES))
        self.pieces = np.pad(pieces, (0, -len(pieces) % 3))

    def blank(self) -> np.ndarray:
        """Zeros that start on a cache line, with room for the last piece to run over."""
        room = np.zeros(prod(self._padded) + self._lanes + _CACHE_LINE // 4, np.float32)
        return room[-room.ctypes.data % _CACHE_LINE // 4 :]

    def within(self, flat: np.ndarray) -> np.ndarray:
        """A view of the images inside their margins."""
        inner = slice(self._side // 2, -(self._side // 2) or None)
        return flat[: prod(self._padded)].reshape(self._padded)[:, inner, inner]

    def grouped(self, kernel: np.ndarray) -> np.ndarray:
        """(groups, taps, lanes), with a filter in each lane and zeros in any left over."""
        filters = kernel.shape[-1]
        whole = np.zeros((len(self.taps), -(-filters // self._lanes) * self._lanes), np.float32)
        whole[:, :filters] = kernel.reshape(-1, filters)
        return whole.reshape(len(whole), -1, self._lanes).swapaxes(0, 1).copy()

    def in_pieces(self, kernel: np.ndarray) -> np.ndarray:
        """(filters, pieces x lanes), with zeros where a piece runs over."""
        filters = np.zeros((kernel.shape[-1], len(self.pieces) * self._lanes), np.float32)
        self.as_kernel(filters)[:] = kernel.reshape(self._side, self._run, -1)
        return filters

    def as_kernel(self, filters: np.ndarray) -> np.ndarray:
        """A (side, side x channels, filters) view of what `in_pieces` makes."""
        rows = filters[:, : self._side * self._whole_run].reshape(len(filters), self._side, -1)
        return rows[..., : self._run].transpose(1, 2, 0)


patches_of = lru_cache(maxsize=32)(Patches)


def _offsets(shape: tuple[int, ...], steps: tuple[int, ...]) -> np.ndarray:
    return (steps @ np.indices(shape).reshape(len(shape), -1)).astype(np.uint32)
