"""The kernels, for samples that have been scaled by the square root of gamma."""

from dataclasses import dataclass

import numpy as np

_FAINTEST = -60.0  # exponent: smaller numbers only slow the processor down


def squared_lengths(x: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", x, x)


@dataclass(frozen=True)
class Kernel:
    """linear: a.b; polynomial: (1 + a.b)^degree; rbf: exp(-|a - b|^2)."""

    name: str
    degree: int

    def __call__(
        self, a: np.ndarray, b: np.ndarray, b_lengths: np.ndarray | None = None
    ) -> np.ndarray:
        """(len(a), len(b)). `b_lengths` are b's squared lengths, where they are at hand."""
        values = a @ b.T
        if self.name == "rbf":
            values -= (squared_lengths(b) if b_lengths is None else b_lengths) / 2
            values -= squared_lengths(a)[:, None] / 2
            values += values
            return np.exp(values.clip(_FAINTEST, 0, out=values), out=values)
        if self.name == "polynomial":
            base = values + 1
            values += 1
            for _ in range(self.degree - 1):
                values *= base
        return values
