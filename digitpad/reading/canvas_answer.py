"""What one model makes of a canvas: of one digit, or of one digit among several."""

from dataclasses import dataclass, replace

from digitpad.model.model import Model
from digitpad.reading.digit.canvas_ink import Ink, Uncentred, guess_ink
from digitpad.reading.digit.recogniser import Guess, Recogniser, recognise
from digitpad.reading.numbers.result import Number, Reading
from digitpad.reading.read import read


@dataclass(frozen=True)
class Answer:
    model: Model
    ink: Ink  # of one digit
    guess: Guess | None = None
    problem: str = ""  # why there is no guess
    reading: Reading | None = None  # where the ink is one digit of several
    place: int = -1  # which of the reading's characters it is
    centred: Guess | None = None  # where the ink is uncentred: the answer if it were not

    @property
    def number(self) -> Number | None:
        """The number that the digit is part of."""
        if self.reading is None:
            return None
        character = self.reading.characters[self.place]
        return next((each for each in self.reading.numbers if character in each.characters), None)


def one_digit(model: Model, ink: Ink) -> Answer:
    centred = recognise(ink.strokes, model) if isinstance(ink, Uncentred) else None
    return Answer(model, ink, guess_ink(Recogniser.of(model), ink), centred=centred)


def whole_reading(model: Model, ink: Ink, place: int = -1) -> Answer:
    """The answer to the digit at `place`, or to the last one where there is no such place.

    A model that knows other things than digits takes all the ink as one of them.
    """
    if not isinstance(ink, list) or not ink or not Recogniser.of(model).reads_digits:
        return one_digit(model, ink)
    reading = read(ink, model)
    places = digit_places(reading)
    if reading.guess is not None:
        return Answer(model, ink, reading.guess)
    if not places:
        return one_digit(model, ink)
    place = place if place in places else places[-1]
    digit = one_digit(model, reading.characters[place].strokes or [])
    return replace(digit, reading=reading, place=place)


def digit_places(reading: Reading) -> list[int]:
    return [at for at, character in enumerate(reading.characters) if character.strokes]
