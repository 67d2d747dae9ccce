"""What one model makes of what is on the canvas."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from digitpad.gui.state import Digit, Kept
from digitpad.ink.centring import centres_of_mass
from digitpad.ink.framing import Stages
from digitpad.ink.strokes import Strokes, bounds
from digitpad.model.model import Model
from digitpad.reading.digit.recogniser import Guess, Recogniser, recognise
from digitpad.reading.numbers.result import Reading
from digitpad.reading.read import read


@dataclass(frozen=True)
class Uncentred:
    """Strokes in the canvas's measure, to be sized as usual but left where they were drawn."""

    strokes: Strokes


Ink = Strokes | Digit | Uncentred

# Shares of the grid. The digit has been enlarged, so its true offset would push it off the edge.
_SHIFT_PER_HEIGHT, _FURTHEST_SHIFT = 0.45, 0.25


@dataclass(frozen=True)
class Answer:
    kept: Kept
    ink: Ink  # of one digit
    guess: Guess | None = None
    problem: str = ""  # why there is no guess
    number: Reading | None = None  # where the ink is one digit of several
    place: int = -1  # which of the number's characters it is
    centred: Guess | None = None  # where the ink is uncentred: the answer if it were not


def _guess_of(model: Model, ink: Ink) -> Guess:
    if isinstance(ink, Uncentred):
        return Recogniser.of(model).guess_framed(
            _left_in_place(model.framing.strokes(ink.strokes), ink.strokes)
        )
    if not isinstance(ink, Digit):
        return recognise(ink, model)
    if ink.framing is None or not model.framing.resembles(ink.framing) or not ink.image.any():
        return Recogniser.of(model).guess_picture(ink.image)
    # As in scoring, a dataset's digit reaches its own kind of model untouched.
    image, stages = ink.image, model.framing.picture(ink.image)
    row, column = centres_of_mass(image[None])[0].tolist()
    as_it_is = replace(stages, centre=(row, column), shift=(0, 0), centred=image, grid=image)
    return Recogniser.of(model).guess_framed(as_it_is)


def _left_in_place(stages: Stages, strokes: Strokes) -> Stages:
    middle = np.mean(bounds(strokes), axis=0)[::-1]
    share = np.clip(_SHIFT_PER_HEIGHT * middle, -_FURTHEST_SHIFT, _FURTHEST_SHIFT)
    shift = np.rint(share * stages.grid.shape).astype(int)
    centred, grid = (
        scipy.ndimage.shift(picture, shift - stages.shift, order=0)
        for picture in (stages.centred, stages.grid)
    )
    return replace(stages, shift=(int(shift[0]), int(shift[1])), centred=centred, grid=grid)


def one_digit(kept: Kept, ink: Ink) -> Answer:
    return Answer(kept, ink, _guess_of(kept.model, ink))


def whole_number(place: int, kept: Kept, ink: Ink) -> Answer:
    """The answer to the digit at `place`, or to the last one where there is no such place."""
    if isinstance(ink, Uncentred):
        return replace(one_digit(kept, ink), centred=recognise(ink.strokes, kept.model))
    if not isinstance(ink, list) or not ink:
        return one_digit(kept, ink)
    number = read(ink, kept.model)
    places = [at for at, character in enumerate(number.characters) if character.strokes]
    if number.guess is not None or not places:
        return Answer(kept, ink, number.guess or _guess_of(kept.model, ink))
    place = place if place in places else places[-1]
    digit = one_digit(kept, number.characters[place].strokes or [])
    return replace(digit, number=number, place=place)
