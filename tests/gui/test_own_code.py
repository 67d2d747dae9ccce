from digitpad.core.user_code import unload_code
from tests.gui.driving import SEVEN, draw, message, press, settle, start_training, text_of, train
from tests.gui.dropping import drop

CODE = """
import numpy as np
from dataclasses import dataclass
from digitpad.algorithms.contract import Classifier

@dataclass(frozen=True, kw_only=True)
class Means(Classifier):
    "The nearest mean."
    name = "means"
    title = "Nearest mean"
    objective = "None"

    def fit(self, data, rng, report):
        return {"means": np.array([data.x[data.y == y].mean(0) for y in range(data.classes)])}

    def scores(self, learned, x):
        if len(x) == 1 and x.any() and BROKEN:
            return 1 / 0
        return -((x[:, None] - learned["means"]) ** 2).sum(axis=2)

BROKEN = False
"""


def save(window, path, text):
    path.write_text(text)
    window.state.looking.timeout.emit()
    settle(window)


def test_a_file_is_opened_drawn_to_remembered_and_reloaded(open_window, tmp_path):
    window, path = open_window(), tmp_path / "homework.py"
    path.write_text(CODE)
    drop(window, path)
    assert "means" in message(window)
    window.close()
    window = open_window()
    settle(window)
    train(window, "means")
    window.show_page("Draw")
    draw(window, SEVEN)
    settle(window)
    assert text_of(window, "verdict") == "7"
    press(window, "I")
    settle(window)
    assert "does not show its working" in window.page("Draw").inside.empty.title.text()
    save(window, path, CODE + "oops(")
    assert "homework.py, line 22" in message(window)
    save(window, path, CODE.replace("= False", "= True"))
    assert "is ready" in message(window)
    train(window, "means")
    assert "homework.py, line 18, in scores: ZeroDivision" in text_of(window, "confidence")
    window.state.choose(window.state.models[0])
    assert text_of(window, "verdict") == "7"
    window.own_code.close(path)
    settle(window)


def test_an_endless_loop_gives_way_to_a_correction_to_cancel_and_to_closing(
    window, qtbot, tmp_path, request
):
    path, looping = tmp_path / "homework.py", tmp_path / "looping"
    loop = f"while True: open({str(looping)!r}, 'a').close()"
    request.addfinalizer(lambda: unload_code(path))
    path.write_text(loop)
    window.own_code.open(path)
    qtbot.waitUntil(looping.exists)
    save(window, path, CODE.replace("report):", f"report):\n        {loop}"))
    assert "is ready" in message(window)
    for stop in (lambda: press(window, "Ctrl+."), window.close):
        looping.unlink()
        start_training(window, "means")
        qtbot.waitUntil(looping.exists)
        stop()
        settle(window)
        assert len(window.state.models) == 1
