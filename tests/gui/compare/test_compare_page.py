import csv
import shlex
import time
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from digitpad import export_dataset, load_dataset
from digitpad.core.progress import Progress
from digitpad.core.user_code import load_code, unload_code
from digitpad.gui.compare import page as page_module
from digitpad.gui.compare.confused import ConfusedDialog
from digitpad.gui.compare.settings_dialog import SettingsDialog
from digitpad.lab.evaluation.comparison import compare
from tests.cli.conftest import command  # noqa: F401
from tests.gui.driving import click, message, press, settle
from tests.gui.pointing import click_cell, click_picture, click_tab, tick, visit


@pytest.fixture
def page(window):
    page = visit(window, "Compare")
    page.form.dataset.set_source("optdigits", 300)
    page.form.scoring.settings.editors["folds"].set_value(3)
    page.form.scoring.settings.editors["repeats"].set_value(2)
    press(window, "Ctrl+Shift+N")
    for name in ("lda", "naive-bayes", "kmeans"):
        tick(page.form.algorithms.boxes[name])
    return page


def run(window, page):
    click(page.run_button)
    settle(window)
    return page.results


def test_the_table_sorts_saves_and_is_repeated_by_its_command_line(
    window,
    choose_file,
    page,
    tmp_path,
    command,  # noqa: F811
):
    results = run(window, page)
    assert "has the lowest error" in results.verdict.text()
    results.table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    saved = choose_file(tmp_path / "table.csv")
    press(window, "Ctrl+S")
    text = saved.read_text("utf-8-sig")
    errors = {row[0]: float(row[1]) for row in list(csv.reader(text.splitlines()))[1:]}
    assert list(errors) == ["naive-bayes", "lda"]
    slide = choose_file(tmp_path / "table.svg")
    press(window, "Ctrl+S")
    drawn = slide.read_text("utf-8")
    assert drawn.index("300 digits of optdigits") < drawn.index("naive-bayes") < drawn.index(">lda")

    press(window, "Ctrl+Shift+C")
    words = shlex.split(QGuiApplication.clipboard().text())
    *classifiers, clusterer = command(*words[1:], "--json").json
    assert {row["algorithm"]: row["metrics"]["error"]["mean"] for row in classifiers} == errors

    click_tab(results.tables.tabs, 1)
    settle(window)
    assert results.table.figure.rows[0][:2] == ["kmeans", clusterer["metrics"]["purity"]["mean"]]
    assert results.detail.view.figure.title == "Cluster means"
    assert not results.verdict.isVisible()


def test_a_confusion_cell_shows_its_digits_and_every_answer_to_each(window, qtbot, page):
    results = run(window, page)
    click_cell(results.table, 1, 0)
    settle(window)
    results.detail.matrix.setFixedHeight(results.detail.matrix.minimumHeight())
    settle(window)
    assert (
        results.detail.matrix.verticalHeader().length() <= results.detail.matrix.viewport().height()
    )
    counts = results.detail.matrix.figure.counts * (1 - np.eye(10, dtype=int))
    truth, answer = map(int, np.unravel_index(counts.argmax(), counts.shape))
    click_cell(results.detail.matrix, truth, answer)
    dialog = page.findChild(ConfusedDialog)
    assert len(dialog.grid.figure.images) == counts.max() > 1
    click_picture(dialog.grid, 1)
    assert dialog.table.figure.rows[1] == ["naive-bayes", str(answer), "wrong"]
    image = dialog.grid.figure.images[1]
    with qtbot.waitSignal(page.state.digit_opened) as opened:
        click(dialog.open_button)
    np.testing.assert_array_equal(opened.args[0].image, image)


def test_rows_appear_as_they_finish_and_cancelling_keeps_them(window, qtbot, page, monkeypatch):
    def stalling_after_one_row(comparison, watch):
        def stall(progress):
            watch(progress)
            while progress.partial:
                time.sleep(0.01)
                watch(Progress("Stalled", 0.5))

        return compare(comparison, stall)

    monkeypatch.setattr(page_module, "compare", stalling_after_one_row)
    click(page.run_button)
    qtbot.waitUntil(page.results.table.isVisible)
    click(page.strip.cancel_button)
    settle(window)
    assert [row[0] for row in page.results.table.figure.rows] == ["lda"]
    assert "2 not finished" in page.results.method.text() and page.run_button.isVisible()
    press(window, "Ctrl+K")
    settle(window)
    assert page.state.current.name == "lda, optdigits"


def test_a_refusal_says_why_and_keeps_the_last_results(window, page):
    before = run(window, page).standings
    tick(page.form.algorithms.boxes["nmf"])
    page.form.preparation.set_prep("pca:10")
    assert run(window, page).standings is before and "pca" in message(window)
    press(window, "Ctrl+Shift+N")
    assert run(window, page).table.isVisible() and "at least one" in message(window)


def test_settings_and_versions_are_checked_and_come_back(window, open_window, page):
    tick(page.form.algorithms.families[True])
    assert page.form.algorithms.boxes["em"].isChecked()
    tick(page.form.algorithms.families[True])
    click(page.form.algorithms.settings_buttons["lda"])
    dialog = page.findChild(SettingsDialog)
    dialog.form.editors["shrinkage"].field.setCurrentText("7")
    click(dialog.use_button)
    assert "shrinkage" in dialog.problem.text() and dialog.isVisible()
    dialog.form.editors["shrinkage"].field.setCurrentText("0.5")
    click(dialog.version_button)
    asked = page.form.request()
    assert list(map(str, asked.algorithms)) == ["lda", "lda:shrinkage=0.5", "naive-bayes"]
    window.close()
    assert visit(open_window(), "Compare").form.request() == asked


HOMEWORK = """
from dataclasses import dataclass
import numpy as np
from digitpad import Classifier, setting

@dataclass(frozen=True, kw_only=True)
class Nearest(Classifier):
    "The nearest mean."
    name, title, objective = "nearest", "Nearest mean", "None"
    sharpness: int = setting(1, "How sure it is.", 1, 9)

    def fit(self, data, rng, report):
        return {"means": np.array([data.x[data.y == y].mean(0) for y in range(data.classes)])}

    def scores(self, learned, x):
        return -self.sharpness * ((x[:, None] - learned["means"]) ** 2).sum(2)
"""


def test_homework_is_marked_by_writer_and_follows_its_file(window, page, tmp_path, request):
    def save(text):
        path.write_text(text)
        load_code(path)
        window.state.code_changed.emit()

    path, train = tmp_path / "homework.py", window.page("Train").form
    request.addfinalizer(lambda: unload_code(path))
    save(HOMEWORK)
    train.settings.editors["sharpness"].set_value(3)
    click(page.form.algorithms.settings_buttons["nearest"])
    dialog = page.findChild(SettingsDialog)
    dialog.preparation.set_prep("binarise:100,pca:2")
    click(dialog.version_button)
    data = replace(
        load_dataset("optdigits").limited(90), test=None, writers=np.array([*"abc"] * 30)
    )
    export_dataset(data, tmp_path / "class.npz")
    page.form.dataset.set_source(str(tmp_path / "class.npz"))
    page.form.scoring.by_writer.setChecked(True)
    tick(page.form.algorithms.boxes["kmeans"])
    results = run(window, page)
    writers = results.plots.view.figure
    assert writers.columns[-2:] == ["nearest", "nearest:prep=binarise:100,pca:2"]
    assert results.plots.view.horizontalScrollBar().maximum() == 0
    assert [row[:2] for row in writers.rows] == [[name, 30] for name in "abc"]
    assert np.mean([row[-1] for row in writers.rows]) == pytest.approx(
        results.table.figure.rows[-1][1]
    )

    save(HOMEWORK.replace("data.x[", "dta.x["))
    assert str(train.run().algorithm) == "nearest:sharpness=3"
    assert run(window, page).table.isVisible() and "homework.py, line 13" in message(window)


def test_more_clusters_are_not_taken_for_better_ones(window, page):
    versions = ["kmeans:clusters=40,restarts=0"]
    page.form.algorithms.restore({"ticked": ["kmeans"], "versions": versions})
    results = run(window, page)
    ten, forty = results.standings.rows
    assert forty.outcomes.mean("purity") > ten.outcomes.mean("purity") and results.chosen is ten
    assert results.verdict.text().startswith("kmeans has the highest matched accuracy.")
