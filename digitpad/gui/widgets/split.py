"""Cards that keep their shares of the room whatever they hold, until the user drags the gap."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from digitpad.gui.theme import PAD


def side_by_side(*parts: tuple[QWidget, int]) -> QSplitter:
    return _split(Qt.Orientation.Horizontal, parts)


def one_above_another(*parts: tuple[QWidget, int]) -> QSplitter:
    return _split(Qt.Orientation.Vertical, parts)


def set_shares(splitter: QSplitter, *shares: int) -> None:
    splitter.setSizes([1000 * share for share in shares])  # scaled down to fit, in proportion


def _split(orientation: Qt.Orientation, parts: tuple[tuple[QWidget, int], ...]) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=PAD, childrenCollapsible=False)
    for widget, _ in parts:
        splitter.addWidget(widget)
    set_shares(splitter, *(share for _, share in parts))
    return splitter
