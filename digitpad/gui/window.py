"""The shell around the pages: tabs, the model in use, menus and messages."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
    QKeySequence,
)
from PySide6.QtWidgets import QFrame, QLabel, QMainWindow, QMenu, QStackedWidget, QTabBar

import digitpad
from digitpad.core.folders import bundled, home
from digitpad.core.user_code import is_code
from digitpad.gui.data.dropped import accept_as_copy, local_paths
from digitpad.gui.guides import GUIDES
from digitpad.gui.own_code import OwnCode
from digitpad.gui.page import PAGES, Page, build_page, make_action
from digitpad.gui.state import AppState
from digitpad.gui.theme import GAP, PAD, THEMES, apply_theme
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.banner import Banner
from digitpad.gui.widgets.basics import column, combo, label, panel, plain_tip, row
from digitpad.model.model import Model

_BUILT_AT_START = ("Draw", "Train")
_WITHOUT_MODEL = ("Read",)  # it has a reader of its own, so the choice would mislead
_CODE_FILES = "Python file (*.py)"
_SMALLEST_TEXT, _LARGEST_TEXT, _TEXT_STEP = 0.875, 2.0, 0.125
_DESIGNED_FOR = QSize(1280, 720)
_TITLE_BAR = QSize(0, 32)  # the system adds it, and tells its height only once the window shows
_SETTLED_MS = 150  # after a resize


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.state = state = AppState(self)
        self.pages: dict[str, Page] = {}
        self._growth = 1.0
        self._resized = QTimer(self, singleShot=True, interval=_SETTLED_MS)
        self._resized.timeout.connect(self._restyle)
        self.setWindowTitle("digitpad")
        self.setWindowIcon(QIcon(str(bundled("resources/icon.svg"))))
        room = self.screen().availableSize() - _TITLE_BAR
        self.resize((room * 2 / 3).expandedTo(_DESIGNED_FOR).boundedTo(room))
        self.restoreGeometry(QByteArray.fromBase64(state.recall("geometry", "").encode()))
        self._restyle()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)

        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Pages")
        self.tabs.setProperty("role", "pages")
        for title in PAGES:
            self.tabs.addTab(title)
        self.model_chooser = combo("Model in use", letters=34)
        self.model_chooser.setMinimumWidth(200)
        self._model_choice = panel(row(label("Model", "muted"), self.model_chooser))
        self._stack = QStackedWidget()
        self._stack.setContentsMargins(PAD, PAD, PAD, PAD)
        body = QFrame()
        body.setLayout(column(self._header(), self._stack, gap=0))
        self.setCentralWidget(body)
        if layout := self.layout():  # `event` sets the least size, and never in mid-restyle
            layout.setSizeConstraint(layout.SizeConstraint.SetNoConstraint)
        self.banner = Banner(body)
        self._page_menu = QMenu(self)
        self._build_menus()

        self.tabs.currentChanged.connect(lambda index: self.show_page(self.tabs.tabText(index)))
        self.model_chooser.activated.connect(lambda index: state.choose(state.models[index]))
        state.message.connect(self.banner.announce)
        state.page_requested.connect(self.show_page)
        state.models_changed.connect(self._list_models)
        state.current_changed.connect(self._list_models)
        for title in _BUILT_AT_START:
            self.page(title)
        state.code_requested.connect(self._open_code)
        self.own_code = OwnCode(state)
        self.setAcceptDrops(True)
        state.load_models()
        last = state.recall("page", "")
        self.show_page(last if last in PAGES else "Draw")

    def page(self, title: str) -> Page:
        if title not in self.pages:
            self.pages[title] = build_page(title, self.state)
            self._stack.addWidget(self.pages[title])
        return self.pages[title]

    def show_page(self, title: str) -> None:
        page = self.page(title)
        self._stack.setCurrentWidget(page)
        if not self.tabs.hasFocus():
            page.setFocus()  # or a list on the last page would swallow this page's keys
        self.tabs.setCurrentIndex(list(PAGES).index(title))
        self._model_choice.setVisible(title not in _WITHOUT_MODEL)
        self._page_menu.setTitle(f"&{title}")
        for action in self._page_menu.actions():
            self._page_menu.removeAction(action)  # clear() would have PySide delete them
        self._page_menu.addActions(page.actions())
        self._page_menu.menuAction().setVisible(bool(page.actions()))

    def set_theme(self, theme: str) -> None:
        self.state.remember("theme", theme)
        self._restyle()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and _growth_for(self.size()) != self._growth:
            self._resized.start()
        elif event.type() == QEvent.Type.LayoutRequest:  # grown text must not keep it large
            self.setMinimumSize(self.minimumSizeHint() / self._growth)
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _code_files(event):
            accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_as_copy(event)
        for path in _code_files(event):
            self.own_code.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.state.remember("geometry", bytes(self.saveGeometry().toBase64().data()).decode())
        self.state.remember("page", self._title())
        self.hide()
        self.state.jobs.stop()
        for page in self.pages.values():
            page.closing()
        self.state.close()
        event.accept()

    def _title(self) -> str:
        return self.tabs.tabText(self.tabs.currentIndex())

    def _header(self) -> QFrame:
        mark = QLabel()
        mark.setPixmap(self.windowIcon().pixmap(26, 26))
        header = QFrame()
        header.setProperty("role", "header")
        name = label("digitpad", "heading")
        name.setContentsMargins(0, 0, 2 * PAD, 0)
        header.setLayout(row(mark, name, self.tabs, None, self._model_choice))
        header.setContentsMargins(PAD + GAP // 2, 0, PAD, 1)
        return header

    def _build_menus(self) -> None:
        keys, act, bar = QKeySequence.StandardKey, partial(make_action, self), self.menuBar()
        files = bar.addMenu("&File")
        files.addAction(act("&Import a model…", "Ctrl+Shift+I", self._import_model))
        files.addAction(act("&Export the model in use…", "Ctrl+Shift+E", self._export_model))
        files.addSeparator()
        files.addAction(act("&Open your own code…", "Ctrl+Shift+P", self._open_code))
        files.addAction(act("&New starter file…", "Ctrl+Shift+Y", self._write_starter))
        closing = files.addMenu("&Close your own code")
        files.aboutToShow.connect(partial(self._list_code, closing))
        files.addSeparator()
        files.addAction(act("&Quit", "Ctrl+Q", self.close))
        bar.addMenu(self._page_menu)
        view = bar.addMenu("&View")
        for number, title in enumerate(PAGES, 1):
            view.addAction(act(title, f"Ctrl+{number}", partial(self.show_page, title)))
        view.addSeparator()
        view.addAction(act("Next &model", "Ctrl+]", partial(self._step_model, 1)))
        view.addAction(act("&Previous model", "Ctrl+[", partial(self._step_model, -1)))
        view.addSeparator()
        themes = QActionGroup(self)
        for theme, key in zip(THEMES, ("F7", "F8", "F9"), strict=True):
            choose = partial(self.set_theme, theme)
            action = themes.addAction(act(f"{theme.title()} theme", key, choose))
            action.setCheckable(True)
            action.setChecked(theme == self.state.recall("theme", "system"))
        view.addActions(themes.actions())
        view.addSeparator()
        view.addAction(act("&Larger text", "Ctrl++; Ctrl+=", partial(self._zoom, _TEXT_STEP)))
        view.addAction(act("&Smaller text", keys.ZoomOut, partial(self._zoom, -_TEXT_STEP)))
        view.addAction(act("&Full screen", "F11", self._toggle_full_screen))
        helping = bar.addMenu("&Help")
        helping.addAction(act("&Things to try on this page", "F1", self._guide))
        helping.addAction(act("&About digitpad", "Shift+F1", self._about))

    def _text_scale(self) -> float:
        return min(max(self.state.recall("text-scale", 1.0), _SMALLEST_TEXT), _LARGEST_TEXT)

    def _restyle(self) -> None:
        self._growth = _growth_for(self.size())
        apply_theme(self.state.recall("theme", "system"), self._text_scale() * self._growth)

    def _zoom(self, step: float) -> None:
        self.state.remember("text-scale", self._text_scale() + step)
        self._restyle()

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _list_models(self) -> None:
        self.model_chooser.clear()
        self.model_chooser.addItems([kept.name for kept in self.state.models])
        if self.state.current and self.state.current in self.state.models:
            self.model_chooser.setCurrentIndex(self.state.models.index(self.state.current))
            self.model_chooser.setToolTip(plain_tip(self.state.current.subject))

    def _step_model(self, step: int) -> None:
        if models := self.state.models:
            self.state.choose(models[(self.model_chooser.currentIndex() + step) % len(models)])

    def _import_model(self) -> None:
        if path := dialogs.open_path(self, "Import a model", dialogs.MODEL_FILES):
            self.state.jobs.run(lambda watch: Model.load(path), self.state.keep)

    def _export_model(self) -> None:
        if self.state.current:
            dialogs.export_model(self, self.state, self.state.current)

    def _open_code(self) -> None:
        if path := dialogs.open_path(self, "Run a file of your algorithms and steps", _CODE_FILES):
            self.own_code.open(path)

    def _write_starter(self) -> None:
        from digitpad.lab.starter import write_starter

        path = dialogs.save_path(self, "Write a starter file", "homework", _CODE_FILES)
        if path and self.state.save_with(write_starter, path):
            self.own_code.open(path)

    def _list_code(self, menu: QMenu) -> None:
        menu.clear()
        menu.setEnabled(bool(self.own_code.files))
        for path in self.own_code.files:
            menu.addAction(str(path).replace("&", "&&"), partial(self.own_code.close, path))

    def _guide(self) -> None:
        dialogs.inform(self, f"The {self._title()} page", "\n\n".join(GUIDES[self._title()]))

    def _about(self) -> None:
        dialogs.inform(
            self,
            f"digitpad {digitpad.__version__}",
            "Read handwritten digits, and watch a machine learn to.\n\n"
            "MNIST is by Yann LeCun and Corinna Cortes (CC BY-SA 3.0). The optical digits are by "
            "E. Alpaydin and C. Kaynak (CC BY 4.0).\n\n"
            f"Your models and settings are in {home()}",
        )


def _code_files(event: QDropEvent) -> list[Path]:
    return [path for path in local_paths(event.mimeData()) if is_code(path.name)]


def _growth_for(size: QSize) -> float:
    """Text grows half as fast as the window, in quarters: by 1.25 in full HD, and by 2 in 4K."""
    fit = min(size.width() / _DESIGNED_FOR.width(), size.height() / _DESIGNED_FOR.height())
    return 1 + max(int(2 * fit - 1.75), 0) / 4
