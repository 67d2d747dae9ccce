"""Putting ink to the models, so that a slow one never holds up the pen."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from time import perf_counter, sleep
from typing import TypeGuard
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.core.progress import Progress, Watch
from digitpad.core.threads import single_threaded_blas
from digitpad.gui.draw.guessing import Answer, Ink, one_digit, whole_number
from digitpad.gui.jobs import Lane, explain
from digitpad.gui.state import AppState, Kept
from digitpad.ink.strokes import Strokes
from digitpad.reading.read import read

_QUICK_SECONDS = 0.016  # one frame
_RIGHT_OF_WAY_SECONDS = 0.04  # time enough to answer and to paint the answer
_OTHERS_SECONDS = 0.3  # between the other models' answers, while the pen is down
_MOST_QUICK_STROKES = 8  # a longer number takes more than a frame with any model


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
        self._others_asked = 0.0

    @property
    def reading(self) -> bool:
        return self._first.busy

    def ask(self, ink: Ink, place: int = -1, *, pen_down: bool = False) -> None:
        self._first.clear()
        if (kept := self._state.current) is None:
            return
        if pen_down:
            how = one_digit if _is_tall(ink) and len(ink) <= 2 else partial(whole_number, place)
            self._first.add(lambda watch: self._answer(how, kept, ink), self._follow_pen)
            return
        reader = partial(self._answer, partial(whole_number, place), kept, ink)
        quick = kept.built_in or self._cost(kept) < _QUICK_SECONDS
        at_once = not ink or (quick and _is_light(ink))
        if at_once and ink:
            self._others.clear()
            for job in self._state.jobs.running:  # each would take turns at the interpreter
                job.rest(_RIGHT_OF_WAY_SECONDS)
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
        answer = self._answer(one_digit, kept, ink) if _is_tall(ink) else None
        return answer if answer and answer.guess and answer.guess.sure else None

    def _follow_pen(self, first: Answer) -> None:
        if perf_counter() - self._others_asked < _OTHERS_SECONDS:
            self.read.emit(first)
        else:
            self._ask_others(first)

    def _ask_others(self, first: Answer) -> None:
        self._others.clear()
        self._others_asked = perf_counter()
        self.read.emit(first)
        others = sorted(
            (each for each in self._state.models if each is not first.kept), key=self._cost
        )

        def work(watch: Watch) -> None:
            for kept in others:
                watch(Progress("Asking", 0, partial=self._answer(one_digit, kept, first.ink)))

        if not first.ink:
            self.answered.emit([one_digit(kept, []) for kept in others])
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


def _is_tall(ink: Ink) -> TypeGuard[Strokes]:
    """Whether it is strokes in the shape of one digit."""
    if not isinstance(ink, list) or not ink:
        return False
    width, height = np.ptp(np.concatenate(ink), axis=0)
    return bool(width <= height)


def _is_light(ink: Ink) -> bool:
    return not isinstance(ink, list) or len(ink) <= _MOST_QUICK_STROKES
