"""2,000 random actions in the window: python -m tests.benchmarks.window_walk [SEED [ACTIONS]]

It fails on an exception, a thread left running, or memory that keeps growing.
"""

import gc
import os
import sys
import tempfile
import traceback
from pathlib import Path

import psutil
from PySide6.QtCore import QThread
from PySide6.QtWidgets import QApplication

from digitpad.data.catalogue import load_dataset
from digitpad.gui import app
from tests.gui.walk import Walk

DATASETS = ("optdigits", "mnist16", "mnist", "mine", "semeion")
LEGS = 8
STEADY = 1.15  # the last quarter's memory over the second's, by when everything has been loaded


def main(seed=0, actions=2000):
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        os.environ["DIGITPAD_HOME"] = home
        for name in DATASETS[:3]:  # each stays in memory once loaded, which is no leak
            load_dataset(name)
        app.application()
        window, process, memory = app.open_window(), psutil.Process(), []
        walk = Walk(window, Path(folder), seed, DATASETS)
        for leg in range(1, LEGS + 1):
            walk.take(actions // LEGS)
            gc.collect()
            memory.append(process.memory_info().rss / 1e6)
            print(
                f"{leg * actions // LEGS} actions: {memory[-1]:.0f} MB, {process.num_threads()} "
                f"threads, {len(QApplication.allWidgets())} widgets, "
                f"{len(window.state.models)} models, {len(walk.faults)} faults",
                flush=True,
            )
        window.close()
        leaked = [thread for thread in window.findChildren(QThread) if thread.isRunning()]
    print(dict(walk.done))
    for fault in {repr(fault): fault for fault in walk.faults}.values():
        traceback.print_exception(fault)
    growth = min(memory[-2:]) / max(memory[2:4])
    print(f"{len(leaked)} leaked threads; memory grew {growth:.2f} times over the second half")
    return int(bool(walk.faults or leaked or growth > STEADY))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
