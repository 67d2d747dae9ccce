"""The stored format of small things: one JSON object, with its `kind` and `format`."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from digitpad.core.errors import BadFile, DigitpadError
from digitpad.core.files import replacing

_DAMAGE = DigitpadError, LookupError, TypeError, ValueError, AttributeError, RecursionError


def write_json(path: Path, kind: str, version: int, content: Mapping[str, Any]) -> None:
    with replacing(path) as file:
        file.write(json.dumps({"kind": kind, "format": version, **content}).encode())


@contextmanager
def read_json(path: Path, kind: str, newest: int) -> Iterator[dict[str, Any]]:
    """A key or value that the block finds wrong counts as damage."""
    try:
        saved = json.loads(path.read_bytes())
        if saved["kind"] != kind:
            raise ValueError(saved["kind"])
        if saved["format"] > newest:
            raise BadFile(f"{path} was saved by a newer digitpad; upgrade to open it.")
        yield saved
    except BadFile:
        raise
    except OSError as error:
        raise BadFile(f"Cannot open {path}: {error.strerror}.") from error
    except _DAMAGE as error:
        raise BadFile(f"{path} is not a digitpad {kind}, or it is damaged.") from error
