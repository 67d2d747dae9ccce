"""IDX, as MNIST and EMNIST are published: images in one file and labels in another."""

import math
import re
import struct
from collections.abc import Callable, Iterable
from typing import IO

import numpy as np

from digitpad.core.archive import check_expansion
from digitpad.core.errors import BadData, BadFile
from digitpad.data.formats.contract import Entry, Part, flat_shape
from digitpad.data.labels import clean_labels
from digitpad.data.limits import check_count, check_size
from digitpad.data.options import ImportOptions

FOUND = "IDX"
_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}
_BLOCK = 1 << 22
_QMNIST_COLUMNS = 8


def is_idx(start: bytes) -> bool:
    return len(start) >= 4 and start[:2] == b"\0\0" and start[2] in _TYPES and 1 <= start[3] <= 3


def holds_labels(entry: Entry) -> bool:
    """QMNIST has eight numbers for each sample: its label first, and its writer third."""
    start = entry.start(12)
    return start[3] == 1 or (start[3] == 2 and int.from_bytes(start[8:]) == _QMNIST_COLUMNS)


def read_idx(entry: Entry, beside: Callable[[], Iterable[Entry]], options: ImportOptions) -> Part:
    """Either file of a pair; the other is looked for among the files `beside` it."""
    others = [other for other in beside() if other.place != entry.place]
    is_labels = holds_labels(entry)
    partners = (other for other in others if _pair_name(other) == _pair_name(entry))
    partner = next(
        (each for each in partners if is_idx(each.start(4)) and holds_labels(each) != is_labels),
        None,
    )
    images, labels = (partner, entry) if is_labels else (entry, partner)
    if images is None:
        raise BadFile(f"{entry.name} holds only labels, and their file of images is not beside it.")
    with images.open() as file:
        dtype, (count, *sides) = _header(file)
        shape = flat_shape(images.name, sides[0], options) if len(sides) == 1 else sides[:2]
        check_size(images.name, count, (shape[0], shape[1]), dtype.itemsize)
        pixels = _body(images, file, dtype, (count, *shape))
    if labels is None or options.label_column == "none":
        return Part(
            pixels,
            None,
            f"{FOUND} with no file of labels beside it",
            sources=frozenset([images.place]),
        )
    with labels.open() as file:
        dtype, (given, *width) = _header(file)
        check_count(labels.name, given)
        if given != count:
            raise BadData(
                f"{images.name} has {count:,} images, but {labels.name} {given:,} labels."
            )
        stored = _body(labels, file, dtype, (count, *width))
    stored, writers = (stored[:, 0], stored[:, 2].astype(str)) if width else (stored, None)
    stored = _mapped(clean_labels(labels.name, stored), images, others)
    found = f"{FOUND} with the labels in {labels.place.name}"
    return Part(
        pixels, stored, found, writers=writers, sources=frozenset([images.place, labels.place])
    )


def _pair_name(entry: Entry) -> str:
    """What train-images-idx3-ubyte.gz and train-labels.idx1-ubyte have in common."""
    return re.sub(r"images?|labels?|idx\d?|ubyte|\bint\b|\.gz$|[\W_]", "", entry.place.name.lower())


def _header(file: IO[bytes]) -> tuple[np.dtype, tuple[int, ...]]:
    _, _, code, dimensions = file.read(4)
    sizes = file.read(4 * dimensions)
    if len(sizes) < 4 * dimensions:
        raise EOFError
    return np.dtype(_TYPES[code]), struct.unpack(f">{dimensions}I", sizes)


def _body(entry: Entry, file: IO[bytes], dtype: np.dtype, shape: tuple[int, ...]) -> np.ndarray:
    size, content = math.prod(shape) * dtype.itemsize, bytearray()
    while len(content) <= size and (block := file.read(_BLOCK)):
        content += block
        check_expansion(entry.name, len(content), entry.size)
    if len(content) != size:
        fault = "is cut short of" if len(content) < size else "holds more than"
        raise BadFile(f"{entry.name} {fault} the {shape[0]:,} samples that its header declares.")
    return np.frombuffer(content, dtype).reshape(shape)


def _mapped(labels: np.ndarray, images: Entry, others: list[Entry]) -> np.ndarray:
    """EMNIST numbers its letters, and gives each number's character in SET-mapping.txt."""
    wanted = re.split(r"-(?:train|test)-", images.place.name)[0] + "-mapping.txt"
    mapping = next((other for other in others if other.place.name == wanted), None)
    if mapping is None:
        return labels
    pairs = re.findall(rb"^(\d{1,4}) (\d{1,4})\b", mapping.start(1 << 16), re.MULTILINE)
    characters = {int(label): chr(int(code)) for label, code in pairs}
    named = [characters.get(label, str(label)) for label in labels.tolist()]
    return clean_labels(mapping.name, np.array(named))
