"""The shipped networks, run on the layers that `cnn` uses."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from digitpad.algorithms.network.layers import convolve, max_pool
from digitpad.core.archive import Arrays, read_archive
from digitpad.core.folders import bundled
from digitpad.reading.numbers import architecture


@dataclass(frozen=True)
class Weights:
    layers: dict[str, Arrays]

    def convolve(
        self,
        name: str,
        x: np.ndarray,
        filters: int,
        size: tuple[int, int] = (3, 3),
        relu: bool = True,
    ) -> np.ndarray:
        x = convolve(x, self.layers[name]["kernel"])
        x += self.layers[name]["bias"]
        return np.maximum(x, 0, out=x) if relu else x

    def pool(self, x: np.ndarray, size: tuple[int, int] = (2, 2)) -> np.ndarray:
        return max_pool(x, size)


def run_reader(strip: np.ndarray) -> np.ndarray:
    return architecture.reader(_shipped()["reader"], strip[None, ..., None])[0]


def run_finder(page: np.ndarray) -> np.ndarray:
    return architecture.finder(_shipped()["finder"], page[None])[0]


@cache
def _shipped() -> dict[str, Weights]:
    with read_archive(bundled("models/numbers.npz"), "number reader", 1) as saved:
        for layer in (*saved["reader"].values(), *saved["finder"].values()):
            layer["kernel"] = layer["kernel"].astype(np.float32)  # stored at half the size
        return {name: Weights(saved[name]) for name in ("reader", "finder")}
