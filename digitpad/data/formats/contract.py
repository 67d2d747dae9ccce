"""What a reader is given, and what it returns."""

import gzip
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import TextIOWrapper
from pathlib import Path, PurePosixPath
from typing import IO, Self, cast

import numpy as np

from digitpad.core.archive import UNPACKING_ERRORS, check_expansion
from digitpad.core.errors import BadData, BadFile, DigitpadError, TooLarge
from digitpad.data.limits import MAX_SAMPLES
from digitpad.data.options import ImportOptions
from digitpad.ink.framing import Framing

_GZIP = b"\x1f\x8b"
_TEXT_BLOCK = 1 << 18  # characters: parsing them holds up the window's thread for a few ms
_LONGEST_LINE = 1 << 22


@dataclass(frozen=True, eq=False)
class Part:
    """Training or test samples, as their file has them."""

    pixels: np.ndarray  # (n, rows, columns), in any range, polarity and orientation
    labels: np.ndarray | None  # from `clean_labels`
    found: str  # what the reader took the file for, to show to the user
    framing: Framing | None = None  # where the reader drew the images itself, with ink high
    upright: bool = False  # whether the format itself says which way is up
    columns: tuple[str, ...] = ()  # a table's columns that could hold the labels


@dataclass(frozen=True, eq=False)
class Entry:
    """A file on disk or inside a zip."""

    name: str  # for messages
    place: PurePosixPath  # within the folder or zip that was opened
    size: int
    opener: Callable[[], IO[bytes]]

    @classmethod
    def of(cls, path: Path, root: Path) -> Self:
        place = PurePosixPath(path.relative_to(root).as_posix())
        return cls(str(path), place, path.stat().st_size, lambda: path.open("rb"))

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

    def lines(self, most: int = 4 * MAX_SAMPLES) -> Iterator[tuple[int, list[str]]]:
        """Blocks of text lines, each block with the number of its first line."""
        with self.open() as file, TextIOWrapper(file, "utf-8-sig", errors="replace") as text:
            number, read = 1, 0
            while block := text.read(_TEXT_BLOCK):
                rest = text.readline(_LONGEST_LINE)
                read += len(block) + len(rest)
                check_expansion(self.name, read, self.size)
                if len(rest) == _LONGEST_LINE:
                    raise TooLarge(f"{self.name} has a line of over {_LONGEST_LINE:,} characters.")
                lines = (block + rest).removesuffix("\n").split("\n")
                yield number, lines
                number += len(lines)
                if number > most:
                    raise TooLarge(f"{self.name} has more lines than the limit of {most:,}.")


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
