"""The kernels, for samples that have been centred and scaled."""

from dataclasses import dataclass
from typing import Self

import numpy as np

_FAINTEST = -60.0  # exponent: smaller numbers only slow the processor down


@dataclass(frozen=True, eq=False)
class Points:
    x: np.ndarray
    halves: np.ndarray  # of each row's squared length

    @classmethod
    def of(cls, x: np.ndarray) -> Self:
        return cls(x, np.einsum("ij,ij->i", x, x) / 2)

    @classmethod
    def joined(cls, parts: list["Points"]) -> Self:
        return cls(np.concatenate([p.x for p in parts]), np.concatenate([p.halves for p in parts]))

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: np.ndarray | slice) -> "Points":
        return Points(self.x[rows], self.halves[rows])


@dataclass(frozen=True)
class Kernel:
    """linear: a.b / 2; polynomial: (1 + a.b / 2)^degree; rbf: exp(-|a - b|^2 / 2)."""

    name: str
    degree: int

    def __call__(self, a: Points, b: Points) -> np.ndarray:
        """(len(a), len(b))"""
        values = a.x @ b.x.T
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
