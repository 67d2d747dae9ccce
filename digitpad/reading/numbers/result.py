"""What was read, and where."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from digitpad.core.display import Displayed
from digitpad.core.figures import Cell, Table
from digitpad.ink.strokes import Strokes
from digitpad.model.model import Model
from digitpad.reading.digit.recogniser import Guess, Recogniser, recognise_all

Box = tuple[float, float, float, float]
"""Left, top, right and bottom: in the upright picture's pixels, or in the strokes' own units."""
Ink = Callable[[], np.ndarray]
"""Cuts a digit out of its picture, which few callers need."""

_WHOLE = 0.9  # the belief that nothing was missed, below which a page is not sure


def as_box(boxes: np.ndarray) -> Box:
    """Around one box or several."""
    boxes = np.reshape(boxes, (-1, 4))
    (left, top), (right, bottom) = boxes[:, :2].min(0).tolist(), boxes[:, 2:].max(0).tolist()
    return left, top, right, bottom


@dataclass(frozen=True)
class Character:
    """A digit, or a mark that is part of a number."""

    text: str
    box: Box
    confidence: float
    sure: bool
    strokes: Strokes | None = field(default=None, repr=False, compare=False)  # of a drawn digit
    ink: Ink | None = field(default=None, repr=False, compare=False)  # of a pictured one

    def guesses(self, models: Sequence[Recogniser | Model]) -> list[Guess]:
        """Each model's answer to this digit alone, with its stages."""
        if self.ink is not None:
            ink = self.ink()
            return [Recogniser.of(model).guess_picture(ink) for model in models]
        return recognise_all(self.strokes or [], models)


@dataclass(frozen=True)
class Alternative:
    """One way to read a number's ink. An empty text says that the ink is no number."""

    text: str
    probability: float


@dataclass(frozen=True)
class Number:
    """One number, or one cell: a blank has no text, and a cell of words has no value."""

    text: str  # digits with their sign and marks; no spaces, fillers or units
    value: float | None  # None unless the text is plainly one number: not so 4/27 or 25.441
    confidence: float  # the probability that `text` is right
    sure: bool  # whether `text` can be acted on
    box: Box
    alternatives: tuple[Alternative, ...] = field(default=(), repr=False)  # best first, with `text`
    characters: tuple[Character, ...] = field(default=(), repr=False)

    def without_ink(self) -> Self:
        return replace(self, characters=tuple(replace(each, ink=None) for each in self.characters))


@dataclass(frozen=True)
class Reading(Displayed):
    text: str  # lines joined by "\n" and numbers by " "; empty where there are none
    confidence: float  # the probability that all of `text` is right
    sure: bool  # whether `text` can be acted on; never so where it is empty
    characters: tuple[Character, ...] = field(default=(), repr=False)  # `text`, less white space
    guess: Guess | None = field(default=None, repr=False, compare=False)
    """`recognise`'s own answer, where strokes hold no more than one digit."""
    numbers: tuple[Number, ...] = field(default=(), repr=False)  # in reading order
    turn: int = field(default=0, repr=False)  # degrees anticlockwise that set the picture upright

    @classmethod
    def of_lines(
        cls, lines: Sequence[Sequence[Number]], whole: float = 1.0, turn: int = 0
    ) -> "Reading":
        """`whole` is the probability that no number was missed."""
        numbers = tuple(number for line in lines for number in line)
        return Reading(
            "\n".join(" ".join(number.text for number in line) for line in lines if line),
            whole * math.prod(number.confidence for number in numbers),
            bool(numbers) and whole >= _WHOLE and all(number.sure for number in numbers),
            tuple(character for number in numbers for character in number.characters),
            numbers=numbers,
            turn=turn,
        )

    def figures(self) -> Sequence[Table]:
        rows: list[list[Cell]] = [
            [each.text, each.value, each.confidence, "yes" if each.sure else "no"]
            for each in self.numbers
        ]
        return [
            Table("Numbers", ["Text", "Value", "Confidence", "Sure"], rows, ["", "g", ".1%", ""])
        ]

    def without_ink(self) -> Self:
        """A copy that is small enough to keep by the thousand."""
        characters = tuple(replace(each, ink=None) for each in self.characters)
        numbers = tuple(number.without_ink() for number in self.numbers)
        return replace(self, characters=characters, numbers=numbers)
