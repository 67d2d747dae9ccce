"""How the shipped model follows the user's lessons, with its own weights untouched.

Ink is compared with each lesson in the network's last convolutions, which see strokes and their
places but have not yet reduced them to ten digits. The nearest lesson of each digit tips a
close call if it is somewhat alike, and overrules the network if it is very alike.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np
import scipy

from digitpad.algorithms.cnn import Cnn
from digitpad.data.lessons import Lesson, standing, stored_lessons
from digitpad.ink.strays import without_strays
from digitpad.model.model import Model
from digitpad.model.store import BUILT_IN

# Likeness runs from 0 to 1. One writer's drawings of a digit are about 0.9 alike; of two, 0.5.
_HINT_FROM, _HINT = 0.62, 30.0  # a lesson adds this much to its digit's score for each unit above
_OVERRULES_DIGIT = 0.85  # from here a lesson outweighs the network, however sure that is
_OVERRULES_NO_DIGIT = 0.72  # an odd form is in nobody's way, so it may reach further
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


def with_lessons(model: Model, grids: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The model's scores for some grids, after any lessons."""
    taught = memory(model)
    if taught is None:
        return scores
    likeness = embedding(model, grids) @ taught.embeddings.T
    nearest = np.column_stack(
        [likeness[:, taught.labels == label].max(axis=1, initial=-1) for label in model.classes]
    )
    scale = model.calibration.scale
    no_digit = scipy.special.softmax(scale * scores, axis=1) @ ~model.is_answer
    overrules = np.interp(no_digit, (0, 1), (_OVERRULES_DIGIT, _OVERRULES_NO_DIGIT))
    hinted = scale * scores + _HINT * np.maximum(nearest - _HINT_FROM, 0)
    votes = _STEEPNESS * (nearest - overrules[:, None])
    return np.logaddexp(scipy.special.log_softmax(hinted, axis=1), votes) / scale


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
