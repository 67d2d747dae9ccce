"""The few questions that the window asks."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from digitpad.gui.state import AppState, Kept
from digitpad.gui.theme import PAD, scaled

MODEL_FILES = "digitpad model (*.npz)"


class Dialog(QDialog):
    """A window of cards, which is deleted when it closes."""

    def __init__(self, parent: QWidget, title: str, width: int, height: int = 0) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setContentsMargins(PAD, PAD, PAD, PAD)
        self.resize(QSize(scaled(width), scaled(height)).boundedTo(self.screen().availableSize()))


def open_path(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    chosen, _ = QFileDialog.getOpenFileName(parent, title, "", kinds)
    return Path(chosen) if chosen else None


def open_paths(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    return [Path(chosen) for chosen in QFileDialog.getOpenFileNames(parent, title, "", kinds)[0]]


def open_folder(parent: QWidget, title: str, start: Path | str = "") -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title, str(start))
    return Path(chosen) if chosen else None


def save_path(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """`kinds` is a filter such as "PNG (*.png);;SVG (*.svg)". The path ends in one of them."""
    suffixes = _suffixes(kinds)
    stem = re.sub(r"\W+", "-", name).strip("-").lower()[:80] or "digitpad"
    chosen, kind = QFileDialog.getSaveFileName(parent, title, stem + suffixes[0], kinds)
    if not chosen:
        return None
    if Path(chosen).suffix.lower() in suffixes:
        return Path(chosen)
    path = Path(chosen + (_suffixes(kind) or suffixes)[0])
    if path.exists() and not confirm(parent, f"Replace {path.name}?", "Replace"):
        return None  # the file dialog asked about another name
    return path


def _suffixes(kinds: str) -> list[str]:
    return re.findall(r"\*(\.\w+)", kinds)


def confirm(parent: QWidget, question: str, verb: str = "Delete") -> bool:
    box = _box(parent, "digitpad", question)
    yes = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    return _shown(box, lambda: box.clickedButton() is yes)


def inform(parent: QWidget, title: str, text: str) -> None:
    _shown(_box(parent, title, text), lambda: True)


def ask_text(parent: QWidget, title: str, prompt: str, text: str = "") -> str | None:
    answer, accepted = QInputDialog.getText(parent, title, prompt, text=text)
    return answer if accepted else None


def export_model(parent: QWidget, state: AppState, kept: Kept) -> None:
    if path := save_path(parent, "Export the model", kept.name, MODEL_FILES):
        state.export(kept, path)


def _box(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    return box


def _shown(box: QMessageBox, answer: Callable[[], bool]) -> bool:
    box.exec()
    box.deleteLater()
    return answer()
