"""Ticking the algorithms to compare, and reaching their settings."""

from contextlib import suppress
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from digitpad.algorithms.contract import Clusterer
from digitpad.algorithms.registry import algorithm_types
from digitpad.core.errors import DigitpadError
from digitpad.core.user_code import source_of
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
from digitpad.lab.evaluation.candidate import Candidate, as_candidate

_FIRST_CLUSTERER = "kmeans"


class AlgorithmList(QWidget):
    """A box for each algorithm, and a line for each extra version with other settings."""

    def __init__(self) -> None:
        super().__init__()
        self._settings: dict[str, Candidate] = {}
        self._versions: list[Candidate] = []
        self._absent: dict[str, list[str]] = {}  # saved of a user's algorithms that are not open
        self.boxes: dict[str, QCheckBox] = {}
        self._boxes, self._changes = column(), column(gap=0)
        self.setLayout(column(self._boxes, self._changes, gap=TIGHT))

    def ticked(self) -> tuple[Candidate, ...]:
        chosen = [self._settings[name] for name, box in self.boxes.items() if box.isChecked()]
        return tuple(sorted(dict.fromkeys([*chosen, *self._versions]), key=_turn))

    def tick_all(self, ticked: bool = True) -> None:
        for box in self.boxes.values():
            box.setChecked(ticked)

    def saved(self) -> dict[str, list[str]]:
        own = {
            "ticked": [name for name, box in self.boxes.items() if box.isChecked()],
            "seen": list(self.boxes),
            "settings": [str(each) for each in self._settings.values() if _is_changed(each)],
            "versions": list(map(str, self._versions)),
        }
        return {key: texts + self._absent.get(key, []) for key, texts in own.items()}

    def restore(self, saved: dict[str, list[str]]) -> None:
        """List the algorithms that there are now. A user's own begins ticked."""
        usual = sorted((Candidate(kind()) for kind in algorithm_types().values()), key=_turn)
        self._settings = {each.algorithm.name: each for each in usual}
        self._make_boxes()
        quick = [name for name in self._family(False) if not self._settings[name].algorithm.slow]
        ticked = saved.get("ticked", [*quick, _FIRST_CLUSTERER])
        for name, box in self.boxes.items():
            new = name not in saved.get("seen", ()) and source_of(self._settings[name].algorithm)
            box.setChecked(name in ticked or bool(new))
        self._settings |= {each.algorithm.name: each for each in _known(saved.get("settings", []))}
        self._versions = _known(saved.get("versions", []))
        self._absent = {
            key: [text for text in texts if text.partition(":")[0] not in self.boxes]
            for key, texts in saved.items()
        }
        self._show()

    def relist(self) -> None:
        self.restore(self.saved())

    def _family(self, clusterers: bool) -> list[str]:
        return [name for name, each in self._settings.items() if _turn(each)[0] == clusterers]

    def _make_boxes(self) -> None:
        self.boxes = {name: QCheckBox(name) for name in self._settings}
        self.families = {False: QCheckBox("Classifiers"), True: QCheckBox("Clusterers")}
        self.settings_buttons = {
            name: icon_button("settings", f"Settings of {name}", partial(self._edit, name))
            for name in self._settings
        }
        clear_layout(self._boxes)
        self._boxes.addWidget(panel(self._grid()))

    def _grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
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
            if _is_changed(each):
                reset = partial(self._set, Candidate(type(each.algorithm)()))
                self._list(str(each), icon_button("reset", f"Reset {each.algorithm.name}", reset))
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
        for edited in _known([str(dialog.candidate)]):  # its file may have been saved meanwhile
            self.boxes[edited.algorithm.name].setChecked(True)
            if not dialog.as_version:
                self._set(edited)
            elif edited not in self._versions:
                self._versions.append(edited)
                self._show()

    def _set(self, candidate: Candidate) -> None:
        self._settings[candidate.algorithm.name] = candidate
        self._show()

    def _remove_version(self, candidate: Candidate) -> None:
        self._versions.remove(candidate)
        self._show()


def _is_changed(candidate: Candidate) -> bool:
    return str(candidate) != candidate.algorithm.name


def _turn(candidate: Candidate) -> tuple[bool, bool, str]:
    """The slow ones come last of their kind, so that a table fills early."""
    algorithm = candidate.algorithm
    return isinstance(algorithm, Clusterer), algorithm.slow, algorithm.name


def _known(texts: list[str]) -> list[Candidate]:
    found = []
    for text in texts:
        with suppress(DigitpadError):  # remembered from a version with other settings
            found.append(as_candidate(text))
    return found
