"""The stored format: one .npz of arrays, with a JSON header that says how they fit together."""

import json
import lzma
import math
import tokenize
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import is_dataclass
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np

from digitpad.core.errors import BadFile, DigitpadError, TooLarge
from digitpad.core.files import PathLike, replacing
from digitpad.core.memory import require_memory, size_text

Arrays = dict[str, np.ndarray]

MAX_UNPACKED = 16 * 10**9
MAX_EXPANSION = 300  # handwriting packs 5 to 100 times; padding packs a thousand times
_ANY_EXPANSION = 256 * 10**6  # an archive may unpack to this much, however small it is
_MAX_HEADER = 32 * 10**6

UNPACKING_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,  # a password, an unknown compression, or nesting without end
    SyntaxError,  # this and the next come from numpy's parsing of an array's header
    tokenize.TokenError,
    ValueError,
)
_DAMAGE = (*UNPACKING_ERRORS, LookupError, TypeError, AttributeError, ArithmeticError)


def write_archive(path: PathLike, kind: str, version: int, content: Mapping[str, Any]) -> None:
    """Save JSON values, arrays and dataclasses of those, nested in any way."""
    arrays: dict[str, Any] = {}

    def encode(value: Any) -> Any:
        if is_dataclass(value):
            return vars(value)
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.hasobject:
            raise TypeError(f"only plain arrays can be stored, not {value!r}")
        key = f"array{len(arrays)}"
        arrays[key] = value
        return {"$array": key}

    header = json.dumps({"kind": kind, "format": version, **content}, default=encode)
    write_arrays(path, {"header": np.frombuffer(header.encode(), np.uint8), **arrays})


def write_arrays(path: PathLike, arrays: Mapping[str, Any]) -> None:
    """An .npz that is sure to open again: one that packs too well to be trusted is left plain."""
    unpacked = sum(array.nbytes for array in arrays.values())
    with replacing(path) as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
        if file.seekable() and _is_suspect(unpacked * 2, file.tell()):
            file.seek(0)
            np.savez(file, allow_pickle=False, **arrays)


@contextmanager
def read_archive(
    path: PathLike, kind: str, newest: int, *, arrays: bool = True
) -> Iterator[dict[str, Any]]:
    """The content of an archive. A key or shape that the block finds wrong counts as damage."""
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.getinfo("header.npy").file_size > _MAX_HEADER:
                raise ValueError("header")
            text = _stored_array(archive, "header").tobytes()
            content = json.loads(text)
            if content["kind"] != kind:
                raise ValueError(content["kind"])
            if content["format"] > newest:
                raise BadFile(f"{path} was saved by a newer digitpad; upgrade to open it.")
            if arrays:
                unpacked = sum(entry.file_size for entry in archive.infolist())
                check_expansion("it", unpacked, Path(path).stat().st_size)
                require_memory(unpacked, "it")
                content = _with_arrays(text, archive)
            yield content
    except BadFile:
        raise
    except DigitpadError as error:
        raise BadFile(f"Cannot open {path}: {error}") from error
    except OSError as error:
        raise BadFile(f"Cannot open {path}: {error.strerror or error}.") from error
    except _DAMAGE as error:
        raise BadFile(f"{path} is not a digitpad {kind}, or it is damaged.") from error


def occupant(path: PathLike) -> Literal["nothing", "archive", "arrays", "other"]:
    """What a save would replace: a file of `write_archive`, any other .npz, or something else."""
    try:
        if not Path(path).is_file() or not Path(path).stat().st_size:
            return "nothing"
        with zipfile.ZipFile(path) as archive:
            return "archive" if "header.npy" in archive.namelist() else "arrays"
    except OSError:  # the save will name the cause
        return "nothing"
    except UNPACKING_ERRORS:
        return "other"


def check_expansion(name: str, unpacked: int, packed: int) -> None:
    if unpacked > MAX_UNPACKED:
        raise TooLarge(f"{name} holds more than the limit of {size_text(MAX_UNPACKED)}.")
    if _is_suspect(unpacked, packed):
        raise TooLarge(
            f"{name} unpacks to more than {MAX_EXPANSION} times its size, which is past the limit."
        )


def array_header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype]:
    """The shape and type that an .npy file declares. The file is left at its start."""
    first = np.lib.format.read_magic(file) == (1, 0)
    read = np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
    shape, _, dtype = read(file)
    file.seek(0)
    return shape, dtype


def read_array(file: IO[bytes], size: int) -> np.ndarray:
    """An .npy file of `size` bytes. numpy alone would allocate whatever its header asks for."""
    shape, dtype = array_header(file)
    if not 0 <= math.prod(shape) * max(dtype.itemsize, 1) <= size:
        raise EOFError("the array is shorter than its header says")
    return np.lib.format.read_array(file, allow_pickle=False)


def _is_suspect(unpacked: int, packed: int) -> bool:
    return unpacked > max(_ANY_EXPANSION, MAX_EXPANSION * packed)


def _stored_array(archive: zipfile.ZipFile, key: str) -> np.ndarray:
    entry = archive.getinfo(f"{key}.npy")
    with archive.open(entry) as file:
        return read_array(file, entry.file_size)


def _with_arrays(text: bytes, archive: zipfile.ZipFile) -> Any:
    unread = {name.removesuffix(".npy") for name in archive.namelist()}

    def fetch(item: dict[str, Any]) -> Any:
        if "$array" not in item:
            return item
        unread.remove(item["$array"])  # each once, or the size of the file would bound nothing
        return _stored_array(archive, item["$array"])

    return json.loads(text, object_hook=fetch)
