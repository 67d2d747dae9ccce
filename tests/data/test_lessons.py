import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import digitpad
from digitpad.core.errors import BadData, BadFile
from digitpad.data import lessons, mine
from tests.reading.handwriting import DIGITS

FIXTURE = Path(__file__).parent / "fixtures" / "lesson-format-1.json"


def labels():
    return [lesson.label for lesson in lessons.stored_lessons()[0]]


def test_lessons_keep_their_order_through_relabelling_deleting_and_undoing():
    taught = [lessons.teach(DIGITS[digit], digit) for digit in (5, 2, 8)]
    lessons.relabel(taught[0], 6)
    lessons.delete(taught[1])
    assert labels() == [6, 8]
    lessons.save(taught[1])
    assert labels() == [6, 2, 8]
    assert [lessons.undo().label for _ in range(3)] == [8, 2, 6]
    assert lessons.undo() is None


@given(st.lists(st.lists(st.tuples(*[st.floats(-1e6, 1e6)] * 2), min_size=1), max_size=3))
def test_strokes_come_back_exactly(strokes):
    strokes = [[(0.5, 0.0), (90.0, 150.0)], *strokes]
    lesson = lessons.teach(strokes, 1)
    (stored,) = lessons.stored_lessons()[0]
    lessons.delete(lesson)
    assert [list(map(tuple, stroke)) for stroke in stored.strokes] == strokes


def test_the_first_format_still_opens(home):
    (home / "lessons").mkdir(parents=True)
    shutil.copy(FIXTURE, home / "lessons")
    (lesson,), damaged = lessons.stored_lessons()
    assert (lesson.label, len(lesson.strokes), lesson.taught.year, damaged) == (7, 2, 2027, [])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:60], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"label": 7', '"label": 12'), "damaged"),
        (lambda text: text.replace("90.0", "NaN"), "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer"),
    ],
)
def test_a_file_that_will_not_open_is_named_and_kept(change, cause):
    good = lessons.teach(DIGITS[3], 3)
    bad = good.path.with_name("9999999-bad.json")
    bad.write_text(change(FIXTURE.read_text()))
    found, (error,) = lessons.stored_lessons()
    assert len(found) == 1 and bad.name in str(error) and cause in str(error)
    assert digitpad.recognise(DIGITS[3]).digit == 3
    assert lessons.undo().label == 3 and lessons.undo() is None and bad.exists()


def test_a_failed_write_loses_nothing(monkeypatch):
    lesson = lessons.teach(DIGITS[3], 3)

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(BadFile, match="No space"):
        lessons.relabel(lesson, 4)
    assert labels() == [3]


def test_teachers_at_the_same_moment_lose_nothing():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lessons.teach, DIGITS.values(), DIGITS))
    assert sorted(labels()) == list(range(10))


@pytest.mark.parametrize(
    ("strokes", "digit"), [([], 1), ([[(4, 4)]], 1), *((DIGITS[1], bad) for bad in (10, "a", 1.5))]
)
def test_a_lesson_needs_a_drawing_and_a_digit(strokes, digit):
    with pytest.raises(BadData):
        lessons.teach(strokes, digit)
    assert labels() == []


def test_mine_holds_the_lessons_that_stand_and_exports_them(tmp_path):
    with pytest.raises(BadData, match="taught"):
        mine.load()
    lessons.teach(DIGITS[0], 6)
    for digit in (0, 1, 2):
        lessons.teach(DIGITS[digit], digit)
    data = mine.load()
    assert data.labels.tolist() == [0, 1, 2]
    assert digitpad.train("naive-bayes", data).predict(data.images).tolist() == [0, 1, 2]
    assert mine.export(tmp_path / "mine.npz") == mine.export(tmp_path / "mine.jsonl") == 3
    np.testing.assert_array_equal(digitpad.load_dataset(tmp_path / "mine.npz").images, data.images)
    last = json.loads((tmp_path / "mine.jsonl").read_text().splitlines()[-1])
    assert last == {"label": 2, "strokes": [stroke.tolist() for stroke in DIGITS[2]]}
    with pytest.raises(BadFile, match=r"\.jsonl or \.npz"):
        mine.export(tmp_path / "mine.png")
