from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QWheelEvent

from digitpad.algorithms.registry import make_algorithm
from digitpad.data.catalogue import load_dataset
from digitpad.gui.clusters import page as page_module
from digitpad.lab.training.runs import Run, run_training
from digitpad.lab.views.clusters import model_names
from digitpad.model.record import Frame
from tests.gui.driving import click, message, press, settle
from tests.gui.pointing import click_cell, click_picture, click_tab, visit


def stored(window, text="kmeans:init=random,restarts=0", data="optdigits", prep=None):
    window.state.keep(run_training(Run(make_algorithm(text), data, 250, prep)))
    settle(window)


def dataset_file(path, labels=None):
    data = load_dataset("optdigits").limited(120)
    named = {} if labels is None else {"y_train": np.array(list(labels))[data.labels]}
    np.savez(path, x_train=data.images, **named)
    return str(path)


@pytest.fixture
def page(window):
    stored(window)
    return visit(window, "Clusters")


def test_the_empty_page_fills_itself_and_plays(window, qtbot, monkeypatch):
    monkeypatch.setattr(page_module, "_EXAMPLE_SAMPLES", 300)
    page = visit(window, "Clusters")
    click(page.example_button)
    qtbot.waitUntil(lambda: page.replay.transport.playing)
    assert page.replay.grid.isVisible() and page.kept is page.state.current
    first = page.kept
    click(page.again_button)
    settle(window)
    assert page.kept is not first and "nearest centre" in page.members.empty.text.text()
    assert page.kept.model.results.curve[0] != first.model.results.curve[0]
    window.show_page("Draw")
    assert not page.replay.transport.playing


def test_the_replay_steps_and_plays_with_its_curve(window, qtbot, page):
    transport, results = page.replay.transport, page.kept.model.results
    press(window, "<")
    assert transport.position.text() == "Start" and "starting centres" in page.finding.text()
    first = page.replay.grid.picture_rect(0)
    click(transport.next_button)
    assert page.replay.grid.picture_rect(0) == first
    press(window, ".")
    press(window, ",")
    frame = results.frames[1]
    np.testing.assert_allclose(page.replay.grid.figure.images * 255, frame.means, atol=1e-3)
    assert transport.position.text() == f"Step {frame.step} of {len(results.curve)}"
    assert page.replay.curve.title.text().startswith(f"{results.curve[frame.step - 1]:.5g}")
    click_tab(page.overview.tabs, 1)
    np.testing.assert_array_equal(page.overview.matrix.figure.counts, frame.table)

    chart = page.replay.chart
    at_step_4 = chart.getViewBox().mapViewToScene(QPointF(4, results.curve[3]))
    click(chart.viewport(), chart.mapFromScene(at_step_4))
    assert page.replay.frame.step == 4

    transport.speed.setCurrentText("Fast")
    click(transport.play_button)
    qtbot.waitUntil(lambda: transport.at_result)
    assert (transport.position.text(), transport.play_button.text()) == ("Result", "Play")


def test_a_cluster_and_a_cell_show_their_members_and_a_member_opens_in_draw(window, qtbot, page):
    frame = page.kept.model.results.frames[-1]
    click_picture(page.replay.grid, 2)
    settle(window)
    assert len(page.members.grid.figure.images) == frame.sizes[2]

    digit = int(frame.table[5].argmax())
    click_tab(page.overview.tabs, 1)
    click_cell(page.overview.matrix, 5, digit)
    settle(window)
    assert page.members.title.text() == f"Cluster #6, labelled {digit}"
    assert list(page.members.grid.figure.captions) == [str(digit)] * frame.table[5, digit]
    with qtbot.waitSignal(page.state.digit_opened) as opened:
        click_picture(page.members.grid, 0)
    np.testing.assert_array_equal(opened.args[0].image, page.members.grid.figure.images[0])


def test_the_map_follows_the_pointer_the_wheel_and_the_keys(window, qtbot, page):
    view = page.overview.map
    point = QPointF(*view.points()[17])
    qtbot.mouseMove(view, point.toPoint())
    assert np.hypot(*(view.points()[view.current] - point.toTuple())) < 2
    assert f"Labelled {page.survey.data.labels[view.current]}" in view.accessibleDescription()

    width = np.ptp(view.points()[:, 0])
    buttons = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(point, point, QPoint(), QPoint(0, 480), *buttons, False)
    QGuiApplication.sendEvent(view, wheel)
    assert np.ptp(view.points()[:, 0]) > 2 * width
    np.testing.assert_allclose(view.points()[17], point.toTuple(), atol=0.1)

    press(window, "C")
    assert list(view.figure.names) == list("0123456789")
    view.setFocus()
    press(window.focusWidget(), "Home")
    before = view.points()[view.current]
    press(window.focusWidget(), "Right" if before[0] < view.width() / 2 else "Left")
    assert abs(view.points()[view.current][0] - before[0]) > 10
    with qtbot.waitSignal(page.state.digit_opened):
        press(window.focusWidget(), "Return")


def test_a_name_given_by_hand_is_saved_and_answers(window, open_window, qtbot, page):
    click_picture(page.replay.grid, 4)
    settle(window)
    typical, survey = page.members.grid.figure.images[:1], page.survey
    name = (int(page.members.name_box.text()) + 1) % 10
    for typed in (str(name), "<b>cat"):
        press(window, "F2")
        qtbot.keyClicks(page.members.name_box, typed)
        press(window.focusWidget(), "Return")
        settle(window)
    assert "<b>cat" in message(window) and page.members.name_box.text() == str(name)
    assert page.replay.grid.figure.captions[4].startswith(f"#5 → {name}")
    assert page.survey is survey and page.replay.grid.hasFocus()
    assert page.kept.model.predict(typical) == [name]
    window.close()
    assert model_names(visit(open_window(), "Clusters").kept.model)[4] == str(name)


def test_figures_save_and_choices_come_back(window, open_window, choose_file, tmp_path):
    stored(window, "em", prep="pca:12")
    stored(window)
    page = visit(window, "Clusters")
    page.chooser.setFocus()
    press(window.focusWidget(), "Up")
    settle(window)
    titles = [
        page.replay.pictures.tabs.tabText(i) for i in range(page.replay.pictures.tabs.count())
    ]
    assert page.state.current.name == "em after pca:12, optdigits" and len(titles) > 2
    for keys, name in ("Ctrl+Shift+D", "map.png"), ("Ctrl+S", "means.svg"):
        choose_file(tmp_path / name)
        press(window, keys)
    assert not QImage(str(tmp_path / "map.png")).isNull()
    assert b"#10" in (tmp_path / "means.svg").read_bytes()
    page.overview.colouring.setCurrentIndex(1)
    press(window, "F5")
    assert not page.overview.isVisible()

    window.close()
    page = visit(window := open_window(), "Clusters")
    assert page.kept.name == "em after pca:12, optdigits"
    assert page.overview.colouring.currentData() == "digit"
    for kept in page.state.models[1:]:
        page.state.delete(kept)
    settle(window)
    assert page.example_button.isVisible()


def test_unlabelled_digits_are_counted_and_mapped(window, tmp_path):
    stored(window, data=dataset_file(tmp_path / "bare.npz"))
    page = visit(window, "Clusters")
    assert "no labels" in page.finding.text()
    assert page.overview.map.isVisible() and not page.overview.colouring.isVisible()
    click_tab(page.overview.tabs, 1)
    click_cell(page.overview.matrix, 0, 0)
    settle(window)
    assert len(page.members.grid.figure.images) == page.overview.matrix.figure.counts[0, 0]


def test_without_its_dataset_a_model_still_replays_and_takes_names(window, qtbot, tmp_path):
    stored(window, data=dataset_file(tmp_path / "letters.npz", "abcdefghij"))
    (tmp_path / "letters.npz").unlink()
    page = visit(window, "Clusters")
    assert "letters.npz" in page.overview.empty.text.text() and not message(window)
    press(window, "<")
    assert page.replay.frame.step == 0
    press(window, "F2")
    qtbot.keyClicks(page.members.name_box, "j")
    press(window.focusWidget(), "Return")
    assert model_names(page.kept.model)[0] == "j"


def test_frames_without_counts_keep_the_table_and_no_frames_leave_the_result(window):
    model = run_training(Run(make_algorithm("kmeans:clusters=40,restarts=0"), "optdigits", 120))
    result = model.results.frames[-1]
    fields = Frame(1, result.means[::-1], None, None, None)  # as a spiking network reports
    for frames in (fields, result), ():
        window.state.keep(replace(model, results=replace(model.results, frames=frames)))
        page = visit(window, "Clusters")
        click_tab(page.overview.tabs, 1)
        press(window, "<")
        assert (page.replay.frame.sizes is None) == bool(frames)
        assert page.overview.matrix.isVisible() and page.overview.matrix.figure.counts.sum() == 120
        assert len(page.replay.grid.figure.images) == 40
