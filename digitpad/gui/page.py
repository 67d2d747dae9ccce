"""What a page is, and the list of them. A new page is one module, a line here and a guide."""

from collections.abc import Callable
from importlib import import_module

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QWidget

from digitpad.gui.state import AppState

# In the order of their tabs. Each is imported and built when first needed, and must load no
# data until it is shown.
PAGES = {
    "Draw": "digitpad.gui.draw.page.DrawPage",
    "Read": "digitpad.gui.read.page.ReadPage",
    "Train": "digitpad.gui.train.page.TrainPage",
    "Clusters": "digitpad.gui.clusters.page.ClustersPage",
    "Compare": "digitpad.gui.compare.page.ComparePage",
    "Data": "digitpad.gui.data.page.DataPage",
}

Shortcut = str | QKeySequence.StandardKey


def make_action(
    owner: QWidget, text: str, shortcut: Shortcut, slot: Callable[[], object], tip: str = ""
) -> QAction:
    action = QAction(text, owner)
    if isinstance(shortcut, str):
        action.setShortcuts(QKeySequence.listFromString(shortcut))
    else:
        action.setShortcuts(shortcut)
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(f"{tip or action.iconText()} ({keys})" if keys else tip)
    action.triggered.connect(lambda: slot())
    return action


class Page(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state

    def command(
        self, text: str, shortcut: Shortcut, slot: Callable[[], object], tip: str = ""
    ) -> QAction:
        """An entry in this page's menu. Its shortcut works while the page is shown."""
        action = make_action(self, text, shortcut, slot, tip)
        self.addAction(action)
        return action

    def separate(self) -> None:
        """A line in this page's menu, after the commands so far."""
        line = QAction(self)
        line.setSeparator(True)
        self.addAction(line)

    def copy_text(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.state.tell(f"Copied: {text}")

    def closing(self) -> None:
        """The window is closing, and its jobs have ended: remember what should come back."""


def build_page(title: str, state: AppState) -> Page:
    module, _, name = PAGES[title].rpartition(".")
    page: Page = getattr(import_module(module), name)(state)
    page.setAccessibleName(f"{title} page")
    return page
