"""The shipped networks, run on the layers that `cnn` uses."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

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


SYMBOLS = architecture.SYMBOLS + "$p#"


class Network:
    """An ONNX file, opened on first use."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def run(self, x: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, {self._session.get_inputs()[0].name: x})

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Pages are shared between cores instead: threads within one small network only wait.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # it would keep the memory of the largest page
        options.log_severity_level = 4
        # Given bytes and no path, a model can name no other file to be opened.
        content = self._path.read_bytes()
        return onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
