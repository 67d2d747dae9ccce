"""The pages that a batch has read so far, so that it can go on after an interruption.

A batch that finishes deletes its journal. One that cannot write it still reads every page.
"""

import hashlib
import json
import os
import pickle
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from digitpad import __version__
from digitpad.core.files import PathLike
from digitpad.core.folders import home
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.page import Page
from digitpad.reading.documents.page_reader import PageReader
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.documents.tables.table import Table, Total
from digitpad.reading.numbers import second_reader_file
from digitpad.reading.numbers.result import Alternative, Character, Number

_ABANDONED_SECONDS = 30 * 24 * 3600
_KINDS = {
    kind.__name__: kind
    for kind in (Page, Number, Alternative, Character, Table, Grid, Total, FieldType)
}


class Journal:
    """One line for each page: its stamp, a tab, and the page as JSON."""

    def __init__(self, paths: Iterable[PathLike], reader: PageReader) -> None:
        """Only the same paths, read in the same way, find it again."""
        form = reader.form and (reader.form, stamp(reader.form.picture, 1))
        asked = __version__, [os.path.realpath(path) for path in paths], form
        how = reader.tables, reader.within, reader.turn, second_reader_file.is_installed()
        model = pickle.dumps(reader.model)  # only hashed
        key = hashlib.sha256(ascii((asked, how)).encode() + model).hexdigest()[:32]
        self._path = home() / "batches" / f"{key}.txt"
        self._offsets: dict[str, int] = {}
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            for other in self._path.parent.iterdir():
                if time.time() - other.stat().st_mtime > _ABANDONED_SECONDS:
                    other.unlink()
        with suppress(OSError), self._path.open("rb") as file:
            offset = 0
            for line in file:
                self._offsets[line.partition(b"\t")[0].decode("latin-1")] = offset
                offset += len(line)

    def __len__(self) -> int:
        """Of the pages that were there at the start."""
        return len(self._offsets.keys() - {"\n"})

    def page(self, stamp: str) -> Page | None:
        """None too where the line was cut short by the interruption."""
        if stamp not in self._offsets:
            return None
        with suppress(OSError, ValueError, TypeError, LookupError), self._path.open("rb") as file:
            file.seek(self._offsets[stamp])
            found, _, record = file.readline().partition(b"\t")
            return json.loads(record, object_hook=_built) if found == stamp.encode() else None
        return None

    def add(self, stamp: str, page: Page) -> None:
        line = f"\n{stamp}\t{json.dumps(page, default=_plain, separators=(',', ':'))}"
        with suppress(OSError), self._path.open("ab", buffering=0) as file:
            file.write(line.encode())

    def delete(self) -> None:
        with suppress(OSError):
            self._path.unlink()


def stamp(file: PathLike, page: int) -> str:
    """It changes whenever the file does."""
    try:
        found = Path(file).stat()
    except OSError:
        return ""
    state = os.path.realpath(file), found.st_size, found.st_mtime_ns, found.st_ctime_ns, page
    return hashlib.sha256(ascii(state).encode()).hexdigest()[:32]


def _plain(value: Any) -> Any:
    if not is_dataclass(value):
        return np.generic.item(value)
    # No field of a form has an empty name.
    return {"": type(value).__name__} | {f.name: getattr(value, f.name) for f in fields(value)}


def _built(record: dict[str, Any]) -> Any:
    if "" not in record:
        return record
    return _KINDS[record.pop("")](**{key: _frozen(value) for key, value in record.items()})


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
