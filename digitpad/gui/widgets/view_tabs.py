"""Tabs whose titles are never cut short."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QRect, QSize
from PySide6.QtWidgets import QMenu, QTabBar

from digitpad.gui.widgets.basics import button


class ViewTabs(QTabBar):
    """The tabs that fit, always with the chosen one; the rest wait under "More".

    Give it a stretch factor in its row: it shows as many as it has room for.
    """

    def __init__(self, name: str, titles: Sequence[str] = ()) -> None:
        super().__init__(expanding=False, usesScrollButtons=False)
        self.setAccessibleName(name)
        self.titles: list[str] = []
        self.more = button("More ▾", role="quiet", tip="The views that have no room here")
        self.more.setParent(self)
        self.menu = QMenu(self)
        self.more.setMenu(self.menu)
        self.menu.aboutToShow.connect(self._list_hidden)
        self.currentChanged.connect(self._fit)
        self.set_titles(titles)

    def set_titles(self, titles: Sequence[str]) -> None:
        """The chosen tab stays chosen while there is one of its title. No signal is sent."""
        if list(titles) != self.titles:
            chosen = self.titles[self.currentIndex()] if self.titles else ""
            self.titles = list(titles)
            self.blockSignals(True)
            while self.count():
                self.removeTab(0)
            for title in titles:
                self.addTab(title.replace("&", "&&"))
            self.setCurrentIndex(self.titles.index(chosen) if chosen in titles else 0)
            self.blockSignals(False)
        self._fit()

    def sizeHint(self) -> QSize:
        hints = [self.tabSizeHint(index) for index in range(self.count())]
        height = max((hint.height() for hint in hints), default=0)
        return QSize(sum(hint.width() for hint in hints), height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(3 * self.more.sizeHint().width(), 1000))

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.StyleChange):
            self._fit()
        return handled

    def _fit(self) -> None:
        whole, more, chosen = self.width(), self.more.sizeHint(), self.currentIndex()
        widths = [self.tabSizeHint(index).width() for index in range(self.count())]
        crowded = sum(widths) > whole and len(widths) > 1
        room, used = whole - crowded * more.width(), widths[chosen] if widths else 0
        for index, width in enumerate(widths):
            if index != chosen:
                room = room if used + width <= room else 0  # once one is left out, the rest are
                used += width if room else 0
            if self.isTabVisible(index) != (shown := index == chosen or room > 0):
                self.setTabVisible(index, shown)
        corner = QPoint(min(used, whole - more.width()), (self.height() - more.height()) // 2)
        self.more.setGeometry(QRect(corner, more))
        self.more.setVisible(crowded)
        if self.width() != whole:  # showing a tab can have the row laid out again
            self._fit()

    def _list_hidden(self) -> None:
        self.menu.clear()
        for index in range(self.count()):
            if not self.isTabVisible(index):
                self.menu.addAction(self.tabText(index), partial(self.setCurrentIndex, index))
