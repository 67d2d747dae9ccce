"""The shipped finder and reader, run by onnxruntime. models/numbers_recipe defines them."""

from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.core.folders import bundled

MARKS = ".,-/:"
SIGN = "$"  # any other sign or filler, such as a bracket, % or X
LETTERS, PRINT, SPOILT = "?", "p", "#"  # handwritten; printed; struck out or a stacked fraction
SPANS = LETTERS + PRINT + SPOILT
"""Each of these is given once for the whole stretch that it covers."""
SYMBOLS = f"_0123456789{MARKS}{LETTERS}{SIGN}{PRINT}{SPOILT}"
"""The reader's outputs, of which the first is CTC's blank."""

LINE_HEIGHT = 40  # pixels
FRAME = 2  # pixels of a line for each of the reader's outputs
CELL = 4  # pixels of a page, each way, for each of the finder's outputs
PAGE_MULTIPLE = 32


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


def run_reader(strip: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's scores of SYMBOLS, then its box; and the scores of 0 to 3 quarter turns."""
    frames, turn = _shipped("reader").run(strip[None, None])
    return frames[0], turn[0]


def run_finder(page: np.ndarray) -> np.ndarray:
    """For each cell: the log-odds of a character's middle, its box, and whether it is light."""
    return _shipped("finder").run(np.ascontiguousarray(page.transpose(2, 0, 1)[None]))[0][0]


@cache
def _shipped(name: str) -> Network:
    return Network(bundled(f"models/{name}.onnx"))
