"""How long the Read page keeps its user waiting:

    xvfb-run -a python -m tests.benchmarks.review_waits

Run it on a quiet machine. Beside each wait is the GUI thread's own CPU time in it.
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from time import perf_counter, thread_time

import numpy as np
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer

from digitpad.core.folders import bundled
from digitpad.gui import app
from digitpad.gui.read.scans import Scan
from digitpad.reading.review.database import Database
from digitpad.reading.review.sheet import Method
from tests.benchmarks.window import idle, longest_wait, run_until
from tests.gui.driving import press
from tests.reading.review.sheets import listing, plain, table

PAGES, PICTURES, TABLES = 500, 5000, 300
A4 = (1654, 2339)  # at 200 dots an inch


def long_pdf(path):
    """One scan 500 times over, since making 500 would take minutes."""
    import pypdfium2

    sheet = Image.new("L", A4, 245)
    sheet.paste(Image.open(bundled("resources/samples/table.jpg")).convert("L"), (100, 200))
    sheet.save(path, resolution=200)
    one, many = pypdfium2.PdfDocument(path.read_bytes()), pypdfium2.PdfDocument.new()
    for _ in range(PAGES):
        many.import_pages(one)
    many.save(path)


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def review(window, name, keys):
    """Each key's time runs until the window has been painted."""
    times = []
    with longest_wait(name):
        for key in keys:
            began = perf_counter(), thread_time()
            press(window, key)
            window.repaint()
            times.append((perf_counter() - began[0], thread_time() - began[1]))
            pause(0.1)
    (wall, cpu), (worst, worst_cpu) = 1000 * np.median(times, 0), 1000 * np.max(times, 0)
    print(f"  a key: {wall:.0f} ms (CPU {cpu:.0f}), at most {worst:.0f} ms (CPU {worst_cpu:.0f})")


def long_document(window, folder):
    page = window.page("Read")
    long_pdf(path := folder / "long.pdf")
    page.methods.choose(Method(tables=True))
    began = perf_counter()
    page.open([path])
    run_until(lambda: isinstance(page.page_card.view.scan, Scan))
    shown = perf_counter() - began
    run_until(lambda: page.desk.review is not None)
    print(
        f"{PAGES} pages: the first shows in {shown:.2f} s, read in {perf_counter() - began:.2f} s"
    )
    run_until(lambda: len(page.desk.sheets.reviews) > 2)
    review(window, "Reviewing while it is read", ["Tab", "Return", "PgDown", "Tab", "PgUp"] * 4)
    cancels, ends = [], []
    for delay in np.linspace(0.3, 1.2, 5):
        pause(delay)
        began = perf_counter()
        press(window, "Ctrl+.")
        run_until(lambda: not page.queue.busy)
        cancels.append(1000 * (perf_counter() - began))
        idle(window)
        ends.append(1000 * (perf_counter() - began))
        page.open([path])
    pause(0.1)
    press(window, "Ctrl+.")
    idle(window)
    print(f"Cancel: the page is free within {max(cancels):.0f} ms, the core in {max(ends):.0f} ms")


def long_list(window):
    picture = str(bundled("resources/samples/photo.jpg"))
    rows = ["|".join(["4.72"] * 11 + ["1.50?"])] * 14
    sheets = [plain("4096?", picture, page=page) for page in range(1, PICTURES + 1)]
    sheets += [table(*rows, file=f"{name}.png") for name in range(TABLES)]
    Database().exchange(*listing(*(replace(each, digest="") for each in sheets)).snapshot())
    del sheets
    began = perf_counter()
    page = window.page("Read")
    with longest_wait(f"Opening a list of {PICTURES:,} pictures and {TABLES} tables"):
        window.show_page("Read")
        run_until(lambda: page.desk.review is not None)
        print(f"The list is there in {perf_counter() - began:.2f} s")
        pause(1)
    review(window, "Reviewing it", ["7", "Return"] * 15)
    page.desk.sheets.remove(list(page.desk.sheets.reviews))
    page.desk.edited()
    idle(window)


def main():
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home
        app.application()
        window = app.open_window()
        window.resize(1280, 720)
        pause(3)  # the other pages are built in the first idle moments
        long_list(window)
        long_document(window, Path(home))
        window.close()


if __name__ == "__main__":
    main()
