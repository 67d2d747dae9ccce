"""Folders and zips, and telling the format of a file from its first bytes."""

import os
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from digitpad.core.archive import check_expansion
from digitpad.core.errors import BadData, BadFile, TooLarge
from digitpad.core.progress import Report
from digitpad.data.formats import arrays, idx, pen, pictures
from digitpad.data.formats.contract import Entry, Part, reading
from digitpad.data.formats.table import read_table
from digitpad.data.limits import MAX_SAMPLES
from digitpad.data.options import ImportOptions

_ZIP = b"PK"
_MOST_FILES = MAX_SAMPLES + 1000
_DATA_SUFFIXES = re.compile(r"(\.(csv|tsv|data|np[yz]|jsonl|gz|tra|tes|train|test|dat)|ubyte)$")
_TEST_NAME = re.compile(r"(?<![a-z])(test|testing|t10k|tes)(?![a-z])")
_TRAIN_NAME = re.compile(r"(?<![a-z])(train|training|tra)(?![a-z])")
_SPARE_NAME = re.compile(r"(?<![a-z])(val|valid|validation)(?![a-z])")


def read_parts(path: Path, options: ImportOptions, report: Report) -> list[Part]:
    """The training samples, and then the test samples if there are any."""
    with reading(str(path)):
        if path.is_dir():
            return _read_collection(str(path), _walk(path, report), options, report)
        if not path.is_file():
            raise BadFile(f"{path} is neither a file nor a folder.")
        return _read_file(Entry.of(path, path.parent), partial(_beside, path), options, report)


def _read_file(
    entry: Entry,
    beside: Callable[[], Iterable[Entry]],
    options: ImportOptions,
    report: Report,
    nested: bool = False,
) -> list[Part]:
    start = entry.start()
    if not start:
        raise BadFile(f"{entry.name} is empty.")
    if start.startswith((_ZIP + b"\3\4", _ZIP + b"\5\6")):
        return _read_zip(entry, options, report, nested)
    if start.startswith(arrays.MAGIC):
        return [arrays.read_npy(entry.name, entry, None, options)]
    if idx.is_idx(start):
        return [idx.read_idx(entry, beside, options)]
    if pictures.is_picture(entry):
        raise BadFile(f"{entry.name} is one picture; give the folder that holds the pictures.")
    if b"\0" in start:
        raise BadFile(
            f"{entry.name} is not a dataset that digitpad reads: "
            "a table in UTF-8 text, IDX, .npz, UNIPEN, or a folder or zip of pictures."
        )
    if pen.is_unipen(start):
        return [pen.read_unipen(entry, report)]
    if pen.is_json_lines(start):
        return [pen.read_json_lines(entry, report)]
    return [read_table(entry, options, report)]


def _read_zip(entry: Entry, options: ImportOptions, report: Report, nested: bool) -> list[Part]:
    with reading(entry.name), entry.opener() as file:
        _check_file_count(entry.name, _declared_files(file))
        with zipfile.ZipFile(file) as archive:
            listed = [each for each in archive.infolist() if not each.is_dir()]
            if any(each.flag_bits & 1 for each in listed):
                raise BadFile(f"{entry.name} needs a password; unpack it first.")
            if any(each.compress_type not in (0, zipfile.ZIP_DEFLATED) for each in listed):
                raise BadFile(f"{entry.name} is packed in an unusual way; unpack it first.")
            check_expansion(entry.name, sum(each.file_size for each in listed), entry.size)
            inside = [
                Entry(
                    f"{each.filename} in {entry.name}",
                    PurePosixPath(each.filename.replace("\\", "/")),
                    each.file_size,
                    partial(archive.open, each),
                )
                for each in listed
            ]
            inside = [each for each in inside if not any(map(_is_hidden, each.place.parts))]
            if inside and all(each.place.suffix == ".npy" for each in inside):
                return arrays.read_npz(entry.name, inside, options)
            if any(each.place.name in ("workbook.xml", "content.xml") for each in inside):
                raise BadFile(f"{entry.name} is a spreadsheet; save its sheet as CSV.")
            if nested:
                raise BadFile(f"{entry.name} is one more zip; unpack it, or give its own path.")
            return _read_collection(entry.name, inside, options, report)


def _read_collection(
    name: str, entries: Sequence[Entry], options: ImportOptions, report: Report
) -> list[Part]:
    images = [entry for entry in entries if pictures.is_picture(entry)]
    files = [
        entry
        for entry in entries
        if _DATA_SUFFIXES.search(entry.place.name.lower())
        and entry.place.name.lower() != pictures.LABELS_FILE
    ]
    if len(images) > len(files):
        listed = [entry for entry in entries if entry.place.name.lower() == pictures.LABELS_FILE]
        parts = _train_and_test(images, lambda entry: entry.place.parent)
        return pictures.read_pictures(name, parts, listed[0] if len(listed) == 1 else None, report)
    if len(files) > 1 and all(entry.place.suffix == ".npy" for entry in files):
        return arrays.read_npz(name, files, options)
    files = [entry for entry in files or entries[:2] if not _holds_idx_labels(entry)]
    parts = _train_and_test(files, lambda entry: entry.place)
    if not files or (len(entries) > 1 and not _DATA_SUFFIXES.search(files[0].place.name.lower())):
        raise BadData(f"{name} holds no pictures and no file of a dataset.")
    for part in parts:
        if len(part) > 1:
            some = ", ".join(entry.place.name for entry in part[:3])
            raise BadData(f"{name} holds several datasets, such as {some}; give the path of one.")

    def beside(entry: Entry) -> list[Entry]:
        return [other for other in entries if other.place.parent == entry.place.parent]

    read = [_read_file(file, partial(beside, file), options, report, True) for (file,) in parts]
    found = f"{read[0][0].found}, in {' and '.join(file.place.name for (file,) in parts)}"
    return [replace(part, found=found) for each in read for part in each][:2]


def _train_and_test(
    entries: Sequence[Entry], place: Callable[[Entry], PurePosixPath]
) -> list[list[Entry]]:
    """Split by names such as train and test. Validation samples stand in for missing tests."""

    def named(pattern: re.Pattern[str], among: Sequence[Entry]) -> list[Entry]:
        return [entry for entry in among if pattern.search(str(place(entry)).lower())]

    # A name that they all share, such as that of the folder around them, says nothing.
    train, test, spare = (
        found if len(found := named(pattern, entries)) < len(entries) else []
        for pattern in (_TRAIN_NAME, _TEST_NAME, _SPARE_NAME)
    )
    test = test or spare
    apart = set(test)
    train = [entry for entry in train if entry not in apart]
    return [train, test] if train and test else [list(entries)]


def _holds_idx_labels(entry: Entry) -> bool:
    return idx.is_idx(entry.start(4)) and idx.holds_labels(entry)


def _walk(root: Path, report: Report) -> list[Entry]:
    def refuse(error: OSError) -> None:
        raise error

    entries: list[Entry] = []
    seen = set()
    for folder, folders, names in os.walk(root, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:  # a link may lead in a circle
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        _check_file_count(str(root), len(entries) + len(names))
        for name in sorted(names):
            report(0)
            if not _is_hidden(name) and (path := Path(folder, name)).is_file():
                entries.append(Entry.of(path, root))
    return entries


def _beside(path: Path) -> list[Entry]:
    return [Entry.of(each, path.parent) for each in sorted(path.parent.iterdir()) if each.is_file()]


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name == "__MACOSX"


def _declared_files(file: IO[bytes]) -> int:
    """From the record that ends a zip of over 65,535 files; listing them all takes seconds."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - 200))
    _, found, record = file.read().rpartition(_ZIP + b"\6\6")
    return int.from_bytes(record[28:36], "little") if found else 0


def _check_file_count(name: str, count: int) -> None:
    if count > _MOST_FILES:
        raise TooLarge(f"{name} holds more files than the limit of {MAX_SAMPLES:,} samples.")
