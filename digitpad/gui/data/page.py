"""The Data page."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QListWidget, QStackedWidget, QTabBar

from digitpad.core.progress import Watch
from digitpad.data import imports, mine
from digitpad.data.catalogue import (
    DEFAULT_DATASET,
    collection_named,
    deletion,
    export_strokes,
    listings,
    load_dataset,
)
from digitpad.data.collected import stored_collections
from digitpad.data.dataset import Dataset
from digitpad.data.export import export_dataset
from digitpad.gui.data.collector import Collector
from digitpad.gui.data.components_view import ComponentsView
from digitpad.gui.data.dropped import accept_as_copy, local_paths
from digitpad.gui.data.views import (
    CentringView,
    DigitsView,
    PreparationView,
    Selection,
    View,
)
from digitpad.gui.jobs import Lane, or_reason
from digitpad.gui.page import Page
from digitpad.gui.state import AppState
from digitpad.gui.theme import PAD
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import (
    Card,
    EmptyState,
    action_button,
    button,
    column,
    combo,
    label,
    panel,
    row,
)
from digitpad.gui.widgets.dataset_picker import DatasetPicker
from digitpad.gui.widgets.job_strip import JobStrip
from digitpad.lab.views.samples import label_counts
from digitpad.model.model import Model

if TYPE_CHECKING:
    from digitpad.gui.data.preview import ImportPreview

_VIEWS = {
    "Digits": DigitsView,
    "Preparation": PreparationView,
    "Centring": CentringView,
    "PCA": ComponentsView,
}
_EXPORTS = "numpy arrays, with the test part (*.npz);;CSV of the part on show (*.csv)"
_STROKES = "Strokes, to hand in (*.jsonl)"
_BRING = (
    "Drop a file or a folder here: a CSV table, IDX, .npz, Parquet, pen strokes, "
    "or pictures in folders named 0 to 9, zipped or not."
)
_AT_ONCE = "svm", "gradients"  # it needs few drawings, and no upright shapes

Loaded = tuple[Dataset, list[dict[str, int]]]  # with each part's count of each label


class DataPage(Page):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.setAcceptDrops(True)
        self._loading = Lane(state.jobs)
        self._loaded: Loaded | None = None
        self._stale = True
        self.preview: ImportPreview | None = None
        self.collector: Collector | None = None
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
        self._lay_out()
        self.picker.changed.connect(self._load)
        self.part.activated.connect(self._list_labels)
        self.label.currentRowChanged.connect(self._choose_label)
        self.tabs.currentChanged.connect(self._show_view)
        self.tabs.setCurrentIndex(state.recall("data/view", 0))
        state.jobs.run(
            lambda watch: imports.stored_imports()[1] + stored_collections()[1], state.name_damaged
        )

    @property
    def view(self) -> View:
        """That of the chosen tab. Each is built when first needed, so that the page opens fast."""
        title = self.tabs.tabText(self.tabs.currentIndex())
        if title not in self._views:
            self._views[title] = _VIEWS[title](self.state)
            self._right.addWidget(self._views[title])
            self._views[title].select(self._selection())
        return self._views[title]

    def open_path(self, path: Path) -> None:
        """Preview a file or a folder, to import it."""
        if self.preview is None:
            from digitpad.gui.data.preview import ImportPreview  # with it come all the readers

            self.preview = ImportPreview(self.state)
            self.preview.closed.connect(partial(self._modes.setCurrentIndex, 0))
            self.preview.imported.connect(self._imported)
            self._modes.addWidget(self.preview)
        if self.preview.isEnabled():
            self._modes.setCurrentWidget(self.preview)
            self.preview.open(path)

    def collect(self, name: str = "") -> None:
        """Draw more for the dataset of this name, or begin a new one."""
        if self.collector is None:
            done = button("Done", self._close_mode, tip="Every drawing is already saved (Esc)")
            others = row((action_button(self._export, text="Export…"), 1), (done, 1))
            train = action_button(self._train, "primary", "Train on it now")
            self.collector = Collector(self.state, train, others)
            self.collector.created.connect(self._listed)
            self._modes.addWidget(self.collector)
        self._modes.setCurrentWidget(self.collector)
        self.collector.open(collection_named(name))
        self._enable()

    def closing(self) -> None:
        self.state.remember_under(
            "data", source=self.picker.source(), view=self.tabs.currentIndex()
        )

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale or self.picker.source() == mine.NAME:
            self._load()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(path.suffix != ".py" for path in local_paths(event.mimeData())):
            accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if (paths := local_paths(event.mimeData())) and accept_as_copy(event):
            self.open_path(paths[0])
            if len(paths) > 1:
                self.state.tell(
                    f"Only {paths[0].name} is opened; drop their folder to take them all."
                )

    def _lay_out(self) -> None:
        keys = QKeySequence.StandardKey
        open_file = self.command("Import a file…", keys.Open, self._choose_file)
        open_folder = self.command("Import a folder…", "Ctrl+Shift+O", self._choose_folder)
        draw_new = self.command("Draw a new dataset", "Ctrl+N", self.collect)
        self._draw_more = self.command(
            "Draw more",
            "Ctrl+Shift+M",
            lambda: self.collect(self.picker.source()),
            "Add to this dataset",
        )
        self._export = self.command("Export the dataset…", "Ctrl+E", self._export_dataset)
        self._delete = self.command("Delete the dataset…", "Ctrl+Delete", self._delete_dataset)
        self._train = self.command(
            "Train on this dataset", "Ctrl+Return; Ctrl+Enter", self._train_on
        )
        self.separate()
        self._right = QStackedWidget()
        for index, title in enumerate(_VIEWS):
            self.tabs.addTab(title)
            self.command(title, f"Alt+{index + 1}", partial(self.tabs.setCurrentIndex, index))
        self._right.addWidget(self._nothing)
        self.command("Other digits", "Ctrl+R", self._show_others)
        self.command("Save the figure…", keys.Save, self._save_figure)
        self.command("Back to the datasets", "Esc", self._close_mode)
        self.separate()
        self.strip = JobStrip(self)
        self.strip.busy_changed.connect(self._enable)
        self.export_button = action_button(self._export, text="Export…")
        self.delete_button = action_button(self._delete, text="Delete…")
        self._more_button = action_button(self._draw_more)
        dataset = Card(
            "Dataset",
            self.picker,
            self.part,
            (self.label, 1),
            self._more_button,
            row((self.export_button, 1), (self.delete_button, 1)),
        )
        buttons = row(
            (action_button(open_file, "primary", "Open file…"), 1),
            (action_button(open_folder, text="Open folder…"), 1),
        )
        own = Card(
            "Your own data", label(_BRING, "muted", wrap=True), buttons, action_button(draw_new)
        )
        side = panel(column((dataset, 1), own, gap=PAD))
        self._modes = QStackedWidget()
        right = column(row(self.tabs, None, action_button(self._train, "quiet")), (self._right, 1))
        self._modes.addWidget(panel(row((side, 22), (right, 78), gap=PAD)))
        self.setLayout(column((self._modes, 1), self.strip))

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
        self._enable()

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
        testing = self.part.currentIndex() > 0
        return Selection(whole.test if testing and whole.test else whole, self._label)

    def _select(self) -> None:
        for view in self._views.values():
            view.select(self._selection())

    def _show_view(self) -> None:
        self._right.setCurrentWidget(self.view if self._loaded else self._nothing)

    def _show_others(self) -> None:
        if not isinstance(self.view, ComponentsView):
            self.tabs.setCurrentIndex(list(_VIEWS).index("Preparation"))
        self.view.show_others()

    def _collecting(self) -> Collector | None:
        return self.collector if self._modes.currentWidget() is self.collector else None

    def _enable(self) -> None:
        listing, collector = listings().get(self.picker.source()), self._collecting()
        usable = collector.collection is not None if collector else self._loaded is not None
        for action in (self._export, self._train):
            action.setEnabled(usable and self.strip.job is None)
        self._delete.setEnabled(bool(listing and listing.delete and not collector))
        self._draw_more.setEnabled(bool(listing and listing.collection))
        self._more_button.setVisible(self._draw_more.isEnabled())
        self.part.setVisible(self.part.count() > 1)

    def _train_on(self) -> None:
        if self._collecting() is None:
            self.state.train_on(self.picker.source())
            return
        from digitpad.algorithms.registry import make_algorithm  # this page opens without them
        from digitpad.lab.training.runs import Run, run_training

        run = Run(make_algorithm(_AT_ONCE[0]), self.picker.source(), prep=_AT_ONCE[1])
        self.strip.follow(self.state.jobs.run(partial(run_training, run), self._trained))

    def _trained(self, model: Model) -> None:
        self.state.keep(model)
        self.state.show_page("Draw")
        self.state.tell(f"Trained on {self.picker.source()}. Draw one of its labels to try it.")

    def _choose_file(self) -> None:
        if path := dialogs.open_path(self, "Import a dataset"):
            self.open_path(path)

    def _choose_folder(self) -> None:
        if folder := dialogs.open_folder(self, "Import a folder"):
            self.open_path(folder)

    def _close_mode(self) -> None:
        if self._collecting():
            self._modes.setCurrentIndex(0)
            self.state.datasets_changed.emit()
        elif self.preview is not None and self.preview.isEnabled():
            self.preview.dismiss()

    def _listed(self, name: str) -> None:
        self.state.datasets_changed.emit()
        self.picker.set_source(name)

    def _imported(self, name: str) -> None:
        self._listed(name)
        self.state.tell(f"Imported as '{name}'. Train, Compare and --data list it from now on.")

    def _export_dataset(self) -> None:
        source, testing = self.picker.source(), self.part.currentIndex() > 0
        name, kinds = self._loaded[0].title if self._loaded else source, _EXPORTS
        if source == mine.NAME or collection_named(source):
            name, kinds = (
                f"{source} {self.state.recall('collect/writer', '')}",
                f"{_STROKES};;{kinds}",
            )
        if path := dialogs.save_path(self, "Export the dataset", name, kinds):
            work = partial(_export, source, testing, path)
            self.strip.follow(self.state.jobs.run(work, partial(self._exported, path)))

    def _exported(self, path: Path, count: int) -> None:
        self.state.tell(f"Saved {count:,} images to {path}.")

    def _delete_dataset(self) -> None:
        name = self.picker.source()
        lost = "Its drawings go, but" if collection_named(name) else "Its original file and"
        question = (
            f"Delete the dataset '{name}'? This cannot be undone. "
            f"{lost} the models trained on it stay."
        )
        if dialogs.confirm(self, question):
            self.state.jobs.run(lambda watch: deletion(name)(), partial(self._deleted, name))

    def _deleted(self, name: str, _: object) -> None:
        self.state.datasets_changed.emit()
        self.state.tell(f"Deleted '{name}'.")

    def _save_figure(self) -> None:
        if self._loaded and (card := self.view.main_card()):
            card.save()


def _export(source: str, testing: bool, path: Path, watch: Watch) -> int:
    if path.suffix.lower() == ".jsonl":
        return export_strokes(source, path)
    data = load_dataset(source, watch=watch)
    one_part = testing and path.suffix.lower() == ".csv"
    return export_dataset(data.test if one_part and data.test else data, path, watch)


def _counted(source: str, watch: Watch) -> Loaded:
    data = load_dataset(source, watch=watch)
    return data, [label_counts(part) for part in (data, data.test) if part is not None]
