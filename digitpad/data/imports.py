"""The datasets that the user has imported: a copy of each, in a file of its own."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from digitpad.core.archive import read_archive, write_archive
from digitpad.core.errors import BadFile, BadSetting
from digitpad.core.files import delete_file, new_archive_path
from digitpad.core.folders import home
from digitpad.data.dataset import Dataset
from digitpad.data.limits import check_size
from digitpad.data.pixels import Levels, compact_pixels, exact_images
from digitpad.ink.framing import Framing
from digitpad.ink.framing_estimate import check_framing

FORMAT = 1
_LONGEST_NAME = 80
_NOT_IN_NAMES = "/\\?"  # they would make a name look like a path


@dataclass(frozen=True)
class Import:
    """A stored dataset, known from its header alone."""

    path: Path
    name: str
    description: str


def stored_imports(reserved: Collection[str] = ()) -> tuple[list[Import], list[BadFile]]:
    """The imports, oldest first, and an error that names each file that would not open."""
    found, damaged, taken = [], [], set(reserved)
    for path in sorted((home() / "datasets").glob("*.npz")):
        try:
            with read_archive(path, "dataset", FORMAT, arrays=False) as saved:
                # Two windows may have chosen one name at the same moment.
                name = free_name(checked_name(saved["name"]), taken)
                found.append(Import(path, name, str(saved["description"])))
                taken.add(name)
        except BadFile as error:
            if path.exists():  # or another window has just deleted it
                damaged.append(error)
    return found, damaged


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    plain = name.isprintable() and not set(name) & set(_NOT_IN_NAMES)
    if not plain or not name.strip(".") or len(name) > _LONGEST_NAME:
        raise BadSetting(
            f"A dataset's name has 1 to {_LONGEST_NAME} characters, and no slash or question mark."
        )
    return name


def free_name(name: str, taken: Collection[str]) -> str:
    free, copy = name, 1
    while free in taken:
        copy += 1
        free = f"{name}-{copy}"
    return free


def save(data: Dataset, name: str) -> Path:
    parts = []
    for part in [data] if data.test is None else [data, data.test]:
        pixels, top = compact_pixels(part.images)
        parts.append({"pixels": pixels, "top": top, "labels": part.labels, "writers": part.writers})
    content = {
        "name": checked_name(name),
        "description": f"{data.summary()}; imported from {data.title}",
        "framing": data.framing,
        "drawn": data.drawn,
        "parts": parts,
    }
    path = new_archive_path(home() / "datasets")
    write_archive(path, "dataset", FORMAT, content)
    return path


@lru_cache(maxsize=1)  # its file never changes, and a page asks for the same one again and again
def load(path: Path, name: str) -> Dataset:
    with read_archive(path, "dataset", FORMAT) as saved:
        framing = check_framing(Framing(**saved["framing"]))
        drawn = bool(saved.get("drawn"))
        train, *rest = (replace(_part(name, part, framing), drawn=drawn) for part in saved["parts"])
        return replace(train, test=rest[0] if rest else None).shared()


def delete(path: Path) -> None:
    load.cache_clear()
    delete_file(path)


def _part(name: str, part: dict[str, Any], framing: Framing) -> Dataset:
    pixels, labels, top = part["pixels"], part["labels"], part["top"]
    if pixels.shape[1:] != framing.shape or not 0 <= pixels.min() <= pixels.max() <= top < 1e6:
        raise ValueError("pixels")
    if top < 1 or (
        labels is not None
        and (labels.shape, labels.dtype.kind) not in [(pixels.shape[:1], kind) for kind in "iU"]
    ):
        raise ValueError("labels")
    writers = part.get("writers")
    if writers is not None and (writers.shape, writers.dtype.kind) != (pixels.shape[:1], "U"):
        raise ValueError("writers")
    check_size("it", len(pixels), framing.shape, stored_bytes=0)
    return Dataset(name, exact_images(pixels, Levels(0, top)), labels, framing, writers=writers)
