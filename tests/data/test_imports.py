import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from digitpad import export_dataset, load_dataset, load_model
from digitpad.core.errors import BadFile, BadSetting
from digitpad.data import imports
from digitpad.data.catalogue import deletion, keep_dataset, listings
from digitpad.data.dataset import Dataset
from digitpad.ink.framing_estimate import measure_framing
from tests.data.saving import digits

FIXTURES = Path(__file__).parents[1] / "fixtures"
X, Y = digits()
SIGNS = np.array(["=1+1", "+", "-", "a,b", 'é"', "@", "x", "y", "z", "7"])


def dataset(images, labels):
    images = images.astype(np.float32)
    return Dataset("made", images, labels, measure_framing(images))


KINDS = {
    "greys": dataset(X / np.float32(255), Y.astype(int)),
    "sixteen greys": dataset(digits("optdigits")[0] / 16, Y.astype(int)),
    "any decimals": dataset(np.sqrt(X / 255), None),
    "signs, not square": dataset(X[:, :, 4:24] > 99, SIGNS[Y]),
}


def assert_same(found, data):
    assert np.array_equal(found.images, data.images) and np.array_equal(found.labels, data.labels)
    assert found.framing == data.framing


@pytest.mark.parametrize("kind", KINDS)
def test_a_dataset_comes_back_as_it_was(tmp_path, kind):
    data = replace(KINDS[kind], test=KINDS[kind].take(slice(7)))
    assert export_dataset(data, tmp_path / "a.csv") == 40
    assert export_dataset(data, tmp_path / "a.npz") == 47
    assert_same(load_dataset(tmp_path / "a.csv"), data)
    for found in (load_dataset(tmp_path / "a.npz"), load_dataset(keep_dataset(data))):
        assert_same(found, data)
        assert_same(found.test, data.test)


def test_an_exported_label_is_never_a_formula(tmp_path):
    export_dataset(KINDS["signs, not square"], tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert not any(row[0].startswith(tuple("=+-@")) for row in csv.reader(file))


def test_names_stay_apart():
    data = KINDS["greys"]
    assert [keep_dataset(data), keep_dataset(data)] == ["made", "made-2"]
    imports.save(data, "made")  # as a second window would, at the same moment
    assert list(listings())[-3:] == ["made", "made-2", "made-3"]
    for name in ("mnist", "made", " ", "../a", "a?b=c"):
        with pytest.raises(BadSetting):
            keep_dataset(data, name)
    with pytest.raises(BadSetting, match="Only imported"):
        deletion("mnist")


def test_a_dataset_from_a_newer_version_is_named(monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(imports, "FORMAT", imports.FORMAT + 1)
        path = imports.save(KINDS["greys"], "later")
    (error,) = imports.stored_imports()[1]
    assert "newer digitpad" in str(error) and path.exists()
    with pytest.raises(BadFile, match="not a dataset"):
        load_dataset(FIXTURES / "classifier-format-1.npz")


def test_the_first_format_of_a_dataset_opens(home):
    (home / "datasets").mkdir(parents=True)
    shutil.copy(FIXTURES / "dataset-format-1.npz", home / "datasets")
    found, whole = load_dataset("twenty"), load_dataset("optdigits")
    assert_same(found, whole.take(slice(20)))
    assert_same(found.test, whole.test.take(slice(5)))


@pytest.mark.parametrize(
    ("name", "answers"), json.loads((FIXTURES / "answers.json").read_text()).items()
)
def test_every_format_of_a_model_opens_and_answers_as_it_did(name, answers):
    images = load_dataset("optdigits").test.images[: len(answers)]
    assert "".join(map(str, load_model(FIXTURES / name).predict(images))) == answers
