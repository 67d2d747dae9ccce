"""Reading a dataset from a file."""

import zipfile
from pathlib import Path

import numpy as np

from digitpad.core.errors import BadFile
from digitpad.data.dataset import Dataset, scaled_pixels
from digitpad.ink.framing import Framing
from digitpad.ink.measuring import measure_framing

Part = tuple[np.ndarray, np.ndarray]


def read_dataset(path: Path, framing: Framing | None = None) -> Dataset:
    """An .npz with x_train and y_train, or a table laid out as Semeion's."""
    try:
        parts = _read_npz(path) if zipfile.is_zipfile(path) else [_read_semeion(path)]
    except (OSError, ValueError, KeyError, zipfile.BadZipFile) as error:
        raise BadFile(f"{path} is neither a dataset in an .npz nor Semeion's table.") from error
    images = [scaled_pixels(pixels) for pixels, _ in parts]
    framing = framing or measure_framing(images[0])
    name, labels = str(path.resolve()), [labels.astype(np.int64) for _, labels in parts]
    test = Dataset(name, images[1], labels[1], framing) if len(parts) > 1 else None
    return Dataset(name, images[0], labels[0], framing, test)


def _read_npz(path: Path) -> list[Part]:
    with np.load(path, allow_pickle=False) as npz:
        parts = ["train", "test"] if "x_test" in npz else ["train"]
        return [(npz[f"x_{part}"], npz[f"y_{part}"]) for part in parts]


def _read_semeion(path: Path) -> Part:
    table = np.loadtxt(path, dtype=np.float32, ndmin=2)
    return table[:, :-10].reshape(len(table), 16, 16), table[:, -10:].argmax(axis=1)
