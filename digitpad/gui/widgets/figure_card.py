"""Cards that show figures, each with its Copy and Save."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QStackedWidget, QWidget

from digitpad.core.figures import Bars, Evidence, ImageGrid, Inside, Layers, Plot, Race, Table
from digitpad.gui.state import AppState
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import Card, EmptyState, button
from digitpad.gui.widgets.charts import ChartView
from digitpad.gui.widgets.evidence_view import EvidenceView
from digitpad.gui.widgets.export import Picture, Slide
from digitpad.gui.widgets.image_grid import ImageGridView
from digitpad.gui.widgets.layers_view import LayersView
from digitpad.gui.widgets.matrix import Matrix, MatrixView
from digitpad.gui.widgets.race_view import RaceView
from digitpad.gui.widgets.table import Sheet, TableView
from digitpad.gui.widgets.view_tabs import ViewTabs

_VIEWS: dict[type, type[QWidget]] = {
    Plot: ChartView,
    Bars: ChartView,
    ImageGrid: ImageGridView,
    Table: TableView,
    Matrix: MatrixView,
    Layers: LayersView,
    Evidence: EvidenceView,
    Race: RaceView,
}


def _how_to_read(figure: object) -> str:
    key = "Orange is positive, and blue is negative." if getattr(figure, "signed", False) else ""
    return f"{getattr(figure, 'note', '')} {key}".strip()


class FigureCard(Card):
    """Shows any figure, or an empty state. Hand it the views whose signals you need."""

    def __init__(
        self, state: AppState, title: str = "", *views: QWidget, empty: EmptyState | None = None
    ) -> None:
        self._stack = QStackedWidget()
        super().__init__(title, (self._stack, 1))
        self._state, self._empty_title = state, title
        self.empty = empty or EmptyState("")
        self.subject = ""  # what the figure is of, to go under its title on a slide
        self._views = list(views)
        for widget in (self.empty, *views):
            self._stack.addWidget(widget)
        self.copy_button = button("Copy", self.copy, "quiet", "Copy this to the clipboard")
        self.save_button = button("Save…", self.save, "quiet", "Save this as a file")
        self.header.addWidget(self.copy_button)
        self.header.addWidget(self.save_button)
        self.show_empty()

    @property
    def view(self) -> Any:
        """The view on show, or the empty state."""
        return self._stack.currentWidget()

    def show_figure(self, figure: Inside | Matrix, note: str = "") -> None:
        kind = _VIEWS[type(figure)]
        view: Any = next((view for view in self._views if isinstance(view, kind)), None)
        if view is None:
            view = kind()
            self._views.append(view)
            self._stack.addWidget(view)
        view.show_figure(figure)
        self.show_view(view, figure.title, f"{note} {_how_to_read(figure)}".strip())

    def show_empty(self) -> None:
        self.show_view(self.empty, self._empty_title, "")

    def copy(self) -> None:
        if self.view is self.empty:
            return
        if isinstance(self.view, Sheet):
            self.view.copy()
        else:
            QGuiApplication.clipboard().setImage(self.slide().image())
        self._state.tell("Copied to the clipboard.")

    def save(self) -> None:
        if self.view is self.empty:
            return
        path = dialogs.save_path(self, "Save", self.view.figure.title, self.view.file_kinds)
        if path and self.view is not self.empty:  # a job may have emptied it meanwhile
            as_slide = isinstance(self.view, Picture) and path.suffix.lower() != ".csv"
            self._state.save_with((self.slide() if as_slide else self.view).save, path)

    def show_view(self, widget: QWidget, title: str, note: str) -> None:
        self._stack.setCurrentWidget(widget)
        self.describe(title, note)
        for control in (self.copy_button, self.save_button):
            control.setVisible(widget is not self.empty)

    def slide(self) -> Slide:
        figure = self.view.figure
        return Slide(self.view, self.font(), figure.title, self.subject, _how_to_read(figure))


@dataclass(frozen=True, eq=False)
class Tab:
    figure: Inside | Matrix
    note: str = ""


class FigureTabs(FigureCard):
    """Several figures in one card. The chosen tab stays chosen while there is one of its title."""

    def __init__(
        self, state: AppState, title: str = "", *views: QWidget, empty: EmptyState | None = None
    ) -> None:
        self.tabs = ViewTabs(title)
        self._shown: list[Tab] = []
        super().__init__(state, title, *views, empty=empty)
        self.header.insertWidget(0, self.tabs, 1)
        self.tabs.currentChanged.connect(self._show_tab)

    def show_tabs(self, shown: Sequence[Tab]) -> None:
        self._shown = list(shown)
        self.tabs.set_titles([tab.figure.title for tab in shown])
        self._show_tab()

    def describe(self, title: str, note: str = "") -> None:
        super().describe("" if self._shown else title, note)  # the tabs stand in its place
        self.setAccessibleName(title)
        if self.tabs.parent():
            self.tabs.setVisible(bool(self._shown))

    def _show_tab(self) -> None:
        if self._shown:
            tab = self._shown[self.tabs.currentIndex()]
            self.show_figure(tab.figure, tab.note)
        else:
            self.show_empty()
