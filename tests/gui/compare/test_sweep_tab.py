import shlex

import pytest
from PySide6.QtGui import QGuiApplication

from tests.cli.conftest import command  # noqa: F401
from tests.gui.driving import click, message, press, settle
from tests.gui.pointing import visit


@pytest.fixture
def page(window):
    page = visit(window, "Compare")
    press(window, "Ctrl+T")
    page.sweeps[0].dataset.set_source("optdigits", 150)
    return page


def sweep(page, algorithm, over, values):
    form, results = page.sweeps
    form.picker.choose(algorithm)
    form.vary(over, values)
    click(page.run_button)
    settle(page.window())
    return results


def click_point(results, point):
    click(results.chart.viewport(), results.chart.place(point).toPoint())
    settle(results.window())


def test_both_errors_are_those_of_the_command_and_a_point_can_be_used(window, page, command):  # noqa: F811
    results = sweep(page, "lda", "pca", "1, 5, 30")
    assert "underfits at pca=1" in results.verdict.text() and results.chosen == 2
    press(window, "Ctrl+Shift+C")
    rows = command(*shlex.split(QGuiApplication.clipboard().text())[1:], "--json").json
    for series, metric in zip(
        results.chart.figure.series, ("training_error", "error"), strict=True
    ):
        assert series.y == pytest.approx([100 * row["metrics"][metric]["mean"] for row in rows])
    click_point(results, 1)
    click(results.use_button)
    settle(window)
    assert str(window.state.current.model.preparation) == "pca:5"


def test_each_ks_means_are_a_click_away_and_a_bad_value_loses_nothing(window, page):
    scoring = page.sweeps[0].scoring
    scoring.by_writer.setChecked(True)  # left from a classifier's sweep, on other data
    results = sweep(page, "kmeans", "clusters", "2, 4, 7")
    assert not scoring.by_writer.isEnabled() and not scoring.settings.editors["folds"].isEnabled()
    for point, count in (0, 2), (2, 7):
        click_point(results, point)
        assert len(results.detail.view.figure.images) == count
    before = results.swept
    assert sweep(page, "kmeans", "clusters", "2, many").swept is before and "many" in message(
        window
    )
    assert len(sweep(page, "kmeans", "samples", "30, 60").detail.view.figure.images) == 10
