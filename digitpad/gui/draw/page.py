"""The Draw page."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence

from digitpad.gui.draw.answer import AnswerCard
from digitpad.gui.draw.asking import Answer, Asker, Ink
from digitpad.gui.draw.canvas import Canvas
from digitpad.gui.draw.examples import example
from digitpad.gui.draw.stages import StagesView, describe_shift
from digitpad.gui.page import Page
from digitpad.gui.state import AppState, Digit, Kept
from digitpad.gui.theme import PAD
from digitpad.gui.widgets.basics import Card, ElidedLabel, action_button, button, column, row
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.table import TableView
from digitpad.lab.figures import Cell, Table

_WHILE_DRAWING_MS = 50
_STAGES_NOTE = "Ink is redrawn like the model's training digits, so size and place do not count."


class DrawPage(Page):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.canvas = Canvas()
        self.stages = StagesView(self.canvas)
        self.answer = AnswerCard()
        self.models = TableView(bars=2)
        self.asker = Asker(state, self)
        self.answers: dict[Kept, Answer] = {}
        self._rng = np.random.default_rng()
        self._examples: list[int] = []
        self._caption, self._shift = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        self._models_card = FigureCard(state, "Every model", self.models)
        self._soon = QTimer(self, singleShot=True, interval=_WHILE_DRAWING_MS)
        self._lay_out()
        self._soon.timeout.connect(self._ask)
        self.canvas.inked.connect(lambda: self._soon.isActive() or self._soon.start())
        self.canvas.changed.connect(self._ask)
        self.asker.answered.connect(self._show_answers)
        self.models.row_selected.connect(lambda index: state.choose(state.models[index]))
        state.models_changed.connect(self._ask)
        state.current_changed.connect(self._ask)
        state.digit_opened.connect(self.canvas.show_content)
        self._ask()

    def ink(self) -> Ink:
        content = self.canvas.content
        return content if isinstance(content, Digit) else self.canvas.strokes()

    def show_example(self) -> None:
        self._examples = self._examples or self._rng.permutation(10).tolist()
        self.canvas.show_content(example(self._examples.pop(), self._rng))

    def _lay_out(self) -> None:
        keys = QKeySequence.StandardKey
        self._undo = self.command("Undo", keys.Undo, self.canvas.undo)
        self._redo = self.command("Redo", keys.Redo, self.canvas.redo)
        self._clear = self.command("Clear", "Del; Backspace", self.canvas.clear)
        show = self.command("Example", "E", self.show_example, "Draw an example for me")
        self.command("Copy the answers", "Ctrl+Shift+C", self._models_card.copy)
        self.command("Save the answers…", keys.Save, self._models_card.save)
        edits = [action_button(action) for action in (self._clear, self._undo, self._redo)]
        tools = row(*edits, (self._caption, 1), action_button(show))
        stages = Card("What the model sees", (self.stages, 1), self._shift)
        self._train = button("Train a model of your own to compare", None, "quiet")
        self._train.clicked.connect(lambda: self.state.show_page("Train"))
        self._models_card.add(row(None, self._train, None))
        left = column((Card("", (self.canvas, 1), tools), 16), (stages, 9), gap=PAD)
        right = column((self.answer, 1), (self._models_card, 1), gap=PAD)
        self.setLayout(row((left, 4), (right, 3), gap=PAD))

    def _ask(self) -> None:
        self._soon.stop()
        content = self.canvas.content
        self._undo.setEnabled(self.canvas.can_undo)
        self._redo.setEnabled(self.canvas.can_redo)
        self._clear.setEnabled(bool(content))
        self._caption.setText(content.caption if isinstance(content, Digit) else "")
        self._train.setVisible(len(self.state.models) < 2)
        if self.state.current is None:
            self.answer.say("", "No model", "Train one on the Train page.", "muted")
            self._show_answers([])
        self.asker.ask(self.ink())

    def _show_answers(self, answers: list[Answer]) -> None:
        models, current = self.state.models, self.state.current
        fresh = self.answers | {answer.kept: answer for answer in answers}
        self.answers = {kept: fresh[kept] for kept in models if kept in fresh}
        for answer in answers:
            if answer.kept is current:
                self._show_current(answer)
        rows = [[kept.name, *_summary(self.answers.get(kept))] for kept in models]
        columns, formats = ("Model", "Answer", "Confidence"), ("", "", ".1%")
        self._models_card.show_figure(Table("Every model", columns, rows, formats))
        self.models.select(models.index(current) if current in models else -1)

    def _show_current(self, answer: Answer) -> None:
        model, guess = answer.kept.model, answer.guess
        if guess is None:
            self.answer.say("", "No answer", answer.problem, "bad")
            self.answer.bars.show_shares(model.classes, np.zeros(len(model.classes)))
        else:
            self.answer.show_guess(guess)
        stages = guess.stages if guess else None
        self.stages.show_stages(stages, model.framing)
        self._shift.setText(describe_shift(stages, model.framing) if stages else _STAGES_NOTE)


def _summary(answer: Answer | None) -> tuple[Cell, Cell]:
    if answer is None or answer.guess is None:
        return ("no answer" if answer else None), None
    guess = answer.guess
    return (guess.verdict, min(guess.confidence, 0.999)) if guess.stages else (None, None)
