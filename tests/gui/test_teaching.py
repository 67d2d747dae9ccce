import json

import numpy as np

from digitpad.data import collected
from digitpad.data.lessons import stored_lessons, teach
from digitpad.gui.draw.examples import example
from digitpad.gui.draw.lessons_dialog import LessonsDialog
from tests.gui.driving import (
    FOUR,
    SEVEN,
    answer_dialog,
    click,
    draw,
    message,
    press,
    settle,
    text_of,
    train,
)

CROSS = [[(0, 0), (80, 100)], [(80, 0), (0, 100)]]


def labels():
    return [lesson.label for lesson in stored_lessons()[0]]


def test_a_cross_is_never_a_sure_digit(window):
    draw(window, CROSS)
    settle(window)
    assert text_of(window, "certainty").startswith(("Not a digit", "Unsure"))


def test_a_lesson_changes_the_answer_at_once_and_after_a_restart(open_window):
    window = open_window()
    draw(window, SEVEN)
    answer_dialog("Teach")
    press(window, "1")
    assert text_of(window, "verdict") == "1"
    assert text_of(window, "reason") == "Your lesson decided this 1. Without it: a sure 7."
    window.close()
    window = open_window()
    draw(window, SEVEN)
    assert text_of(window, "verdict") == "1"


def test_one_key_undoes_this_windows_lesson(window):
    press(window, "3")
    assert labels() == []
    draw(window, SEVEN)
    answer_dialog("Teach")
    click(window.page("Draw").teaching.label_keys.keys[1])
    teach(FOUR, 4)  # as another window would
    press(window, "U")
    press(window, "U")
    assert labels() == [4]
    assert text_of(window, "verdict") == "7"


def test_a_lesson_that_cannot_be_saved_says_so(window, home):
    home.mkdir(exist_ok=True)
    (home / "lessons").write_text("in the way")
    draw(window, SEVEN)
    answer_dialog("Teach")
    press(window, "1")
    assert "Cannot write" in message(window)


def test_a_guided_round_collects_every_digit_and_they_can_be_trained_on(window):
    teaching = window.page("Draw").teaching
    press(window, "G")
    press(window, "Return")
    assert labels() == []
    for _ in range(30):
        asked = int(teaching.note.text().split()[1])
        window.page("Draw").canvas.show_content(example(asked, np.random.default_rng(0)))
        press(window, "Return")
    assert sorted(labels()) == sorted(list(range(10)) * 3)
    assert not teaching.next_button.isVisible()
    assert train(window, "naive-bayes", "mine").model.origin.data == "mine"


def test_a_slip_in_the_round_is_asked_about_and_teaches_nothing(window):
    teaching = window.page("Draw").teaching
    press(window, "G")
    prompt = teaching.note.text()
    draw(window, FOUR if prompt.startswith("Write 7") else SEVEN)
    asked = answer_dialog("Cancel")
    press(window, "Return")
    assert "is sure that this is a" in asked[0]
    assert labels() == [] and teaching.note.text() == prompt


def test_the_keys_are_the_models_own_labels_and_add_to_its_dataset(window):
    signs, rng = collected.create("signs", ["cross", "7"], []), np.random.default_rng(0)
    for label, strokes in [("cross", CROSS), ("7", SEVEN)] * 10:
        shaken = [stroke + rng.normal(0, 4, np.shape(stroke)) for stroke in strokes]
        collected.add_drawing(signs, shaken, label)
    window.state.datasets_changed.emit()
    train(window, "naive-bayes", "signs", None)
    window.show_page("Draw")
    draw(window, CROSS)
    settle(window)
    keys = [key for key in window.page("Draw").teaching.label_keys.keys if key.isVisible()]
    assert [key.text() for key in keys] == ["7", "cross"] and text_of(window, "verdict") == "cross"
    click(keys[1])
    assert [each.label for each in collected.drawings(signs)[0][20:]] == ["cross"]
    press(window, "U")
    assert len(collected.drawings(signs)[0]) == 20 and labels() == []


def test_taught_digits_are_relabelled_deleted_restored_and_exported(window, choose_file, tmp_path):
    teach(SEVEN, 1)
    teach(FOUR, 4)
    press(window, "T")
    dialog = window.findChild(LessonsDialog)
    press(dialog, "7")
    click(dialog.grid.viewport(), dialog.grid.picture_rect(1).center())
    press(dialog, "Del")
    assert labels() == [7]
    press(dialog, "Ctrl+Z")
    path = choose_file(tmp_path / "mine.jsonl")
    press(dialog, "Ctrl+E")
    assert [json.loads(line)["label"] for line in path.read_text().splitlines()] == [7, 4]


def test_why_and_similar_digits_are_shown(window):
    train(window, "naive-bayes")
    window.show_page("Draw")
    draw(window, SEVEN)
    insight = window.page("Draw").insight
    press(window, "W")
    settle(window)
    assert insight.view.figure.signed and insight.view.figure.images.shape == (1, 8, 8)
    assert not insight.grab().isNull()
    press(window, "S")
    settle(window)
    assert insight.view.figure.captions[0] == "7"
    press(window, "Del")
    assert insight.view is insight.empty
