"""Every test gets a real window, and fails if it leaves a thread running."""

import gc
from functools import partial

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFileDialog

from digitpad.gui.jobs import Job
from digitpad.gui.widgets import banner
from digitpad.gui.window import MainWindow


@pytest.fixture
def qtbot(qtbot):
    """Its usual five seconds run out on a busy machine."""
    for name in ("waitUntil", "waitSignal", "waitActive"):
        setattr(qtbot, name, partial(getattr(qtbot, name), timeout=60_000))
    return qtbot


@pytest.fixture
def open_window(qtbot, qapp, monkeypatch):
    monkeypatch.setattr(banner, "_NEWS_MS", 600_000)  # or news could fade before it is read
    opened = []

    def open_window():
        opened.append(window := MainWindow())
        with qtbot.waitActive(window):
            window.show()
        return window

    gc.disable()  # as in the app: the collector must not run in a worker
    yield open_window
    for window in opened:
        window.close()
        assert not [job for job in window.findChildren(Job) if job.running]
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def choose_file(monkeypatch):
    """Answers the file dialogs with a path."""

    def choose_file(path):
        for name in ("getOpenFileName", "getSaveFileName"):
            monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        return path

    return choose_file
