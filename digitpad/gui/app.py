"""Starting the application, and setting up the process for a window with busy threads."""

import gc
import os
import signal
import sys

from PySide6.QtCore import QMessageLogContext, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from digitpad.gui.draw.scheduler import warm_up
from digitpad.gui.jobs import explain
from digitpad.gui.page import PAGES
from digitpad.gui.window import MainWindow

_NO_DISPLAY = (
    "digitpad cannot open its window: there is no display, or (on Linux) an X library such as "
    "libxcb-cursor0 is missing; the commands in 'digitpad --help' need neither."
)
_CHORES_MS = 300
_WORTH_COLLECTING = 1000  # new objects
_FULL_COLLECTION_EVERY = 30


def main() -> int:
    app = application()
    window = open_window()
    sys.excepthook = lambda kind, error, traceback: window.state.complain(explain(error))
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, lambda *_: QTimer.singleShot(0, app.quit))
    try:
        return app.exec()
    finally:
        window.state.close()  # a thread that outlives its window aborts the process
        sys.excepthook = sys.__excepthook__


def application() -> QApplication:
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        previous = qInstallMessageHandler(_leave_on_fatal)
        app = QApplication(sys.argv[:1])
        qInstallMessageHandler(previous)
    app.setApplicationName("digitpad")
    # Merging the mouse moves that queue up in a busy moment would cut the corners off a digit.
    app.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
    return app


def open_window() -> MainWindow:
    sys.setswitchinterval(0.001)  # the canvas gets its turn beside a busy worker
    gc.disable()  # left on, the collector could run in a worker and destroy widgets there
    window = MainWindow()
    window.show()
    gc.freeze()
    chores = QTimer(window, interval=_CHORES_MS)
    chores.timeout.connect(lambda: _do_chores(window))
    chores.start()
    QTimer.singleShot(_CHORES_MS // 2, window, lambda: window.state.jobs.run(warm_up))
    return window


def _do_chores(window: MainWindow) -> None:
    """Building a page or a full collection can be felt, so each waits until nothing is going on."""
    idle = not window.state.jobs.running and not QApplication.mouseButtons()
    unbuilt = [title for title in PAGES if title not in window.pages]
    if idle and unbuilt and window.isVisible():
        window.page(unbuilt[0]).ensurePolished()
    young, _, collections = gc.get_count()
    if young >= _WORTH_COLLECTING:
        gc.collect(2 if idle and collections >= _FULL_COLLECTION_EVERY else 1)


def _leave_on_fatal(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
    if kind == QtMsgType.QtFatalMsg:  # Qt would abort as soon as this returns
        print(_NO_DISPLAY, file=sys.stderr, flush=True)
        os._exit(1)
