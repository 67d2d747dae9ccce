"""What a reader is given, and what it returns."""

import gzip
import math
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from io import TextIOWrapper
from pathlib import Path, PurePosixPath
from typing import IO, Self, cast

import numpy as np
from charset_normalizer import from_bytes

from digitpad.core.archive import UNPACKING_ERRORS, check_expansion
from digitpad.core.errors import BadData, BadFile, DigitpadError, TooLarge
from digitpad.data.limits import MAX_SAMPLES
from digitpad.data.options import ImportOptions
from digitpad.ink.framing import Framing

_GZIP = b"\x1f\x8b"
_TEXT_BLOCK = 1 << 18  # characters: parsing them holds up the window's thread for a few ms
_LONGEST_LINE = 1 << 22
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel saves; a short text may fit several
_SAMPLE = 1 << 20  # bytes, from which the encoding is told
_HIGH_BYTES = bytes(range(128, 256))
_FILLED = re.compile(r"[^\s,;|\"']")
_OPEN_QUOTE = re.compile(r'(?:^|[,;|\s])"(?:[^"]|"")*+$')
_CELL_LINES = 50  # a quotation mark that stays open for longer is a stray one


@dataclass(frozen=True, eq=False)
class Part:
    """Training or test samples, as their file has them."""

    pixels: np.ndarray  # (n, rows, columns), in any range, polarity and orientation
    labels: np.ndarray | None  # from `clean_labels`
    found: str  # what the reader took the file for, to show to the user
    framing: Framing | None = None  # where the reader drew the images itself, with ink high
    upright: bool = False  # whether the format itself says which way is up
    columns: tuple[str, ...] = ()  # a table's columns that could hold the labels
    writers: np.ndarray | None = None
    drawn: bool = False  # from strokes
    sources: frozenset[PurePosixPath] = frozenset()  # the files that it was made from
    left_out: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Entry:
    """A file on disk or inside a zip."""

    name: str  # for messages
    place: PurePosixPath  # within the folder or zip that was opened
    size: int
    opener: Callable[[], IO[bytes]]
    near: Callable[[str], "Entry | None"] = lambda path: None  # a file, by its path from here

    @classmethod
    def of(cls, path: Path, root: Path) -> Self:
        def near(relative: str) -> Entry | None:
            other = Path(os.path.normpath(path.absolute().parent / relative))
            return cls.of(other, root) if os.path.isfile(other) else None  # noqa: PTH113

        place = PurePosixPath(Path(os.path.relpath(path, root)).as_posix())
        return cls(str(path), place, path.stat().st_size, lambda: path.open("rb"), near)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Its bytes, unpacked if they are gzipped. Damage that the block meets names the file."""
        with reading(self.name), self.opener() as file:
            yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if _is_gzipped(file) else file

    def is_gzipped(self) -> bool:
        with reading(self.name), self.opener() as file:
            return _is_gzipped(file)

    def start(self, size: int = 4096) -> bytes:
        with self.open() as file:
            return file.read(size)

    @cached_property
    def encoding(self) -> str:
        sample = self.start(_SAMPLE)
        whole = sample if len(sample) < _SAMPLE else sample.rstrip(_HIGH_BYTES)  # no half letter
        fits = from_bytes(whole, threshold=math.inf, cp_isolation=_ENCODINGS)
        return min((each.encoding for each in fits), key=_ENCODINGS.index, default="utf_8")

    def first_text(self) -> str:
        return self.start().decode(self.encoding, "replace").removeprefix("\ufeff")

    def records(self, start: int = 1) -> Iterator[tuple[list[int], list[str]]]:
        """Blocks of a table's rows that are not empty, from line `start` on, with their numbers.

        A line break inside a quoted cell becomes a space.
        """
        held: list[tuple[int, str]] = []
        for first, lines in self.lines():
            rows, held = _joined(held + list(enumerate(lines, first))[max(0, start - first) :])
            if rows := [row for row in rows if _FILLED.search(row[1])]:
                yield [number for number, _ in rows], [line for _, line in rows]
        if held:
            yield [number for number, _ in held], [line for _, line in held]

    def lines(self, most: int = 4 * MAX_SAMPLES) -> Iterator[tuple[int, list[str]]]:
        """Blocks of text lines, each block with the number of its first line."""
        with self.open() as file, TextIOWrapper(file, self.encoding, errors="replace") as text:
            number, read = 1, 0
            while block := text.read(_TEXT_BLOCK):
                rest = text.readline(_LONGEST_LINE)
                read += len(block) + len(rest)
                check_expansion(self.name, read, self.size)
                if len(rest) == _LONGEST_LINE:
                    raise TooLarge(f"{self.name} has a line of over {_LONGEST_LINE:,} characters.")
                block = block.removeprefix("\ufeff")
                lines = (block + rest).removesuffix("\n").split("\n")
                yield number, lines
                number += len(lines)
                if number > most:
                    raise TooLarge(f"{self.name} has more lines than the limit of {most:,}.")


def _joined(lines: list[tuple[int, str]]) -> tuple[list[tuple[int, str]], list[tuple[int, str]]]:
    """The whole rows among these lines, and the lines of a last one that may go on."""
    rows, at = [], 0
    while at < len(lines):
        (number, text), end = lines[at], at + 1
        if text.count('"') % 2 and _OPEN_QUOTE.search(text):
            following = lines[end : end + _CELL_LINES]
            odd = [step for step, (_, line) in enumerate(following) if line.count('"') % 2]
            if odd:
                end += odd[0] + 1
                text = " ".join(line for _, line in lines[at:end])
            elif len(following) < _CELL_LINES:
                break
        rows.append((number, text))
        at = end
    return rows, lines[at:]


def _is_gzipped(file: IO[bytes]) -> bool:
    start = file.read(len(_GZIP))
    file.seek(0)
    return start == _GZIP


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except DigitpadError:
        raise
    except (OSError, *UNPACKING_ERRORS) as error:
        if isinstance(error, OSError) and error.strerror:
            raise BadFile(f"Cannot read {error.filename or name}: {error.strerror}.") from error
        raise BadFile(f"{name} is damaged or cut short.") from error


def flat_shape(name: str, pixels: int, options: ImportOptions) -> tuple[int, int]:
    """The shape of images that are stored as flat rows."""
    rows, columns = options.grid or (math.isqrt(pixels),) * 2
    if rows * columns == pixels:
        return rows, columns
    if options.grid:
        raise BadData(f"The images in {name} have {pixels:,} pixels, not {options.shape}.")
    raise BadData(
        f"The images in {name} have {pixels:,} pixels, which is not a square; "
        "give their rows and columns, as in --shape 20x16."
    )
