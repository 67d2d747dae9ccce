import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog

from digitpad.algorithms.naive_bayes import NaiveBayes
from digitpad.algorithms.registry import algorithm_types, make_algorithm
from digitpad.core.progress import Progress
from digitpad.gui.widgets.mistakes import DigitsDialog
from digitpad.lab.training.runs import Run
from digitpad.model.record import ErrorCurves
from digitpad.model.store import load_model, stored_models
from tests.gui.driving import (
    SEVEN,
    activate,
    answer_dialog,
    click,
    draw,
    message,
    press,
    settle,
    start_training,
    text_of,
    train,
)


@pytest.fixture
def endless(monkeypatch):
    """Makes naive Bayes run until it is stopped. Holds an item for each step taken."""
    steps = []

    def fit(self, data, rng, report):
        while True:
            steps.append(len(steps))
            report(0.5, 1 / len(steps))
            time.sleep(0.001)

    monkeypatch.setattr(NaiveBayes, "fit", fit)
    return steps


def test_kmeans_is_trained_shown_saved_and_listed(window):
    page = window.page("Train")
    kept = train(window, "kmeans", clusters=12)
    assert [entry.name for entry in stored_models()[0]] == [kept.name]
    assert window.model_chooser.currentText() == kept.name
    means = page.results.figures.view.figure
    assert means.images.shape == (12, 8, 8)
    assert "pure" in means.captions[0]
    curve = page.results.curve.view.figure.series[0].y
    np.testing.assert_array_equal(curve, kept.model.results.curve)
    click(page.replay_button)
    assert window.page("Clusters").isVisible() and window.page("Clusters").kept is kept
    window.state.train_on("mnist")
    assert page.isVisible() and page.form.run().data == "mnist"


def test_a_confusion_cell_opens_its_digits_and_a_digit_opens_in_draw(window):
    kept = train(window, "naive-bayes")
    assert not window.page("Train").replay_button.isVisible()
    matrix = window.page("Train").results.matrix
    mistakes = kept.model.results.confusion * (1 - np.eye(10, dtype=int))
    truth, answer = np.unravel_index(mistakes.argmax(), mistakes.shape)
    click(matrix.viewport(), matrix.visualRect(matrix.model().index(truth, answer)).center())
    settle(window)
    grid = window.findChild(DigitsDialog).grid
    assert len(grid.figure.images) == mistakes.max()
    click(grid.viewport(), grid.picture_rect(0).center())
    settle(window)
    assert window.page("Draw").isVisible()
    assert text_of(window, "verdict") == str(answer)


def test_pause_draw_resume_and_cancel(window, qtbot, endless):
    page = window.page("Train")
    start_training(window, "naive-bayes")
    qtbot.waitUntil(lambda: len(endless) > 5)
    click(page.strip.pause_button)
    at_most = len(endless) + 1  # it stops at its next report
    window.show_page("Draw")
    draw(window, SEVEN)
    qtbot.waitUntil(lambda: text_of(window, "verdict") == "7")
    window.show_page("Train")
    qtbot.waitUntil(lambda: hasattr(page.results.curve.view, "figure"))
    qtbot.waitUntil(lambda: len(page.results.curve.view.figure.series[0].y) == len(endless))
    qtbot.wait(30)
    assert len(endless) <= at_most
    click(page.strip.pause_button)
    qtbot.waitUntil(lambda: len(endless) > at_most)
    click(page.strip.cancel_button)
    settle(window)
    assert page.train_button.isVisible() and page.train_button.isEnabled()
    assert not stored_models()[0]
    assert not message(window)


@pytest.mark.parametrize("paused", [False, True])
def test_closing_mid_run_stops_the_thread(window, qtbot, endless, paused):
    start_training(window, "naive-bayes")
    qtbot.waitUntil(lambda: len(endless) > 0)
    if paused:
        press(window, "Ctrl+P")
    window.close()
    assert not window.state.jobs.running


def test_errors_are_messages(window, monkeypatch):
    train(window, "kmeans", limit=5)
    assert "too few samples" in message(window)
    start_training(window, "naive-bayes")
    settle(window)
    QTest.keyClicks(window.page("Train").form.settings.editors["smoothing"].field, "x")
    press(window, "Ctrl+Return")
    assert "'smoothing' must be a number" in message(window)
    monkeypatch.setattr(NaiveBayes, "fit", lambda *_: 1 / 0)
    train(window, "naive-bayes", smoothing=1)
    assert "ZeroDivisionError" in message(window)
    QTest.keyClick(window, Qt.Key.Key_Escape)
    assert not message(window)


def test_rename_export_import_and_delete(window, monkeypatch, choose_file, tmp_path):
    kept = train(window, "naive-bayes")
    monkeypatch.setattr(QInputDialog, "getText", lambda *_, **__: ("<b>mine</b>", True))
    press(window, "F2")
    settle(window)
    assert load_model("<b>mine</b>").name == window.model_chooser.currentText()
    choose_file(tmp_path / "exported")
    press(window, "Ctrl+E")
    settle(window)
    assert load_model(tmp_path / "exported.npz").name == "<b>mine</b>"
    for answer, left in (("Cancel", 2), ("Delete", 1)):
        activate(window)
        asked = answer_dialog(answer)
        press(window, "Ctrl+Del")
        settle(window)
        assert "<b>mine</b>" in asked[0]
        assert len(window.state.models) == left
    assert not kept.path.exists()
    assert window.state.current.built_in
    choose_file(tmp_path / "exported.npz")
    press(window, "Ctrl+Shift+I")
    settle(window)
    assert window.state.current.name == "<b>mine</b>"


def test_a_model_that_cannot_be_saved_stays_usable(open_window, home, choose_file, tmp_path):
    home.mkdir()
    (home / "models").write_text("in the way")
    window = open_window()
    kept = train(window, "naive-bayes")
    assert "export it" in message(window)
    assert kept.path is None and not kept.built_in
    path = choose_file(tmp_path / "rescued.npz")
    press(window, "Ctrl+E")
    settle(window)
    assert load_model(path).algorithm.name == "naive-bayes"


def test_the_run_copies_as_a_command_line(window):
    train(window, "kmeans", clusters=3)
    window.page("Train").form.preparation.set_prep("binarise:100")
    press(window, "Ctrl+Shift+C")
    assert QApplication.clipboard().text() == (
        "digitpad train kmeans --data optdigits --limit 300 --prep binarise:100 "
        "--set clusters=3 --seed 0"
    )


def test_every_algorithms_form_starts_at_its_defaults(window):
    form = window.page("Train").form
    for name, kind in algorithm_types().items():
        form.choose(name)
        assert form.run().algorithm == kind()
        assert all(editor.toolTip() for editor in form.settings.editors.values())


def test_a_network_draws_both_errors_as_it_goes(window):
    window.show_page("Train")
    results = window.page("Train").results
    results.begin(Run(make_algorithm("mlp")))
    so_far = ErrorCurves(np.array([0.1, 0.2]), np.array([0.5, 0.1]), np.array([0.5, 0.3]))
    results.advance([Progress("Training", 0.2, partial=so_far)])
    assert [each.y[-1] for each in results.figures.view.figure.series] == [10, 30]
