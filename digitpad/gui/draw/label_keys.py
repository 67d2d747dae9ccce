"""A key under each probability bar."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from digitpad.gui.draw.answer import MOST_BARS
from digitpad.gui.widgets.basics import button, plain_tip, row
from digitpad.reading.digit.recogniser import Label


class LabelKeys(QWidget):
    """The page places `others`, a menu of the labels that have no bar."""

    pressed = Signal(object)  # the label

    def __init__(self) -> None:
        super().__init__()
        self.labels: list[Label] = []
        self.keys = [button("", partial(self._press, at), "key") for at in range(MOST_BARS)]
        for key in self.keys:  # a long label must not make its key wider than its bar
            key.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(row(*((key, 1) for key in self.keys)))
        self._every: Sequence[Label] = ()
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_others)
        self.others = button("Other ▾", role="quiet", tip="Teach a label that has no bar")
        self.others.setMenu(self._menu)

    def show_labels(self, shown: Sequence[Label], every: Sequence[Label]) -> None:
        self._every = every
        self.others.setVisible(len(every) > len(shown))
        if list(shown) != self.labels:
            self.labels = list(shown)
            for index, key in enumerate(self.keys):
                key.setVisible(index < len(shown))
            for key, label in zip(self.keys, shown, strict=False):
                key.setText(str(label).replace("&", "&&"))
                key.setAccessibleName(f"Teach {label}")
                key.setToolTip(plain_tip(f"Teach it that this is {label}"))

    def set_ready(self, ready: bool) -> None:
        self.setEnabled(ready)
        self.others.setEnabled(ready)

    def _press(self, index: int) -> None:
        self.pressed.emit(self.labels[index])

    def _list_others(self) -> None:
        self._menu.clear()
        for label in self._every:
            if label not in self.labels:
                self._menu.addAction(
                    str(label).replace("&", "&&"), partial(self.pressed.emit, label)
                )
