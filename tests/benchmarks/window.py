"""How quick the window is: python -m tests.benchmarks.window [PART...]

The parts are start, stroke, inside, pages, stalls, crowd, overhead and cancel; all run by default.
Use a real display or Xvfb, on a quiet machine. Beside a wait is the GUI thread's CPU time in it.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from time import perf_counter, process_time, thread_time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.algorithms.registry import algorithm_types
from digitpad.data.catalogue import load_dataset
from digitpad.gui import app
from digitpad.gui.draw.examples import example
from digitpad.gui.page import PAGES
from digitpad.lab.training.runs import run_training
from tests.gui.driving import LEFT, message, start_training, text_of, train

READY = """
from PySide6.QtTest import QTest
QTest.qWaitForWindowExposed(window)
window.repaint()
import psutil
print(psutil.Process().memory_info().rss, flush=True)
window.close()
"""
BARE = """
from PySide6.QtWidgets import QApplication
import pyqtgraph, scipy.ndimage
application = QApplication([])
window = pyqtgraph.PlotWidget()
window.resize(1280, 720)
window.show()
"""
OURS = """
import digitpad.cli
from digitpad.gui import app
application = app.application()
window = app.open_window()
"""


def run_until(finished):
    loop = QEventLoop()
    timer = QTimer(interval=5, timeout=lambda: finished() and loop.quit())
    timer.start()
    loop.exec()


def idle(window):
    run_until(lambda: not window.state.jobs.running)


@contextmanager
def longest_wait(name):
    """Prints the longest gap between the ticks of a timer in the event loop."""
    ticks = [(perf_counter(), thread_time())]
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append((perf_counter(), thread_time())))
    timer.start()
    yield
    timer.stop()
    wall, cpu = 1000 * np.diff(ticks, axis=0).max(axis=0)
    print(f"{name}: the event loop waited at most {wall:.0f} ms (CPU {cpu:.0f} ms)")


def start(window):
    runs = {BARE: [], OURS: []}
    for code in [BARE, OURS] * 4:
        began = perf_counter()
        with subprocess.Popen(
            [sys.executable, "-c", code + READY], stdout=subprocess.PIPE
        ) as child:
            memory = int(child.stdout.readline())
            runs[code].append((perf_counter() - began, memory / 1e6))
    (bare, _), (ours, memory) = min(runs[BARE]), min(runs[OURS])
    print(f"Ready in {ours:.2f} s, {ours / bare:.2f} times a bare window, in {memory:.0f} MB")


def write(window, digit, rng):
    """Draws as a hand does. Returns the time from lifting the pen to the answer on screen."""
    canvas, scheduler, answers = window.page("Draw").canvas, window.page("Draw").scheduler, []
    canvas.clear()
    listening = scheduler.read.connect(lambda kept, answer: answers.append(answer))
    for stroke in example(digit, rng):
        points = [canvas.rect().center() + QPoint(*map(int, 300 * point)) for point in stroke]
        QTest.mousePress(canvas, LEFT, pos=points[0])
        for point in points[1::2]:
            QTest.mouseMove(canvas, point)
            run_until(lambda: True)
        answers.clear()
        began = perf_counter(), thread_time()
        QTest.mouseRelease(canvas, LEFT, pos=points[-1])
    if not answers:
        loop = QEventLoop()
        scheduler.read.connect(loop.quit)
        loop.exec()
    QApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
    taken = 1000 * (perf_counter() - began[0]), 1000 * (thread_time() - began[1])
    scheduler.read.disconnect(listening)
    assert text_of(window, "verdict") == str(digit) or not window.state.current.built_in
    return taken


def stroke(window, name="Stroke to answer"):
    window.show_page("Draw")
    rng = np.random.default_rng(0)
    times = [write(window, digit % 10, rng) for digit in range(20)]
    (typical, cpu), (worst, _) = np.median(times, axis=0), np.max(times, axis=0)
    print(f"{name}: median {typical:.1f} ms (CPU {cpu:.1f} ms), worst {worst:.1f} ms")


def inside(window):
    window.page("Draw").look_inside(True)
    stroke(window, "Stroke to answer with Inside open, built-in")
    for name in ("mlp", "softmax", "svm", "knn", "kmeans", "spiking"):
        train(window, name, "mnist16", 2000)
        stroke(window, f"Stroke to answer with Inside open, {name}")


def pages(window):
    load_dataset("mnist")
    train(window, "kmeans", "mnist", 5000)
    for visit in ("first", "again"):
        times = []
        for title in PAGES:
            began = perf_counter(), thread_time()
            window.show_page(title)
            QTest.qWait(0)
            wall, cpu = 1000 * (perf_counter() - began[0]), 1000 * (thread_time() - began[1])
            times.append(f"{title} {wall:.0f} ({cpu:.0f})")
            idle(window)
        print(f"Opening a page, {visit}, in ms (CPU): {', '.join(times)}")


def stalls(window):
    window.show_page("Train")
    for name, limit in (("kmeans", None), ("cnn", 2000), ("svm", 5000), ("spiking", 1000)):
        window.page("Train").form.choose(name)
        run_until(lambda: True)
        with longest_wait(f"Training {name}"):
            QTimer.singleShot(
                0, lambda n=name, most=limit: start_training(window, n, "mnist16", most)
            )
            run_until(lambda: True)
            idle(window)
        assert not message(window), message(window)


def crowd(window):
    for name in list(algorithm_types())[:10]:
        train(window, name, "mnist16", 500)
    window.state.choose(window.state.models[0])
    start_training(window, "cnn", "mnist16", None)
    with longest_wait(f"Drawing with {len(window.state.models)} models while another trains"):
        stroke(window, "Stroke to answer meanwhile")
    window.page("Train").strip.cancel()
    idle(window)


def clocks():
    return np.array([perf_counter(), process_time()])


def overhead(window):
    page = window.page("Train")
    for name, limit in (("kmeans", None), ("mlp", 20_000)):
        in_window, in_api = [], []
        for _ in range(5):
            start_training(window, name, "mnist16", limit)
            loop, began = QEventLoop(), clocks()
            page.strip.job.ended.connect(loop.quit)  # polling for the end would slow the run
            loop.exec()
            in_window.append(clocks() - began)
            idle(window)
            began = clocks()
            run_training(page.form.run())
            in_api.append(clocks() - began)
        typical = np.median(in_window, axis=0)
        wall, cpu = typical / np.median(in_api, axis=0)
        print(
            f"{name} from the window: {typical[0]:.2f} s, {wall:.2f} times the API (CPU {cpu:.2f})"
        )


def cancel(window):
    page, waits = window.page("Train"), {}
    load_dataset("mnist")
    for name in algorithm_types():
        train(window, name, "mnist", 500)  # anything to compile is compiled now
        start_training(window, name, "mnist", None)
        later = perf_counter() + 1
        run_until(lambda later=later: page.strip.job is None or perf_counter() > later)
        if page.strip.job is not None:
            began = clocks()
            page.strip.cancel()
            run_until(lambda: page.strip.job is None)
            waits[name] = 1000 * (clocks() - began)
        idle(window)
    listed = (f"{name} {wall:.0f} ({cpu:.0f})" for name, (wall, cpu) in waits.items())
    print("Cancelling after 1 s, in ms (CPU):", ", ".join(listed))


def main():
    parts = {
        part.__name__: part
        for part in (start, stroke, inside, pages, stalls, crowd, overhead, cancel)
    }
    app.application()
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as home:
            os.environ["DIGITPAD_HOME"] = home
            window = app.open_window()
            QTest.qWaitForWindowExposed(window)
            run_until(lambda window=window: len(window.pages) == len(PAGES))
            try:
                parts[name](window)
            finally:
                window.close()


if __name__ == "__main__":
    main()
