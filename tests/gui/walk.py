"""A seeded random walk over every page, doing whatever the window offers."""

import logging
import sys
import time
from collections import Counter
from contextlib import ExitStack
from itertools import count
from unittest import mock

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QInputDialog,
    QMessageBox,
    QTabBar,
)

from digitpad.core.errors import BadFile
from digitpad.core.folders import bundled
from digitpad.data import semeion
from digitpad.gui.compare import study_results
from digitpad.gui.draw.examples import example
from digitpad.gui.page import PAGES
from digitpad.gui.read import method_bar
from digitpad.gui.widgets import dialogs
from digitpad.gui.widgets.dataset_picker import DatasetPicker
from digitpad.reading.numbers import second_reader_file
from tests.gui.driving import LEFT, click, draw, settle

KEYS = [getattr(Qt.Key, f"Key_{name}") for name in ("Left", "Down", "Return", "Escape", "3", "Tab")]
SAMPLES = 200  # of any dataset, so that runs end


class Walk:
    """`faults` collects every exception that is the program's fault, on any thread."""

    def __init__(self, window, folder, seed, datasets=("optdigits", "mine", "semeion")):
        self.window, self.rng = window, np.random.default_rng(seed)
        self.faults, self.done = [], Counter()
        self._folder, self._datasets, self._files = folder, datasets, count()
        self._moves = {
            self.turn_page: 2,
            self.command: 5,
            self.press_button: 4,
            self.click_anywhere: 4,
            self.choose: 3,
            self.press_key: 2,
            self.write: 1.5,
            self.train: 1,
            self.delete_model: 0.4,
            self.switch_dataset: 1,
            self.resize: 0.5,
            self.restyle: 0.02,
            self.wait: 1.5,
        }

    def take(self, steps):
        moves, weights = list(self._moves), np.array(list(self._moves.values()))
        with self._answering():
            for index in self.rng.choice(len(moves), steps, p=weights / weights.sum()):
                self._keep_runs_small()
                moves[index]()
                self.done[moves[index].__name__] += 1
                QTest.qWait(0)
                QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window.state.jobs.stop()
            settle(self.window)

    def turn_page(self, title=None):
        for dialog in self.window.findChildren(QDialog):
            dialog.reject()
        self.window.show_page(title or self._one_of(list(PAGES)))

    def command(self):
        if action := self._one_of([each for each in self._page().actions() if each.isEnabled()]):
            action.trigger()

    def press_button(self):
        button = self._one_of(self._usable(QAbstractButton))
        if menu := getattr(button, "menu", lambda: None)():
            menu.aboutToShow.emit()
            self._one_of(menu.actions()).trigger()
        elif button:
            click(button, QPoint(7, button.height() // 2))

    def click_anywhere(self):
        surface = self._surface()
        point = QPoint(*self.rng.integers(surface.size().toTuple()).tolist())
        target = surface.childAt(point)
        opens_a_list = target and (isinstance(target, QComboBox) or hasattr(target, "menu"))
        if target and not opens_a_list:
            QTest.mouseClick(target, LEFT, pos=target.mapFrom(surface, point))

    def choose(self):
        choosers = [*self._usable(QComboBox), *self._usable(QTabBar), self.window.model_chooser]
        chooser = self._one_of(choosers)
        if chooser.count() and not isinstance(chooser.parent(), DatasetPicker):
            chooser.setCurrentIndex(index := int(self.rng.integers(chooser.count())))
            if isinstance(chooser, QComboBox):
                chooser.activated.emit(index)

    def press_key(self):
        QTest.keyClick(self._surface().focusWidget() or self.window, self._one_of(KEYS))

    def write(self):
        self.turn_page("Draw")
        corner = self.rng.integers((-20, -20), (500, 200))
        draw(
            self.window, example(self.rng.integers(10), self.rng), self.rng.uniform(2, 200), corner
        )

    def train(self):
        self.turn_page("Train")
        page = self._page()
        page.form.algorithm.setCurrentIndex(self.rng.integers(page.form.algorithm.count()))
        page.train_button.click()

    def delete_model(self):
        self.turn_page("Train")
        self._page().model_list.delete.trigger()

    def switch_dataset(self):
        if picker := self._one_of(self._usable(DatasetPicker)):
            picker.set_source(self._one_of([self._datasets[0], *self._datasets]), SAMPLES)

    def resize(self):
        self.window.resize(*self.rng.integers((700, 450), (1700, 1000)).tolist())

    def restyle(self):
        self.window.set_theme(self._one_of(["light", "dark"]))

    def wait(self):
        """Long enough for a small run to end. Half of what still runs is then cancelled."""
        for _ in range(40):
            if self.window.state.jobs.running:
                time.sleep(0.01)
                QTest.qWait(0)
        for job in self.window.state.jobs.running:
            if self.rng.random() < 0.5:
                job.cancel()

    def _one_of(self, options):
        return options[self.rng.integers(len(options))] if options else None

    def _page(self):
        return next(page for page in self.window.pages.values() if page.isVisible())

    def _surface(self):
        return QApplication.activeModalWidget() or self._page()

    def _usable(self, kind):
        found = self._surface().findChildren(kind)
        return [each for each in found if each.isVisible() and each.isEnabled()]

    def _keep_runs_small(self):
        for picker in self.window.findChildren(DatasetPicker):
            source = picker.source() if picker.source() in self._datasets else self._datasets[0]
            if (source, SAMPLES) != (picker.source(), picker.limit()):
                picker.set_source(source, SAMPLES)

    def _answering(self):
        """Dialogs answer by chance, and nothing reaches the network, a browser or a study."""
        samples = bundled("resources/samples")

        def some_file(*_):
            return str(self._one_of([*self._folder.iterdir(), *samples.iterdir()]))

        def refuse(*_, **__):
            raise BadFile("Not in a random walk.")

        def note_fault(message, *, exc_info):
            self.faults.append(exc_info)

        patches = ExitStack()
        for owner, name, stand_in in [
            (QFileDialog, "getOpenFileName", lambda *_: (some_file(), "")),
            (QFileDialog, "getOpenFileNames", lambda *_: ([some_file()], "")),
            (QFileDialog, "getExistingDirectory", lambda *_: str(self._folder)),
            (
                QFileDialog,
                "getSaveFileName",
                lambda *_: (f"{self._folder}/{next(self._files)}", ""),
            ),
            (
                QInputDialog,
                "getText",
                lambda *_, **__: (self._one_of(["", "<b>=x", "é" * 300]), True),
            ),
            (QMessageBox, "exec", lambda _: 0),
            (dialogs, "confirm", lambda *_: self.rng.random() < 0.8),
            (QDesktopServices, "openUrl", lambda _: True),
            (semeion, "download", refuse),
            (second_reader_file, "download", refuse),
            (method_bar, "design", lambda *_: None),
            (study_results, "run_study", refuse),
            (logging.getLogger("digitpad"), "error", note_fault),
            (sys, "excepthook", lambda kind, error, traceback: self.faults.append(error)),
        ]:
            patches.enter_context(mock.patch.object(owner, name, stand_in))
        return patches
