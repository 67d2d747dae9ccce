"""Putting ink to the models, so that a slow one never holds up the pen."""

from collections.abc import Callable
from dataclasses import dataclass
from time import thread_time
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from digitpad.core.progress import Progress, Watch
from digitpad.gui.jobs import Lane, explain
from digitpad.gui.state import AppState, Digit, Kept
from digitpad.ink.strokes import Strokes
from digitpad.lab.model import Model
from digitpad.reading.digit import Guess, recognise, recognise_picture

Ink = Strokes | Digit

_QUICK_SECONDS = 0.008  # half a frame


@dataclass(frozen=True)
class Answer:
    kept: Kept
    guess: Guess | None
    problem: str = ""  # why there is no guess


def guess_of(model: Model, ink: Ink) -> Guess:
    return recognise_picture(ink.image, model) if isinstance(ink, Digit) else recognise(ink, model)


class Asker(QObject):
    """The model in use answers at once if it is known to be quick; the rest answer from a job."""

    answered = Signal(object)  # a list of Answer

    def __init__(self, state: AppState, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._lane = Lane(state.jobs)
        self._seconds: WeakKeyDictionary[Kept, float] = WeakKeyDictionary()

    @property
    def busy(self) -> bool:
        return self._lane.busy

    def ask(self, ink: Ink) -> None:
        current = self._state.current
        self._lane.clear()
        waiting = sorted(
            self._state.models, key=lambda kept: (kept is not current, self._cost(kept))
        )
        if not ink:
            self.answered.emit([Answer(kept, guess_of(kept.model, ink)) for kept in waiting])
            return
        if waiting and (waiting[0].built_in or self._cost(waiting[0]) < _QUICK_SECONDS):
            self.answered.emit([self._answer(waiting.pop(0), ink)])
        if waiting:
            self._lane.add(self._asking(waiting, ink), news=self._pass_on)

    def _asking(self, models: list[Kept], ink: Ink) -> Callable[[Watch], None]:
        def work(watch: Watch) -> None:
            for kept in models:
                watch(Progress("Asking", 0, partial=self._answer(kept, ink)))

        return work

    def _cost(self, kept: Kept) -> float:
        return self._seconds.get(kept, _QUICK_SECONDS)

    def _answer(self, kept: Kept, ink: Ink) -> Answer:
        start = thread_time()
        try:
            answer = Answer(kept, guess_of(kept.model, ink))
        except Exception as error:  # one broken model must not silence the others
            answer = Answer(kept, None, explain(error))
        self._seconds[kept] = thread_time() - start
        return answer

    def _pass_on(self, news: list[Progress]) -> None:
        self.answered.emit([progress.partial for progress in news])
