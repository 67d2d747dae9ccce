"""Going to a page, and clicking parts of its lists, grids and tables."""

from PySide6.QtCore import QPoint

from tests.gui.driving import click, settle


def visit(window, title):
    window.resize(1280, 720)
    window.show_page(title)
    settle(window)
    return window.page(title)


def tick(box):
    click(box, QPoint(7, box.height() // 2))


def click_tab(tabs, index):
    click(tabs, tabs.tabRect(index).center())


def click_picture(grid, index):
    click(grid.viewport(), grid.picture_rect(index).center())


def click_cell(table, row, column):
    click(table.viewport(), table.visualRect(table.model().index(row, column)).center())
