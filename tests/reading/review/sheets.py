"""Sheets with known readings, so that no reader is needed. A ? after a text makes it unsure."""

from itertools import count
from pathlib import Path

from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.checks import Check
from digitpad.reading.documents.forms.form import Field, Form
from digitpad.reading.documents.page import Page
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.documents.tables.table import Table, Total
from digitpad.reading.numbers.notation import number_in
from digitpad.reading.numbers.result import Number
from digitpad.reading.review.sheet import Method, Sheet
from digitpad.reading.review.sheet_list import SheetList

VOTES = FieldType(decimals=0, min=0, max=300)
TYPES = {"id": FieldType(digits=3), "yes": VOTES, "no": VOTES, "valid": VOTES}
FORM = Form(
    Path("blank.png").absolute(),
    tuple(Field(name, (0.0, 0.0, 0.5, 0.5), kind) for name, kind in TYPES.items()),
    (Check.parse("yes + no = valid", TYPES),),
)
_IDS = count(1)


def number(text, row=0, column=0):
    sure, text = not text.endswith("?"), text.removesuffix("?")
    box = (100.0 * column, 50.0 * row, 100.0 * column + 100, 50.0 * row + 50)
    return Number(text, number_in(text), 0.99 if sure else 0.5, sure, box)


def numbers(rows):
    return tuple(
        tuple(number(text, row, column) for column, text in enumerate(texts))
        for row, texts in enumerate(rows)
    )


def _sheet(page, method):
    return Sheet(page, method, f"digest of {page.file}", next(_IDS))


def plain(text, file="a.png", within=None, page=1):
    found = sum(numbers(line.split() for line in text.split("\n")), ())
    sure = bool(found) and all(each.sure for each in found)
    read = Page(text.replace("?", ""), 0.99, sure, numbers=found, file=file, page=page)
    return _sheet(read, Method(within=within))


def unreadable(file="b.png", form=None):
    return _sheet(Page.failed(file, f"Cannot read {file}."), Method(form=form))


def filled(*texts, file="form.png"):
    fields = {
        name: number(text, row) for row, (name, text) in enumerate(zip(TYPES, texts, strict=True))
    }
    page = Page("", 0.5, False, file=file, fields=fields)
    return _sheet(page, Method(form=FORM, form_file="votes.json"))


def table(*rows, file="table.png", headings=0, totals=False):
    """With `totals`, the last row and the last column add up the others."""
    cells = numbers(row.split("|") for row in rows)
    height, width = len(cells), len(cells[0])
    lines = [[(row, column) for column in range(width)] for row in range(headings, height)]
    lines += list(zip(*lines, strict=True))
    sums = tuple(Total(line[-1], tuple(line[:-1])) for line in lines if totals)
    grid = Grid.even((0, 0, 100 * width, 50 * height), height, width)
    read = Table(cells, grid, headings, (None,) * width, sums)
    return _sheet(Page("", 0.5, False, file=file, tables=(read,)), Method(tables=True))


def listing(*sheets):
    listed = SheetList()
    for sheet in sheets:
        listed.place(sheet)
    return listed


def texts(listed):
    return [each.text for each in listed.in_order()]
