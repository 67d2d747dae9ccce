"""Dropping files on a widget."""

import warnings

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from tests.gui.driving import LEFT, settle


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
    # The oldest Qt that we allow has only the constructor that the newest deprecates.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        entering = QDragEnterEvent(QPoint(9, 9), *how)
    for event in (entering, QDropEvent(QPointF(9, 9), *how)):
        QApplication.sendEvent(widget, event)
    settle(widget.window())
