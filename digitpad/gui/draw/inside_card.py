"""The model in use at work on the drawing, in whatever figures its algorithm gives."""

from functools import partial

import numpy as np

from digitpad.core.figures import Inside
from digitpad.core.progress import Watch
from digitpad.core.threads import single_threaded_blas
from digitpad.gui.draw.answer import slide_subject
from digitpad.gui.jobs import Lane, explain
from digitpad.gui.state import AppState, Kept
from digitpad.gui.widgets.evidence_view import EvidenceView
from digitpad.gui.widgets.figure_card import FigureTabs, Tab
from digitpad.gui.widgets.race_view import RaceView
from digitpad.model.model import Model
from digitpad.reading.canvas_answer import Answer
from digitpad.reading.digit.recogniser import Guess
from digitpad.reading.explaining import inside


class InsideCard(FigureTabs):
    """Its figures are worked out in a thread, so that the answer never waits for them."""

    def __init__(self, state: AppState) -> None:
        self._evidence = EvidenceView()
        super().__init__(state, "Inside", self._evidence)
        self._lane = Lane(state.jobs)
        self._asked: tuple[Model, bytes] | None = None

    def show_answer(self, kept: Kept, answer: Answer) -> None:
        model, guess = answer.model, answer.guess
        if guess is None or guess.stages is None:
            self._asked = None
            self._lane.clear()
            if answer.problem:
                self._show_words("No answer", answer.problem)
            else:
                self._show_words("Draw a digit", "The model's working will follow your pen.")
            return
        self.subject = slide_subject(kept, guess)
        if (asked := (model, guess.stages.grid.tobytes())) == self._asked:
            return
        self._asked, show = asked, partial(self._show, model, guess.stages.grid)
        self._lane.replace(partial(_worked_out, guess, model), show)

    def play(self) -> None:
        if isinstance(self.view, RaceView):
            self.view.toggle()

    def _show(self, model: Model, grid: np.ndarray, found: list[Inside] | str) -> None:
        if isinstance(found, str):
            self._show_words("Nothing to show", found)
        elif found:
            self._evidence.sample = grid
            self.show_tabs([Tab(figure) for figure in found])
        else:
            why = "Close this, and try Why and Similar, which work with any model."
            self._show_words(f"{model.algorithm.title} does not show its working", why)

    def _show_words(self, title: str, text: str) -> None:
        self.empty.describe(title, text)
        self.show_tabs([])


def _worked_out(guess: Guess, model: Model, watch: Watch) -> list[Inside] | str:
    try:
        with single_threaded_blas():
            return inside(guess, model)
    except Exception as error:  # it may be the user's own code, and is asked at every stroke
        return explain(error)
