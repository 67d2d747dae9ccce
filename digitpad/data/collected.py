"""Datasets that the user draws, with any labels, kept as strokes.

Each is a folder with a file for each drawing, so a crash or a second window costs no other.
"""

import json
import re
import shutil
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.core.errors import BadData, BadFile, BadSetting
from digitpad.core.files import PathLike, new_archive_path, replacing
from digitpad.core.folders import home
from digitpad.core.json_file import read_json, write_json
from digitpad.data.dataset import Dataset
from digitpad.data.imports import checked_name, free_name
from digitpad.data.labels import BadLabel, clean_labels, clean_writers
from digitpad.ink.framing import GRID16
from digitpad.ink.strays import without_strays
from digitpad.ink.strokes import Strokes, as_strokes

FORMAT = 1
_ABOUT = "about.json"


@dataclass(frozen=True)
class Collection:
    folder: Path
    name: str
    labels: tuple[str, ...]  # those that a writer is prompted for, in turn


@dataclass(frozen=True, eq=False)
class Drawing:
    path: Path
    label: str
    writer: str
    strokes: Strokes

    @cached_property
    def grid(self) -> np.ndarray:
        return GRID16.strokes(without_strays(self.strokes)).grid


def stored_collections(reserved: Iterable[str] = ()) -> tuple[list[Collection], list[BadFile]]:
    """The collections, oldest first, and an error that names each that would not open."""
    found, damaged, taken = [], [], set(reserved)
    for path in sorted((home() / "collected").glob(f"*/{_ABOUT}")):
        try:
            with read_json(path, "collection", FORMAT) as saved:
                name = free_name(checked_name(saved["name"]), taken)
                found.append(Collection(path.parent, name, _checked_labels(saved["labels"])))
                taken.add(name)
        except BadFile as error:
            damaged.append(error)
    return found, damaged


def parse_labels(text: str) -> tuple[str, ...]:
    """Labels as they are typed: apart by spaces or commas, with ranges such as 0-9 and A-F."""
    labels: list[str] = []
    for word in re.findall(r"[^\s,]+", text):
        if re.fullmatch(r"[0-9][-–][0-9]|[a-z][-–][a-z]|[A-Z][-–][A-Z]", word):
            first, last = sorted(map(ord, word[::2]))
            labels += map(chr, range(first, last + 1))
        else:
            labels.append(word)
    return _checked_labels(labels)


def create(name: str, labels: Sequence[str], taken: Container[str]) -> Collection:
    if (name := checked_name(name)) in taken:
        raise BadSetting(f"There is already a dataset called '{name}'.")
    folder = new_archive_path(home() / "collected").with_suffix("")
    return with_labels(Collection(folder, name, ()), labels)


def with_labels(collection: Collection, labels: Sequence[str]) -> Collection:
    """Prompt for these from now on. The drawings of any other label stay."""
    changed = replace(collection, labels=_checked_labels(labels))
    about = {"name": changed.name, "labels": changed.labels}
    write_json(changed.folder / _ABOUT, "collection", FORMAT, about)
    return changed


def add_drawing(
    collection: Collection, strokes: Iterable[Any], label: object, writer: str = ""
) -> Drawing:
    """Keep a drawing. Deleting the file at its `path` takes it out again."""
    if not without_strays(drawn := as_strokes(strokes)):
        raise BadData("There is no drawing to keep.")
    if not (collection.folder / _ABOUT).exists():
        raise BadFile(f"The dataset '{collection.name}' has been deleted.")
    path = new_archive_path(collection.folder).with_suffix(".json")
    drawing = Drawing(path, _checked_labels([str(label)])[0], " ".join(writer.split()), drawn)
    write_json(path, "drawing", FORMAT, _record(drawing))
    return drawing


def drawings(collection: Collection) -> tuple[list[Drawing], list[BadFile]]:
    """The drawings, oldest first, and an error that names each file that would not open."""
    found, damaged = [], []
    for path in sorted(collection.folder.glob("*-*.json")):
        try:
            found.append(_read_drawing(path))
        except BadFile as error:
            damaged.append(error)
    return found, damaged


def load(collection: Collection) -> Dataset:
    found = _some_drawings(collection)
    return Dataset(
        collection.name,
        np.array([drawing.grid for drawing in found]),
        clean_labels(collection.name, np.array([drawing.label for drawing in found])),
        GRID16,
        writers=clean_writers(np.array([drawing.writer for drawing in found])),
        drawn=True,
    )


def export_strokes(collection: Collection, path: PathLike) -> int:
    """As JSON lines, to hand in. Returns how many drawings there were."""
    found = _some_drawings(collection)
    with replacing(path) as file:
        file.writelines(f"{json.dumps(_record(drawing))}\n".encode() for drawing in found)
    return len(found)


def delete(collection: Collection) -> None:
    try:
        shutil.rmtree(collection.folder)
    except OSError as error:
        raise BadFile(f"Cannot delete {collection.folder}: {error.strerror}.") from error


def _checked_labels(labels: Sequence[str]) -> tuple[str, ...]:
    """Each once, and spelt as loading will spell it."""
    if not labels:
        raise BadSetting("Give the labels to draw, such as 0-9 or + − ×.")
    try:
        return tuple(dict.fromkeys(str(clean_labels("it", np.array([each]))[0]) for each in labels))
    except BadLabel as error:
        raise BadSetting(f"One of the labels cannot be used: it is {error.fault}.") from None


def _some_drawings(collection: Collection) -> list[Drawing]:
    found, damaged = drawings(collection)
    if not found:
        nothing = BadData(f"Nothing has been drawn for '{collection.name}' yet.")
        raise damaged[0] if damaged else nothing
    return found


def _record(drawing: Drawing) -> dict[str, Any]:
    writer = {"writer": drawing.writer} if drawing.writer else {}
    strokes = [stroke.tolist() for stroke in drawing.strokes]
    return {"label": drawing.label, **writer, "strokes": strokes}


@lru_cache(maxsize=20_000)  # a drawing's file never changes
def _read_drawing(path: Path) -> Drawing:
    with read_json(path, "drawing", FORMAT) as saved:
        if not without_strays(strokes := as_strokes(saved["strokes"])):
            raise ValueError("strokes")
        label = _checked_labels([str(saved["label"])])[0]
        return Drawing(path, label, str(saved.get("writer", "")), strokes)
