"""The list of pictures that were read, with their corrections, kept on disk as it changes.

It is an SQLite file, so that a crash or a second window never spoils what was there.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from digitpad.core.errors import BadFile
from digitpad.core.folders import home
from digitpad.model.model import Model
from digitpad.reading.documents.batch import FileReading, read_file
from digitpad.reading.numbers.result import Box, Character, Reading

FORMAT = 1

_COLUMNS = "file PRIMARY KEY, digest, entry, correction"  # all but the digest are JSON


@dataclass(frozen=True)
class Entry:
    result: FileReading
    digest: str  # of the file's content: a correction belongs to a picture, not to its name
    within: Box | None = None

    @property
    def file(self) -> str:
        return self.result.file

    @property
    def text(self) -> str:
        return self.result.text

    @property
    def status(self) -> str:
        """In reverse alphabetical order, these run from most to least in need of a look."""
        result = self.result
        if result.correction is not None:
            return "corrected" if result.corrected else "checked" if result.text else "skipped"
        return "unreadable" if result.reading is None else "sure" if result.sure else "unsure"

    @property
    def doubtful(self) -> bool:
        return self.status in ("unsure", "unreadable")

    def corrected(self, text: str | None) -> "Entry":
        return replace(self, result=replace(self.result, correction=text))


def read_entry(path: Path, model: Model | None, within: Box | None = None) -> Entry:
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        digest = ""  # the reader says what is wrong
    return Entry(read_file(path, model, within), digest, within)


def pasted_folder() -> Path:
    return home() / "pasted"


def load_entries() -> list[Entry]:
    if not _path().exists():
        return []
    with _opened() as database:
        rows = database.execute("SELECT entry, correction FROM readings ORDER BY rowid")
        return [_decoded(entry).corrected(json.loads(correction)) for entry, correction in rows]


def save_entries(entries: Sequence[Entry]) -> None:
    """Their readings only: a correction, perhaps another window's, stays with its picture."""
    with _opened() as database:
        database.executemany(
            "INSERT INTO readings VALUES (?, ?, ?, 'null') ON CONFLICT (file) DO UPDATE SET "
            "correction = CASE digest WHEN excluded.digest THEN correction ELSE 'null' END, "
            "digest = excluded.digest, entry = excluded.entry",
            [
                (json.dumps(each.file), each.digest, _encoded(each.corrected(None)))
                for each in entries
            ],
        )


def save_correction(entry: Entry) -> None:
    with _opened() as database:
        row = json.dumps(entry.file), entry.digest, _encoded(entry.corrected(None))
        database.execute(
            "INSERT INTO readings VALUES (?, ?, ?, ?) ON CONFLICT (file) DO UPDATE SET "
            "digest = excluded.digest, entry = excluded.entry, correction = excluded.correction",
            (*row, json.dumps(entry.result.correction)),
        )


def forget_entries(entries: Sequence[Entry]) -> None:
    """Pictures that were pasted go too. The user's own files are never touched."""
    with _opened() as database:
        files = [(json.dumps(entry.file),) for entry in entries]
        database.executemany("DELETE FROM readings WHERE file = ?", files)
        for path in (Path(entry.file) for entry in entries):
            if path.parent == pasted_folder().absolute():
                path.unlink(missing_ok=True)


def _path() -> Path:
    return home() / "readings.sqlite"


@contextmanager
def _opened() -> Iterator[sqlite3.Connection]:
    """One transaction."""
    try:
        _path().parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(_path())) as database, database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise BadFile(f"{_path()} was saved by a newer digitpad; upgrade to open it.")
            if not version:
                database.execute(f"CREATE TABLE IF NOT EXISTS readings ({_COLUMNS})")
                database.execute(f"PRAGMA user_version = {FORMAT}")
            yield database
    except (sqlite3.Error, OSError, LookupError, TypeError, ValueError) as error:
        raise BadFile(
            f"Cannot keep the readings in {_path()} ({error}); export them before you quit."
        ) from error


def _encoded(entry: Entry) -> str:
    def plain(value: object) -> object:
        if isinstance(value, Character):
            return value.text, value.box, value.confidence, value.sure
        if isinstance(value, Reading):
            return value.text, value.confidence, value.sure, value.characters
        return value.item() if isinstance(value, np.generic) else vars(value)

    return json.dumps(entry, default=plain)


def _decoded(text: str) -> Entry:
    saved = json.loads(text)
    result, within = saved["result"], saved["within"]
    if result["reading"] is not None:
        *whole, characters = result["reading"]
        boxed = tuple(Character(text, tuple(box), *rest) for text, box, *rest in characters)
        result["reading"] = replace(Reading(*whole), characters=boxed)
    return Entry(FileReading(**result), saved["digest"], within and tuple(within))
