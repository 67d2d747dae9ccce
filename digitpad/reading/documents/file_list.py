"""The files of a batch, and those in its folders that are left out."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from digitpad.core.errors import BadFile
from digitpad.core.files import PathLike
from digitpad.data.formats.table_layout import natural_order
from digitpad.ink.pictures import READABLE_SUFFIXES, count_pages, is_picture_file
from digitpad.reading.documents.forms.form import PICTURE_ENDING


@dataclass(frozen=True)
class FileList:
    files: list[Path] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # a sentence for each


def list_files(paths: Iterable[PathLike]) -> FileList:
    """Files as they are given; for a folder, the pictures and PDFs in it and in its subfolders."""
    listing = FileList()
    for path in map(Path, paths):
        before = len(listing.files)
        if _is_folder(path):
            _add_folder(path, listing)
        if len(listing.files) == before:  # a folder with none stays, to be reported in its turn
            listing.files.append(path)
    return listing


def pages_in(path: PathLike) -> int:
    """Raises a DigitpadError with the sentence on why a listed file cannot be read."""
    if _is_folder(path):
        raise BadFile(f"There are no pictures in {path}.")
    return count_pages(path)


def _add_folder(folder: Path, listing: FileList) -> None:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: natural_order(path.name.casefold()))
    except OSError as error:
        listing.skipped.append(f"Skipped {folder}: {error.strerror}.")
        return
    for path in paths:
        if cause := _cause_to_skip(path):
            listing.skipped.append(f"Skipped {path}: {cause}.")
        elif _is_folder(path):
            _add_folder(path, listing)
        else:
            listing.files.append(path)


def _cause_to_skip(path: Path) -> str | None:
    if path.name.startswith("."):
        return "it is hidden"
    if path.name.endswith(PICTURE_ENDING):
        return "it is a form's own picture"
    if _is_folder(path):
        return "it is a link to a folder" if path.is_symlink() else None
    if not os.path.isfile(path):  # noqa: PTH113  # opening a pipe would wait for ever
        return "it is not a file that can be opened"
    if path.suffix.lower() in READABLE_SUFFIXES or is_picture_file(path):
        return None
    return "it is not a picture or a PDF"


def _is_folder(path: PathLike) -> bool:
    return os.path.isdir(path)  # noqa: PTH112  # pathlib's raises for too long a name
