"""Choosing one algorithm, with its settings and its preparation."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from digitpad.algorithms.contract import Algorithm, Clusterer
from digitpad.algorithms.registry import algorithm_types
from digitpad.core.settings import Setting
from digitpad.core.user_code import source_of
from digitpad.gui.state import AppState
from digitpad.gui.widgets.basics import button, combo, label, plain_tip
from digitpad.gui.widgets.preparation import PreparationChooser
from digitpad.gui.widgets.settings_form import SettingsForm


class AlgorithmPicker(QObject):
    """Four widgets that follow one another, for a form to lay out.

    Each algorithm's settings are kept while another is chosen, and under `group` until the next
    start. A user's own algorithm is chosen when its file is first opened.
    """

    chosen = Signal()  # another algorithm, or a new version of the same one

    def __init__(
        self, form: QWidget, state: AppState, group: str, first: str, extras: Sequence[Setting] = ()
    ) -> None:
        super().__init__(form)
        self._state, self._group, self._extras = state, group, extras
        self.chooser, self.about = combo("Algorithm"), label(role="muted", wrap=True)
        self.settings, self.preparation = SettingsForm(), PreparationChooser()
        self._edited: dict[str, Any] = state.recall(f"{group}/settings", {})
        self._seen: list[str] = state.recall(f"{group}/seen", [])
        self._wanted = state.recall(f"{group}/algorithm", first)  # its file may not be open yet
        self._shown: type[Algorithm] | None = None
        self._list()
        self.preparation.restore(state.recall(f"{group}/prep", []))
        self.chooser.currentIndexChanged.connect(lambda: self.choose(self.chooser.currentData()))
        state.code_changed.connect(self.preparation.list_steps)
        state.code_changed.connect(self._list)

    def algorithm(self) -> Algorithm:
        """Raises BadSetting if something typed is not allowed."""
        assert self._shown is not None
        values = self.settings.values()
        return self._shown.configured(
            {each.name: values[each.name] for each in self._shown.settings()}
        )

    def usual(self) -> Algorithm:
        """With its default settings, whatever is typed."""
        assert self._shown is not None
        return self._shown()

    def choose(self, name: str) -> None:
        self._wanted = name
        with QSignalBlocker(self.chooser):
            self.chooser.setCurrentIndex(max(self.chooser.findData(name), 0))
        kind = self._kinds[self.chooser.currentData()]
        if kind is not self._shown:
            self._keep_edits()
            self._shown = kind
            self.about.setText(kind.explanation())
            self.settings.show_settings(
                [*kind.settings(), *self._extras], self._edited.get(kind.name)
            )
            self.preparation.set_default(kind.default_prep)
            self.chosen.emit()

    def remember(self) -> None:
        self._keep_edits()
        self._state.remember_under(
            self._group,
            algorithm=self._wanted,
            settings=self._edited,
            seen=self._seen,
            prep=self.preparation.saved(),
        )

    def _keep_edits(self) -> None:
        if self._shown:
            self._edited[self._shown.name] = self.settings.edited()

    def _list(self) -> None:
        self._kinds = dict(algorithm_types())
        with QSignalBlocker(self.chooser):
            self.chooser.clear()
            for kind in sorted(self._kinds.values(), key=lambda of: not issubclass(of, Clusterer)):
                family = "clusterer" if issubclass(kind, Clusterer) else "classifier"
                source = source_of(kind)
                self.chooser.addItem(
                    f"{kind.title} ({source.name if source else family})", kind.name
                )
                tip = plain_tip(kind.explanation())
                self.chooser.setItemData(self.chooser.count() - 1, tip, Qt.ItemDataRole.ToolTipRole)
        new = [
            name for name, kind in self._kinds.items() if source_of(kind) and name not in self._seen
        ]
        self._seen += new
        self.choose(new[0] if new else self._wanted)


def own_code_button(state: AppState) -> QPushButton:
    tip = "Open a .py file with an algorithm or a step of your own"
    return button("Your own…", state.code_requested.emit, "quiet", tip)
