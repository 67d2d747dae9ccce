"""Folders and zips, and telling the format of a file from its first bytes."""

import hashlib
import os
import posixpath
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
from digitpad.data.formats import arrays, idx, parquet, pen, pictures, unipen
from digitpad.data.formats.contract import Entry, Part, reading
from digitpad.data.formats.label_list import is_label_list
from digitpad.data.formats.roles import left_out, train_and_test
from digitpad.data.formats.table import read_table
from digitpad.data.limits import MAX_SAMPLES
from digitpad.data.options import ImportOptions

_ZIP = b"PK"
_FEWEST_PIXELS = 24
_MOST_FILES = MAX_SAMPLES + 1000
_DATA_SUFFIXES = re.compile(
    r"(\.(csv|tsv|data|np[yz]|jsonl|parquet|gz|tra|tes|train|test|dat)|ubyte|idx2-int)$"
)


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
    if start.startswith(parquet.MAGIC):
        return parquet.read_parquet(entry.name, [[entry]], options, report)
    if idx.is_idx(start):
        return [idx.read_idx(entry, beside, options)]
    if pictures.is_picture(entry):
        raise BadFile(f"{entry.name} is one picture; give the folder that holds the pictures.")
    if "\0" in (text := entry.first_text()):
        raise BadFile(
            f"{entry.name} is not a dataset that digitpad reads: "
            "a table of text, IDX, .npz, Parquet, pen strokes, or a folder or zip of pictures."
        )
    if unipen.is_unipen(text):
        return [unipen.read_unipen([entry], report)]
    if pen.is_json_lines(text):
        return [pen.read_json_lines([entry], report)]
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
            files: dict[str, Entry] = {}
            for each in listed:
                place = PurePosixPath(each.filename.replace("\\", "/"))
                opener, near = partial(archive.open, each), partial(_near, files, place)
                name = f"{each.filename} in {entry.name}"
                files[str(place)] = Entry(name, place, each.file_size, opener, near)
            inside = [each for each in files.values() if not any(map(_is_hidden, each.place.parts))]
            if inside and all(each.place.suffix == ".npy" for each in inside):
                return _naming_the_rest(arrays.read_npz(entry.name, inside, options), inside)
            if any(each.place.name in ("workbook.xml", "content.xml") for each in inside):
                raise BadFile(f"{entry.name} is a spreadsheet; save its sheet as CSV.")
            if nested:
                raise BadFile(f"{entry.name} is one more zip; unpack it, or give its own path.")
            return _read_collection(entry.name, inside, options, report)


def _near(files: dict[str, Entry], place: PurePosixPath, relative: str) -> Entry | None:
    return files.get(posixpath.normpath(place.parent / relative))


def _read_collection(
    name: str, entries: Sequence[Entry], options: ImportOptions, report: Report
) -> list[Part]:
    images = [entry for entry in entries if pictures.is_picture(entry)]
    files = [entry for entry in entries if _DATA_SUFFIXES.search(entry.place.name.lower())]
    lists = [entry for entry in entries if is_label_list(entry) and not _holds_pixels(entry)]
    files = [entry for entry in files if entry not in lists]
    if len(images) > len(files):
        parts = train_and_test(images, by_folder=True)
        read = pictures.read_pictures(name, parts, lists, options, report)
    elif len(files) > 1 and all(entry.place.suffix == ".npy" for entry in files):
        read = arrays.read_npz(name, files, options)
    elif files or len(entries) == 1:
        return _read_files(name, files or entries, entries, options, report)
    else:
        raise BadData(f"{name} holds no pictures and no file of a dataset.")
    return _naming_the_rest(read, entries)


def _read_files(
    name: str,
    files: Sequence[Entry],
    entries: Sequence[Entry],
    options: ImportOptions,
    report: Report,
) -> list[Part]:
    """Many files of strokes or of Parquet make one dataset. Any other part is a single file."""
    if strokes := [each for each in files if ".jsonl" in each.place.name.lower()]:
        read = [pen.read_json_lines(part, report) for part in train_and_test(strokes)]
        return _naming_the_rest(read, entries)
    if shards := [each for each in files if each.place.suffix.lower() == ".parquet"]:
        parts = train_and_test(shards)
        used = frozenset(each.place for part in parts for each in part)
        read = [
            replace(each, sources=used)
            for each in parquet.read_parquet(name, parts, options, report)
        ]
        return _naming_the_rest(read, entries)
    if len(files) > 1 and all(unipen.is_unipen(each.first_text()) for each in files):
        read = [unipen.read_unipen(part, report) for part in train_and_test(files)]
        return _naming_the_rest(read, entries)
    files, copies = _without_copies(files)
    if images := [each for each in files if idx.is_idx(each.start(4))]:
        files = [each for each in images if not idx.holds_labels(each)] or images[:1]
    parts = train_and_test(files)
    for part in parts:
        if len(part) > 1:
            some = ", ".join(entry.place.name for entry in part[:3])
            raise BadData(f"{name} holds several datasets, such as {some}; give the path of one.")
    entries = [entry for entry in entries if entry not in copies]

    def beside(entry: Entry) -> list[Entry]:
        return sorted(entries, key=lambda other: other.place.parent != entry.place.parent)

    each_file = [
        _read_file(file, partial(beside, file), options, report, True) for (file,) in parts
    ]
    found = f"{each_file[0][0].found}, in {' and '.join(file.place.name for (file,) in parts)}"
    read = [
        replace(part, found=found, sources=part.sources | {file.place})
        for (file,), each in zip(parts, each_file, strict=True)
        for part in each[: 3 - len(parts)]
    ]
    return _naming_the_rest(read, entries)


def _holds_pixels(entry: Entry) -> bool:
    """Whether a file such as train.csv is a table of pixels, and no list of pictures."""
    lines = entry.first_text().splitlines()
    return any(len(re.findall(r"\d[\"']?[,;\t| ]", line)) >= _FEWEST_PIXELS for line in lines)


def _without_copies(files: Sequence[Entry]) -> tuple[list[Entry], set[Entry]]:
    """torchvision keeps each file beside its .gz, and Kaggle's MNIST has each in two spellings."""
    firsts: dict[tuple[str, bytes], Entry] = {}
    for file in sorted(files, key=lambda each: each.place.suffix == ".gz"):
        name = re.sub(r"\.gz$|[\W_]", "", file.place.name.lower())
        firsts.setdefault((name, hashlib.sha256(file.start(1 << 20)).digest()), file)
    return list(firsts.values()), set(files) - set(firsts.values())


def _naming_the_rest(parts: list[Part], entries: Sequence[Entry]) -> list[Part]:
    rest = left_out(entries, frozenset().union(*(part.sources for part in parts)))
    return [replace(parts[0], left_out=(*parts[0].left_out, *rest)), *parts[1:]]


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
