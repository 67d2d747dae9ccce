"""A sheet of the list: one page of a file, as it was read."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from digitpad.core.files import PathLike
from digitpad.core.folders import home
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.form import Form
from digitpad.reading.documents.page import Page
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.numbers.result import Box


@dataclass(frozen=True)
class Layout:
    """A table as the user has set it out."""

    grid: Grid
    types: tuple[FieldType | None, ...] = ()  # of each column; None: learnt from the column

    def with_grid(self, grid: Grid) -> "Layout":
        """A column that is split or joined learns its type again."""
        if grid.shape[1] == self.grid.shape[1]:
            return replace(self, grid=grid)
        kept = dict(zip(pairwise(self.grid.corners[0]), self.types, strict=False))
        return Layout(grid, tuple(map(kept.get, pairwise(grid.corners[0]))))

    def with_type(self, column: int, type: FieldType | None) -> "Layout":
        types = dict(enumerate(self.types)) | {column: type}
        return replace(self, types=tuple(map(types.get, range(self.grid.shape[1]))))


@dataclass(frozen=True)
class Method:
    """All that the user has said on how to read a page."""

    tables: bool = False
    form: Form | None = None
    form_file: str = ""
    within: Box | None = None
    turn: int | None = None  # None: the page finds its own
    layouts: tuple[Layout, ...] = ()  # none: the tables are looked for

    @property
    def form_name(self) -> str:
        """Its folder's, where the file is simply called form.json."""
        path = Path(self.form_file)
        return (path.absolute().parent.name if path.stem == "form" else path.stem) or "form"

    def changed_to(self, way: "Method") -> "Method":
        """The page's turn and lines stay; so does its rectangle, unless a form says where."""
        within = None if way.form else self.within
        return Method(way.tables, way.form, way.form_file, within, self.turn, self.layouts)

    def is_like(self, other: "Method") -> bool:
        """Whether both read numbers, or tables, or one form."""
        return (self.tables, self.form) == (other.tables, other.form)


@dataclass(frozen=True, eq=False)
class Sheet:
    page: Page
    method: Method = Method()
    digest: str = ""  # of the file's content; empty where it could not be opened
    id: int = 0  # the list is in the order of these
    batch: int = 0  # the same for the sheets that were opened together

    @property
    def file(self) -> str:
        return self.page.file

    @property
    def turn(self) -> int:
        """Of the picture that its boxes are in."""
        return (self.method.turn or 0) if self.page.error else self.page.turn

    @property
    def layouts(self) -> tuple[Layout, ...]:
        """Its tables, for the user to set out differently."""
        found = tuple(Layout(table.grid) for table in self.page.tables or ())
        return (self.method.layouts or found) if self.method.tables else ()

    @property
    def content(self) -> tuple[str, int]:
        """What its corrections belong to, whatever the file is called."""
        return self.digest or self.file, self.page.page


def digest_of(path: PathLike) -> str:
    """Empty for a file that cannot be opened."""
    try:
        status = Path(path).stat()
        if Path(path).is_file():
            return _digest(str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        pass
    return ""


@lru_cache(maxsize=64)
def _digest(path: str, *version: int) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def pasted_folder() -> Path:
    return (home() / "pasted").absolute()


def short_names(files: Sequence[str]) -> dict[str, str]:
    """Each file's name, behind its folder's where another file has the same."""
    names = {file: os.path.basename(file) for file in files}  # noqa: PTH119  # ten times as quick
    counts = Counter(names.values())
    return {
        file: name if counts[name] == 1 else str(Path(*Path(file).parts[-2:]))
        for file, name in names.items()
    }
