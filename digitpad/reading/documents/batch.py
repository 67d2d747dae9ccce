"""Reading many files, each with its own result or error."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from digitpad.core.errors import BadFile, DigitpadError
from digitpad.core.files import PathLike
from digitpad.core.progress import Progress, Watch, unwatched
from digitpad.data.formats.pictures import PICTURE_SUFFIXES
from digitpad.data.formats.table_layout import natural_order
from digitpad.data.options import exists
from digitpad.model.model import Model
from digitpad.reading.numbers.result import Box, Reading
from digitpad.reading.read import read


@dataclass(frozen=True)
class FileReading:
    """A reading, or the sentence that says why there is none."""

    file: str
    reading: Reading | None = None
    error: str | None = None
    correction: str | None = None  # what the user says the text is

    @property
    def text(self) -> str:
        return self._read_as if self.correction is None else self.correction

    @property
    def corrected(self) -> bool:
        """Not so where the user has only agreed with the reading."""
        return self.text != self._read_as

    @property
    def confidence(self) -> float | None:
        """The reader's, until the user has had a say."""
        return self.reading.confidence if self.reading and self.correction is None else None

    @property
    def sure(self) -> bool:
        """Whether there is a text that can be acted on."""
        if self.correction is not None:
            return bool(self.correction)
        return self.reading is not None and self.reading.sure

    @property
    def _read_as(self) -> str:
        return self.reading.text if self.reading else ""


def list_pictures(paths: Iterable[PathLike]) -> list[Path]:
    """Files as they are given, and for each folder the pictures in it and in its subfolders."""
    listed = []
    for path in map(Path, paths):
        found = sorted(_pictures_under(path), key=_place_in_order) if _is_folder(path) else []
        listed += found or [path]  # a folder with none stays, to be reported in its turn
    return listed


def read_file(path: PathLike, model: Model | None = None, within: Box | None = None) -> FileReading:
    try:
        if _is_folder(path):
            raise BadFile(f"There are no pictures in {path}.")
        return FileReading(str(path), read(path, model, within).without_ink())
    except DigitpadError as error:
        return FileReading(str(path), error=str(error))


def read_files(
    paths: Sequence[PathLike], model: Model | None = None, watch: Watch = unwatched
) -> list[FileReading]:
    """Each result is also passed to `watch` as it comes. One picture is in memory at a time."""
    results = []
    for done, path in enumerate(paths, 1):
        results.append(read_file(path, model))
        watch(Progress(f"Read {done:,} of {len(paths):,}", done / len(paths), partial=results[-1]))
    return results


def _pictures_under(folder: Path) -> Iterable[Path]:
    for path in folder.rglob("*"):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if (
            path.suffix.lower() in PICTURE_SUFFIXES
            and not hidden
            and exists(str(path))
            and path.is_file()
        ):
            yield path


def _is_folder(path: PathLike) -> bool:
    return exists(str(path)) and Path(path).is_dir()


def _place_in_order(path: Path) -> list[int | str]:
    return natural_order(path.as_posix().casefold())
