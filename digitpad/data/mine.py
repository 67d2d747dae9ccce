"""The user's lessons as a dataset, and as files for other programs."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from digitpad.core.errors import BadData, BadFile
from digitpad.core.files import PathLike, replacing
from digitpad.data.dataset import Dataset
from digitpad.data.export import export_dataset
from digitpad.data.lessons import Lesson, record, standing, stored_lessons
from digitpad.ink.framing import GRID16

NAME = "mine"


def is_ready() -> bool:
    return bool(stored_lessons()[0])


def load() -> Dataset:
    return _dataset(_taught())


def export(path: PathLike) -> int:
    """Save the strokes as .jsonl, or the grids as .npz. Returns how many digits there were."""
    lessons, suffix = _taught(), Path(path).suffix.lower()
    if suffix not in (".jsonl", ".npz"):
        raise BadFile(f"Taught digits are exported as .jsonl or .npz, and {path} is neither.")
    if suffix == ".npz":
        return export_dataset(_dataset(lessons), path)
    with replacing(path) as file:
        file.writelines(f"{json.dumps(record(lesson))}\n".encode() for lesson in lessons)
    return len(lessons)


def _taught() -> list[Lesson]:
    lessons, damaged = stored_lessons()
    if not lessons:
        nothing = BadData("No digit has been taught yet; draw one and press its key to teach it.")
        raise damaged[0] if damaged else nothing
    return standing(lessons)


def _dataset(lessons: Sequence[Lesson]) -> Dataset:
    grids = np.array([lesson.grid for lesson in lessons])
    return Dataset(NAME, grids, np.array([lesson.label for lesson in lessons]), GRID16, drawn=True)
