import os
import subprocess
import sys

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QShortcut
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QHeaderView, QLabel

import digitpad
from digitpad.gui import theme
from digitpad.gui.guides import GUIDES
from digitpad.gui.page import PAGES
from digitpad.model.store import rename, store
from tests.gui.driving import answer_dialog, message, press, settle, train


def test_choices_and_models_come_back(open_window):
    first = open_window()
    name = train(first, "kmeans", clusters=7).name
    first.set_theme("dark")
    first.close()
    second = open_window()
    settle(second)
    assert second.page("Train").isVisible()
    run = second.page("Train").form.run()
    assert (run.algorithm.clusters, run.data, run.limit) == (7, "optdigits", 300)
    assert [kept.name for kept in second.state.models] == ["built-in", name]
    assert theme.colours() is theme.DARK


def test_a_model_trained_elsewhere_appears_once_and_is_not_chosen(window, qtbot):
    trained = train(window, "naive-bayes")
    store(digitpad.train("lda", "optdigits", prep="pca:9", shrinkage=0.5, calibrate=False))
    qtbot.waitUntil(lambda: window.model_chooser.count() == 3)
    window.state.looking.timeout.emit()
    settle(window)
    assert window.model_chooser.count() == 3 and window.state.current is trained
    assert window.state.models[2].subject.endswith(
        "(shrinkage=0.5) after pca:9, on 3,823 samples of optdigits"
    )


def test_a_model_that_another_program_renames_or_deletes_is_followed(window):
    def look():
        window.state.looking.timeout.emit()
        settle(window)
        return [kept.name for kept in window.state.models]

    kept = train(window, "naive-bayes")
    window.state.rename(kept, "ours")
    settle(window)
    model = kept.model
    assert look() == ["built-in", "ours"] and kept.model is model
    rename(kept.path, "renamed elsewhere")
    assert look() == ["built-in", "renamed elsewhere"] and window.state.current is kept
    kept.path.unlink()
    assert look() == ["built-in"] and window.state.current.built_in


def test_damaged_files_do_not_stop_the_start(open_window, home):
    (home / "models").mkdir(parents=True)
    (home / "models" / "broken.npz").write_bytes(b"PK not a model")
    (home / "window.ini").write_bytes(b'[General]\npage=7\ngeometry="\\"\xff"\n[train]\nsettings=[')
    window = open_window()
    settle(window)
    assert "broken.npz" in message(window)
    assert (home / "models" / "broken.npz").exists()
    assert window.state.current.built_in


def test_every_page_fits_and_is_named_and_has_shortcuts(window):
    for number, title in enumerate(PAGES, 1):
        press(window, f"Ctrl+{number}")
        settle(window)
        page = window.page(title)
        assert page.isVisible()
        shortcuts = [action.shortcut().toString() for action in page.actions() if action.text()]
        assert all(shortcuts) and len(set(shortcuts)) == len(shortcuts), title
        for each in page.findChildren(QLabel):
            assert each.textFormat() == Qt.TextFormat.PlainText, (title, each.text())
        for each in page.findChildren(QAbstractButton):
            assert each.text() or each.accessibleName() or not each.isVisible(), title
        for each in [*page.findChildren(QComboBox), *page.findChildren(QAbstractItemView)]:
            named = each.accessibleName() or isinstance(each, QHeaderView)
            assert named or not each.isVisible(), (title, each)
    assert window.minimumSizeHint().width() <= 1280
    assert window.minimumSizeHint().height() <= 660


def test_no_shortcut_swallows_an_altgr_character_or_another_shortcut(window):
    """Windows reports AltGr as Ctrl+Alt, and it types | or @ on many keyboards."""
    pages = [window.page(title) for title in PAGES]
    shared = window.findChildren(QAction, options=Qt.FindChildOption.FindDirectChildrenOnly)
    keys = [key for each in window.findChildren(QAction) for key in each.shortcuts()]
    keys += [key for each in window.findChildren(QShortcut) for key in each.keys()]  # noqa: SIM118
    assert len(keys) > 60 and not [key for key in keys if "Ctrl+Alt" in key.toString()]
    for page in pages:
        taken = [key.toString() for each in (*shared, *page.actions()) for key in each.shortcuts()]
        assert not [key for key in taken if taken.count(key) > 1], page.accessibleName()


def test_f1_says_what_to_try_on_the_page(window):
    assert list(GUIDES) == list(PAGES)
    press(window, "Ctrl+3")
    said = answer_dialog("OK")
    press(window, "F1")
    assert "press Train" in said[0]


def test_text_grows_in_a_4k_window_and_lets_it_shrink_again(window, qtbot):
    label, small = window.page("Draw").answer.confidence, QSize(1280, 720)
    for size, pixels in (QSize(3840, 2160), 24), (small, 12):
        window.resize(size)
        qtbot.waitUntil(lambda pixels=pixels: label.font().pixelSize() == pixels)
        settle(window)
    assert window.size() == small


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_no_display_is_one_line():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(
        [sys.executable, "-m", "digitpad"],
        env=env | {"QT_QPA_PLATFORM": "xcb"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "no display" in done.stderr


QUITS_MID_RUN = """
import sys
from PySide6.QtCore import QTimer
from digitpad.gui import app
from digitpad.model.store import store
from tests.gui.driving import start_training

def train_and_close():
    heavy = {'cv2', 'numba', 'onnxruntime', 'pandas', 'pypdfium2', 'sklearn'} & set(sys.modules)
    print(*heavy, end='')
    window = next(each for each in application.topLevelWidgets() if hasattr(each, "state"))
    start_training(window, "cnn", "optdigits", None, epochs=100)
    window.page("Train").strip.job.progressed.connect(lambda news: window.close())

application = app.application()
QTimer.singleShot(0, train_and_close)
sys.exit(app.main())
"""


def test_the_real_process_starts_with_no_heavy_library_and_exits_cleanly_mid_run(pytestconfig):
    command = [sys.executable, "-c", QUITS_MID_RUN]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, timeout=120)
    assert done.returncode == 0 and not done.stdout
    assert b"Traceback" not in done.stderr and b"QThread" not in done.stderr
