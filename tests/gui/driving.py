"""Using the window as a person does, with real events."""

import time

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QPushButton, QWidget

LEFT = Qt.MouseButton.LeftButton
SEVEN = [[(0, 0), (30, 0), (60, 0), (40, 50), (22, 100)]]
FOUR = [[(20, 0), (0, 62), (68, 60)], [(52, 18), (50, 60), (48, 100)]]


def click(widget, point=None):
    QTest.mouseClick(widget, LEFT, pos=point or widget.rect().center())


def activate(window):
    if QApplication.activeWindow() is not window:
        window.activateWindow()
        QTest.qWait(0)


def press(window, keys):
    activate(window)
    QTest.keySequence(window.focusWidget() or window, keys)


def draw(window, strokes, height=220, corner=(200, 40)):
    """Draw strokes of any scale so that they are `height` pixels high."""
    canvas = window.findChild(QWidget, "canvas")
    every = np.concatenate(strokes)
    scale = height / np.ptp(every[:, 1])
    for stroke in strokes:
        placed = (np.array(stroke) - every.min(axis=0)) * scale + corner
        first, *rest = (QPoint(*point) for point in placed.round().astype(int).tolist())
        QTest.mousePress(canvas, LEFT, pos=first)
        for point in rest:
            QTest.mouseMove(canvas, point)
        QTest.mouseRelease(canvas, LEFT, pos=rest[-1] if rest else first)


def text_of(window, name):
    return window.findChild(QLabel, name).text()


def message(window):
    return text_of(window, "message") if window.banner.isVisible() else ""


def settle(window, seconds=60):
    """Wait until no job runs."""
    for _ in range(seconds * 200):
        QTest.qWait(0)
        if not window.state.jobs.running:
            return
        time.sleep(0.005)
    raise TimeoutError("a job is still running")


def start_training(window, algorithm, data="optdigits", limit=300, **settings):
    window.show_page("Train")
    form = window.page("Train").form
    chooser = window.findChild(QComboBox, "algorithm")
    chooser.setCurrentIndex(chooser.findData(algorithm))
    form.dataset.set_source(data, limit)
    for name, value in settings.items():
        form.settings.editors[name].set_value(value)
    click(window.findChild(QPushButton, "train"))


def train(window, algorithm, *args, **settings):
    start_training(window, algorithm, *args, **settings)
    settle(window)
    return window.state.current


def answer_dialog(button_text):
    """Press a button of the dialog that is about to open. Returns a list that gets its text."""
    seen = []

    def answer():
        box = QApplication.activeModalWidget()
        seen.append(box.text())
        click(next(each for each in box.buttons() if button_text in each.text()))

    QTimer.singleShot(0, answer)
    return seen
