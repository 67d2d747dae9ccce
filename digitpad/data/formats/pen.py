"""Pen strokes, drawn on the app's own grid: UNIPEN text, or JSON lines as `mine` is exported."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from digitpad.core.errors import BadData, BadFile, DigitpadError, TooLarge
from digitpad.core.memory import require_memory
from digitpad.core.progress import Report
from digitpad.data.formats.contract import Entry, Part
from digitpad.data.labels import clean_labels
from digitpad.data.limits import check_count, check_size
from digitpad.ink.framing import GRID16
from digitpad.ink.strokes import MAX_POINTS, Strokes, as_strokes

_MOST_LINES = 50_000_000  # UNIPEN has a line for each point
_MOST_STROKES = 3_000_000
_SEGMENT = re.compile(r'\.SEGMENT\s+(\S+)(?:\s+([^\s"]+))?[^"]*(?:"(.*)")?')
_SPAN = re.compile(r"(\d{1,9})(?::(\d{1,9}))?(?:-(\d{1,9})(?::(\d{1,9}))?)?")
_SINGLE_CHARACTERS = {"CHARACTER", "CHAR", "DIGIT", "LETTER"}


def is_unipen(start: bytes) -> bool:
    keyword = rb"^\.(VERSION|COORD|HIERARCHY|SEGMENT|PEN_DOWN|INCLUDE|DATA_SOURCE|COMMENT)\b"
    return re.search(keyword, start, re.MULTILINE) is not None


def is_json_lines(start: bytes) -> bool:
    return start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{")


def read_json_lines(entry: Entry, report: Report) -> Part:
    count = 0
    for _, lines in entry.lines():
        count += sum(map(bool, lines))
        check_size(entry.name, count, GRID16.shape, 2)
    grids: list[np.ndarray] = []
    labels = []
    for number, line in _numbered(entry.lines()):
        try:
            record = json.loads(line)
            strokes, label = record["strokes"], record.get("label")
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise BadFile(
                f'Line {number:,} of {entry.name} is not a JSON object with "strokes".'
            ) from error
        report(len(grids) / count)
        grids.append(_drawn(entry, number, strokes))
        labels.append(label)
    return _part(entry, grids, labels, "strokes as JSON lines")


@dataclass
class _Segment:
    line: int
    level: str
    spans: str  # "?" stands for the strokes up to the next segment
    label: str | None
    first: int  # the number of its set's first component
    follows: int  # the number of the first component after its own line


@dataclass
class _Unipen:
    """A component is a run of points with the pen down or up. Empty ones have no number."""

    components: list[np.ndarray | None] = field(default_factory=list)  # None: the pen was up
    segments: list[_Segment] = field(default_factory=list)


def read_unipen(entry: Entry, report: Report) -> Part:
    parsed = _parse_unipen(entry, _count_lines(entry, report), report)
    single = [each for each in parsed.segments if each.level in _SINGLE_CHARACTERS]
    segments = single or parsed.segments
    if not segments:
        raise BadData(f"{entry.name} has no .SEGMENT line that can be read.")
    check_size(entry.name, len(segments), GRID16.shape, 2)
    ends = [*(each.follows for each in segments[1:]), len(parsed.components)]
    grids: list[np.ndarray] = []
    for segment, end in zip(segments, ends, strict=True):
        report(0.2 + 0.8 * len(grids) / len(segments))
        strokes = _strokes_of(entry, segment, end, parsed.components)
        grids.append(_drawn(entry, segment.line, strokes))
    return _part(entry, grids, [each.label for each in segments], "UNIPEN strokes")


def _count_lines(entry: Entry, report: Report) -> int:
    """Counting is much quicker than parsing, so a file past a limit is refused early."""
    segments = strokes = lines = 0
    for _, block in entry.lines(_MOST_LINES):
        report(0)
        text, lines = "".join(block), lines + len(block)
        segments, strokes = segments + text.count(".SEGMENT"), strokes + text.count(".PEN_DOWN")
        check_count(entry.name, segments)
        if strokes > _MOST_STROKES:
            raise TooLarge(f"{entry.name} has more strokes than the limit of {_MOST_STROKES:,}.")
    if not segments:
        raise BadData(f"{entry.name} has no .SEGMENT lines to say which strokes make a digit.")
    require_memory(16 * lines + 400 * (segments + strokes), f"Loading {entry.name}")
    return lines


def _parse_unipen(entry: Entry, lines: int, report: Report) -> _Unipen:
    parsed, axes, first = _Unipen(), (0, 1), 0
    for number, line, points in _statements(entry):
        report(0.2 * number / lines)
        keyword, *words = line.split()
        if keyword == ".COORD" and {"X", "Y"} <= set(words):
            axes = words.index("X"), words.index("Y")
        elif keyword == ".START_SET":
            first = len(parsed.components)
        elif match := _SEGMENT.match(line):
            level, spans, label = match.groups()
            follows = len(parsed.components)
            parsed.segments.append(_Segment(number, level, spans or "?", label, first, follows))
        elif keyword in (".PEN_DOWN", ".PEN_UP") and points:
            try:
                stroke = np.loadtxt(points, usecols=axes, ndmin=2, comments=None)
            except ValueError as error:
                raise BadData(
                    f"The stroke after line {number:,} of {entry.name} has a point "
                    "that is not a pair of numbers."
                ) from error
            # UNIPEN's y runs upwards.
            parsed.components.append(stroke * (1, -1) if keyword == ".PEN_DOWN" else None)
    return parsed


def _statements(entry: Entry) -> Iterator[tuple[int, str, list[str]]]:
    """Each keyword's line, with its number and the lines up to the next keyword."""
    current: tuple[int, str, list[str]] = (0, ".COMMENT", [])
    for number, line in _numbered(entry.lines(_MOST_LINES)):
        if line[0] == "." and line[1:2].isalpha():
            yield current
            current = number, line, []
        elif len(current[2]) < MAX_POINTS:
            current[2].append(line)
        else:
            raise TooLarge(f"A stroke in {entry.name} has more than {MAX_POINTS:,} points.")
    yield current


def _strokes_of(
    entry: Entry, segment: _Segment, end: int, components: Sequence[np.ndarray | None]
) -> Strokes:
    if segment.spans == "?":
        return [stroke for stroke in components[segment.follows : end] if stroke is not None]
    strokes = []
    for span in segment.spans.split(","):
        match = _SPAN.fullmatch(span)
        if match is None or segment.first + int(match[3] or match[1]) >= len(components):
            raise BadFile(
                f"Line {segment.line:,} of {entry.name} names strokes that are not in the file; "
                "it may be cut short."
            )
        first, last = (segment.first + int(text) for text in (match[1], match[3] or match[1]))
        for index in range(first, last + 1):
            if (stroke := components[index]) is not None:
                stop = int(match[4]) + 1 if match[4] and index == last else None
                strokes.append(stroke[int(match[2] or 0) if index == first else 0 : stop])
        if len(strokes) > MAX_POINTS:
            break  # drawing them is refused
    return strokes


def _numbered(blocks: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[int, str]]:
    for first, lines in blocks:
        for number, line in enumerate(lines, first):
            if line := line.strip():
                yield number, line


def _drawn(entry: Entry, line: int, strokes: Any) -> np.ndarray:
    try:
        drawing = as_strokes(strokes)
        grid = GRID16.strokes(drawing).grid if drawing else np.zeros(GRID16.shape)
    except DigitpadError as error:
        raise type(error)(f"Line {line:,} of {entry.name}: {error}") from error
    return grid.astype(np.uint8)


def _part(entry: Entry, grids: list[np.ndarray], labels: list[Any], found: str) -> Part:
    named = None
    if any(label is not None for label in labels):
        named = clean_labels(
            entry.name, np.array(["" if each is None else str(each) for each in labels], object)
        )
    return Part(np.array(grids), named, found, GRID16, upright=True)
