from tests.gui.driving import SEVEN, draw, message, press, settle, text_of, train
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
