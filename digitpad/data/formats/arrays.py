"""numpy's files: an .npz as Keras writes it, or one .npy of images."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitpad.core.archive import array_header, read_array
from digitpad.core.errors import BadData, BadFile
from digitpad.core.memory import require_memory
from digitpad.data.formats.contract import Entry, Part, flat_shape
from digitpad.data.labels import clean_labels
from digitpad.data.limits import check_size
from digitpad.data.options import ImportOptions

MAGIC = b"\x93NUMPY"

_TRAINING = (
    ("x_train", "y_train"),
    ("train_images", "train_labels"),
    ("train_x", "train_y"),
    ("images", "labels"),
    ("images", "target"),
    ("data", "target"),
    ("data", "labels"),
    ("x", "y"),
    ("arr_0", "arr_1"),
)


def read_npz(name: str, entries: Sequence[Entry], options: ImportOptions) -> list[Part]:
    arrays = {entry.place.stem.lower(): entry for entry in entries}
    if "header" in arrays:
        raise BadFile(f"{name} is a model or another file that digitpad stored, not a dataset.")
    fitting = [pair for pair in _TRAINING if pair[0] in arrays]
    if not fitting:
        raise BadFile(f"{name} has no array called x_train, only {', '.join(list(arrays)[:8])}.")
    pairs = [max(fitting, key=lambda pair: pair[1] in arrays)]
    images, labels = (key.replace("train", "test") for key in pairs[0])
    if images != pairs[0][0] and images in arrays:
        pairs.append((images, labels))
    parts = []
    for images, labels in pairs:
        part = read_npy(name, arrays[images], arrays.get(labels), options)
        role = next((f"_{word}" for word in ("train", "test") if word in images), "")
        writers = arrays.get(f"writers{role}")
        if writers is not None and _header(name, writers)[0] == part.pixels.shape[:1]:
            named = _array(name, writers).astype(str)
            part = replace(part, writers=named, sources=part.sources | {writers.place})
        parts.append(part)
    return parts


def read_npy(name: str, images: Entry, labels: Entry | None, options: ImportOptions) -> Part:
    declared, dtype = _header(name, images)
    _image_shape(name, declared, dtype, options)  # before anything is allocated
    if labels and (given := _header(name, labels)[0][:1]) != declared[:1]:
        raise BadData(f"{name} has {declared[0]:,} images but {sum(given):,} labels for them.")
    part = array_part(name, _array(name, images), _array(name, labels) if labels else None, options)
    return replace(part, sources=frozenset(each.place for each in (images, labels) if each))


def array_part(
    name: str, images: np.ndarray, labels: np.ndarray | None, options: ImportOptions
) -> Part:
    rows, columns, channels = _image_shape(name, images.shape, images.dtype, options)
    pixels = images.reshape(len(images), rows, columns, channels)
    pixels = pixels.mean(axis=3, dtype=np.float32) if channels > 1 else pixels[..., 0]
    return Part(pixels, None if labels is None else clean_labels(name, labels), "numpy arrays")


def _image_shape(
    name: str, declared: tuple[int, ...], dtype: np.dtype, options: ImportOptions
) -> tuple[int, int, int]:
    """The rows, columns and channels of each image in an array of this shape."""
    if dtype.kind not in "buif" or not declared:
        raise BadData(f"The images in {name} are not an array of numbers.")
    count, *sides = declared
    sides = [side for side in sides if side != 1] or [1]  # a single channel, first or last
    channels = 3 if sides[2:] == [3] else 1
    if len(sides) > 2 and channels == 1:
        raise BadData(f"The images in {name} must be (n, rows, columns), not {declared}.")
    shape = flat_shape(name, sides[0], options) if len(sides) == 1 else (sides[0], sides[1])
    check_size(name, count, shape, dtype.itemsize * channels)
    return *shape, channels


def _header(name: str, entry: Entry) -> tuple[tuple[int, ...], np.dtype]:
    with entry.open() as file:
        shape, dtype = array_header(file)
    if dtype.hasobject:
        raise BadFile(
            f"{name} holds pickled objects, which are never opened; save plain numbers or text."
        )
    return shape, dtype


def _array(name: str, entry: Entry) -> np.ndarray:
    require_memory(entry.size, f"Loading {name}")
    with entry.open() as file:
        return read_array(file, entry.size)
