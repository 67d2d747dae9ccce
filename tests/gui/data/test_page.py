import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from digitpad import load_dataset
from digitpad.data.catalogue import keep_dataset, listings
from tests.data.saving import digits, table, write
from tests.gui.driving import answer_dialog, click, message, press, settle, train
from tests.gui.dropping import drop

X, Y = digits("optdigits")


@pytest.fixture
def page(window):
    window.state.remember("data/source", "optdigits")
    window.show_page("Data")
    settle(window)
    return window.page("Data")


def choose(chooser, text):
    while chooser.currentText() != text:
        assert chooser.currentIndex() < chooser.count() - 1
        QTest.keyClick(chooser, Qt.Key.Key_Down)
    settle(chooser.window())


def show(page, tab):
    click(page.browser.tabs, page.browser.tabs.tabRect(tab).center())
    settle(page.window())
    return page.browser.view


def test_browse_by_digit_and_open_one_in_draw(window, page, qtbot):
    test = load_dataset("optdigits").test
    assert len(page.browser.view.grid.figure.images) == 3823
    choose(page.browser.part, "1,797 to test")
    click(
        page.browser.label.viewport(),
        page.browser.label.visualItemRect(page.browser.label.item(8)).center(),
    )
    settle(window)
    grid, sevens = page.browser.view.grid, test.images[test.labels == 7]
    assert np.array_equal(grid.figure.images, sevens)
    with qtbot.waitSignal(window.state.digit_opened) as opened:
        click(grid.viewport(), grid.picture_rect(2).center())
    assert np.array_equal(opened.args[0].image, sevens[2]) and window.page("Draw").isVisible()


def test_each_step_is_shown_and_a_bad_chain_is_explained(window, page, qtbot):
    view = show(page, 1)
    view.chooser.set_prep("binarise:200,pca:5")
    settle(window)
    before, binary, redrawn = (card.view.figure for card in view.cards)
    assert np.array_equal(binary.images, before.images >= 200 / 255) and "pca:5" in redrawn.title
    grid = view.cards[0].view
    window.resize(1900, 720)
    qtbot.waitUntil(lambda: grid.picture_rect(9).left() > 0.8 * grid.width() > 700)
    press(window, "Ctrl+R")
    settle(window)
    assert not np.array_equal(view.cards[0].view.figure.images, before.images)
    view.chooser.set_prep("pca:5,centre")
    settle(window)
    assert any("cannot come after" in each.text() for each in view.findChildren(QLabel))


def test_centring_and_an_empty_dataset(window, page):
    view = show(page, 2)
    assert [len(card.view.figure.images) for card in view.means] == [10] * 3
    choose(page.picker.chooser, "mine")
    assert page.browser.empty.isVisible() and "taught" in page.browser.empty.text.text()
    assert not page.export_button.isEnabled() and not page.delete_button.isEnabled()


def test_drop_settle_import_train_and_delete(window, page, tmp_path):
    x = X.copy()
    x[:, -1, -1] = Y[::-1]
    path = write(tmp_path, {"class.csv": table(Y, x)})
    drop(page, path)
    preview = page.preview
    assert "first or the last" in preview.card.empty.text.text()
    assert not preview.accept_button.isEnabled()
    choose(preview.label_column, "first")
    choose(preview.orientation, "flipped")
    shown = preview.card.view.figure
    assert np.array_equal(shown.images, x[:, ::-1] / 16) and shown.captions == list(map(str, Y))
    preview.name.selectAll()
    QTest.keyClicks(preview.name, "<b>4 & 5\r")
    settle(window)
    path.unlink()
    assert page.picker.source() == "<b>4 & 5" and not preview.isVisible()
    assert np.array_equal(page.browser.view.grid.figure.images, shown.images)
    assert train(window, "naive-bayes", "<b>4 & 5").model.origin.data == "<b>4 & 5"

    window.show_page("Data")
    for answer, listed in (("Cancel", True), ("Delete", False)):
        answer_dialog(answer)
        click(page.delete_button)
        settle(window)
        assert ("<b>4 & 5" in listings()) == listed
    assert page.picker.source() == "mnist16"


def test_a_file_is_imported_and_taken_to_train_by_keyboard(window, page, tmp_path):
    drop(page, write(tmp_path, {"class.csv": table(Y, X)}))
    press(window, "Return")
    settle(window)
    assert page.picker.source() == "class"
    press(window, "Ctrl+Return")
    assert window.page("Train").isVisible() and window.page("Train").form.run().data == "class"


def test_a_taken_name_keeps_the_preview_open(window, page, tmp_path, choose_file):
    choose_file(write(tmp_path, {"a.csv": table(X)}))
    press(window, "Ctrl+O")
    settle(window)
    page.preview.name.setText("mnist")
    click(page.preview.accept_button)
    settle(window)
    assert "already a dataset" in message(window) and page.preview.isVisible()
    click(page.preview.cancel_button)
    assert page.picker.isVisible() and len(listings()) == 5


@pytest.mark.parametrize("name", ["out.csv", "out.npz"])
def test_export(window, page, tmp_path, choose_file, name):
    path = choose_file(tmp_path / name)
    click(page.export_button)
    settle(window)
    assert np.array_equal(load_dataset(path).images, load_dataset("optdigits").images)


def test_a_damaged_import_is_named_and_kept(open_window, home):
    keep_dataset(load_dataset("optdigits").take(slice(9)), "sound")
    damaged = write(home, {"datasets/broken.npz": "not a zip"})
    window = open_window()
    window.show_page("Data")
    settle(window)
    assert "broken.npz" in message(window) and damaged.exists()
    assert window.page("Data").picker.chooser.findData("sound") > 0


def test_a_drop_with_shift_is_a_copy_all_the_same(page, tmp_path):
    files, actions = QMimeData(), Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
    files.setUrls([QUrl.fromLocalFile(write(tmp_path, {"a.csv": table(Y, X)}))])
    shift = Qt.KeyboardModifier.ShiftModifier
    event = QDropEvent(QPointF(9, 9), actions, files, Qt.MouseButton.LeftButton, shift)
    assert event.proposedAction() == Qt.DropAction.MoveAction
    page.dropEvent(event)
    assert event.isAccepted() and event.dropAction() == Qt.DropAction.CopyAction


def test_the_slider_rebuilds_the_digits_and_your_own_drawing(window, page):
    window.state.drawing = [np.array([(0.0, 0), (60, 0), (22, 100)])]
    view = show(page, 3)
    yours = load_dataset("optdigits").framing.strokes(window.state.drawing).grid
    errors = []
    for choose_rank in (
        lambda: QTest.keyClick(view.slider, Qt.Key.Key_Home),
        lambda: view.rank.setValue(64),
    ):
        choose_rank()
        digits, rebuilt = np.split(view.grid.figure.images, 2)
        errors.append(np.abs(digits - rebuilt).max())
    assert np.array_equal(digits[0], yours) and errors[0] > 0.5 and errors[1] < 1e-3
    assert "64 components: 100.0%" in view.grid.figure.title
