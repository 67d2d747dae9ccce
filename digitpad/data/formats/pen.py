"""Pen strokes, drawn on the app's own grid. As JSON lines, they are what digitpad exports."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from digitpad.core.errors import BadData, BadFile, DigitpadError
from digitpad.core.progress import Report
from digitpad.data.formats.contract import Entry, Part
from digitpad.data.labels import BadLabel, clean_labels
from digitpad.data.limits import check_size
from digitpad.ink.framing import GRID16
from digitpad.ink.strays import without_strays
from digitpad.ink.strokes import as_strokes


class Drawing(NamedTuple):
    grid: np.ndarray
    label: Any
    writer: str


def is_json_lines(start: str) -> bool:
    return start.lstrip().startswith("{")


def read_json_lines(entries: Sequence[Entry], report: Report) -> Part:
    """A line's writer is its own `writer`, or else its file's name.

    A drawing that is in two files counts once: a second export holds all of the first.
    """
    count = 0
    for entry in entries:
        for _, lines in entry.lines():
            count += sum(map(bool, lines))
            check_size(entry.name, count, GRID16.shape, 2)
    drawings: list[Drawing] = []
    places: list[tuple[int, Entry]] = []
    first_in: dict[tuple[str, int], Entry] = {}
    repeats: Counter[Entry] = Counter()
    for entry, own_name in zip(entries, _file_names(entries), strict=True):
        for number, line in numbered_lines(entry.lines()):
            report(len(drawings) / count)
            try:
                record = json.loads(line)
                strokes, label = record["strokes"], record.get("label")
            except (ValueError, LookupError, TypeError, RecursionError) as error:
                raise BadFile(
                    f'Line {number:,} of {entry.name} is not a JSON object with "strokes".'
                ) from error
            writer = record.get("writer")
            writer = " ".join(str("" if writer is None else writer).split()) or own_name
            if first_in.setdefault((writer, hash(line)), entry) is entry:
                drawings.append(Drawing(drawn(entry, number, strokes), label, writer))
                places.append((number, entry))
            else:
                repeats[entry] += 1
    found = "strokes as JSON lines" + (f", in {len(entries):,} files" if len(entries) > 1 else "")
    try:
        part = strokes_part(entries[0].name, drawings, found)
    except BadLabel as error:
        number, entry = places[error.sample]
        raise BadData(f"Line {number:,} of {entry.name} has {error.fault}.") from None
    twice = (f"{count:,} repeated drawings in {each.place}" for each, count in repeats.items())
    sources = frozenset(entry.place for _, entry in places) | {each.place for each in repeats}
    return replace(part, sources=sources, left_out=tuple(twice))


def numbered_lines(blocks: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, str]]:
    for first, lines in blocks:
        for number, line in enumerate(lines, first):
            if line := line.strip():
                yield number, line


def drawn(entry: Entry, line: int, strokes: Any) -> np.ndarray:
    """The grid that the canvas would make of these strokes."""
    try:
        drawing = without_strays(as_strokes(strokes))
        grid = GRID16.strokes(drawing).grid if drawing else np.zeros(GRID16.shape)
    except DigitpadError as error:
        raise type(error)(f"Line {line:,} of {entry.name}: {error}") from error
    return grid.astype(np.uint8)


def strokes_part(name: str, drawings: Sequence[Drawing], found: str) -> Part:
    if not drawings:
        raise BadData(f"{name} has no samples.")
    grids, labels, writers = zip(*drawings, strict=True)
    named = None
    if any(label is not None for label in labels):
        spelled = ["" if each is None else str(each) for each in labels]
        named = clean_labels(name, np.array(spelled, object))
    return Part(
        np.array(grids), named, found, GRID16, upright=True, writers=np.array(writers), drawn=True
    )


def _file_names(entries: Sequence[Entry]) -> list[str]:
    """With their folders, where students have handed in files of one name."""
    stems = [entry.place.name.rsplit(".jsonl", 1)[0] for entry in entries]
    counts = Counter(stems)
    return [
        stem if counts[stem] == 1 else str(entry.place.parent / stem)
        for entry, stem in zip(entries, stems, strict=True)
    ]
