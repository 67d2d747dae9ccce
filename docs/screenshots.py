"""Regenerates docs/images from the real window: python -m docs.screenshots [FOLDER]

It uses bundled data only, and a home folder of its own.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QFont
from PySide6.QtTest import QTest

from digitpad.gui import app
from digitpad.gui.draw.examples import example
from digitpad.gui.widgets.dataset_picker import DatasetPicker
from digitpad.ink.strokes import bounds
from docs.inside_slides import save_slides
from docs.lecture_slides import slides
from tests.gui.driving import press, settle, train
from tests.gui.read.paper import show_samples


def write(window, digits, scale=1.0):
    window.show_page("Draw")
    strokes = []
    for place, digit in enumerate(digits):
        shape = example(int(digit), np.random.default_rng(5))
        offset = (0.6 * (place - (len(digits) - 1) / 2), 0) - np.mean(bounds(shape), axis=0)
        strokes += [scale * (stroke + offset) for stroke in shape]
    window.page("Draw").canvas.show_content(tuple(strokes))


def scenes(window):
    """Sets the window up for each picture in turn, and yields its name."""
    train(window, "naive-bayes", "mnist16", None)
    train(window, "svm", "optdigits", None)
    train(window, "spiking", "mnist", 5000, neurons=100)
    train(window, "kmeans", "mnist", 10_000)
    yield "train"
    window.show_page("Clusters")
    yield "clusters"
    window.state.choose(window.state.models[0])
    write(window, "7")
    yield "draw"
    window.set_theme("dark")
    write(window, "2048", 0.7)
    press(window, "W")
    yield "number"
    window.set_theme("light")
    show_samples(window)
    yield "read"
    window.show_page("Compare")
    window.page("Compare").findChild(DatasetPicker).set_source("optdigits", 1000)
    press(window, "Ctrl+Return")
    yield "compare"
    window.show_page("Data")
    yield "data"


def shrink(path):
    Image.open(path).convert("RGB").save(path, optimize=True)


def main(folder=Path(__file__).parent / "images"):
    Path(folder).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home
        app.application().setFont(QFont("Inter"))  # or the system's own, where it is missing
        window = app.open_window()
        window.resize(1280, 720)
        for name in scenes(window):
            for _ in range(2):  # a page may start more work once its first has ended
                settle(window, seconds=300)
                QTest.qWait(300)
            path = Path(folder) / f"{name}.png"
            window.grab().save(str(path))
            shrink(path)
        for path in save_slides(window, folder):
            shrink(path)
        for name, slide in slides(window):
            slide.save(path := Path(folder) / f"{name}.png")
            shrink(path)
        window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
