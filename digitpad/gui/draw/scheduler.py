"""Putting ink to the models, so that a slow one never holds up the pen."""

from collections.abc import Callable
from functools import partial
from time import perf_counter, sleep
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.core.progress import Progress, Watch
from digitpad.gui.jobs import Lane, explain
from digitpad.gui.state import AppState, Kept
from digitpad.model.model import Model
from digitpad.reading.canvas_answer import Answer, one_digit, whole_reading
from digitpad.reading.digit.canvas_ink import Ink
from digitpad.reading.read import read

_FRAME_SECONDS = 0.016
_RIGHT_OF_WAY_SECONDS = 0.04  # time enough to answer and to paint the answer
_OTHERS_SECONDS = 0.3  # between the other models' answers, while the pen is down
_WIDEST_DIGIT, _MOST_STROKES = 1.1, 3  # its width in heights, and the strokes that it takes


def warm_up(watch: Watch) -> None:
    """Load the number reader, so that the first number does not wait for it."""
    read([[(0, 0), (6, 0), (2, 10)], [(9, 0), (15, 0), (11, 10)]])


class Scheduler(QObject):
    """The model in use answers first, and then the others.

    Only a quick model's guess at one digit is made on the GUI thread. The number reader, whose
    time depends on the ink, always has a thread of its own.
    """

    read = Signal(object, object)  # the Kept in use, and its Answer
    answered = Signal(object)  # a list of such pairs for the others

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
        is_digit = place < 0 and _is_like_one_digit(ink)
        reader = partial(whole_reading, place=place)
        if pen_down:
            work = partial(self._answer, one_digit if is_digit else reader, kept, ink)
            self._first.add(lambda watch: work(), partial(self._follow_pen, kept))
            return
        if not ink:
            self._ask_others(kept, self._answer(one_digit, kept, ink))
            return
        if is_digit and self._cost(kept) < _FRAME_SECONDS:
            self._others.clear()
            for job in self._state.jobs.running:  # each would take turns at the interpreter
                job.rest(_RIGHT_OF_WAY_SECONDS)
            self.read.emit(kept, self._answer(one_digit, kept, ink))
            self._first.add(lambda watch: sleep(_FRAME_SECONDS))  # that is painted first
        elif is_digit:
            guess = partial(self._answer, one_digit, kept, ink)
            self._first.add(lambda watch: guess(), partial(self.read.emit, kept))
        work = partial(self._answer, reader, kept, ink)
        self._first.add(lambda watch: work(), partial(self._ask_others, kept))

    def _follow_pen(self, kept: Kept, first: Answer) -> None:
        if perf_counter() - self._others_asked < _OTHERS_SECONDS:
            self.read.emit(kept, first)
        else:
            self._ask_others(kept, first)

    def _ask_others(self, asked: Kept, first: Answer) -> None:
        self._others.clear()
        self._others_asked = perf_counter()
        self.read.emit(asked, first)
        others = sorted((each for each in self._state.models if each is not asked), key=self._cost)

        def work(watch: Watch) -> None:
            for kept in others:
                answer = self._answer(one_digit, kept, first.ink)
                watch(Progress("Asking", 0, partial=(kept, answer)))

        if not first.ink:
            self.answered.emit([(kept, self._answer(one_digit, kept, [])) for kept in others])
        elif others:
            self._others.add(work, news=self._pass_on)

    def _cost(self, kept: Kept) -> float:
        """Of its last guess at one digit. Until there has been one, it is taken to be slow."""
        return 0 if kept.built_in else self._seconds.get(kept, _FRAME_SECONDS)

    def _answer(self, how: Callable[[Model, Ink], Answer], kept: Kept, ink: Ink) -> Answer:
        start = perf_counter()
        try:
            answer = how(kept.model, ink)
        except Exception as error:  # one broken model must not silence the others
            answer = Answer(kept.model, ink, problem=explain(error))
        if ink and how is one_digit:
            self._seconds[kept] = perf_counter() - start
        return answer

    def _pass_on(self, news: list[Progress]) -> None:
        self.answered.emit([progress.partial for progress in news])


def _is_like_one_digit(ink: Ink) -> bool:
    if not isinstance(ink, list) or not ink:
        return True
    width, height = np.ptp(np.concatenate(ink), axis=0)
    return len(ink) <= _MOST_STROKES and bool(width <= _WIDEST_DIGIT * height)
