"""The stored format: one .npz of arrays, with a JSON header that says how they fit together."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.core.errors import BadFile, DigitpadError
from digitpad.core.files import PathLike, replacing

Arrays = dict[str, np.ndarray]

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError)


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
    with replacing(path) as file:
        np.savez_compressed(file, header=np.frombuffer(header.encode(), np.uint8), **arrays)


@contextmanager
def read_archive(
    path: PathLike, kind: str, newest: int, *, arrays: bool = True
) -> Iterator[dict[str, Any]]:
    """The content of an archive. A key or shape that the block finds wrong counts as damage."""
    try:
        with Path(path).open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as npz:
            text = npz["header"].tobytes()
            content = json.loads(text)
            if content["kind"] != kind:
                raise ValueError(content["kind"])
            if content["format"] > newest:
                raise BadFile(f"{path} was saved by a newer digitpad; upgrade to open it.")
            if arrays:
                content = json.loads(
                    text, object_hook=lambda item: npz[item["$array"]] if "$array" in item else item
                )
            yield content
    except BadFile:
        raise
    except DigitpadError as error:
        raise BadFile(f"Cannot open {path}: {error}") from error
    except OSError as error:
        raise BadFile(f"Cannot open {path}: {error.strerror or error}.") from error
    except _DAMAGE as error:
        raise BadFile(f"{path} is not a digitpad {kind}, or it is damaged.") from error
