"""Reading a clean picture of one digit."""

from dataclasses import dataclass

from digitpad.core.files import PathLike
from digitpad.ink.pictures import clean_ink
from digitpad.lab.model import Model
from digitpad.reading.digit import recognise_picture


@dataclass(frozen=True)
class Reading:
    text: str
    confidence: float
    sure: bool


def read(source: PathLike, model: Model | PathLike | None = None) -> Reading:
    guess = recognise_picture(clean_ink(source), model)
    return Reading("" if guess.digit is None else str(guess.digit), guess.confidence, guess.sure)
