"""Putting ink to the models, so that a slow one never holds up the pen."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter, sleep
from weakref import WeakKeyDictionary

import numpy as np
import scipy
from PySide6.QtCore import QObject, Signal

from digitpad.core.progress import Progress, Watch
from digitpad.core.threads import single_threaded_blas
from digitpad.gui.jobs import Lane, explain
from digitpad.gui.state import AppState, Digit, Kept
from digitpad.ink.centring import centres_of_mass
from digitpad.ink.framing import Stages
from digitpad.ink.strokes import Strokes, bounds
from digitpad.lab.model import Model
from digitpad.reading.digit import Guess, guess_from, recognise, recognise_picture
from digitpad.reading.read import read
from digitpad.reading.result import Reading


@dataclass(frozen=True)
class Uncentred:
    """Strokes in the canvas's measure, to be sized as usual but left where they were drawn."""

    strokes: Strokes


Ink = Strokes | Digit | Uncentred

# Shares of the grid. The digit has been enlarged, so its true offset would push it off the edge.
_SHIFT_PER_HEIGHT, _FURTHEST_SHIFT = 0.45, 0.25
_QUICK_SECONDS = 0.016  # one frame
_MOST_QUICK_STROKES = 8  # a longer number takes more than a frame with any model


@dataclass(frozen=True)
class Answer:
    kept: Kept
    ink: Ink  # of one digit
    guess: Guess | None = None
    problem: str = ""  # why there is no guess
    number: Reading | None = None  # where the ink is one digit of several
    place: int = -1  # which of the number's characters it is
    centred: Guess | None = None  # where the ink is uncentred: the answer if it were not


def guess_of(model: Model, ink: Ink) -> Guess:
    if isinstance(ink, Uncentred):
        return guess_from(model, _left_in_place(model.framing.strokes(ink.strokes), ink.strokes))
    if not isinstance(ink, Digit):
        return recognise(ink, model)
    if ink.framing is None or not model.framing.resembles(ink.framing) or not ink.image.any():
        return recognise_picture(ink.image, model)
    # As in scoring, a dataset's digit reaches its own kind of model untouched.
    image, stages = ink.image, model.framing.picture(ink.image)
    row, column = centres_of_mass(image[None])[0].tolist()
    as_it_is = replace(stages, centre=(row, column), shift=(0, 0), centred=image, grid=image)
    return guess_from(model, as_it_is)


def _left_in_place(stages: Stages, strokes: Strokes) -> Stages:
    middle = np.mean(bounds(strokes), axis=0)[::-1]
    share = np.clip(_SHIFT_PER_HEIGHT * middle, -_FURTHEST_SHIFT, _FURTHEST_SHIFT)
    shift = np.rint(share * stages.grid.shape).astype(int)
    centred, grid = (
        scipy.ndimage.shift(picture, shift - stages.shift, order=0)
        for picture in (stages.centred, stages.grid)
    )
    return replace(stages, shift=(int(shift[0]), int(shift[1])), centred=centred, grid=grid)


def _one_digit(kept: Kept, ink: Ink) -> Answer:
    return Answer(kept, ink, guess_of(kept.model, ink))


def _whole_number(place: int, kept: Kept, ink: Ink) -> Answer:
    """The answer to the digit at `place`, or to the last one where there is no such place."""
    if isinstance(ink, Uncentred):
        return replace(_one_digit(kept, ink), centred=recognise(ink.strokes, kept.model))
    if not isinstance(ink, list) or not ink:
        return _one_digit(kept, ink)
    number = read(ink, kept.model)
    places = [at for at, character in enumerate(number.characters) if character.strokes]
    if number.guess is not None or not places:
        return Answer(kept, ink, number.guess or guess_of(kept.model, ink))
    place = place if place in places else places[-1]
    digit = _one_digit(kept, number.characters[place].strokes or [])
    return replace(digit, number=number, place=place)


def warm_up(watch: Watch) -> None:
    """Load the number reader, so that the first stroke does not wait for it."""
    with single_threaded_blas():
        read([[(0, 0), (6, 0), (2, 10)]])


class Asker(QObject):
    """The model in use reads first, at once if it is known to be quick. Then the others answer."""

    read = Signal(object)  # the Answer of the model in use
    answered = Signal(object)  # a list of the others'

    def __init__(self, state: AppState, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._first, self._others = Lane(state.jobs), Lane(state.jobs)
        self._seconds: WeakKeyDictionary[Kept, float] = WeakKeyDictionary()

    @property
    def reading(self) -> bool:
        return self._first.busy

    def ask(self, ink: Ink, place: int = -1, *, pen_down: bool = False) -> None:
        self._first.clear()
        if (kept := self._state.current) is None:
            return
        reader = partial(self._answer, partial(_whole_number, place), kept, ink)
        quick = kept.built_in or self._cost(kept) < _QUICK_SECONDS
        at_once = not ink or (quick and not pen_down and _is_light(ink))
        if at_once and kept.built_in and (glance := self._glance(kept, ink)):
            self.read.emit(glance)
            self._first.add(lambda watch: sleep(_QUICK_SECONDS))  # the glance is painted first
            at_once = False
        if at_once:
            self._ask_others(reader())
        else:
            self._first.add(lambda watch: reader(), self._ask_others)

    def _glance(self, kept: Kept, ink: Ink) -> Answer | None:
        """A sure answer to ink that is shaped like one digit, well before the reader agrees."""
        if not isinstance(ink, list) or not ink:
            return None
        width, height = np.ptp(np.concatenate(ink), axis=0)
        answer = self._answer(_one_digit, kept, ink) if width <= height else None
        return answer if answer and answer.guess and answer.guess.sure else None

    def _ask_others(self, first: Answer) -> None:
        self._others.clear()
        self.read.emit(first)
        others = sorted(
            (each for each in self._state.models if each is not first.kept), key=self._cost
        )

        def work(watch: Watch) -> None:
            for kept in others:
                watch(Progress("Asking", 0, partial=self._answer(_one_digit, kept, first.ink)))

        if not first.ink:
            self.answered.emit([_one_digit(kept, []) for kept in others])
        elif others:
            self._others.add(work, news=self._pass_on)

    def _cost(self, kept: Kept) -> float:
        return self._seconds.get(kept, _QUICK_SECONDS)

    def _answer(self, how: Callable[[Kept, Ink], Answer], kept: Kept, ink: Ink) -> Answer:
        start = perf_counter()
        try:
            # One digit is too little to share out, and BLAS's threads stall on a busy core.
            with single_threaded_blas() if ink else nullcontext():
                answer = how(kept, ink)
        except Exception as error:  # one broken model must not silence the others
            answer = Answer(kept, ink, problem=explain(error))
        if ink:
            self._seconds[kept] = perf_counter() - start
        return answer

    def _pass_on(self, news: list[Progress]) -> None:
        self.answered.emit([progress.partial for progress in news])


def _is_light(ink: Ink) -> bool:
    return not isinstance(ink, list) or len(ink) <= _MOST_QUICK_STROKES
