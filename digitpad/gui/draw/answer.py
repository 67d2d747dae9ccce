"""The answer of the model in use: its verdict, how sure it is, and each digit's probability."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from digitpad.gui.theme import GAP, PAD, TIGHT, blend, colours
from digitpad.gui.widgets.basics import Card, ElidedLabel, column, restyle, row
from digitpad.reading.digit.recogniser import Guess
from digitpad.reading.numbers.result import Reading

_DIGITS = list("0123456789")
_MOST_BARS = 12
_WORTH_WRITING = 0.005


def percent(share: float) -> str:
    """Never rounded up to certainty."""
    return f"{min(share, 0.999):.1%}"


class ProbabilityBars(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Probability of each digit")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.labels = _DIGITS
        self.shares = np.zeros(10)

    def show_shares(self, classes: np.ndarray, shares: np.ndarray) -> None:
        shown = np.sort(np.argsort(-shares, kind="stable")[:_MOST_BARS])
        self.labels, self.shares = [str(name) for name in classes[shown]], shares[shown]
        pairs = zip(self.labels, self.shares, strict=True)
        self.setAccessibleDescription(", ".join(f"{name}: {share:.0%}" for name, share in pairs))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(240, 4 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = colours(), self.fontMetrics().height() + TIGHT
        named = self.labels != _DIGITS  # or else the keys under the bars name them
        pitch = (self.width() + GAP) / max(len(self.labels), 1)
        tall = self.height() - line * (1 + named)
        centred = Qt.AlignmentFlag.AlignCenter
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(-GAP / 2, 0)
            for index, (name, share) in enumerate(zip(self.labels, self.shares, strict=True)):
                best = share > 0 and share == self.shares.max()
                track = QRectF(index * pitch + GAP / 2, line, pitch - GAP, tall)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(blend(theme.card, theme.line, 0.45))
                painter.drawRoundedRect(track, 4, 4)
                if share >= _WORTH_WRITING:
                    painter.setBrush(blend(theme.card, theme.accent, 1 if best else 0.5))
                    painter.drawRoundedRect(track.adjusted(0, (1 - share) * tall, 0, 0), 4, 4)
                painter.setPen(QColor(theme.text if best else theme.muted))
                if named:
                    painter.drawText(QRectF(index * pitch, line + tall, pitch, line), centred, name)
                if share >= _WORTH_WRITING:
                    above = QRectF((index - 0.5) * pitch, 0, 2 * pitch, line)
                    painter.drawText(above, centred, f"{min(share, 0.99):.0%}")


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
        self.certainty.setObjectName("certainty")
        self.confidence = ElidedLabel(role="muted")
        self.confidence.setObjectName("confidence")
        self.bars = ProbabilityBars()
        words = column(None, self.certainty, self.confidence, None, gap=2)
        self.add(row(self.verdict, (words, 1), gap=PAD), (self.bars, 1))
        self.body.setSpacing(TIGHT)

    def show_guess(self, guess: Guess, number: Reading | None = None) -> None:
        """`number` is given where the guess is about one digit of several."""
        self.bars.show_shares(guess.classes, guess.probabilities)
        if number is not None:
            certainty, tone = ("Sure", "good") if number.sure else ("Unsure", "caution")
            self.say(number.text, certainty, f"{percent(number.confidence)} confident", tone)
        elif guess.stages is None:
            self.say("", "Nothing to read yet", "Draw a digit, or press Example.", "muted")
        elif guess.digit is None:
            self.say("?", "Not a digit", f"{percent(guess.confidence)} likely to be none", "bad")
        else:
            certainty = "Sure" if guess.sure else "Unsure"
            if " or " in guess.verdict:
                certainty = f"U{guess.verdict[1:]}"
            confidence = f"{percent(guess.confidence)} confident"
            self.say(str(guess.digit), certainty, confidence, "good" if guess.sure else "caution")

    def say(self, verdict: str, certainty: str, detail: str, tone: str) -> None:
        self.verdict.setText(verdict)
        self.verdict.setAccessibleName(f"Answer: {verdict}")  # a name is read in place of the text
        self.certainty.setText(certainty)
        self.confidence.setText(detail)
        restyle(self.certainty, tone=tone)
