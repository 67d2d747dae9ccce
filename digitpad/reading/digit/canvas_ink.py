"""The three things that a canvas can hold, and a recogniser's guess at each."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from digitpad.ink.centring import centres_of_mass
from digitpad.ink.framing import Framing, Stages
from digitpad.ink.strokes import Strokes, bounds
from digitpad.reading.digit.recogniser import Guess, Recogniser

# Shares of the grid. The digit has been enlarged, so its true offset would push it off the edge.
_SHIFT_PER_HEIGHT, _FURTHEST_SHIFT = 0.45, 0.25


@dataclass(frozen=True, eq=False)
class Digit:
    """A picture of one digit, with ink high."""

    image: np.ndarray
    caption: str
    framing: Framing | None  # of its dataset; None for a cut-out of any size


@dataclass(frozen=True)
class Uncentred:
    """Strokes in heights from the middle, to be sized as usual but left where they were drawn."""

    strokes: Strokes


Ink = Strokes | Digit | Uncentred


def guess_ink(recogniser: Recogniser, ink: Ink) -> Guess:
    framing = recogniser.model.framing
    if isinstance(ink, Uncentred):
        return recogniser.guess_framed(
            _left_in_place(framing.strokes(ink.strokes), ink.strokes), "pen"
        )
    if not isinstance(ink, Digit):
        return recogniser.guess(ink)
    if ink.framing is None or not framing.resembles(ink.framing) or not ink.image.any():
        return recogniser.guess_picture(ink.image)
    # As in scoring, a dataset's digit reaches its own kind of model untouched.
    image, stages = ink.image, framing.picture(ink.image)
    row, column = centres_of_mass(image[None])[0].tolist()
    as_it_is = replace(stages, centre=(row, column), shift=(0, 0), centred=image, grid=image)
    return recogniser.guess_framed(as_it_is, "dataset")


def _left_in_place(stages: Stages, strokes: Strokes) -> Stages:
    middle = np.mean(bounds(strokes), axis=0)[::-1]
    share = np.clip(_SHIFT_PER_HEIGHT * middle, -_FURTHEST_SHIFT, _FURTHEST_SHIFT)
    shift = np.rint(share * stages.grid.shape).astype(int)
    centred, grid = (
        scipy.ndimage.shift(picture, shift - stages.shift, order=0)
        for picture in (stages.centred, stages.grid)
    )
    return replace(stages, shift=(int(shift[0]), int(shift[1])), centred=centred, grid=grid)
