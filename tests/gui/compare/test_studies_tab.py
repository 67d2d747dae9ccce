import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QFileDialog, QLabel

from digitpad.core.figures import Table
from digitpad.gui.compare import study_form, study_results
from digitpad.lab.studies.catalogue import STUDIES
from digitpad.lab.studies.experiments import cross_validation
from digitpad.lab.studies.findings import Section, claim_near
from digitpad.lab.studies.running import run_study
from tests.gui.driving import click, message, press, settle
from tests.gui.pointing import visit


@pytest.fixture
def page(window, monkeypatch):
    monkeypatch.setattr(study_results, "run_study", partial(run_study, jobs=1))
    page = visit(window, "Compare")
    page.show_tab("Studies")
    return page


def test_a_study_that_needs_semeion_offers_it(window, page):
    click(page.run_button)
    assert "Download" in message(window) and page.strip.job is None
    assert page.studies[0].dataset.download_button.isVisible()
    assert page.studies[0].dataset.open_button.isVisible()


def test_reports_go_to_documents_where_a_snap_browser_can_open_them(monkeypatch, tmp_path):
    monkeypatch.delenv("DIGITPAD_HOME")
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: tmp_path)
    assert study_form._usual_folder() == tmp_path / "digitpad studies"


def test_a_study_is_cancelled_resumed_read_and_opened(
    window, open_window, qtbot, page, monkeypatch, tmp_path
):
    stalls, opened = [True], []

    def measured(bench):
        (outcomes,) = bench.run([cross_validation("naive-bayes", 1, 100)])
        table = Table("Error", ["Error"], [[outcomes.mean("error")]])
        return Section("First", "", [table], [claim_near("<b>None", 0, outcomes, "error", 0)])

    def stalling(bench):
        while stalls:
            time.sleep(0.01)
            bench.tick(0)
        return Section("Second", "Nothing more.", [])

    small = replace(STUDIES["roeger-frezza"], sections={"One": measured, "Two": stalling})
    monkeypatch.setitem(STUDIES, small.name, small)
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url))
    page.studies[0].dataset.set_source("optdigits")
    click(page.studies[0].folder_button)
    out = tmp_path / "roeger-frezza-optdigits-quick"
    press(window, "Ctrl+Shift+C")
    assert str(out) in QGuiApplication.clipboard().text()

    click(page.run_button)
    qtbot.waitUntil(lambda: any(out.glob("cells/*.npz")))
    press(window, "Ctrl+.")
    settle(window)
    stalls.clear()
    window.close()
    page = visit(window := open_window(), "Compare")
    assert page.run_button.text() == "Resume"
    click(page.run_button)
    settle(window)

    shown = page.studies[1]
    assert page.run_button.text() == "Reopen" and shown.cards[0].view.figure.rows[0][0] > 0
    assert {"Does not hold", "<b>None"} <= {each.text() for each in shown.findChildren(QLabel)}
    press(window, "Alt+Right")
    assert shown.sections.currentText() == "Second (2 of 2)" and not shown.cards
    click(shown.open_button)
    assert [Path(url.toLocalFile()) for url in opened] == [out / "report.html"]
