"""One digit from ink: framed as the model's own digits were, scored, and given a verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from digitpad.core.errors import BadData
from digitpad.core.files import PathLike
from digitpad.ink.framing import Stages
from digitpad.ink.strays import without_strays
from digitpad.ink.strokes import as_strokes, is_longer
from digitpad.model.model import Model
from digitpad.model.store import as_model
from digitpad.reading.digit.lesson_memory import follows_lessons, with_lessons

_REJECTED = 0.9  # ink is called "not a digit" only on strong evidence, and "unsure" before that
_REJECTED_TANGLE = 0.5
_TANGLE = 5.0  # times its size: more line than any digit takes, unless it is traced over
_OTHER_BOXES = (-0.04, 0.04)  # of the grid: about two thirds of a cell smaller and larger
_WORTH_NAMING = 0.02  # the least probability at which a runner-up is named

Label = int | str


@dataclass(frozen=True, eq=False)
class Guess:
    """A model's answer to some ink."""

    digit: Label | None  # None where there is no ink, or where the ink is no digit
    confidence: float  # the probability that the answer is right
    sure: bool  # whether `digit` can be acted on
    classes: np.ndarray
    probabilities: np.ndarray  # of `classes`; what they lack of 1 is the chance of no digit
    stages: Stages | None  # None where there is no ink

    def __repr__(self) -> str:
        return f"<Guess {self.verdict or 'no ink'}, {self.confidence:.1%}>"

    @property
    def verdict(self) -> str:
        """One of "7", "unsure: 4 or 9" and "not a digit"; empty where there is no ink."""
        if self.digit is None:
            return "" if self.stages is None else "not a digit"
        if self.sure:
            return str(self.digit)
        best, *others = np.argsort(-self.probabilities, kind="stable")[:2]
        named = [best, *(other for other in others if self.probabilities[other] >= _WORTH_NAMING)]
        return "unsure: " + " or ".join(map(str, self.classes[named]))


def recognise(strokes: Iterable[Any], model: Model | PathLike | None = None) -> Guess:
    """The digit in strokes of (x, y) points, with y downwards, at any scale."""
    return recognise_all(strokes, [as_model(model)])[0]


recognize = recognise


def recognise_all(strokes: Iterable[Any], models: Sequence[Model]) -> list[Guess]:
    """Each model's guess. The ink is framed once for all the models that share a framing."""
    drawing = without_strays(as_strokes(strokes))
    if not drawing:
        return [guess_from(model, None) for model in models]
    stages = {framing: framing.strokes(drawing) for framing in {model.framing for model in models}}
    rejection = _REJECTED_TANGLE if is_longer(drawing, _TANGLE) else _REJECTED
    guesses = []
    for model in models:
        framed = stages[model.framing]
        guesses.append(guess_from(model, framed, _other_views(model, framed), rejection))
    return guesses


def recognise_picture(ink: np.ndarray, model: Model | PathLike | None = None) -> Guess:
    """The digit in a picture of any size, with ink high on a ground of zero."""
    ink, model = np.asarray(ink), as_model(model)
    if ink.ndim != 2 or ink.dtype.kind not in "buif" or not np.isfinite(ink).all():
        raise BadData("A picture must be finite numbers of shape (rows, columns).")
    return guess_from(model, model.framing.picture(ink) if (ink > 0).any() else None)


def _other_views(model: Model, stages: Stages) -> list[np.ndarray]:
    """For the shipped model, the ink at two more sizes: a fine line's cells are partly chance."""
    changes = _OTHER_BOXES if follows_lessons(model) else ()
    framings = [replace(model.framing, box=model.framing.box + change) for change in changes]
    return [framing.picture(stages.cropped).grid for framing in framings]


def guess_from(
    model: Model,
    stages: Stages | None,
    other_views: Sequence[np.ndarray] = (),
    rejection: float = _REJECTED,
) -> Guess:
    """The answer to ink that is already framed. Scores are averaged over any other views of it."""
    is_digit = model.is_answer
    classes = model.classes[is_digit]
    if stages is None:
        return Guess(None, 0.0, False, classes, np.zeros(len(classes)), None)
    scores = model.scores(np.array([stages.grid, *other_views])).mean(axis=0, keepdims=True)
    scores = with_lessons(model, stages.grid[None], scores)
    probabilities = model.calibration.probabilities(scores)[0, is_digit]
    rejected, confidence = 1 - float(probabilities.sum()), float(probabilities.max())
    if rejected >= rejection:
        return Guess(None, rejected, False, classes, probabilities, stages)
    digit = classes[probabilities.argmax()].item()
    return Guess(
        digit, confidence, confidence >= model.calibration.sure, classes, probabilities, stages
    )
