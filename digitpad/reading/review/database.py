"""The list's file, which every window and the command line share.

It is SQLite, so a crash never spoils what was there. A window does not write its list over it:
`exchange` merges what that window has changed with what others have, row by row.
"""

import json
import sqlite3
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

from digitpad.core.errors import BadFile, DigitpadError
from digitpad.core.folders import home
from digitpad.reading.documents.forms.form import Form
from digitpad.reading.review import records
from digitpad.reading.review.corrections import Correction, Region
from digitpad.reading.review.review import Review
from digitpad.reading.review.sheet import Sheet, pasted_folder

FORMAT = 2

_NO_FORMAT = 100  # a version from here on is a damaged header, not a later release
_TABLES = {
    "sheets": "key PRIMARY KEY, stamp, record",  # a stamp is new with each write; a record is JSON
    "corrections": "key PRIMARY KEY, stamp, record",
    "forms": "key PRIMARY KEY, record",
    "damaged": "source, record",  # rows that could not be understood, kept as they were
    "identity": "token",  # tells this file from another that has taken its place
}
_DAMAGE = (LookupError, TypeError, ValueError, AttributeError, RecursionError, DigitpadError)
_DAMAGED_FILE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR)

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass
class News:
    """What others have changed. None stands for a removal."""

    sheets: dict[int, Sheet | None] = field(default_factory=dict)
    corrections: dict[Region, Correction | None] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


@dataclass
class _Merge(Generic[Key, Value]):
    """One table's exchange."""

    base: dict[Key, tuple[str, str, Value]]  # each row's key, stamp and value, afterwards
    news: dict[Key, Value | None] = field(default_factory=dict)
    overruled: list[tuple[Value, Value]] = field(default_factory=list)  # ours, and theirs


class Database:
    """Use one from one thread at a time."""

    def __init__(self) -> None:
        self.path = home() / "readings.sqlite"
        self._token = ""
        self._sheets: dict[int, tuple[str, str, Sheet]] = {}  # as at the last exchange
        self._corrections: dict[Region, tuple[str, str, Correction]] = {}

    def exchange(
        self, sheets: Mapping[int, Sheet], corrections: Mapping[Region, Correction]
    ) -> News:
        """Save what has changed here since the last time. Of two changes, the first saved stays."""
        if not (sheets or corrections or self.path.exists()):
            return News()
        try:
            try:
                return self._exchange(sheets, corrections)
            except sqlite3.DatabaseError as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF not in _DAMAGED_FILE:
                    raise
                aside = self.path.with_stem(f"readings-damaged-{datetime.now():%Y%m%d-%H%M%S-%f}")
                self.path.rename(aside)
                news = self._exchange(sheets, corrections)
                news.problems.append(
                    f"{self.path} was damaged. It is kept as {aside.name}, and a new list is begun."
                )
                return news
        except (sqlite3.Error, OSError) as error:
            raise BadFile(
                f"Cannot keep the readings in {self.path} ({error}); export them before you quit."
            ) from error

    def _exchange(
        self, sheets: Mapping[int, Sheet], corrections: Mapping[Region, Correction]
    ) -> News:
        with self._transaction() as (database, damaged):
            (token,) = database.execute("SELECT max(token) FROM identity").fetchone()
            same = token == self._token  # or else all of ours is new to it
            forms = _Forms(database)
            listed = _merge(
                database,
                "sheets",
                (self._sheets if same else {}, sheets),
                lambda sheet: (str(sheet.id), records.sheet_record(sheet, forms.key_of)),
                lambda record: _checked(records.sheet_from(record, forms.form_of)),
            )
            typed = _merge(
                database,
                "corrections",
                (self._corrections if same else {}, corrections),
                lambda each: (records.region_key(each.region), records.correction_record(each)),
                lambda record: ((each := records.correction_from(record)).region, each),
            )
            if not listed.base:
                database.execute("DELETE FROM forms")
            damaged = _count_damaged(database) - damaged
        gone = {sheet.file for _, _, sheet in self._sheets.values()}
        _delete_pasted(gone - {sheet.file for _, _, sheet in listed.base.values()})
        self._token, self._sheets, self._corrections = token, listed.base, typed.base
        problems = [
            f"Another window has just made this '{theirs.text}', so '{ours.text}' was not kept."
            for ours, theirs in typed.overruled
            if ours.text != theirs.text
        ]
        if damaged:
            rows = "One damaged row" if damaged == 1 else f"{damaged:,} damaged rows"
            problems.append(f"{rows} of {self.path} had to be left out; open those files again.")
        return News(listed.news, typed.news, problems)

    @contextmanager
    def _transaction(self) -> Iterator[tuple[sqlite3.Connection, int]]:
        """The file in today's format, and the damaged rows that were known of before."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path, isolation_level=None)) as database, database:
            database.text_factory = lambda text: text.decode(errors="replace")
            database.execute("BEGIN IMMEDIATE")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if FORMAT < version < _NO_FORMAT:
                raise BadFile(f"{self.path} was saved by a newer digitpad; upgrade to open it.")
            damaged = _count_damaged(database) if version == FORMAT else 0
            if version != FORMAT:
                for name, columns in _TABLES.items():
                    database.execute(f"CREATE TABLE {name} ({columns})")
                database.execute("INSERT INTO identity VALUES (?)", [uuid.uuid4().hex])
                if version == 1:
                    _migrate_format_1(database)
                database.execute(f"PRAGMA user_version = {FORMAT}")
            yield database, damaged


def _merge(
    database: sqlite3.Connection,
    table: str,
    lists: tuple[dict[Key, tuple[str, str, Value]], Mapping[Key, Value]],
    encode: Callable[[Value], tuple[str, str]],
    decode: Callable[[str], tuple[Key, Value]],
) -> _Merge[Key, Value]:
    """A three-way merge of the rows as they last were, as they are here, and as they are stored."""
    base, ours = lists
    merge, stamp = _Merge[Key, Value](dict(base)), uuid.uuid4().hex[:12]
    stamps = dict(database.execute(f"SELECT key, stamp FROM {table}"))
    known = {row: seen for row, seen, _ in base.values()}
    for row in [row for row, now in stamps.items() if row not in known or known[row] != now]:
        (record,) = database.execute(f"SELECT record FROM {table} WHERE key = ?", [row]).fetchone()
        try:
            key, value = decode(record)
        except _DAMAGE:
            database.execute("INSERT INTO damaged VALUES (?, ?)", [table, record])
            database.execute(f"DELETE FROM {table} WHERE key = ?", [row])
        else:
            merge.base[key], merge.news[key] = (row, stamps[row], value), value
    for key, (row, _, value) in base.items():
        if key not in merge.news and (
            key not in ours or (row not in stamps and ours[key] is value)
        ):
            database.execute(f"DELETE FROM {table} WHERE key = ?", [row])
            del merge.base[key]
            if key in ours:
                merge.news[key] = None
    for key, value in ours.items():
        if key in base and base[key][2] is value:
            continue
        if (theirs := merge.news.get(key)) is not None:
            merge.overruled.append((value, theirs))
        else:
            row, record = encode(value)
            database.execute(f"REPLACE INTO {table} VALUES (?, ?, ?)", [row, stamp, record])
            merge.base[key] = row, stamp, value
    return merge


class _Forms:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._keys: dict[int, str] = {}
        self.form_of = cache(self._load)

    def key_of(self, form: Form) -> str:
        if id(form) not in self._keys:
            key, record = records.form_record(form)
            self._database.execute("REPLACE INTO forms VALUES (?, ?)", [key, record])
            self._keys[id(form)] = key
        return self._keys[id(form)]

    def _load(self, key: str) -> Form:
        (record,) = self._database.execute(
            "SELECT record FROM forms WHERE key = ?", [key]
        ).fetchone()
        return records.form_from(record)


def _checked(sheet: Sheet) -> tuple[int, Sheet]:
    Review(sheet)  # a record whose parts do not fit together fails here, and not on the screen
    return sheet.id, sheet


def _count_damaged(database: sqlite3.Connection) -> int:
    return int(database.execute("SELECT count(*) FROM damaged").fetchone()[0])


def _migrate_format_1(database: sqlite3.Connection) -> None:
    rows = database.execute("SELECT digest, entry, correction FROM readings ORDER BY rowid")
    for position, row in enumerate(rows.fetchall(), 1):
        try:
            sheet, text = records.from_format_1(row[0], row[1], row[2], position)
            (cell,) = Review(sheet).cells
        except _DAMAGE:
            database.execute(
                "INSERT INTO damaged VALUES ('readings', ?)", [json.dumps(row, default=repr)]
            )
            continue
        record = records.sheet_record(sheet, str)
        database.execute("INSERT INTO sheets VALUES (?, '', ?)", [str(position), record])
        if text is not None:
            record = records.correction_record(Correction(cell.region, text, cell.number.text))
            key = records.region_key(cell.region)
            database.execute("REPLACE INTO corrections VALUES (?, '', ?)", [key, record])
    database.execute("DROP TABLE readings")


def _delete_pasted(files: set[str]) -> None:
    """The user's own files are never touched."""
    for path in map(Path, files):
        if path.parent == pasted_folder():
            path.unlink(missing_ok=True)
