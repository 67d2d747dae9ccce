"""Pictures of one digit each: in folders named for their labels, listed in labels.csv, or plain."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from digitpad.core.errors import BadData
from digitpad.core.progress import Report
from digitpad.data.formats.contract import Entry, Part
from digitpad.data.formats.folder_names import folder_names
from digitpad.data.formats.label_list import read_label_list
from digitpad.data.formats.roles import listed, role_of, shared_steps
from digitpad.data.formats.table_layout import natural_order
from digitpad.data.labels import BadLabel, clean_labels
from digitpad.data.limits import MIN_SIDE, check_count, check_size
from digitpad.data.options import ImportOptions
from digitpad.ink.framing_estimate import MNIST_FRAMING, sample_of
from digitpad.ink.isolating import lone_digit
from digitpad.ink.pictures import SUFFIXES, Picture

PICTURE_SUFFIXES = {suffix for suffixes in SUFFIXES.values() for suffix in suffixes}
_LARGEST_KEPT = 128  # pixels a side; larger pictures are redrawn
_WORKING_SIDE = 256


def is_picture(entry: Entry) -> bool:
    return entry.place.suffix.lower() in PICTURE_SUFFIXES


def read_pictures(
    name: str,
    parts: Sequence[Sequence[Entry]],
    lists: Sequence[Entry],
    options: ImportOptions,
    report: Report,
) -> list[Part]:
    """The labels come from `lists`, or else from the folders. An unlisted picture is left out."""
    check_count(name, sum(map(len, parts)))
    labels: dict[Entry, str] = {}
    writers: dict[Entry, str] = {}
    sources: list[PurePosixPath] = []
    missing: list[str] = []
    columns: tuple[str, ...] = ()
    found = "no labels"
    if options.label_column != "none":
        for each in lists:
            if subjects := _subjects(each, parts):
                read = read_label_list(each, subjects, options)
                if twice := [
                    key for key, label in read.labels.items() if labels.get(key, label) != label
                ]:
                    raise BadData(f"{each.name} gives {twice[0].place} a second, different label.")
                if read.labels:
                    labels, writers = labels | read.labels, writers | read.writers
                    sources, missing = [*sources, each.place], missing + read.missing
                    columns = columns or read.columns
                    found = f"labels from {listed(list(map(str, sources)))}"
        if not any(entry in labels for entry in parts[0]):
            folders = folder_names(name, parts, options)
            labels, writers = folders.labels | labels, folders.writers | writers
            columns = tuple(str(at + 1) for at in range(folders.levels))
            found = "their folders' names as labels" if folders.labels else found
    parts = [_in_order(_labelled(name, part, labels)) for part in parts]
    absent = [f"{listed(missing)} (listed, but not there)"] if missing else []
    return [
        replace(
            part,
            labels=_labels(name, entries, labels),
            writers=_writers(entries, writers),
            found=f"{part.found} with {found}",
            columns=columns,
            sources=frozenset([*sources, *(entry.place for entry in entries)]),
            left_out=tuple(absent),
        )
        for part, entries in zip(picture_parts(name, parts, report), parts, strict=True)
    ]


def picture_parts(name: str, parts: Sequence[Sequence[Entry]], report: Report) -> list[Part]:
    """Small pictures of one size, on clean paper, stay as they are. Any others are redrawn."""
    entries = [entry for part in parts for entry in part]
    pixels, framing = _kept(name, entries, report), None
    if pixels is None:
        check_size(name, len(entries), MNIST_FRAMING.shape)
        pixels, framing = np.empty((len(entries), *MNIST_FRAMING.shape), np.uint8), MNIST_FRAMING
        for index, entry in enumerate(entries):
            report(index / len(entries))
            grid = framing.picture(lone_digit(_grey(entry, _WORKING_SIDE))).grid
            pixels[index] = np.rint(255 * grid)
    found = f"pictures{', redrawn at 28×28,' if framing else ''}"
    split = np.split(pixels, [len(parts[0])])[: len(parts)]
    return [Part(images, None, found, framing, upright=True) for images in split]


def _subjects(listing: Entry, parts: Sequence[Sequence[Entry]]) -> list[Entry]:
    """The pictures that a list speaks of: those in its folder, or those of the part in its name."""
    everything = [entry for part in parts for entry in part]
    shared = shared_steps({listing.place.parent, *(entry.place.parent for entry in everything)})
    folder = listing.place.parent.parts
    inside = [each for each in everything if each.place.parts[: len(folder)] == folder]
    if role := role_of(listing.place.parts[shared:]):
        roles = {
            place: role_of(place.parts[shared:])
            for place in {each.place.parent for each in everything}
        }
        if any(roles.values()):
            return [each for each in inside or everything if roles[each.place.parent] == role]
    return inside or (everything if len(parts) == 1 else [])


def _labelled(name: str, part: Sequence[Entry], labels: dict[Entry, str]) -> Sequence[Entry]:
    """A list that names only a few of the pictures is cut short, or is a list of something else."""
    lacking = [entry for entry in part if entry not in labels]
    if len(part) / 2 < len(lacking) < len(part):
        raise BadData(
            f"The list of labels in {name} has no row for {len(lacking):,} of {len(part):,} "
            f"pictures, such as {lacking[0].place}."
        )
    return [entry for entry in part if entry in labels] or part


def _labels(name: str, entries: Sequence[Entry], labels: dict[Entry, str]) -> np.ndarray | None:
    if entries[0] not in labels:
        return None
    try:
        return clean_labels(name, np.array([labels[entry] for entry in entries], object))
    except BadLabel as error:
        raise BadData(f"{entries[error.sample].name} has {error.fault}.") from None


def _writers(entries: Sequence[Entry], writers: dict[Entry, str]) -> np.ndarray | None:
    return np.array([writers.get(each, "") for each in entries]) if entries[0] in writers else None


def _in_order(entries: Sequence[Entry]) -> list[Entry]:
    """Files that were numbered straight through the folders keep that order."""
    through = len({entry.place.name for entry in entries}) == len(entries)
    return sorted(
        entries, key=lambda entry: natural_order(entry.place.name if through else str(entry.place))
    )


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
