"""The Data page: datasets are brought in, drawn, exported and deleted around its browser."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QStackedWidget

from digitpad.core.progress import Watch
from digitpad.data import imports, mine
from digitpad.data.catalogue import (
    collection_named,
    deletion,
    export_strokes,
    listings,
    load_dataset,
)
from digitpad.data.collected import stored_collections
from digitpad.data.export import export_dataset
from digitpad.gui.data.browser import DatasetBrowser
from digitpad.gui.data.collector import Collector
from digitpad.gui.data.dropped import accept_as_copy, local_paths
from digitpad.gui.page import Page
from digitpad.gui.state import AppState
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import (
    Card,
    action_button,
    button,
    column,
    label,
    row,
)
from digitpad.gui.widgets.job_strip import JobStrip
from digitpad.model.model import Model

if TYPE_CHECKING:
    from digitpad.gui.data.preview import ImportPreview

_EXPORTS = "numpy arrays, with the test part (*.npz);;CSV of the part on show (*.csv)"
_STROKES = "Strokes, to hand in (*.jsonl)"
_BRING = "Drop a table, an archive, pen strokes or a folder of pictures here."
_AT_ONCE = "svm", "gradients"  # it needs few drawings, and no upright shapes


class DataPage(Page):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.setAcceptDrops(True)
        self.preview: ImportPreview | None = None
        self.collector: Collector | None = None
        self.browser = DatasetBrowser(state)
        self.picker = self.browser.picker
        self._add_commands()
        self._lay_out()
        self.browser.changed.connect(self._enable)
        state.jobs.run(
            lambda watch: imports.stored_imports()[1] + stored_collections()[1], state.name_damaged
        )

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
        self.browser.remember()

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

    def _add_commands(self) -> None:
        keys = QKeySequence.StandardKey
        self._open_file = self.command("Import a file…", keys.Open, self._choose_file)
        self._open_folder = self.command("Import a folder…", "Ctrl+Shift+O", self._choose_folder)
        self._draw_new = self.command("Draw a new dataset", "Ctrl+N", self.collect)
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
        tabs = self.browser.tabs
        for index in range(tabs.count()):
            self.command(
                tabs.tabText(index), f"Alt+{index + 1}", partial(tabs.setCurrentIndex, index)
            )
        self.command("Other digits", "Ctrl+R", self.browser.show_others)
        self.command("Save the figure…", keys.Save, self.browser.save_figure)
        self.command("Back to the datasets", "Esc", self._close_mode)
        self.separate()

    def _lay_out(self) -> None:
        self.strip = JobStrip(self)
        self.strip.busy_changed.connect(self._enable)
        self.export_button = action_button(self._export, text="Export…")
        self.delete_button = action_button(self._delete, text="Delete…")
        self.more_button = action_button(self._draw_more)
        manage = column(self.more_button, row((self.export_button, 1), (self.delete_button, 1)))
        buttons = row(
            (action_button(self._open_file, "primary", "Open file…"), 1),
            (action_button(self._open_folder, text="Open folder…"), 1),
        )
        own = Card(
            "Your own data",
            label(_BRING, "muted", wrap=True),
            buttons,
            action_button(self._draw_new),
        )
        self.browser.lay_out(manage, own, action_button(self._train, "quiet"))
        self._modes = QStackedWidget()
        self._modes.addWidget(self.browser)
        self._modes.currentChanged.connect(self._enable)
        self.setLayout(column((self._modes, 1), self.strip))

    def _collecting(self) -> Collector | None:
        return self.collector if self._modes.currentWidget() is self.collector else None

    def _enable(self) -> None:
        listing, collector = listings().get(self.picker.source()), self._collecting()
        usable = collector.collection is not None if collector else self.browser.dataset is not None
        for action in (self._export, self._train):
            action.setEnabled(usable and self.strip.job is None)
        self._delete.setEnabled(bool(listing and listing.delete and not collector))
        self._draw_more.setEnabled(bool(listing and listing.collection))
        self.more_button.setVisible(self._draw_more.isEnabled())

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
        self._enable()

    def _imported(self, name: str) -> None:
        self._listed(name)
        self.state.tell(f"Imported as '{name}'. Train, Compare and --data list it from now on.")

    def _export_dataset(self) -> None:
        source, testing, data = self.picker.source(), self.browser.testing, self.browser.dataset
        name, kinds = source if data is None else data.title, _EXPORTS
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


def _export(source: str, testing: bool, path: Path, watch: Watch) -> int:
    if path.suffix.lower() == ".jsonl":
        return export_strokes(source, path)
    data = load_dataset(source, watch=watch)
    one_part = testing and path.suffix.lower() == ".csv"
    return export_dataset(data.test if one_part and data.test else data, path, watch)
