import json

from digitpad.data.lessons import stored_lessons, teach
from digitpad.gui.draw.lessons_dialog import LessonsDialog
from tests.gui.driving import FOUR, SEVEN, click, draw, message, press, settle, text_of, train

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
    press(window, "1")
    assert text_of(window, "verdict") == "1"
    window.close()
    window = open_window()
    draw(window, SEVEN)
    assert text_of(window, "verdict") == "1"


def test_one_key_undoes_this_windows_lesson(window):
    press(window, "3")
    assert labels() == []
    draw(window, SEVEN)
    click(window.page("Draw").teaching.keys[1])
    teach(FOUR, 4)  # as another window would
    press(window, "U")
    press(window, "U")
    assert labels() == [4]
    assert text_of(window, "verdict") == "7"


def test_a_lesson_that_cannot_be_saved_says_so(window, home):
    home.mkdir(exist_ok=True)
    (home / "lessons").write_text("in the way")
    draw(window, SEVEN)
    press(window, "1")
    assert "Cannot write" in message(window)


def test_a_guided_round_collects_every_digit_and_they_can_be_trained_on(window):
    teaching = window.page("Draw").teaching
    press(window, "G")
    press(window, "Return")
    assert labels() == []
    for _ in range(30):
        press(window, "E")
        press(window, "Return")
    assert sorted(labels()) == sorted(list(range(10)) * 3)
    assert not teaching.next_button.isVisible()
    assert train(window, "naive-bayes", "mine").model.origin.data == "mine"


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
