import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from digitpad.gui.forms.designer import FormDesigner
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.file_list import list_files
from digitpad.reading.documents.forms.draft import choices_in, picture_to_draw_on
from digitpad.reading.documents.forms.form_file import load_form
from tests.gui.driving import LEFT, answer_dialog, press
from tests.reading.written import ruled

ROW, TOTAL = (0.1, 0.2, 0.7, 0.3), (0.5, 0.6, 0.7, 0.7)


@pytest.fixture
def open_designer(qtbot):
    qtbot.addWidget(parent := QWidget())

    def open_designer(how, path):
        designer = FormDesigner(parent)
        how(designer, path)
        with qtbot.waitActive(designer):
            designer.show()
        qtbot.waitUntil(lambda: not designer.jobs.running, timeout=30_000)
        return designer

    return open_designer


@pytest.fixture
def designer(open_designer, tmp_path):
    ruled((400, 300), 40).save(tmp_path / "scan.png")
    return open_designer(FormDesigner.open_picture, tmp_path / "scan.png")


def drag(designer, box):
    place = designer.canvas.place_of(box).toRect()
    QTest.mousePress(designer.canvas, LEFT, pos=place.topLeft())
    QTest.mouseMove(designer.canvas, place.bottomRight())
    QTest.mouseRelease(designer.canvas, LEFT, pos=place.bottomRight())


def draw(designer, box, name):
    drag(designer, box)
    QTest.keyClicks(designer.focusWidget(), name)
    press(designer, "Return")


def test_a_row_is_split_typed_summed_and_saved(designer, open_designer, choose_file, tmp_path):
    draw(designer, TOTAL, "sum")
    draw(designer, ROW, "q")
    designer.columns.setValue(3)
    press(designer, "Ctrl+T")
    QTest.keyClicks(designer.types.high, "10")
    middle = designer.canvas.place_of(TOTAL).center().toPoint()
    QTest.mouseClick(designer.canvas, LEFT, Qt.KeyboardModifier.ControlModifier, middle)
    press(designer, "Ctrl+M")
    QTest.mouseClick(designer.canvas, LEFT, pos=middle)
    QTest.keyClicks(designer.name, " total")
    path = choose_file(tmp_path / "marks.json")
    press(designer, "Ctrl+S")

    form = load_form(path)
    assert [check.text for check in form.checks] == ["q1 + q2 + q3 = sum total"]
    assert [field.type for field in form.fields] == [FieldType(0), *[FieldType(0, max=10)] * 3]
    assert np.allclose(form.fields[2].box, (0.3, 0.2, 0.5, 0.3), atol=0.005)
    assert list_files([tmp_path]).files == [tmp_path / "scan.png"]  # not the form's copy of it
    assert open_designer(FormDesigner.open_form, path).draft.fields == form.fields


def test_moving_resizing_and_deleting_are_undone(designer):
    draw(designer, ROW, "a")
    drag(designer, (0.4, 0.25, 0.9, 0.35))  # as far as the edge
    drag(designer, (0.4, 0.35, 0.6, 0.35))
    assert np.allclose(designer.draft.fields[0].box, (0.6, 0.3, 1, 0.4), atol=0.01)
    press(designer, "Del")
    assert not designer.draft.fields
    for _ in range(3):
        press(designer, "Ctrl+Z")
    assert np.allclose(designer.draft.fields[0].box, ROW, atol=0.005)


def test_mistakes_are_named_and_work_is_not_lost_unasked(designer, choose_file, tmp_path):
    draw(designer, ROW, "a")
    draw(designer, TOTAL, "a")
    assert designer.status.text() == "There is already a field called 'a'."
    QTest.keyClicks(designer.checks, "a = b")
    assert "names 'b', which is not a field" in designer.status.text()
    path = choose_file(tmp_path / "form.json")
    press(designer, "Ctrl+S")
    asked = answer_dialog("Cancel")
    press(designer, "Esc")
    assert asked and designer.isVisible() and not path.exists()


def test_a_tilted_sheet_is_drawn_on_level(tmp_path):
    ruled((400, 300), 40, colour="black").rotate(4, fillcolor="white").save(tmp_path / "a.png")
    grey = np.asarray(picture_to_draw_on(tmp_path / "a.png").convert("L"))
    assert (np.minimum(grey[1:], grey[:-1]) < 170).mean(axis=1).max() > 0.8


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("0, 2.5,5 10;", ("0", "2.5", "5", "10")),
        ('Class 7b\nno,name,id\n1,"Li, A",0042\n2,B,1307\n', ("0042", "1307")),
        ("", ()),
    ],
)
def test_allowed_values_are_typed_or_taken_from_a_class_list(text, wanted):
    assert choices_in(text) == wanted
