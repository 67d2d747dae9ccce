"""The files in a drop or on the clipboard."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDropEvent


def local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def accept_as_copy(event: QDropEvent) -> bool:
    """Never as the move that Shift proposes: the file manager would then delete the original."""
    copies = bool(event.possibleActions() & Qt.DropAction.CopyAction)
    if copies:
        event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(copies)
    return copies
