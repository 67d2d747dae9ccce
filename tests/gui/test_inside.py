import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from digitpad.core.figures import Evidence, Layers, Race
from digitpad.gui.theme import blend, colours
from digitpad.gui.widgets.layers_view import Unit
from tests.gui.driving import LEFT, SEVEN, click, draw, press, settle, text_of, train


def look_inside(window):
    window.show_page("Draw")
    page = window.page("Draw")
    assert not page.inside.isVisible()
    draw(window, SEVEN)
    click(page.inside_button)
    settle(window)
    return page.inside


def is_a_slide(path):
    picture = Image.open(path)
    return picture.size == (1920, 1080) and np.asarray(picture)[400:].std() > 5


def test_pointing_at_a_unit_lights_just_the_cells_that_can_move_it(window):
    view, model = look_inside(window).view, window.state.current.model
    assert isinstance(view.figure, Layers) and text_of(window, "verdict") == "7"
    maps, grid = view.figure.layers[1].activations, view.figure.image
    unit = Unit(1, *map(int, np.unravel_index(maps.argmax(), maps.shape)))
    QTest.mouseMove(view, view.unit_rect(unit).center().toPoint())
    assert view.unit == unit
    lit = np.zeros(grid.shape, bool)
    lit[view.lit_cells()] = True
    assert 0 < lit.mean() < 0.5
    for flipped, moves in (~lit, False), (lit, True):
        window.state.open_digit(np.where(flipped, 1 - grid, grid), framing=model.framing)
        settle(window)
        assert (view.figure.layers[1].activations[unit[1:]] != pytest.approx(maps.max())) == moves
    QTest.keyClick(view, Qt.Key.Key_Right)
    assert view.unit.layer == 2


def test_the_answer_has_the_longest_bar_though_most_scores_are_negative(window):
    view = look_inside(window).view
    layer, picture = len(view.figure.layers) - 1, view.grab().toImage()
    scores, lengths = view.figure.layers[layer].activations, []
    bar_colours = [blend(colours().card, colours().accent, share).rgb() for share in (0.5, 1)]
    for index in range(len(scores)):
        area = view.unit_rect(Unit(layer, index)).toRect()
        line = [picture.pixel(x, area.center().y()) for x in range(area.left(), area.right())]
        lengths.append(np.isin(line, bar_colours).sum())
    assert -scores.min() > scores.max() and np.argmax(lengths) == scores.argmax()


def test_the_inside_follows_the_pen_and_closes_again(window, qtbot):
    inside, page = look_inside(window), window.page("Draw")
    press(window, "Del")
    assert inside.view is inside.empty
    QTest.mousePress(page.canvas, LEFT, pos=QPoint(200, 40))
    QTest.mouseMove(page.canvas, QPoint(198, 240))
    qtbot.waitUntil(lambda: inside.view is not inside.empty)
    QTest.mouseRelease(page.canvas, LEFT, pos=QPoint(198, 240))
    press(window, "M")
    assert page.stages.isVisible() and not inside.isVisible()
    assert page.insight.models.figure.rows[0][1] == "1"


def test_a_race_plays_and_pauses(window, qtbot):
    times = np.arange(40.0)
    rising = np.array([times % 25, times / 4])
    race = Race(
        "Race", "ms", "mV", times, rising, np.full(2, 24), [[24], []], np.ones((2, 4, 4)), "ab"
    )
    inside = look_inside(window)
    inside.show_figure(race)
    slider, whole = inside.view.slider, inside.slide().image()
    press(window, "P")
    qtbot.waitUntil(lambda: 0 < slider.value() < 39)
    press(window, "P")
    assert inside.view.play_button.text() == "Play" and inside.slide().image() != whole


def test_the_inside_the_canvas_the_stages_and_the_bars_save_as_slides(
    window, choose_file, tmp_path
):
    train(window, "knn")
    assert isinstance(look_inside(window).view.figure, Evidence)
    for key in "SDGB":
        path = choose_file(tmp_path / f"{key}.png")
        press(window, f"Ctrl+{key}")
        assert is_a_slide(path), key
    path = choose_file(tmp_path / "canvas.svg")
    press(window, "Ctrl+D")
    assert "Nearest neighbours" in path.read_text() and "<polyline" in path.read_text()
