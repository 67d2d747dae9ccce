"""The user's models: choose, rename, export, delete."""

from collections.abc import Callable

from digitpad.core.figures import Table
from digitpad.gui.page import Page
from digitpad.gui.state import Kept
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.basics import action_button, row
from digitpad.gui.widgets.figure_card import FigureCard
from digitpad.gui.widgets.table import TableView


class ModelList(FigureCard):
    """The selected row is the model in use."""

    def __init__(self, page: Page) -> None:
        self.table = TableView()
        state = page.state
        super().__init__(state, "Models", self.table)
        self.rename = page.command("Rename the model…", "F2", self._on_current(self._rename))
        self.export = page.command("Export the model…", "Ctrl+E", self._on_current(self._export))
        self.delete = page.command("Delete the model…", "Ctrl+Del", self._on_current(self._delete))
        named = {"Rename": self.rename, "Export": self.export, "Delete": self.delete}
        self.add(row(*(action_button(action, text=text) for text, action in named.items())))
        self.table.row_selected.connect(lambda index: state.choose(state.models[index]))
        self.table.doubleClicked.connect(lambda: self.rename.trigger())
        state.models_changed.connect(self._list)
        state.current_changed.connect(self._list)
        self._list()

    def _list(self) -> None:
        models, current = self._state.models, self._state.current
        rows = [
            (_listed_name(kept), *map(kept.model.results.metrics.get, ("error", "training_error")))
            for kept in models
        ]
        self.show_figure(
            Table("Models", ("Name", "Test error", "Train error"), rows, ("", ".1%", ".1%"))
        )
        self.table.select(models.index(current) if current in models else -1)
        self.export.setEnabled(current is not None)
        for action in (self.rename, self.delete):
            action.setEnabled(current is not None and not current.built_in)

    def _on_current(self, act: Callable[[Kept], None]) -> Callable[[], None]:
        return lambda: act(self._state.current) if self._state.current else None

    def _rename(self, kept: Kept) -> None:
        name = dialogs.ask_text(self, "Rename the model", "New name:", kept.name)
        if name is not None:
            self._state.rename(kept, name)

    def _export(self, kept: Kept) -> None:
        dialogs.export_model(self, self._state, kept)

    def _delete(self, kept: Kept) -> None:
        if dialogs.confirm(self, f"Delete the model '{kept.name}'? This cannot be undone."):
            self._state.delete(kept)


def _listed_name(kept: Kept) -> str:
    return kept.name if kept.path or kept.built_in else f"{kept.name} (not saved)"
