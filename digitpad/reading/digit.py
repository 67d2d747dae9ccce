"""One digit from ink: framed as the model's own digits were, scored, and given a verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from digitpad.core.errors import BadData
from digitpad.core.files import PathLike
from digitpad.ink.framing import Stages
from digitpad.ink.strays import without_strays
from digitpad.ink.strokes import as_strokes
from digitpad.lab.model import Model
from digitpad.lab.store import BUILT_IN, load_model
from digitpad.reading.teaching import taught_probabilities

_REJECTED = 0.9  # ink is called "not a digit" only on strong evidence, and "unsure" before that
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
    return recognise_all(strokes, [_chosen(model)])[0]


recognize = recognise


def recognise_all(strokes: Iterable[Any], models: Sequence[Model]) -> list[Guess]:
    """Each model's guess. The ink is framed once for all the models that share a framing."""
    drawing = without_strays(as_strokes(strokes))
    if not drawing:
        return [_guess(model, None) for model in models]
    stages = {framing: framing.strokes(drawing) for framing in {model.framing for model in models}}
    return [_guess(model, stages[model.framing]) for model in models]


def recognise_picture(ink: np.ndarray, model: Model | PathLike | None = None) -> Guess:
    """The digit in a picture of any size, with ink high on a ground of zero."""
    ink, model = np.asarray(ink), _chosen(model)
    if ink.ndim != 2 or ink.dtype.kind not in "buif" or not np.isfinite(ink).all():
        raise BadData("A picture must be finite numbers of shape (rows, columns).")
    return _guess(model, model.framing.picture(ink) if (ink > 0).any() else None)


def _chosen(model: Model | PathLike | None) -> Model:
    return model if isinstance(model, Model) else load_model(BUILT_IN if model is None else model)


def _guess(model: Model, stages: Stages | None) -> Guess:
    is_digit = model.is_answer
    classes = model.classes[is_digit]
    if stages is None:
        return Guess(None, 0.0, False, classes, np.zeros(len(classes)), None)
    probabilities = taught_probabilities(model, stages.grid[None])[0, is_digit]
    rejected, confidence = 1 - float(probabilities.sum()), float(probabilities.max())
    if rejected >= _REJECTED:
        return Guess(None, rejected, False, classes, probabilities, stages)
    digit = classes[probabilities.argmax()].item()
    return Guess(
        digit, confidence, confidence >= model.calibration.sure, classes, probabilities, stages
    )
