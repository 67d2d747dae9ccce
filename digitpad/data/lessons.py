"""The digits that the user has taught, kept as strokes.

Each lesson is a file of its own, so a crash, a second window or a damaged file costs no other.
"""

import os
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.core.errors import BadData, BadFile
from digitpad.core.files import delete_file
from digitpad.core.folders import home
from digitpad.core.json_file import read_json, write_json
from digitpad.ink.framing import GRID16
from digitpad.ink.strays import without_strays
from digitpad.ink.strokes import Strokes, as_strokes

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Lesson:
    path: Path  # its name begins with a number that gives the order of teaching
    label: int
    strokes: Strokes
    taught: datetime

    @cached_property
    def grid(self) -> np.ndarray:
        return GRID16.strokes(without_strays(self.strokes)).grid


_known: dict[str, tuple[tuple[int, ...], Lesson]] = {}  # by path, with the file's state when read


def stored_lessons() -> tuple[list[Lesson], list[BadFile]]:
    """The lessons, oldest first, and an error that names each file that would not open.

    A file is read again only if it has changed, so this is cheap enough to ask at every stroke.
    """
    global _known
    folder, known, damaged = home() / "lessons", {}, []
    try:
        with os.scandir(folder) as found:
            entries = [entry for entry in found if entry.name.endswith(".json")]
    except (FileNotFoundError, NotADirectoryError):
        return [], []
    except OSError as error:
        return [], [BadFile(f"Cannot open {folder}: {error.strerror}.")]
    for entry in sorted(entries, key=lambda entry: entry.name):
        try:
            status, before = entry.stat(), _known.get(entry.path)
            state = status.st_mtime_ns, status.st_size, status.st_ino
            if before is None or before[0] != state:
                before = state, _read(Path(entry.path))
            known[entry.path] = before
        except FileNotFoundError:  # another window has just deleted it
            continue
        except OSError as error:
            damaged.append(BadFile(f"Cannot open {entry.path}: {error.strerror}."))
        except BadFile as error:
            if not isinstance(error.__cause__, FileNotFoundError):
                damaged.append(error)
    _known = known
    return [lesson for _, lesson in known.values()], damaged


def teach(strokes: Iterable[Any], digit: int) -> Lesson:
    """Remember that these strokes are this digit. The shipped model follows at once."""
    number = max((_number(lesson) for lesson in stored_lessons()[0]), default=0) + 1
    path = home() / "lessons" / f"{number:07}-{uuid.uuid4().hex[:8]}.json"
    return save(Lesson(path, _digit(digit), _drawing(strokes), datetime.now(UTC)))


def relabel(lesson: Lesson, digit: int) -> Lesson:
    return save(replace(lesson, label=_digit(digit)))


def delete(lesson: Lesson) -> None:
    """Forget a lesson; `save` brings it back."""
    delete_file(lesson.path)


def undo() -> Lesson | None:
    """Delete the latest lesson, if there is one, and return it."""
    lessons, _ = stored_lessons()
    if lessons:
        delete(lessons[-1])
    return lessons[-1] if lessons else None


def save(lesson: Lesson) -> Lesson:
    taught = lesson.taught.isoformat(timespec="seconds")
    write_json(lesson.path, "lesson", FORMAT, {"taught": taught, **record(lesson)})
    _known.pop(str(lesson.path), None)
    return lesson


def record(lesson: Lesson) -> dict[str, Any]:
    return {"label": lesson.label, "strokes": [stroke.tolist() for stroke in lesson.strokes]}


def standing(lessons: Iterable[Lesson]) -> list[Lesson]:
    """The lessons less those that a later one, of the very same grid, has overruled."""
    keyed = [(lesson.grid.tobytes(), lesson) for lesson in lessons]
    latest = {key: lesson.label for key, lesson in keyed}
    return [lesson for key, lesson in keyed if lesson.label == latest[key]]


def _read(path: Path) -> Lesson:
    with read_json(path, "lesson", FORMAT) as saved:
        taught = datetime.fromisoformat(saved["taught"])
        return Lesson(path, _digit(saved["label"]), _drawing(saved["strokes"]), taught)


def _number(lesson: Lesson) -> int:
    start = lesson.path.name.partition("-")[0]
    return int(start) if start.isdecimal() else 0


def _digit(digit: object) -> int:
    if isinstance(digit, bool) or not isinstance(digit, Integral) or int(digit) not in range(10):
        raise BadData(f"A lesson's digit must be a whole number from 0 to 9, not {digit!r}.")
    return int(digit)


def _drawing(strokes: Iterable[Any]) -> Strokes:
    drawing = as_strokes(strokes)
    if not without_strays(drawing):
        raise BadData("There is no drawing to learn from.")
    return drawing
