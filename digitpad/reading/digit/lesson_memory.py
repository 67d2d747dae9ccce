"""How a model follows the user's lessons, with its own weights untouched.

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

from digitpad.core.threads import single_threaded_blas
from digitpad.data.lessons import Lesson, standing, stored_lessons
from digitpad.ink.strays import without_strays
from digitpad.model.model import Model

# Likeness runs from 0 to 1. One writer's drawings of a digit are about 0.9 alike; of two, 0.5.
_HINT_FROM, _HINT = 0.62, 30.0  # a lesson adds this much to its digit's score for each unit above
_OVERRULES_DIGIT = 0.85  # from here a lesson outweighs the network, however sure that is
_OVERRULES_NO_DIGIT = 0.72  # an odd form is in nobody's way, so it may reach further
_STEEPNESS = 40.0

_framed: WeakKeyDictionary[Lesson, dict[Model, tuple[np.ndarray, np.ndarray]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Memory:
    """Lessons as one model sees them."""

    model: Model
    lessons: Sequence[Lesson]
    labels: np.ndarray
    grids: np.ndarray
    embeddings: np.ndarray

    @single_threaded_blas()
    def likeness(self, grids: np.ndarray) -> np.ndarray:
        """(grids, lessons) cosines."""
        return embedding(self.model, grids) @ self.embeddings.T

    def rescored(self, likeness: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """The model's scores after the lessons have had their say."""
        model, scale = self.model, self.model.calibration.scale
        nearest = np.column_stack(
            [likeness[:, self.labels == label].max(axis=1, initial=-1) for label in model.classes]
        )
        no_digit = scipy.special.softmax(scale * scores, axis=1) @ ~model.is_answer
        overrules = np.interp(no_digit, (0, 1), (_OVERRULES_DIGIT, _OVERRULES_NO_DIGIT))
        hinted = scale * scores + _HINT * np.maximum(nearest - _HINT_FROM, 0)
        votes = _STEEPNESS * (nearest - overrules[:, None])
        return np.logaddexp(scipy.special.log_softmax(hinted, axis=1), votes) / scale


def stored_memory(model: Model) -> Memory | None:
    """All that has been taught by now, if anything, in any process."""
    lessons = stored_lessons()[0]
    return _remembered(model, tuple(lessons)) if lessons else None


@single_threaded_blas()
def embedding(model: Model, grids: np.ndarray) -> np.ndarray:
    """Rows of length 1, whose dot product says how alike two grids look to a model."""
    x = model.algorithm.embedding(model.learned, model.preparation.apply(grids))
    return x / np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-9)


@lru_cache(maxsize=1)
def _remembered(model: Model, lessons: Sequence[Lesson]) -> Memory:
    lessons = standing(lessons)
    grids, embeddings = zip(*(_seen_by(model, lesson) for lesson in lessons), strict=True)
    labels = [lesson.label for lesson in lessons]
    return Memory(model, lessons, np.array(labels), np.array(grids), np.array(embeddings))


def _seen_by(model: Model, lesson: Lesson) -> tuple[np.ndarray, np.ndarray]:
    seen = _framed.setdefault(lesson, {})
    if model not in seen:
        grid = model.framing.strokes(without_strays(lesson.strokes)).grid
        seen[model] = grid, embedding(model, grid[None])[0]
    return seen[model]
