import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QGuiApplication
from PySide6.QtTest import QTest

from digitpad.core.errors import BadFile, BadSetting
from digitpad.core.figures import Bars, ImageGrid, Plot, Series, Table
from digitpad.core.settings import Setting
from digitpad.data import semeion
from digitpad.gui.widgets.dataset_picker import DatasetPicker
from digitpad.gui.widgets.figure_card import FigureCard, FigureTabs, Tab
from digitpad.gui.widgets.matrix import Matrix
from digitpad.gui.widgets.preparation import PreparationChooser
from digitpad.gui.widgets.settings_form import SettingEditor
from tests.gui.driving import click, message, settle
from tests.gui.pointing import click_tab
from tests.reference import reference

PICTURES = np.random.default_rng(0).normal(size=(1600, 8, 8))
FIGURES = [
    Plot(
        "Plot",
        "x",
        "<y>",
        [Series("a", [3, 1], [1, 10], [1, 1]), Series("b", [2], [5])],
        log_x=True,
    ),
    Bars("Bars", "x", "y", ["one", "two"], [Series("a", [3, 1], spread=[1, 0.5])]),
    ImageGrid("Grid", PICTURES[:7], ["a\nb"] * 7, signed=True),
    Matrix("Matrix", np.array([[5, 1], [0, 9]]), "ab", "ab"),
]


@pytest.fixture
def card(window):
    card = FigureCard(window.state)
    card.setParent(window)
    card.resize(500, 400)
    card.show()
    return card


@pytest.mark.parametrize("figure", FIGURES, ids=lambda figure: figure.title)
def test_figures_save_as_titled_slides_in_png_and_svg(card, choose_file, tmp_path, figure):
    card.show_figure(figure)
    card.subject = "<b>subject"
    QTest.qWait(0)
    size = card.view.size()
    for name in ("figure.png", "figure.svg"):
        choose_file(tmp_path / name)
        click(card.save_button)
    slide = Image.open(tmp_path / "figure.png")
    assert (
        slide.size == (1920, 1080) and len(slide.crop((0, 200, 1920, 1080)).getcolors(1 << 24)) > 20
    )
    words = "".join(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())
    assert figure.title in words and "<b>subject" in words
    assert card.view.size() == size


@pytest.mark.parametrize("steps", [14, 30, 140])
def test_the_numbers_under_a_narrow_plot_keep_apart(card, steps):
    card.show_figure(Plot("Plot", "Step", "y", [Series("a", np.arange(steps))]))
    axis, width = card.view.getAxis("bottom"), 250
    spacing = min(spacing for spacing, _ in axis.tickValues(0.5, steps + 0.5, width)[:2])
    widest = QFontMetrics(axis.style["tickFont"]).horizontalAdvance(str(steps))
    assert widest + 4 < width * spacing / steps < width / 2


def test_a_table_sorts_by_value_and_saves_as_shown(card, choose_file, tmp_path):
    card.show_figure(Table("T", ["Name", "N"], [["=1+1", 10], ["b", 9], ["c", 100]], ["", "d"]))
    table, clicked = card.view, []
    table.row_activated.connect(clicked.append)
    table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    click(table.viewport(), table.visualRect(table.model().index(0, 0)).center())
    assert clicked == [1]
    path = choose_file(tmp_path / "table.csv")
    click(card.save_button)
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert rows == [["Name", "N"], ["b", "9"], ["'=1+1", "10"], ["c", "100"]]


def test_rows_join_a_sorted_table_without_sorting_it_again(card):
    card.show_figure(Table("T", ["Name", "N"], [["a", 5]]))
    table, sorts = card.view, []
    table.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    table.model().layoutChanged.connect(lambda: sorts.append(1))
    card.show_figure(Table("T", ["Name", "N"], [["a", 5], ["b", 9], ["c", 1]]))
    assert table.shown_order() == [2, 0, 1] and not sorts


def test_a_slide_grows_to_hold_many_pictures(card):
    card.show_figure(ImageGrid("Many", PICTURES[:400]))
    click(card.copy_button)
    slide = QGuiApplication.clipboard().image()
    assert slide.width() == 1920 and slide.height() > 1920


def test_one_long_text_among_many_rows_is_not_cut_short(card):
    rows = [["a", "unreadable picture" if row == 7 else "ok"] for row in range(200)]
    card.show_figure(Table("T", ["Name", "Is"], rows))
    assert card.view.columnWidth(1) > card.fontMetrics().horizontalAdvance(rows[7][1])


def test_a_table_on_show_can_gain_columns_that_need_a_scroll_bar(card, qtbot):
    for count in (2, 30):
        card.show_figure(Table("T", [f"Column {n}" for n in range(count)], [[1] * count] * 50))
        qtbot.wait(1)
    assert card.view.items.horizontalHeaderItem(29).text().endswith("29")


def test_tabs_without_room_wait_under_more_and_none_is_cut_short(window):
    card = FigureTabs(window.state)
    card.setParent(window)
    card.show_tabs([Tab(ImageGrid(f"A long title, {name}", PICTURES[:1])) for name in "abcdef"])
    card.resize(620, 300)
    card.show()
    tabs = card.tabs
    tabs.menu.aboutToShow.emit()
    tabs.menu.actions()[-1].trigger()
    shown = [index for index in range(6) if tabs.isTabVisible(index)]
    assert card.view.figure.title == "A long title, f" and shown[0] == 0 and shown[-1] == 5
    assert all(tabs.tabRect(index).width() == tabs.tabSizeHint(index).width() for index in shown)
    assert tabs.tabRect(5).right() < tabs.more.x() and tabs.rect().contains(tabs.more.geometry())
    click_tab(tabs, 0)
    card.resize(1270, 300)
    assert all(map(tabs.isTabVisible, range(6))) and not tabs.more.isVisible()


def test_the_keyboard_reaches_the_last_of_many_pictures(card):
    card.show_figure(ImageGrid("Many", PICTURES))
    grid, opened = card.view, []
    grid.activated.connect(opened.append)
    for key in (Qt.Key.Key_End, Qt.Key.Key_Left, Qt.Key.Key_Return):
        QTest.keyClick(grid, key)
    assert opened == [1598]
    assert grid.viewport().rect().contains(grid.picture_rect(1598))
    assert grid.index_at(grid.picture_rect(1598).center()) == 1598


def test_a_setting_takes_a_choice_or_a_number_and_resets(qapp):
    editor = SettingEditor(Setting("gamma", "auto", "How narrow.", 0.0, 10.0, ("auto",)))
    editor.field.lineEdit().selectAll()
    QTest.keyClicks(editor.field, "0.5")
    assert editor.value() == 0.5
    QTest.keyClicks(editor.field, "e9")
    with pytest.raises(BadSetting):
        editor.value()
    click(editor.reset_button)
    assert editor.value() == "auto"


def test_preparation_starts_from_the_algorithms_own(qapp):
    chooser = PreparationChooser()
    chooser.set_default("centre")
    assert chooser.prep() is None
    next(action for action in chooser.menu.actions() if action.text() == "binarise").trigger()
    chooser.findChild(SettingEditor).set_value(99)
    assert chooser.prep() == "centre,binarise:99"


def test_semeion_says_why_a_download_failed_and_opens_from_a_file(window, monkeypatch, choose_file):
    def download(watch):
        raise BadFile("Cannot download Semeion.")

    monkeypatch.setattr(semeion, "download", download)
    window.show_page("Train")
    picker = window.findChild(DatasetPicker)
    picker.set_source("semeion")
    click(picker.download_button)
    settle(window)
    assert message(window) == "Cannot download Semeion."
    choose_file(reference("semeion.data"))
    click(picker.open_button)
    settle(window)
    assert picker.ready() and picker.source() == "semeion"
    assert not picker.download_button.isVisible()
