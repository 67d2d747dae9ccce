"""The answer of the model in use: its verdict, how sure it is, and each digit's probability."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLabel

from digitpad.gui.state import Kept
from digitpad.gui.theme import GAP, PAD, TIGHT, blend, colours
from digitpad.gui.widgets.basics import Card, ElidedLabel, column, plain_tip, restyle, row
from digitpad.gui.widgets.export import Drawing, Painted
from digitpad.reading.canvas_answer import Answer
from digitpad.reading.digit.recogniser import Guess, Label

MOST_BARS = 12
_CENTRED = Qt.AlignmentFlag.AlignCenter
_WORTH_WRITING = 0.005


def percent(share: float) -> str:
    """Never rounded up to certainty."""
    return f"{min(share, 0.999):.1%}"


def slide_subject(kept: Kept, guess: Guess) -> str:
    if guess.digit is None:
        return f"{kept.subject}. It sees no digit."
    return f"{kept.subject}. It answers {guess.digit}{'' if guess.sure else ', unsure'}."


class ProbabilityBars(Painted):
    """On screen the keys under the bars name them."""

    def __init__(self) -> None:
        super().__init__("Probability of each answer")
        self.labels: list[Label] = list(range(10))
        self.shares = np.zeros(10)
        self.threshold: float | None = None

    def show_shares(
        self, classes: np.ndarray, shares: np.ndarray, threshold: float | None = None
    ) -> None:
        shown = np.sort(np.argsort(-shares, kind="stable")[:MOST_BARS])
        self.labels, self.shares, self.threshold = classes[shown].tolist(), shares[shown], threshold
        pairs = zip(self.labels, self.shares, strict=True)
        self.setAccessibleDescription(", ".join(f"{name}: {share:.0%}" for name, share in pairs))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(240, 4 * self.fontMetrics().height())

    def drawing(self, room: QSize) -> Drawing:
        line = 2 * self.fontMetrics().height()
        _, paint_bars = super().drawing(room - QSize(0, line))

        def paint(painter: QPainter) -> None:
            paint_bars(painter)
            font, pitch = painter.font(), (room.width() + GAP) / len(self.labels)
            font.setPixelSize(
                line * 2 // 3 if max(map(len, map(str, self.labels))) < 4 else line // 3
            )
            painter.setFont(font)
            painter.setPen(QColor(colours().text))
            for index, name in enumerate(self.labels):
                below = QRectF(index * pitch, room.height() - line, pitch - GAP, line)
                painter.drawText(below, _CENTRED, str(name))

        return room, paint

    def paint(self, painter: QPainter, size: QSize) -> None:
        theme, line = colours(), self.fontMetrics().height() + TIGHT
        pitch, tall = (size.width() + GAP) / max(len(self.labels), 1), size.height() - line
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for index, share in enumerate(self.shares):
            best = share > 0 and share == self.shares.max()
            track = QRectF(index * pitch, line, pitch - GAP, tall)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(blend(theme.card, theme.line, 0.45))
            painter.drawRoundedRect(track, 4, 4)
            if share >= _WORTH_WRITING:
                painter.setBrush(blend(theme.card, theme.accent, 1 if best else 0.5))
                painter.drawRoundedRect(track.adjusted(0, (1 - share) * tall, 0, 0), 4, 4)
                painter.setPen(QColor(theme.text if best else theme.muted))
                above = QRectF(track.center().x() - pitch, 0, 2 * pitch, line)
                painter.drawText(above, _CENTRED, f"{min(share, 0.99):.0%}")
        if self.threshold is not None:
            level = line + (1 - self.threshold) * tall
            painter.setPen(QPen(QColor(theme.good), 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(0, level, size.width(), level))


class _Verdict(QLabel):
    """As large as fits: a long number shrinks, and never widens the window."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("verdict")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", "huge")

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        wide = min(metrics.size(0, self.text()).width(), 6 * metrics.horizontalAdvance("0"))
        return QSize(wide, metrics.ascent() + TIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.fontMetrics().size(0, self.text())
        lines = self.text().count("\n") + 1
        scale = min(1 / lines, self.width() / max(size.width(), 1))
        with QPainter(self) as painter:
            painter.scale(scale, scale)
            area = QRectF(0, 0, self.width() / scale, self.height() / scale)
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
            painter.drawText(area, flags, self.text())


class AnswerCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self.verdict = _Verdict()
        self.certainty = ElidedLabel(role="large")
        self.confidence, self.reason = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        for name in ("certainty", "confidence", "reason"):
            getattr(self, name).setObjectName(name)
        self.bars = ProbabilityBars()
        words = column(None, self.certainty, self.confidence, self.reason, None, gap=0)
        self.add(row(self.verdict, (words, 1), gap=PAD), (self.bars, 1))
        self.body.setSpacing(TIGHT)

    @property
    def sentence(self) -> str:
        """All that it says, on one line."""
        parts = self.certainty, self.confidence, self.reason
        return " · ".join(filter(None, (each.text().rstrip(".") for each in parts)))

    def show_answer(self, answer: Answer) -> None:
        guess, classes = answer.guess, answer.model.classes[answer.model.is_answer]
        if guess is None:
            self.bars.show_shares(classes, np.zeros(len(classes)))
            self.say("", "No answer", answer.problem, "bad")
            return
        self.bars.show_shares(classes, guess.probabilities, guess.threshold)
        confident = f"{percent(guess.confidence)} confident"
        if reading := answer.reading:
            doubts, count = sum(not each.sure for each in reading.numbers), len(reading.numbers)
            certainty = f"Unsure of {doubts} of {count}" if 0 < doubts < count else "Unsure"
            certainty, tone = ("Sure", "good") if reading.sure else (certainty, "caution")
            reason = _lesson_note(guess) or _doubt_note(answer)
            self.say(
                reading.text, certainty, f"{percent(reading.confidence)} confident", tone, reason
            )
        elif guess.stages is None:
            self.say("", "Nothing to read yet", "Draw a digit, or press Example.", "muted")
        elif guess.digit is None:
            self.say("?", "Not a digit", f"{percent(guess.confidence)} likely to be none", "bad")
        else:
            certainty, tone = ("Sure", "good") if guess.sure else ("Unsure", "caution")
            if " or " in guess.verdict and not guess.sure:
                certainty = f"U{guess.verdict[1:]}"
            self.say(str(guess.digit), certainty, confident, tone, guess.reason)
            if note := _lesson_note(guess):
                self.say(str(guess.digit), certainty, f"{confident}. {guess.reason}", tone, note)
        restyle(self.reason, tone="caution" if guess.lesson else "")

    def say(self, verdict: str, certainty: str, detail: str, tone: str, reason: str = "") -> None:
        self.verdict.setText(verdict)
        self.verdict.setAccessibleName(f"Answer: {verdict}")  # a name is read in place of the text
        self.certainty.setText(certainty)
        for line, text in (self.confidence, detail), (self.reason, reason):
            line.setText(text)
            line.setToolTip(plain_tip(text))
        restyle(self.certainty, tone=tone)


def _lesson_note(guess: Guess) -> str:
    if guess.untaught is None:
        return ""
    without = f"{'a sure ' * guess.untaught.sure}{guess.untaught.verdict}"
    return f"Your lesson decided this {guess.digit}. Without it: {without}."


def _doubt_note(answer: Answer) -> str:
    """The other ways to read the picked number or, if that is sure, the first one that is not."""
    numbers = [answer.number, *(answer.reading.numbers if answer.reading else ())]
    number = next((each for each in numbers if each and not each.sure), None)
    if number is None:
        return ""
    others = [each for each in number.alternatives if each.text != number.text][:2]
    named = [
        f"{each.text or 'no number'} ({each.probability:.0%})"
        for each in others
        if each.probability >= _WORTH_WRITING
    ]
    return f"{number.text} may be {' or '.join(named)}." if named else f"Check the {number.text}."
