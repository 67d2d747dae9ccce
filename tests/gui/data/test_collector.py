import json

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import digitpad
from tests.gui.driving import LEFT, click, press, settle
from tests.gui.pointing import visit

SIGNS = {"+": [[(0, 50), (100, 50)], [(50, 0), (50, 100)]], "−": [[(0, 50), (100, 52)]]}


def draw(collector, strokes, rng):
    for stroke in strokes:
        first, last = (QPoint(*(point + rng.integers(60, 72, 2)).tolist()) for point in stroke)
        QTest.mousePress(collector.canvas, LEFT, pos=first)
        QTest.mouseRelease(collector.canvas, LEFT, pos=last)


def test_signs_are_drawn_in_turn_trained_on_and_handed_in(window, choose_file, tmp_path):
    window.state.remember("data/source", "mine")
    page, rng = visit(window, "Data"), np.random.default_rng(0)
    press(window, "Ctrl+N")
    collector = page.collector
    for field, text in (
        (collector.name, "signs"),
        (collector.labels, "+ −"),
        (collector.writer, "Zoë"),
    ):
        field.setFocus()
        field.setText(text)
    for sign in "+−" * 4:
        assert collector.prompt.text().endswith(sign)
        draw(collector, SIGNS[sign], rng)
        press(window, "Return")
    press(window, "Ctrl+Z")
    assert collector.prompt.text().endswith("−") and len(digitpad.load_dataset("signs")) == 7
    click(collector.keep_button)
    settle(window)

    handed_in = choose_file(tmp_path / "zoe.jsonl")
    press(window, "Ctrl+E")
    settle(window)
    lines = [json.loads(line) for line in handed_in.read_text().splitlines()]
    assert [(line["label"], line["writer"]) for line in lines] == [(s, "Zoë") for s in "+−" * 4]

    press(window, "Ctrl+Return")
    settle(window)
    model = window.state.current.model
    grids = [
        model.framing.strokes([np.array(s, float) for s in each]).grid for each in SIGNS.values()
    ]
    assert model.predict(np.array(grids)).tolist() == ["+", "−"] and window.page("Draw").isVisible()

    visit(window, "Data")
    window.banner.hide()  # or it would take the key
    press(window, "Esc")
    settle(window)
    assert len(page.browser.dataset) == 8 and page.delete_button.isEnabled()
    click(page.more_button)
    draw(collector, SIGNS["+"], rng)
    press(window, "Return")
    press(window, "Esc")
    settle(window)
    assert len(page.browser.dataset) == 9
