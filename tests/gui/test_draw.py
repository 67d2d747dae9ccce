import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from digitpad.algorithms.naive_bayes import NaiveBayes
from digitpad.data.catalogue import load_dataset
from digitpad.gui.draw.examples import example
from digitpad.reading import canvas_answer
from digitpad.reading.digit.recogniser import recognise
from tests.gui.driving import (
    FOUR,
    LEFT,
    SEVEN,
    answer_dialog,
    click,
    draw,
    press,
    settle,
    text_of,
    train,
)
from tests.gui.pointing import visit
from tests.reference import drawings


def verdict(window):
    settle(window)
    return text_of(window, "verdict")


def test_a_drawn_digit_is_read_and_undo_redo_and_clear_work(window):
    assert verdict(window) == ""
    draw(window, FOUR)
    assert verdict(window) == "4"
    page = window.page("Draw")
    assert page.answer.bars.shares.argmax() == 4
    assert text_of(window, "reason") == "Sure from 95.0%." and page.answer.bars.threshold == 0.95
    assert page.answer.verdict.accessibleName() == "Answer: 4"
    press(window, "Ctrl+Z")
    assert len(page.canvas.strokes()) == 1
    press(window, "Ctrl+Shift+Z")
    assert verdict(window) == "4"
    press(window, "Del")
    assert verdict(window) == ""
    assert page.stages.stages is None
    press(window, "Ctrl+Z")
    assert verdict(window) == "4"


@pytest.mark.parametrize(("height", "corner"), [(25, (5, 5)), (300, (350, 10)), (200, (-30, -20))])
def test_size_and_place_make_no_difference(window, height, corner):
    draw(window, SEVEN, height, corner)
    assert verdict(window) == "7"


def test_resizing_keeps_the_grid(window):
    draw(window, SEVEN)
    page = window.page("Draw")
    before = page.stages.stages.grid
    window.resize(1700, 1000)
    press(window, "Ctrl+Z")
    press(window, "Ctrl+Shift+Z")
    np.testing.assert_array_equal(page.stages.stages.grid, before)


def test_a_shaky_click_gives_no_answer(window):
    draw(window, [[(0, 0), (1, 2)]], height=2)
    assert verdict(window) == ""


def test_the_answer_follows_the_pen_before_it_lifts(window, qtbot):
    canvas = window.page("Draw").canvas
    QTest.mousePress(canvas, LEFT, pos=QPoint(300, 40))
    QTest.mouseMove(canvas, QPoint(298, 240))
    qtbot.waitUntil(lambda: text_of(window, "verdict") == "1")
    QTest.mouseRelease(canvas, LEFT, pos=QPoint(298, 240))


def test_a_finger_draws(window):
    canvas, screen = window.page("Draw").canvas, QTest.createTouchDevice()
    points = [canvas.mapTo(window, QPoint(200 + 2 * x, 40 + 2 * y)) for x, y in SEVEN[0]]
    steps = ["press", *["move"] * (len(points) - 1), "release"]
    for step, point in zip(steps, [*points, points[-1]], strict=True):
        touch = QTest.touchEvent(window.windowHandle(), screen, False)
        getattr(touch, step)(0, point, window.windowHandle()).commit()
    assert verdict(window) == "7"


def test_real_pen_strokes_are_read(window):
    records, right = drawings("pendigits-test")[:20], 0
    for record in records:
        press(window, "Del")
        draw(window, record["strokes"])
        right += verdict(window) == str(record["label"])
    assert right >= 19


def test_every_example_is_its_digit(window):
    rng = np.random.default_rng(0)
    assert [recognise(example(digit, rng)).digit for digit in range(10)] == list(range(10))
    press(window, "E")
    assert verdict(window).isdigit()


def test_every_model_answers_and_a_click_chooses_one(window):
    kept = train(window, "naive-bayes")
    window.show_page("Draw")
    draw(window, SEVEN)
    settle(window)
    page = window.page("Draw")
    assert [row[0] for row in page.insight.models.figure.rows] == ["built-in", kept.name]
    assert all("7" in row[1] for row in page.insight.models.figure.rows)
    assert page.stages.stages.grid.shape == (8, 8)
    first = page.insight.models.visualRect(page.insight.models.model().index(0, 0))
    click(page.insight.models.viewport(), first.center())
    assert window.model_chooser.currentText() == "built-in"
    assert page.stages.stages.grid.shape == (16, 16)


def test_a_dataset_digit_opens_in_the_stages(window):
    data = load_dataset("optdigits")
    window.show_page("Train")
    window.state.open_digit(data.images[0], "<b>first</b>", data.framing)
    assert window.page("Draw").isVisible()
    assert verdict(window) == str(data.labels[0])
    assert not window.grab().isNull()
    draw(window, SEVEN)
    assert verdict(window) == "7"


def test_the_right_button_leaves_no_ink(window):
    QTest.mouseClick(window.page("Draw").canvas, Qt.MouseButton.RightButton)
    assert not window.page("Draw").canvas.can_undo


def test_without_centring_a_digit_at_the_edge_loses_confidence_but_stays_on_the_grid(window):
    page = visit(window, "Draw")
    draw(window, SEVEN, corner=(page.canvas.width() - 150, 40))
    centred = page.stages.stages.grid
    press(window, "C")
    settle(window)
    moved = page.stages.stages.grid
    assert centred[:, :6].any() and not moved[:, :6].any() and moved.sum() > 0.7 * centred.sum()
    assert text_of(window, "shift").endswith("4 cells right. Centred, it is a sure 7.")
    assert text_of(window, "certainty") != "Sure"
    answer_dialog("Teach")
    press(window, "1")  # a lesson is centred, so centring comes back to show what it did
    assert verdict(window) == "1" and page.centring.isChecked()
    np.testing.assert_array_equal(page.stages.stages.grid, centred)


def test_a_slow_model_does_not_hold_up_the_pen(window, qtbot, monkeypatch):
    train(window, "naive-bayes")
    window.show_page("Draw")
    released, scores = threading.Event(), NaiveBayes.scores
    monkeypatch.setattr(NaiveBayes, "scores", lambda *args: released.wait(60) and scores(*args))
    draw(window, FOUR)
    assert len(window.page("Draw").canvas.strokes()) == 2 and not text_of(window, "verdict")
    released.set()
    assert verdict(window).isdigit()


def test_the_number_reader_never_runs_on_the_gui_thread(window, monkeypatch):
    threads, read = set(), canvas_answer.read
    spy = lambda *args: threads.add(threading.current_thread()) or read(*args)  # noqa: E731
    monkeypatch.setattr(canvas_answer, "read", spy)
    draw(window, [[(0, 0), (300, 1)]], height=1)
    assert verdict(window) == "?"
    assert threads and threading.main_thread() not in threads


def test_a_number_is_read_with_a_box_round_each_digit(window):
    draw(window, FOUR, 170, (170, 70))
    draw(window, SEVEN, 170, (330, 70))
    assert verdict(window) == "47"
    assert len(window.page("Draw").canvas.box_places()) == 2
