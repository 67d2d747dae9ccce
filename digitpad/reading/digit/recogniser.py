"""One digit from ink: framed as the model's own digits were, scored, and given a verdict."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from digitpad.core.display import Displayed
from digitpad.core.errors import BadData
from digitpad.core.figures import ImageGrid, Table
from digitpad.core.files import PathLike
from digitpad.data.lessons import Lesson
from digitpad.ink.framing import Stages
from digitpad.ink.strays import without_strays
from digitpad.ink.strokes import Strokes, as_strokes, is_longer
from digitpad.model.model import Model
from digitpad.model.store import as_model, built_in_model
from digitpad.model.sureness import Sureness, sureness
from digitpad.reading.digit.hooks import hook_log_odds
from digitpad.reading.digit.lesson_memory import Memory, stored_memory

_REJECTED = 0.9  # ink is called "not a digit" only on strong evidence, and "unsure" before that
_REJECTED_TANGLE = 0.5
_TANGLE = 5.0  # times its size: more line than any digit takes, unless it is traced over
_OTHER_BOXES = (-0.04, 0.04)  # of the grid: about two thirds of a cell smaller and larger
_CLOSE_SECOND = -0.2  # log-odds: 45 to 55
_WORTH_NAMING = 0.02  # the least probability at which a runner-up is named

Label = int | str
Source = Literal["pen", "picture", "dataset"]
"""Where ink came from; "dataset" is a sample of the kind that the model was tested on."""


@dataclass(frozen=True, eq=False)
class Guess(Displayed):
    """A model's answer to some ink."""

    digit: Label | None  # None where there is no ink, or where the ink is no digit
    confidence: float  # the probability that the answer is right
    sure: bool  # whether `digit` can be acted on
    classes: np.ndarray
    probabilities: np.ndarray  # of `classes`; what they lack of 1 is the chance of no digit
    stages: Stages | None  # None where there is no ink
    threshold: float | None = None  # the confidence from which it is sure; None if it never is
    reason: str = ""  # one sentence on what "sure" rests on
    lesson: Lesson | None = None  # the one that decided the answer, if one did
    untaught: "Guess | None" = None  # beside a lesson: the answer that it changed

    def __repr__(self) -> str:
        return f"<Guess {self.verdict or 'no ink'}, {self.confidence:.1%}>"

    def figures(self) -> list[Table | ImageGrid | str]:
        rows = list(zip(self.classes.tolist(), self.probabilities.tolist(), strict=True))
        table = Table(self.verdict or "No ink", ("Answer", "Probability"), rows, ("", ".1%"))
        seen = [ImageGrid("What the model sees", self.stages.grid[None])] if self.stages else []
        return [table, self.reason, *seen]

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


@dataclass(frozen=True, eq=False)
class Recogniser:
    """A model, ready for ink. The shipped one also follows the user's lessons."""

    model: Model
    shipped: bool = False

    @classmethod
    def of(cls, model: "Self | Model | PathLike | None" = None) -> Self:
        """From what a caller gave as `model=`. The shipped model is known by its weights."""
        if isinstance(model, Recogniser):
            return model
        model = as_model(model)
        return cls(model, _same_weights(model, built_in_model()))

    @property
    def memory(self) -> Memory | None:
        """The lessons that it follows by now, if there are any."""
        return stored_memory(self.model) if self.shipped else None

    @property
    def reads_digits(self) -> bool:
        """Whether all its answers are digits, so that several of them make a number."""
        return set(map(str, self.model.classes[self.model.is_answer])) <= set("0123456789")

    def objection(self, strokes: Strokes, digit: int, prompted: bool = False) -> Guess | None:
        """The answer that a lesson would contradict, where it is firm enough to ask first.

        A prompt is easily misread, so there it is enough that the digit is out of the running.
        """
        guess = self.guess(strokes)
        chance = guess.probabilities[guess.classes == digit].sum()
        is_firm = guess.sure or (prompted and guess.confidence > 0.5 and chance < _WORTH_NAMING)
        return guess if is_firm and guess.digit not in (None, digit) else None

    def guess(self, strokes: Iterable[Any]) -> Guess:
        """The digit in strokes of (x, y) points, with y downwards, at any scale."""
        return recognise_all(strokes, [self])[0]

    def guess_picture(self, ink: np.ndarray) -> Guess:
        """The digit in a picture of any size, with ink high on a ground of zero."""
        ink = np.asarray(ink)
        if ink.ndim != 2 or ink.dtype.kind not in "buif" or not np.isfinite(ink).all():
            raise BadData("A picture must be finite numbers of shape (rows, columns).")
        return self.guess_framed(
            self.model.framing.picture(ink) if (ink > 0).any() else None, "picture"
        )

    def guess_framed(
        self, stages: Stages | None, source: Source, drawing: Strokes | None = None
    ) -> Guess:
        """The answer to ink that is already framed. `drawing` is its strokes, if it has any."""
        model = self.model
        if stages is None:
            classes = model.classes[model.is_answer]
            return Guess(None, 0.0, False, classes, np.zeros(len(classes)), None)
        views = [stages.grid, *(self._other_sizes(stages) if drawing and self.shipped else ())]
        scores = model.scores(np.array(views)).mean(axis=0, keepdims=True)
        if drawing and self.shipped:
            self._doubt_hook(scores[0], drawing)
        rejection = _REJECTED_TANGLE if drawing and is_longer(drawing, _TANGLE) else _REJECTED
        untaught = self._verdict(scores, stages, source, rejection)
        if (memory := self.memory) is None:
            return untaught
        likeness = memory.likeness(stages.grid[None])
        guess = self._verdict(memory.rescored(likeness, scores), stages, source, rejection)
        taught = np.flatnonzero(memory.labels == guess.digit)
        if not len(taught) or (guess.digit == untaught.digit and guess.sure <= untaught.sure):
            return guess
        lesson = memory.lessons[taught[likeness[0, taught].argmax()]]
        return replace(guess, lesson=lesson, untaught=untaught)

    def _other_sizes(self, stages: Stages) -> list[np.ndarray]:
        """The ink at two more sizes: which cells a fine line fills is partly chance."""
        framing = self.model.framing
        framings = [replace(framing, box=framing.box + change) for change in _OTHER_BOXES]
        return [framing.picture(stages.cropped).grid for framing in framings]

    def _doubt_hook(self, scores: np.ndarray, drawing: Strokes) -> None:
        """A 7 is no surer than the pen's path allows. That alone never makes it a 1."""
        one, seven = np.searchsorted(self.model.classes, (1, 7))
        if scores.argmax() == seven:
            odds = min(hook_log_odds(drawing), _CLOSE_SECOND) / self.model.calibration.scale
            scores[one] = max(scores[one], scores[seven] + odds)

    def _verdict(
        self, scores: np.ndarray, stages: Stages, source: Source, rejection: float
    ) -> Guess:
        is_digit, calibration = self.model.is_answer, self.model.calibration
        classes = self.model.classes[is_digit]
        probabilities = calibration.probabilities(scores)[0, is_digit]
        rejected, confidence = 1 - float(probabilities.sum()), float(probabilities.max())
        if rejected >= rejection:
            return Guess(None, rejected, False, classes, probabilities, stages)
        digit = classes[probabilities.argmax()].item()
        judged = sureness(self.model, digit, confidence, stages.cropped, source == "pen")
        if source == "dataset" and (threshold := calibration.sure) <= 1:
            judged = Sureness(confidence >= threshold, threshold, f"Sure from {threshold:.1%}.")
        grounds = judged.threshold, judged.reason
        return Guess(digit, confidence, judged.sure, classes, probabilities, stages, *grounds)


def recognise(strokes: Iterable[Any], model: Recogniser | Model | PathLike | None = None) -> Guess:
    """The digit in strokes of (x, y) points, with y downwards, at any scale."""
    return Recogniser.of(model).guess(strokes)


recognize = recognise


def recognise_all(strokes: Iterable[Any], models: Sequence[Recogniser | Model]) -> list[Guess]:
    """Each model's guess. The ink is framed once for all the models that share a framing."""
    drawing, recognisers = without_strays(as_strokes(strokes)), list(map(Recogniser.of, models))
    framings = {each.model.framing for each in recognisers}
    stages = {framing: framing.strokes(drawing) if drawing else None for framing in framings}
    return [each.guess_framed(stages[each.model.framing], "pen", drawing) for each in recognisers]


def _same_weights(one: Model, other: Model) -> bool:
    ours, theirs = one.learned, other.learned
    return ours is theirs or (
        ours.keys() == theirs.keys() and all(np.array_equal(ours[k], theirs[k]) for k in ours)
    )
