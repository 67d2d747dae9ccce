"""Letting a model of the user's name the digits. One that is merely trained never does."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QPushButton

from digitpad.gui.page import Page
from digitpad.gui.state import Kept

_NAME_LETTERS = 14


class ModelChoice(QPushButton):
    """It shows only while such a model is chosen, and the choice ends with the window."""

    chosen = Signal(object)  # a Model, or None for the number reader

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.setProperty("role", "quiet")
        self._page = page
        self._kept: Kept | None = None
        self.clicked.connect(
            page.command("Choose who names the digits…", "Ctrl+B", self._ask).trigger
        )
        self.hide()

    def _ask(self) -> None:
        menu = QMenu(self._page)
        for kept in [None, *(each for each in self._page.state.models if not each.built_in)]:
            name = kept.name.replace("&", "&&") if kept else "The number reader"
            action = menu.addAction(name, partial(self._choose, kept))
            action.setCheckable(True)
            action.setChecked(kept is self._kept)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(self._page.mapToGlobal(self._page.rect().center()))

    def _choose(self, kept: Kept | None) -> None:
        if kept is not self._kept:
            self._kept = kept
            self.setText(
                f"Digits by {kept.name[:_NAME_LETTERS]}".replace("&", "&&") if kept else ""
            )
            self.setVisible(kept is not None)
            self.chosen.emit(kept.model if kept else None)
