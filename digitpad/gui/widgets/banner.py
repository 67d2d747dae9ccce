"""Messages inside the window. They float over the page, so that nothing moves under the pen."""

import math
from time import monotonic

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QFrame, QWidget

from digitpad.gui.theme import GAP, PAD
from digitpad.gui.widgets.basics import icon_button, label, restyle, row

_NEWS_MS = 5000
_TOGETHER_SECONDS = 1  # errors this close are both shown, as nobody has read the first yet
_LONGEST = 900  # letters
_WIDEST = 40  # letters M


class Banner(QFrame):
    """News fades by itself. An error stays until it is dismissed."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self._complained = -math.inf
        self.text = label(wrap=True)
        self.text.setObjectName("message")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._kind = label(role="heading")
        self.setLayout(row(self._kind, (self.text, 1), icon_button("close", "Dismiss", self.hide)))
        self._timer = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._timer.timeout.connect(self.hide)
        escape = QShortcut(Qt.Key.Key_Escape, self)
        escape.activated.connect(self.hide)
        escape.activatedAmbiguously.connect(self.hide)  # a page may use the key as well
        if layout := self.layout():
            layout.setContentsMargins(PAD, GAP, GAP, GAP)
        self.hide()

    def announce(self, text: str, error: bool) -> None:
        if (
            error
            and monotonic() - self._complained < _TOGETHER_SECONDS
            and self.isVisibleTo(self._over)
        ):
            text = self.text.text() if text in self.text.text() else f"{self.text.text()} {text}"
        self._complained = monotonic() if error else -math.inf
        self.text.setText(text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…")
        self.setAccessibleName(text)
        self._kind.setText("Problem")
        self._kind.setVisible(error)
        restyle(self._kind, tone="bad")
        restyle(self, role="error" if error else "news")
        if error:
            self._timer.stop()
        else:
            self._timer.start()
        self._over.installEventFilter(self)
        self.show()
        self.raise_()
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        wanted = self.text.fontMetrics().horizontalAdvance(self.text.text()) + 12 * PAD
        width = min(
            wanted,
            _WIDEST * self.text.fontMetrics().horizontalAdvance("M") + 4 * PAD,
            self._over.width() - 4 * PAD,
        )
        height = self.heightForWidth(width)
        top = self._over.height() - height - 2 * PAD
        self.setGeometry(self._over.width() - width - 2 * PAD, top, width, height)
