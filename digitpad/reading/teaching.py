"""How the shipped model follows the user's lessons, with its own weights untouched.

Ink is compared with each lesson in the network's last convolutions, which see strokes and their
places but have not yet reduced them to ten digits. The nearest lesson of each digit then votes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from digitpad.algorithms.cnn import Cnn
from digitpad.core.progress import Report, silent
from digitpad.data.lessons import Lesson, standing, stored_lessons
from digitpad.ink.strays import without_strays
from digitpad.lab.model import Model
from digitpad.lab.store import BUILT_IN

_ALIKE = 0.8  # the likeness at which a lesson's vote weighs as much as the whole network's
_STEEPNESS = 40.0

_framed: WeakKeyDictionary[Lesson, dict[Model, tuple[np.ndarray, np.ndarray]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Memory:
    """Lessons as one model sees them."""

    labels: np.ndarray
    grids: np.ndarray
    embeddings: np.ndarray


def follows_lessons(model: Model) -> bool:
    return model.name == BUILT_IN and isinstance(model.algorithm, Cnn)


def memory(model: Model) -> Memory | None:
    """What the model has been taught by now, if anything."""
    lessons = stored_lessons()[0] if follows_lessons(model) else []
    return _remembered(model, tuple(lessons)) if lessons else None


def taught_probabilities(model: Model, grids: np.ndarray, report: Report = silent) -> np.ndarray:
    """(n, classes) calibrated probabilities of framed grids, after any lessons."""
    probabilities = model.calibration.probabilities(model.scores(grids, report))
    taught = memory(model)
    if taught is None:
        return probabilities
    likeness = embedding(model, grids) @ taught.embeddings.T
    nearest = np.column_stack(
        [likeness[:, taught.labels == label].max(axis=1, initial=-1) for label in model.classes]
    )
    return with_votes(probabilities, nearest, model.is_answer)


def with_votes(probabilities: np.ndarray, nearest: np.ndarray, is_digit: np.ndarray) -> np.ndarray:
    """`nearest` is (n, classes): the likeness of each class's nearest lesson."""
    weights = probabilities + np.exp(_STEEPNESS * (nearest - _ALIKE))
    return weights / weights.sum(axis=1, keepdims=True)


def embedding(model: Model, grids: np.ndarray) -> np.ndarray:
    """Rows of length 1, whose dot product says how alike two grids look to a model."""
    x = model.preparation.apply(grids)
    if isinstance(model.algorithm, Cnn):
        x = model.algorithm.features(model.learned, x, before=1)
    return x / np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-9)


@lru_cache(maxsize=1)
def _remembered(model: Model, lessons: Sequence[Lesson]) -> Memory:
    lessons = standing(lessons)
    grids, embeddings = zip(*(_seen_by(model, lesson) for lesson in lessons), strict=True)
    labels = [lesson.label for lesson in lessons]
    return Memory(np.array(labels), np.array(grids), np.array(embeddings))


def _seen_by(model: Model, lesson: Lesson) -> tuple[np.ndarray, np.ndarray]:
    seen = _framed.setdefault(lesson, {})
    if model not in seen:
        grid = model.framing.strokes(without_strays(lesson.strokes)).grid
        seen[model] = grid, embedding(model, grid[None])[0]
    return seen[model]
