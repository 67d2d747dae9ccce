"""Pictures of one digit each: in folders named for their labels, listed in labels.csv, or plain."""

import csv
from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np

from digitpad.core.errors import BadData, BadFile
from digitpad.core.progress import Report
from digitpad.data.formats.contract import Entry, Part
from digitpad.data.formats.table_layout import natural_order
from digitpad.data.labels import clean_labels
from digitpad.data.limits import MIN_SIDE, check_count, check_size
from digitpad.ink.framing_estimate import MNIST_FRAMING, sample_of
from digitpad.ink.isolating import lone_digit
from digitpad.ink.pictures import SUFFIXES, Picture

LABELS_FILE = "labels.csv"
PICTURE_SUFFIXES = {suffix for suffixes in SUFFIXES.values() for suffix in suffixes}
_LARGEST_KEPT = 128  # pixels a side; larger pictures are redrawn
_WORKING_SIDE = 256


def is_picture(entry: Entry) -> bool:
    return entry.place.suffix.lower() in PICTURE_SUFFIXES


def read_pictures(
    name: str, parts: Sequence[Sequence[Entry]], listed: Entry | None, report: Report
) -> list[Part]:
    """Small pictures of one size, on clean paper, stay as they are. Any others are redrawn."""
    parts = [_in_order(entries) for entries in parts]
    entries = [entry for part in parts for entry in part]
    check_count(name, len(entries))
    labels = [_listed(part, listed) if listed else _folder_names(part) for part in parts]
    pixels, framing = _kept(name, entries, report), None
    if pixels is None:
        check_size(name, len(entries), MNIST_FRAMING.shape)
        pixels, framing = np.empty((len(entries), *MNIST_FRAMING.shape), np.uint8), MNIST_FRAMING
        for index, entry in enumerate(entries):
            report(index / len(entries))
            grid = framing.picture(lone_digit(_grey(entry, _WORKING_SIDE))).grid
            pixels[index] = np.rint(255 * grid)
    source = f"labels from {LABELS_FILE}" if listed else "their folders' names as labels"
    found = f"pictures{', redrawn at 28×28,' if framing else ''} with "
    found += "no labels" if labels[0] is None else source
    return [
        Part(images, None if named is None else clean_labels(name, named), found, framing, True)
        for images, named in zip(np.split(pixels, [len(parts[0])]), labels, strict=False)
    ]


def _in_order(entries: Sequence[Entry]) -> list[Entry]:
    """Files that were numbered straight through the folders keep that order."""
    through = len({entry.place.name for entry in entries}) == len(entries)
    return sorted(
        entries, key=lambda entry: natural_order(entry.place.name if through else str(entry.place))
    )


def _folder_names(entries: Sequence[Entry]) -> np.ndarray | None:
    """The labels are the first level of folders that tells the pictures apart."""
    folders = [entry.place.parent.parts for entry in entries]
    distinct = set(folders)
    if len(distinct) == 1:
        only = folders[0][-1] if folders[0] else ""
        return np.array([only] * len(entries)) if len(only) == 1 else None
    by_level = [
        len({parts[at : at + 1] for parts in distinct}) for at in range(max(map(len, distinct)))
    ]
    level = next(at for at, count in enumerate(by_level) if count > 1)
    if all(parts and len(parts[-1]) == 1 for parts in distinct):  # such as WRITER/7/a.png
        return np.array([parts[-1] for parts in folders])
    for entry, parts in zip(entries, folders, strict=True):
        if len(parts) <= level:
            raise BadData(
                f"{entry.name} has no label, as it lies beside the labelled folders; "
                "move it into one of them, or away."
            )
    return np.array([parts[level] for parts in folders])


def _listed(entries: Sequence[Entry], listed: Entry) -> np.ndarray:
    """Each row of labels.csv has a picture's name and then its label."""
    named = {}
    for _, lines in listed.lines():
        try:
            rows = list(csv.reader(lines, delimiter=";" if ";" in lines[0] else ","))
        except csv.Error as error:
            raise BadFile(f"{listed.name} is not a table of names and labels.") from error
        for row in rows:
            if len(row) > 1:
                named[listed.place.parent / PurePosixPath(row[0].replace("\\", "/"))] = row[1]
    labels = []
    for entry in entries:
        label = named.get(entry.place, named.get(listed.place.with_name(entry.place.name)))
        if label is None:
            raise BadData(f"{listed.name} has no row for {entry.place}.")
        labels.append(label)
    return np.array(labels, object)


def _kept(name: str, entries: Sequence[Entry], report: Report) -> np.ndarray | None:
    first = _grey(entries[0])
    if not MIN_SIDE <= min(first.shape) <= max(first.shape) <= _LARGEST_KEPT:
        return None
    check_size(name, len(entries), first.shape)
    pixels = np.empty((len(entries), *first.shape), np.uint8)
    for index, entry in enumerate(entries):
        report(index / len(entries))
        if (grey := _grey(entry)).shape != first.shape:
            return None
        pixels[index] = grey
    sample = sample_of(pixels)
    darker, lighter = np.quantile(sample, [0.3, 0.7], axis=(1, 2)) / max(sample.max(), 1)
    return pixels if max(np.mean(darker < 0.1), np.mean(lighter > 0.97)) > 0.9 else None


def _grey(entry: Entry, longest: int | None = None) -> np.ndarray:
    with entry.open() as file:
        picture = Picture(file, name=entry.name)
        image = picture.image(longest / max(picture.size) if longest else 1)
    if longest:
        image.thumbnail((longest, longest))
    return np.asarray(image)
