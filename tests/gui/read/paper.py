"""Pictures to read, and the Read page as a user drives it."""

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

from digitpad.gui.draw.examples import example
from digitpad.gui.read.sheet_view import status_of
from digitpad.ink.strokes import draw
from tests.gui.driving import LEFT, activate, settle


def written(digits):
    """A digit in each 200-pixel square."""
    page = Image.new("L", (200 * max(len(digits), 1), 200), 245)
    for place, digit in enumerate(digits):
        if digit != " ":
            ink = draw(list(example(int(digit), np.random.default_rng(1))), 0.08, 90)
            page.paste(30, (200 * place + 65, 55), Image.fromarray((255 * ink).astype(np.uint8)))
    return page


def write(path, digits):
    written(digits).save(path)
    return path


def opened(window, *paths):
    window.show_page("Read")
    page = window.page("Read")
    page.open(paths)
    settle(window)
    return page


def type_in(window, text):
    activate(window)
    for key in text:
        QTest.keyClicks(window.focusWidget(), key)


def listed(page):
    return [(each.text, status_of(each)[0]) for each in page.desk.sheets.in_order()]


def on_screen(view, point):
    return view.placing().map(QPointF(*point)).toPoint()


def drag(page, start, end):
    """From one point of the picture to another."""
    view = page.page_card.view
    start, end = on_screen(view, start), on_screen(view, end)
    QTest.mousePress(view, LEFT, pos=start)
    QTest.mouseMove(view, end)
    QTest.mouseRelease(view, LEFT, pos=end)
    settle(page.window())


def show_samples(window):
    """For the manual's picture: the sample table, at a doubt among its numbers if it has one."""
    page = opened(window)
    page.open_samples()
    settle(window, seconds=300)
    page.offer.hide()
    review = page.desk.sheets.in_order()[0]
    written = [at for at, cell in enumerate(review.cells) if cell.text and not cell.heading]
    page.desk.go((review.sheet.id, min(written, key=lambda at: at not in review.doubts)))
    return page
