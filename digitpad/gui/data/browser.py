"""Looking through one dataset: its parts, its labels, and the views of them."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QListWidget, QStackedWidget, QTabBar, QWidget

from digitpad.core.progress import Watch
from digitpad.data import mine
from digitpad.data.catalogue import DEFAULT_DATASET, load_dataset
from digitpad.data.dataset import Dataset
from digitpad.gui.data.components_view import ComponentsView
from digitpad.gui.data.views import CentringView, DigitsView, PreparationView, Selection, View
from digitpad.gui.jobs import Lane, or_reason
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD
from digitpad.gui.widgets.basics import Card, EmptyState, column, combo, panel, row
from digitpad.gui.widgets.dataset_picker import DatasetPicker
from digitpad.lab.views.samples import label_counts

_VIEWS = {
    "Digits": DigitsView,
    "Preparation": PreparationView,
    "Centring": CentringView,
    "PCA": ComponentsView,
}

Loaded = tuple[Dataset, list[dict[str, int]]]  # with each part's count of each label


class DatasetBrowser(QWidget):
    changed = Signal()  # a dataset has loaded, or has gone

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, self._loading = state, Lane(state.jobs)
        self._loaded: Loaded | None = None
        self._stale = True
        self.picker = DatasetPicker(state, limit=False)
        self.picker.set_source(state.recall("data/source", DEFAULT_DATASET))
        self.part = combo("Training or test part")
        self.label = QListWidget()
        self.label.setAccessibleName("Label to show")
        self.label.setUniformItemSizes(True)
        self.label.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._label_names: list[str | None] = []
        self._label: str | None = None
        self._views: dict[str, View] = {}
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Views")
        self.empty = EmptyState("")
        self._nothing = Card("", (self.empty, 1))
        self._right = QStackedWidget()
        self._right.addWidget(self._nothing)
        for title in _VIEWS:
            self.tabs.addTab(title)
        self.picker.changed.connect(self._load)
        self.part.activated.connect(self._list_labels)
        self.label.currentRowChanged.connect(self._choose_label)
        self.tabs.currentChanged.connect(self._show_view)
        self.tabs.setCurrentIndex(state.recall("data/view", 0))

    def lay_out(self, under_labels: QLayout, under_card: QWidget, beside_tabs: QWidget) -> None:
        """With the page's own controls."""
        dataset = Card("Dataset", self.picker, self.part, (self.label, 1), under_labels)
        side = panel(column((dataset, 1), under_card, gap=PAD))
        right = column(row(self.tabs, None, beside_tabs), (self._right, 1))
        self.setLayout(row((side, 22), (right, 78), gap=PAD))

    @property
    def dataset(self) -> Dataset | None:
        return self._loaded[0] if self._loaded else None

    @property
    def testing(self) -> bool:
        """Whether the test part is on show."""
        return self.part.currentIndex() > 0

    @property
    def view(self) -> View:
        """That of the chosen tab. Each is built when first needed, so that the page opens fast."""
        title = self.tabs.tabText(self.tabs.currentIndex())
        if title not in self._views:
            self._views[title] = _VIEWS[title](self._state)
            self._right.addWidget(self._views[title])
            self._views[title].select(self._selection())
        return self._views[title]

    def show_others(self) -> None:
        if not isinstance(self.view, ComponentsView):
            self.tabs.setCurrentIndex(list(_VIEWS).index("Preparation"))
        self.view.show_others()

    def save_figure(self) -> None:
        if self._loaded and (card := self.view.main_card()):
            card.save()

    def remember(self) -> None:
        self._state.remember_under(
            "data", source=self.picker.source(), view=self.tabs.currentIndex()
        )

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale or self.picker.source() == mine.NAME:
            self._load()

    def _load(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            source = self.picker.source()
            self._show_loaded(None)
            self.empty.describe(f"Loading {source}…")
            self._loading.replace(or_reason(partial(_counted, source)), self._show_loaded)

    def _show_loaded(self, outcome: Loaded | str | None) -> None:
        self._loaded = outcome if isinstance(outcome, tuple) else None
        if isinstance(outcome, str):
            self.empty.describe("Nothing to show yet", outcome)
            if self.picker.source() == "semeion" and not self.picker.ready():
                self.empty.describe("Semeion is one download away", "Press Download, on the left.")
        self.part.clear()
        if self._loaded:
            data = self._loaded[0]
            self.part.addItem(f"{len(data):,} to train on")
            if data.test is not None:
                self.part.addItem(f"{len(data.test):,} to test")
        self._list_labels()
        self._show_view()
        self.part.setVisible(self.part.count() > 1)
        self.changed.emit()

    def _list_labels(self) -> None:
        counts = self._loaded[1][self.part.currentIndex()] if self._loaded else {}
        self._label_names = [None, *counts]
        self.label.blockSignals(True)
        self.label.clear()
        if self._loaded:
            self.label.addItem("Every label" if counts else "No labels")
            self.label.addItems([f"{name}   ({count:,})" for name, count in counts.items()])
            self._label = self._label if self._label in counts else None
            self.label.setCurrentRow(self._label_names.index(self._label))
        self.label.blockSignals(False)
        self._select()

    def _choose_label(self, index: int) -> None:
        self._label = self._label_names[max(index, 0)]
        self._select()

    def _selection(self) -> Selection | None:
        if self._loaded is None:
            return None
        whole = self._loaded[0]
        return Selection(whole.test if self.testing and whole.test else whole, self._label)

    def _select(self) -> None:
        for view in self._views.values():
            view.select(self._selection())

    def _show_view(self) -> None:
        self._right.setCurrentWidget(self.view if self._loaded else self._nothing)


def _counted(source: str, watch: Watch) -> Loaded:
    data = load_dataset(source, watch=watch)
    return data, [label_counts(part) for part in (data, data.test) if part is not None]
