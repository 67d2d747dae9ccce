"""Labels, buttons, layouts and cards, all with the theme's spacing. Text is never markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from digitpad.gui.theme import GAP, PAD, icon

Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""Part of a row or column: by itself, with a stretch factor, or None for empty space."""

_LONGEST_LINE = 80  # letters


def row(*items: Item, gap: int = GAP) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, gap)


def column(*items: Item, gap: int = GAP) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap)


def _box(direction: QBoxLayout.Direction, items: tuple[Item, ...], gap: int) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap)
    _fill(box, items)
    return box


def _fill(box: QBoxLayout, items: tuple[Item, ...]) -> None:
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        else:
            box.addWidget(part, stretch)


def panel(layout: QLayout) -> QWidget:
    """A layout as a widget, so that it can be hidden or stacked."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    content = panel(layout)
    content.setProperty("role", "scrolled")
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def clear_layout(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Roles: "heading", "large", "huge" and "muted"."""
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    made.setProperty("role", role)
    return made


class ElidedLabel(QLabel):
    """One line for text of any length, such as a name. It never widens the window."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


def restyle(widget: QWidget, **properties: str) -> None:
    """Change a `role`, or a label's `tone`: "good", "caution", "bad", "muted" or ""."""
    if any(widget.property(name) != value for name, value in properties.items()):
        for name, value in properties.items():
            widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def plain_tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so all of them are escaped. They wrap as well."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def button(
    text: str, slot: Callable[[], object] | None = None, role: str = "", tip: str = ""
) -> QPushButton:
    """Roles: "primary" for a page's main action, and "quiet"."""
    made = QPushButton(text)
    made.setToolTip(plain_tip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setProperty("role", role)
    if slot:
        made.clicked.connect(lambda: slot())
    return made


def action_button(action: QAction, role: str = "", text: str = "") -> QPushButton:
    """The button for a menu entry, enabled when that is."""
    made = button(text or action.iconText(), action.trigger, role, action.toolTip())
    made.setEnabled(action.isEnabled())
    action.enabledChanged.connect(made.setEnabled)
    return made


def icon_button(name: str, tip: str, slot: Callable[[], object]) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(name))
    made.setToolTip(plain_tip(tip))
    made.setAccessibleName(tip)
    made.clicked.connect(lambda: slot())
    return made


def reset_button(tip: str, slot: Callable[[], object]) -> QToolButton:
    """It keeps its room while hidden, so that the field beside it never changes its width."""
    made = icon_button("reset", tip, slot)
    keeps_room = made.sizePolicy()
    keeps_room.setRetainSizeWhenHidden(True)
    made.setSizePolicy(keeps_room)
    return made


def combo(name: str, letters: int = 8) -> QComboBox:
    """A list whose width does not depend on what is in it."""
    made = QComboBox(minimumContentsLength=letters, maxVisibleItems=24)
    made.setAccessibleName(name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return made


class Card(QFrame):
    """A titled surface. More controls can go at the end of `header`."""

    def __init__(self, title: str = "", *items: Item, note: str = "") -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title = ElidedLabel(role="heading")
        self.note = label(role="muted", wrap=True)
        self.header = row((self.title, 1), gap=2)
        self.body = column(self.header, self.note, *items)
        self.body.setContentsMargins(PAD, PAD - 2, PAD, PAD)
        self.setLayout(self.body)
        self.describe(title, note)

    def describe(self, title: str, note: str = "") -> None:
        self.setAccessibleName(title)
        for shown, text in ((self.title, title), (self.note, note)):
            shown.setText(text)
            shown.setVisible(bool(text))

    def add(self, *items: Item) -> None:
        _fill(self.body, items)


class EmptyState(QWidget):
    """Says what will be shown here, with the one button that brings it."""

    def __init__(self, title: str, text: str = "", action: QPushButton | None = None) -> None:
        super().__init__()
        self.title, self.text = label(role="heading", wrap=True), label(role="muted", wrap=True)
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = [row(None, action, None)] if action else []
        self.setLayout(column(None, self.title, row(None, (self.text, 1000), None), *buttons, None))
        self.setContentsMargins(2 * PAD, 0, 2 * PAD, 0)
        self.describe(title, text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A line that runs across a whole page is hard to read."""
        self.text.setMaximumWidth(_LONGEST_LINE * self.fontMetrics().averageCharWidth())

    def describe(self, title: str, text: str = "") -> None:
        self.title.setText(title)
        self.title.setVisible(bool(title))
        self.text.setText(text)
