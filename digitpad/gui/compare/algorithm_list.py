"""Ticking the algorithms to compare, and reaching their settings."""

from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from digitpad.algorithms.contract import Algorithm, Clusterer
from digitpad.algorithms.registry import algorithm_types, make_algorithm
from digitpad.core.errors import BadSetting
from digitpad.gui.compare.settings_dialog import SettingsDialog
from digitpad.gui.theme import GAP, TIGHT
from digitpad.gui.widgets.basics import (
    ElidedLabel,
    clear_layout,
    column,
    icon_button,
    panel,
    plain_tip,
    row,
)

# These come last of their kind, so that a table fills early, and start unticked.
_SLOW = ("lasso", "mlp", "cnn", "spiking")
_FIRST_CLUSTERER = "kmeans"


class AlgorithmList(QWidget):
    """A box for each algorithm, and a line for each extra version with other settings."""

    def __init__(self) -> None:
        super().__init__()
        usual = sorted((kind() for kind in algorithm_types().values()), key=_turn)
        self._settings = {each.name: each for each in usual}
        self._versions: list[Algorithm] = []
        self.boxes = {name: QCheckBox(name) for name in self._settings}
        self.families = {False: QCheckBox("Classifiers"), True: QCheckBox("Clusterers")}
        self.settings_buttons = {
            name: icon_button("settings", f"Settings of {name}", partial(self._edit, name))
            for name in self._settings
        }
        self._changes = column(gap=0)
        self.setLayout(column(self._grid(), self._changes, gap=TIGHT))
        self._show()

    def ticked(self) -> tuple[Algorithm, ...]:
        chosen = [self._settings[name] for name, box in self.boxes.items() if box.isChecked()]
        return tuple(sorted(dict.fromkeys([*chosen, *self._versions]), key=_turn))

    def tick_all(self, ticked: bool = True) -> None:
        for box in self.boxes.values():
            box.setChecked(ticked)

    def saved(self) -> dict[str, list[str]]:
        return {
            "ticked": [name for name, box in self.boxes.items() if box.isChecked()],
            "settings": [str(each) for each in self._settings.values() if each.changed()],
            "versions": list(map(str, self._versions)),
        }

    def restore(self, saved: dict[str, list[str]]) -> None:
        quick = [name for name in self._family(False) if name not in _SLOW]
        for name, box in self.boxes.items():
            box.setChecked(name in saved.get("ticked", [*quick, _FIRST_CLUSTERER]))
        self._settings |= {each.name: each for each in _known(saved.get("settings", []))}
        self._versions = _known(saved.get("versions", []))
        self._show()

    def _family(self, clusterers: bool) -> list[str]:
        listed = self._settings.items()
        return [name for name, each in listed if isinstance(each, Clusterer) == clusterers]

    def _grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(0)
        for clusterers, family in self.families.items():
            left = 2 * clusterers
            family.setToolTip(plain_tip(f"Tick all the {family.text().lower()}, or none"))
            family.setStyleSheet("QCheckBox { font-weight: 600; padding-bottom: 2px; }")
            family.clicked.connect(partial(self._tick_family, clusterers))
            grid.addWidget(family, 0, left, 1, 2)
            grid.setColumnStretch(left, 1)
            for line, name in enumerate(self._family(clusterers), 1):
                box, kind = self.boxes[name], algorithm_types()[name]
                box.setToolTip(plain_tip(f"{kind.title}. {kind.explanation()}"))
                box.toggled.connect(self._show_families)
                grid.addWidget(box, line, left)
                grid.addWidget(self.settings_buttons[name], line, left + 1)
        return grid

    def _tick_family(self, clusterers: bool) -> None:
        ticked = self.families[clusterers].isChecked()
        for name in self._family(clusterers):
            self.boxes[name].setChecked(ticked)

    def _show_families(self) -> None:
        for clusterers, family in self.families.items():
            family.setChecked(
                all(self.boxes[name].isChecked() for name in self._family(clusterers))
            )

    def _show(self) -> None:
        clear_layout(self._changes)
        for each in self._settings.values():
            if each.changed():
                reset = partial(self._set, type(each)())
                self._list(str(each), icon_button("reset", f"Reset {each.name}", reset))
        for each in self._versions:
            remove = partial(self._remove_version, each)
            self._list(f"and {each}", icon_button("close", f"Remove {each}", remove))

    def _list(self, text: str, undo: QWidget) -> None:
        line = panel(row((ElidedLabel(text, "muted"), 1), undo))
        line.setToolTip(plain_tip(text))
        self._changes.addWidget(line)

    def _edit(self, name: str) -> None:
        dialog = SettingsDialog(self, self._settings[name])
        dialog.accepted.connect(partial(self._edited, dialog))
        dialog.open()

    def _edited(self, dialog: SettingsDialog) -> None:
        self.boxes[dialog.algorithm.name].setChecked(True)
        if not dialog.as_version:
            self._set(dialog.algorithm)
        elif dialog.algorithm not in self._versions:
            self._versions.append(dialog.algorithm)
            self._show()

    def _set(self, algorithm: Algorithm) -> None:
        self._settings[algorithm.name] = algorithm
        self._show()

    def _remove_version(self, algorithm: Algorithm) -> None:
        self._versions.remove(algorithm)
        self._show()


def _turn(algorithm: Algorithm) -> tuple[bool, int, str]:
    name = algorithm.name
    return isinstance(algorithm, Clusterer), _SLOW.index(name) if name in _SLOW else -1, name


def _known(texts: list[str]) -> list[Algorithm]:
    found = []
    for text in texts:
        with suppress(BadSetting):  # remembered from a version with other settings
            found.append(make_algorithm(text))
    return found
