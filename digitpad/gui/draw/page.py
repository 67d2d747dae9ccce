"""The Draw page."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QCheckBox, QMenu

from digitpad.gui.draw.answer import AnswerCard
from digitpad.gui.draw.canvas import Canvas
from digitpad.gui.draw.examples import example
from digitpad.gui.draw.inside_card import InsideCard
from digitpad.gui.draw.insight import InsightCard
from digitpad.gui.draw.lesson_panel import TeachingPanel
from digitpad.gui.draw.scheduler import Scheduler
from digitpad.gui.draw.stages import StagesView, describe_shift
from digitpad.gui.page import Page
from digitpad.gui.state import AppState, Kept
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import Card, ElidedLabel, action_button, button, plain_tip, row
from digitpad.gui.widgets.export import Picture, Slide
from digitpad.gui.widgets.split import one_above_another, set_shares, side_by_side
from digitpad.ink.strokes import Strokes
from digitpad.reading.canvas_answer import Answer, digit_places
from digitpad.reading.digit.canvas_ink import Digit, Ink, Uncentred

_WHILE_DRAWING_MS = 60
_CENTRING_TIP = "Turn this off and draw to one side, to see why centring matters (C)."
_INSIDE_TIP = "Watch the model at work on your drawing"
_STAGES_NOTE = "Ink is redrawn like the model's training digits. Turn centring off to see why."


class DrawPage(Page):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.canvas = Canvas()
        self.stages = StagesView(self.canvas)
        self.answer = AnswerCard()
        self.insight = InsightCard(state)
        self.inside = InsideCard(state)
        self.centring = QCheckBox("Centre the ink")
        self.centring.setChecked(True)
        self.centring.setToolTip(plain_tip(_CENTRING_TIP))
        self.scheduler = Scheduler(state, self)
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
        self.scheduler.read.connect(self._show_answer)
        self.scheduler.answered.connect(self.insight.show_answers)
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

    def look_inside(self, opened: bool) -> None:
        """The inside needs the larger side, so the answer moves under the canvas meanwhile."""
        if opened:
            self._left.addWidget(self.answer)
        else:
            self._right.insertWidget(0, self.answer)
        self._stages_card.setHidden(opened)
        self.insight.setHidden(opened)
        self.inside.setVisible(opened)
        self.inside_button.setChecked(opened)
        set_shares(self._both, *((3, 5) if opened else (4, 3)))
        set_shares(self._left, *((3, 0, 2) if opened else (16, 9)))
        set_shares(self._right, 1, 1, 1)
        if self._shown and self.state.current:
            self._show_beside(self.state.current, self._shown)

    def slide(self, part: str) -> Slide:
        """Of the "canvas", the "stages" or the "bars"."""
        model = self.state.current.subject if self.state.current else ""
        verdict, said = " / ".join(self.answer.verdict.text().split("\n")), self.answer.sentence
        if part == "stages":
            return Slide(
                self.stages, self.font(), self._stages_card.title.text(), model, self._shift.text()
            )
        view = self.canvas if part == "canvas" else self.answer.bars
        return Slide(view, self.font(), f"The answer: {verdict or 'none yet'}", model, said)

    def _lay_out(self) -> None:
        keys = QKeySequence.StandardKey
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
            self.command(f"Show {text}", key, partial(self._show_insight, index))
        look = self.command(
            "Look inside", "I", lambda: self.look_inside(self.inside.isHidden()), _INSIDE_TIP
        )
        self.command("Next view of the inside", "K", self._next_inside_view)
        self.command("Play or pause the spikes", "P", self.inside.play)
        self.separate()
        self.command("Copy the answer", "Ctrl+Shift+C", self._copy_answer)
        self.command("Save the table or figure…", keys.Save, self._save_figure)
        self.slides_button = button("Slide ▾", role="quiet", tip="Save a part of this page")
        self.slides_button.setMenu(slides := QMenu(self))
        for part, key in ("canvas", "Ctrl+D"), ("stages", "Ctrl+G"), ("bars", "Ctrl+B"):
            slides.addAction(
                self.command(f"Save the {part}…", key, partial(self._save_slide, part))
            )
        self.inside_button = action_button(look)
        self.inside_button.setCheckable(True)
        self.answer.add(self.teaching)
        edits = [action_button(action) for action in (self._clear, self._undo, self._redo)]
        tools = row(
            *edits, (self._caption, 1), self.slides_button, action_button(show), self.inside_button
        )
        self._stages_card = Card("", (self.stages, 1), self._shift)
        self._stages_card.header.addWidget(self.centring)
        self._left = one_above_another(
            (Card("", (self.canvas, 1), tools), 1), (self._stages_card, 1)
        )
        self._right = one_above_another((self.answer, 1), (self.insight, 1), (self.inside, 1))
        self._both = side_by_side((self._left, 1), (self._right, 1))
        self.setLayout(row(self._both))
        self.look_inside(False)

    def _show_insight(self, tab: int) -> None:
        if not self.inside.isHidden():
            self.look_inside(False)
        self.insight.tabs.setCurrentIndex(tab)

    def _next_inside_view(self) -> None:
        tabs = self.inside.tabs
        if self.inside.isHidden():
            self.look_inside(True)
        elif tabs.count():
            tabs.setCurrentIndex((tabs.currentIndex() + 1) % tabs.count())

    def _save_figure(self) -> None:
        (self.insight if self.inside.isHidden() else self.inside).save()

    def _save_slide(self, part: str) -> None:
        if path := dialogs.save_path(self, "Save", part, Picture.file_kinds):
            self.state.save_with(self.slide(part).save, path)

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
        if self._shown and self._shown.reading:
            places = digit_places(self._shown.reading)
            self._pick(places[(places.index(self._shown.place) + step) % len(places)])

    def _follow_pen(self) -> None:
        if self.scheduler.reading:
            self._soon.start()
        else:
            self.scheduler.ask(self._ink(), pen_down=True)

    def _ask(self) -> None:
        self._soon.stop()
        self._undo.setEnabled(self.canvas.can_undo)
        self._redo.setEnabled(self.canvas.can_redo)
        self._clear.setEnabled(bool(self.canvas.content))
        self._shown = None  # until the new answer comes, there is no telling what a key would teach
        if self.state.current is None:
            self.answer.say("", "No model", "Train one on the Train page.", "muted")
        self.scheduler.ask(self._ink(), self._place)

    def _show_answer(self, kept: Kept, answer: Answer) -> None:
        self._shown = answer
        model, guess, number = answer.model, answer.guess, answer.reading
        self.answer.show_answer(answer)
        self.teaching.label_keys.show_labels(
            self.answer.bars.labels, model.classes[model.is_answer].tolist()
        )
        self.state.drawing = self._chosen_strokes() or self.state.drawing
        stages = guess.stages if guess else None
        centring = not isinstance(answer.ink, Uncentred)
        self.stages.show_stages(stages, model.framing, centring)
        shift = describe_shift(stages, model.framing, centring) if stages else _STAGES_NOTE
        if centred := answer.centred:
            shift += f" Centred, it is {'a sure ' * centred.sure}{centred.verdict}."
        self._shift.setText(shift)
        self.canvas.show_boxes(number, answer.place)
        which = f" of the {number.characters[answer.place].text}" if number else ""
        self._stages_card.describe(f"What the model sees{which}")
        hint = "Click a digit to look at it." if number else ""
        self._caption.setText(answer.ink.caption if isinstance(answer.ink, Digit) else hint)
        self.teaching.refresh()
        self._show_beside(kept, answer)

    def _show_beside(self, kept: Kept, answer: Answer) -> None:
        if self.inside.isHidden():
            self.insight.show_first(kept, answer, final=not self.canvas.pen_down)
        else:
            self.inside.show_answer(kept, answer)
