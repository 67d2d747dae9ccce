"""Three jobs through the real window, from paper to a workbook:

    xvfb-run -a python -m tests.benchmarks.review_jobs [FOLDER] [--alone]

A simulated clerk presses Enter on each cell that the page visits, after typing the truth over a
wrong one. The workbook is then compared with the truth. Typing counts each number's characters and
one key to move on, for a blank too. The second reader comes from $DIGITPAD_TEST_SECOND_READER,
unless --alone is given. FOLDER keeps the workbooks and a picture of each job.
"""

import csv
import os
import sys
import tempfile
from itertools import product
from pathlib import Path
from unittest import mock

import openpyxl
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from digitpad.gui import app
from digitpad.reading.numbers import second_reader_file
from digitpad.reading.numbers.notation import number_in
from tests.gui.driving import press, settle
from tests.gui.read.paper import type_in
from tests.reference import reference


def form_truth(name, page):
    """By a cell's position in the list: its true text, and its row and column in the workbook."""
    with reference(f"forms/{name}/truth.csv").open() as file:
        rows = {(row["file"], int(row["page"])): row for row in csv.DictReader(file)}
    return {
        (review.sheet.id, at): (row[cell.name], line, at + 3)
        for line, review in enumerate(page.desk.sheets.in_order(), 2)
        for row in [rows[Path(review.sheet.file).name, review.sheet.page.page]]
        for at, cell in enumerate(review.cells)
    }


def table_truth(name, page):
    """The truth has no headings, so it is laid where it agrees best."""
    with reference(f"tables/{name}.csv").open() as file:
        rows = list(csv.reader(file))
    review = page.desk.review
    index = {cell.place[1:]: at for at, cell in enumerate(review.cells) if not cell.place.table}
    wanted = [(r, c, text) for r, row in enumerate(rows) for c, text in enumerate(row)]

    def laid(down, across):
        return {
            (review.sheet.id, index.get(place, place)): (text, place[0] + 1, place[1] + 1)
            for r, c, text in wanted
            for place in [(r + down, c + across)]
        }

    def agreement(truth):
        read = {at: cell.value for at, cell in enumerate(review.cells)}
        return sum(read.get(at) == number_in(text) for (_, at), (text, *_) in truth.items())

    return max((laid(*shift) for shift in product(range(-2, 9), range(-2, 4))), key=agreement)


def check(window, page, truth):
    """Returns the keys that were pressed, and the cells that were visited."""
    keys, visited, desk = 0, set(), page.desk
    while desk.sheets.next_doubt():
        position, cell = desk.position, desk.cell
        text = truth.get(position, ("?",))[0].replace("~", "")
        if position in truth and text != "?" and number_in(text) != number_in(cell.text):
            type_in(window, text) if text else press(window, "Delete")
            keys += len(text) or 1
        elif cell.problem(cell.text) and position not in truth:
            press(window, "Delete")
            keys += 1
        refused = cell.problem(page.checker.line.text())
        press(window, "Ctrl+Return" if refused else "Return")
        keys += 1 + bool(refused)
        visited.add(position)
        settle(window)
    return keys, visited


def do(window, name, folder):
    page, is_form = window.page("Read"), name != "rainfall"
    page.desk.sheets.remove(list(page.desk.sheets.reviews))
    page.desk.edited()
    if is_form:
        page.methods.use_form(reference(f"forms/{name}/form.json"))
    else:
        press(window, "Ctrl+J")
    page.open([reference(f"forms/{name}/sheets" if is_form else f"tables/{name}.jpg")])
    settle(window, 600)
    QTest.qWait(200)
    window.grab().save(str(folder / f"{name}.png"))
    truth = (form_truth if is_form else table_truth)(name, page)
    keys, visited = check(window, page, truth)
    path = folder / f"{name}.xlsx"
    with mock.patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
        press(window, "Ctrl+S")
        settle(window)
    sheet = openpyxl.load_workbook(path).active
    scored = {key: each for key, each in truth.items() if each[0] != "?"}
    wrong = [
        (text, got)
        for text, row, column in scored.values()
        if number_in(text)
        != (got := sheet.cell(row, column).value if min(row, column) > 0 else None)
    ]
    typing = sum(len(text.replace("~", "")) + 1 for text, *_ in scored.values())
    print(
        f"| {name} | {len(scored)} | {len(visited)} | {keys} | {typing} | {keys / typing:.0%} "
        f"| {len(wrong)} {wrong or ''} |"
    )


def main(*arguments):
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home
        folder = Path(next((each for each in arguments if each != "--alone"), home))
        folder.mkdir(exist_ok=True)
        if "--alone" not in arguments:
            second_reader_file.install(os.environ["DIGITPAD_TEST_SECOND_READER"])
        app.application()
        window = app.open_window()
        window.resize(1280, 720)
        window.show_page("Read")
        settle(window)
        print("| Job | Cells | Visited | Keys | Typing | Share | Wrong in the workbook |")
        for name in ("exam", "bolivia", "rainfall"):
            do(window, name, folder)
        window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
