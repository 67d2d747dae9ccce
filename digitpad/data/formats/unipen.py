"""UNIPEN: pen strokes as text, with segments that say which strokes make a character."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

import numpy as np

from digitpad.core.errors import BadData, BadFile, TooLarge
from digitpad.core.memory import require_memory
from digitpad.core.progress import Report
from digitpad.data.formats.contract import Entry, Part
from digitpad.data.formats.pen import Drawing, drawn, numbered_lines, strokes_part
from digitpad.data.limits import check_count, check_size
from digitpad.ink.framing import GRID16
from digitpad.ink.strokes import MAX_POINTS, Strokes

_MOST_LINES = 50_000_000  # UNIPEN has a line for each point
_MOST_INCLUDES = 1000
_MOST_STROKES = 3_000_000
_SEGMENT = re.compile(r'\.SEGMENT\s+(\S+)(?:\s+([^\s"]+))?[^"]*(?:"(.*)")?')
_SPAN = re.compile(r"(\d{1,9})(?::(\d{1,9}))?(?:-(\d{1,9})(?::(\d{1,9}))?)?")
_SINGLE_CHARACTERS = {"CHARACTER", "CHAR", "DIGIT", "LETTER"}


def is_unipen(start: str) -> bool:
    keyword = r"^\.(VERSION|COORD|HIERARCHY|SEGMENT|PEN_DOWN|INCLUDE|DATA_SOURCE|COMMENT)\b"
    return re.search(keyword, start, re.MULTILINE) is not None


@dataclass
class _Segment:
    entry: Entry
    line: int
    writer: str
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


def read_unipen(entries: Sequence[Entry], report: Report) -> Part:
    """A file that another includes is read there, and not by itself as well."""
    includes = {entry: _Includes(entry, report) for entry in entries}
    included = {each.place for found in includes.values() for each in found.files[1:]}
    tops = [entry for entry in entries if entry.place not in included and includes[entry].segments]
    if not tops:
        raise BadData(f"{entries[0].name} has no .SEGMENT lines to say which strokes make a digit.")
    check_size(tops[0].name, sum(includes[entry].segments for entry in tops), GRID16.shape, 2)
    drawings: list[Drawing] = []
    for index, entry in enumerate(tops):

        def within(done: float, *_: object, start: int = index) -> None:
            report((start + done) / len(tops))

        drawings += _drawings(includes[entry], within)
    sources = included | {entry.place for entry in tops}
    return replace(
        strokes_part(tops[0].name, drawings, "UNIPEN strokes"), sources=frozenset(sources)
    )


def _drawings(includes: "_Includes", report: Callable[[float], None]) -> Iterator[Drawing]:
    parsed = _parse_unipen(includes, report)
    single = [each for each in parsed.segments if each.level in _SINGLE_CHARACTERS]
    segments = single or parsed.segments
    name = includes.files[0].name
    if not segments:
        raise BadData(f"{name} has no .SEGMENT line that can be read.")
    if includes.missing and not parsed.components:
        raise BadFile(
            f"The strokes of {name} are in {includes.missing[-1]}, which is not beside it."
        )
    ends = [*(each.follows for each in segments[1:]), len(parsed.components)]
    for index, (segment, end) in enumerate(zip(segments, ends, strict=True)):
        report(0.2 + 0.8 * index / len(segments))
        strokes = _strokes_of(segment, end, parsed.components)
        yield Drawing(drawn(segment.entry, segment.line, strokes), segment.label, segment.writer)


class _Includes:
    """A file and those that it includes, counted first so that too much is refused early."""

    def __init__(self, entry: Entry, report: Report) -> None:
        self.files, self.missing = [entry], list[str]()
        self.at: dict[tuple[Entry, str], Entry] = {}  # by the including file, and its line
        self.segments = self.lines = strokes = 0
        for file in self.files:  # which grows
            for _, block in file.lines(_MOST_LINES):
                report(0)
                text = "\n".join(block)
                self.lines += len(block)
                self.segments += text.count(".SEGMENT")
                strokes += text.count(".PEN_DOWN")
                check_count(entry.name, self.segments)
                if strokes > _MOST_STROKES:
                    raise TooLarge(
                        f"{entry.name} has more strokes than the limit of {_MOST_STROKES:,}."
                    )
                for name in re.findall(r"^\s*\.INCLUDE[ \t]+(\S+)", text, re.MULTILINE):
                    self._include(file, name)
        require_memory(16 * self.lines + 400 * (self.segments + strokes), f"Loading {entry.name}")

    def _include(self, file: Entry, name: str) -> None:
        """UNIPEN's own release keeps the strokes under include/, beside data/."""
        path = PurePosixPath(name.strip('"').replace("\\", "/"))
        folders = ["", *(f"{'../' * up}include/" for up in range(6))]
        places = [f"{folder}{path}" for folder in folders if not path.is_absolute()]
        found = next(filter(None, map(file.near, places)), None)
        if found is None:
            self.missing.append(name)  # often only the documentation
        elif all(found.place != each.place for each in self.files):
            if len(self.files) > _MOST_INCLUDES:
                raise TooLarge(
                    f"{file.name} includes more files than the limit of {_MOST_INCLUDES:,}."
                )
            self.files.append(found)
            self.at[file, name] = found

    def statements(self, entry: Entry) -> Iterator[tuple[Entry, int, str, list[str]]]:
        for number, line, points in _statements(entry):
            keyword, name, *_ = [*line.split(), ""]
            if keyword == ".INCLUDE" and (entry, name) in self.at:
                yield from self.statements(self.at.pop((entry, name)))
            else:
                yield entry, number, line, points


def _parse_unipen(includes: _Includes, report: Callable[[float], None]) -> _Unipen:
    parsed, axes, first, writer = _Unipen(), (0, 1), 0, includes.files[0].place.stem
    for entry, number, line, points in includes.statements(includes.files[0]):
        report(0.2 * number / includes.lines)
        keyword, *words = line.split()
        if keyword == ".COORD" and {"X", "Y"} <= set(words):
            axes = words.index("X"), words.index("Y")
        elif keyword == ".WRITER_ID" and words:
            writer = " ".join(words).strip('"')
        elif keyword == ".START_SET":
            first = len(parsed.components)
        elif match := _SEGMENT.match(line):
            level, spans, label = match.groups()
            follows = len(parsed.components)
            parsed.segments.append(
                _Segment(entry, number, writer, level, spans or "?", label, first, follows)
            )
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
    for number, line in numbered_lines(entry.lines(_MOST_LINES)):
        if line[0] == "." and line[1:2].isalpha():
            yield current
            current = number, line, []
        elif len(current[2]) < MAX_POINTS:
            current[2].append(line)
        else:
            raise TooLarge(f"A stroke in {entry.name} has more than {MAX_POINTS:,} points.")
    yield current


def _strokes_of(segment: _Segment, end: int, components: Sequence[np.ndarray | None]) -> Strokes:
    if segment.spans == "?":
        return [stroke for stroke in components[segment.follows : end] if stroke is not None]
    strokes = []
    for span in segment.spans.split(","):
        match = _SPAN.fullmatch(span)
        if match is None or segment.first + int(match[3] or match[1]) >= len(components):
            raise BadFile(
                f"Line {segment.line:,} of {segment.entry.name} names strokes that are not "
                "in the file; it may be cut short."
            )
        first, last = (segment.first + int(text) for text in (match[1], match[3] or match[1]))
        for index in range(first, last + 1):
            if (stroke := components[index]) is not None:
                stop = int(match[4]) + 1 if match[4] and index == last else None
                strokes.append(stroke[int(match[2] or 0) if index == first else 0 : stop])
        if len(strokes) > MAX_POINTS:
            break  # drawing them is refused
    return strokes
