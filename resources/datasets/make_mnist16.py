"""Rebuild mnist16.npz: every MNIST digit, framed as the app frames a picture."""

from pathlib import Path

import numpy as np

import digitpad
from digitpad.ink.framing import GRID16

if __name__ == "__main__":
    mnist = digitpad.load_dataset("mnist")
    arrays = {}
    for name, part in (("train", mnist), ("test", mnist.test)):
        arrays[f"x_{name}"] = GRID16.reframe(part.images).astype(np.uint8)
        arrays[f"y_{name}"] = part.labels.astype(np.uint8)
    np.savez_compressed(Path(__file__).with_name("mnist16.npz"), **arrays)
