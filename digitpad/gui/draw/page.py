"""The Draw page."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QCheckBox

from digitpad.gui.draw.answer import AnswerCard
from digitpad.gui.draw.canvas import Canvas
from digitpad.gui.draw.examples import example
from digitpad.gui.draw.guessing import Answer, Ink, Uncentred
from digitpad.gui.draw.insight import InsightCard
from digitpad.gui.draw.lesson_panel import TeachingPanel
from digitpad.gui.draw.scheduler import Asker
from digitpad.gui.draw.stages import StagesView, describe_shift
from digitpad.gui.page import Page
from digitpad.gui.state import AppState, Digit
from digitpad.gui.widgets.basics import Card, ElidedLabel, action_button, plain_tip, row
from digitpad.gui.widgets.split import one_above_another, side_by_side
from digitpad.ink.strokes import Strokes

_WHILE_DRAWING_MS = 60
_CENTRING_TIP = "Turn this off and draw to one side, to see why centring matters (C)."
_STAGES_NOTE = "Ink is redrawn like the model's training digits. Turn centring off to see why."


class DrawPage(Page):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.canvas = Canvas()
        self.stages = StagesView(self.canvas)
        self.answer = AnswerCard()
        self.insight = InsightCard(state)
        self.centring = QCheckBox("Centre the ink")
        self.centring.setChecked(True)
        self.centring.setToolTip(plain_tip(_CENTRING_TIP))
        self.asker = Asker(state, self)
        self._shown: Answer | None = None
        self._place = -1  # the digit of a number that the user has picked
        self._rng = np.random.default_rng()
        self._examples: list[int] = []
        self._caption, self._shift = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        self._shift.setObjectName("shift")
        self._soon = QTimer(self, singleShot=True, interval=_WHILE_DRAWING_MS)
        self._lay_out()
        self._soon.timeout.connect(self._follow_pen)
        self.canvas.inked.connect(lambda: self._soon.isActive() or self._soon.start())
        self.canvas.changed.connect(partial(self._pick, -1))
        self.canvas.picked.connect(self._pick)
        self.asker.read.connect(self._show_answer)
        self.asker.answered.connect(self.insight.show_answers)
        self.teaching.changed.connect(partial(self.centring.setChecked, True))
        for change in (state.models_changed, state.current_changed, self.teaching.changed):
            change.connect(self._ask)
        self.centring.toggled.connect(lambda: self._ask())
        state.digit_opened.connect(self.canvas.show_content)
        self._ask()
        self.setFocusProxy(self.canvas)

    def show_example(self) -> None:
        self._examples = self._examples or self._rng.permutation(10).tolist()
        self.canvas.show_content(example(self._examples.pop(), self._rng))

    def _lay_out(self) -> None:
        keys, tabs = QKeySequence.StandardKey, self.insight.tabs
        self._undo = self.command("Undo", keys.Undo, self.canvas.undo)
        self._redo = self.command("Redo", keys.Redo, self.canvas.redo)
        self._clear = self.command("Clear", "Del; Backspace", self.canvas.clear)
        show = self.command("Example", "E", self.show_example, "Draw an example for me")
        self.separate()
        self.command("Previous digit of the number", ",", partial(self._step, -1))
        self.command("Next digit of the number", ".", partial(self._step, 1))
        centre = self.command("Centre the ink", "C", self.centring.toggle)
        centre.setCheckable(True)
        centre.setChecked(True)
        self.centring.toggled.connect(centre.setChecked)
        self.separate()
        self.teaching = TeachingPanel(self, self.canvas, self._chosen_strokes)
        self.separate()
        for index, (text, key) in enumerate(
            [("every model", "M"), ("why", "W"), ("similar digits", "S")]
        ):
            self.command(f"Show {text}", key, partial(tabs.setCurrentIndex, index))
        self.command("Show the spikes", "K", self.insight.show_spikes, "Of a spiking model")
        self.separate()
        self.command("Copy the answer", "Ctrl+Shift+C", self._copy_answer)
        self.command("Save the table or figure…", keys.Save, self.insight.save)
        self.answer.add(self.teaching)
        edits = [action_button(action) for action in (self._clear, self._undo, self._redo)]
        tools = row(*edits, (self._caption, 1), action_button(show))
        self._stages_card = Card("", (self.stages, 1), self._shift)
        self._stages_card.header.addWidget(self.centring)
        left = one_above_another((Card("", (self.canvas, 1), tools), 16), (self._stages_card, 9))
        right = one_above_another((self.answer, 1), (self.insight, 1))
        self.setLayout(row(side_by_side((left, 4), (right, 3))))

    def _ink(self) -> Ink:
        if isinstance(self.canvas.content, Digit):
            return self.canvas.content
        strokes = self.canvas.strokes()
        return Uncentred(strokes) if strokes and not self.centring.isChecked() else strokes

    def _chosen_strokes(self) -> Strokes:
        """A lesson is always centred, however its ink is shown."""
        ink = self._shown.ink if self._shown else None
        return ink.strokes if isinstance(ink, Uncentred) else ink if isinstance(ink, list) else []

    def _copy_answer(self) -> None:
        QGuiApplication.clipboard().setText(self.answer.verdict.text())

    def _pick(self, place: int) -> None:
        self._place = place
        self._ask()

    def _step(self, step: int) -> None:
        if self._shown and self._shown.number:
            places = [at for at, each in enumerate(self._shown.number.characters) if each.strokes]
            self._pick(places[(places.index(self._shown.place) + step) % len(places)])

    def _follow_pen(self) -> None:
        if self.asker.reading:
            self._soon.start()
        else:
            self.asker.ask(self._ink(), pen_down=True)

    def _ask(self) -> None:
        self._soon.stop()
        self._undo.setEnabled(self.canvas.can_undo)
        self._redo.setEnabled(self.canvas.can_redo)
        self._clear.setEnabled(bool(self.canvas.content))
        self._shown = None  # until the new answer comes, there is no telling what a key would teach
        if self.state.current is None:
            self.answer.say("", "No model", "Train one on the Train page.", "muted")
        self.asker.ask(self._ink(), self._place)

    def _show_answer(self, answer: Answer) -> None:
        self._shown = answer
        model, guess, number = answer.kept.model, answer.guess, answer.number
        if guess is None:
            self.answer.say("", "No answer", answer.problem, "bad")
            self.answer.bars.show_shares(model.classes, np.zeros(len(model.classes)))
        else:
            self.answer.show_guess(guess, number)
        stages = guess.stages if guess else None
        centring = not isinstance(answer.ink, Uncentred)
        self.stages.show_stages(stages, model.framing, centring)
        shift = describe_shift(stages, model.framing, centring) if stages else _STAGES_NOTE
        if centred := answer.centred:
            shift += f" Centred, it is {'a sure ' * centred.sure}{centred.verdict}."
        self._shift.setText(shift)
        self.canvas.show_boxes(number.characters if number else (), answer.place)
        which = f" of the {number.characters[answer.place].text}" if number else ""
        self._stages_card.describe(f"What the model sees{which}")
        hint = "Click a digit to look at it." if number else ""
        self._caption.setText(answer.ink.caption if isinstance(answer.ink, Digit) else hint)
        self.teaching.refresh()
        self.insight.show_first(answer, self.canvas.drawing)
