import numpy as np
import pytest

import digitpad
from digitpad.core.archive import write_archive
from digitpad.core.errors import BadFile, BadSetting
from digitpad.model import store
from digitpad.model.migration import FORMAT


@pytest.fixture(scope="module")
def model():
    return digitpad.train("naive-bayes", digitpad.load_dataset("optdigits").limited(100))


def names():
    return [entry.name for entry in store.stored_models()[0]]


def test_models_are_stored_renamed_and_deleted(model):
    (first, _), (second, _) = store.store(model), store.store(model)
    assert names() == ["naive-bayes, optdigits", "naive-bayes, optdigits (2)"]
    store.rename(second, "../<b>mine</b>")
    assert digitpad.load_model("../<b>mine</b>").algorithm == model.algorithm
    with pytest.raises(BadSetting, match="already"):
        store.rename(first, "../<b>mine</b>")
    store.delete(first)
    assert names() == ["../<b>mine</b>"]


def test_a_damaged_file_is_named_and_left_alone(model):
    path, _ = store.store(model)
    broken = path.with_name("broken.npz")
    broken.write_bytes(path.read_bytes()[:500])
    entries, damaged = store.stored_models()
    assert len(entries) == 1 and "broken.npz" in str(damaged[0]) and broken.exists()


def test_a_model_from_a_newer_version_says_so(tmp_path):
    write_archive(tmp_path / "next.npz", "model", FORMAT + 1, {})
    with pytest.raises(BadFile, match="newer digitpad"):
        digitpad.load_model(tmp_path / "next.npz")


def test_a_model_and_a_dataset_never_take_each_others_place(model, tmp_path):
    data = digitpad.load_dataset("optdigits").take(slice(5))
    digitpad.export_dataset(data, tmp_path / "data.npz")
    (tmp_path / "images-idx3-ubyte").write_bytes(b"pixels")
    model.save(tmp_path / "model.npz")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name in ("data.npz", "images-idx3-ubyte"):
        with pytest.raises(BadFile, match="no model"):
            model.save(tmp_path / name)
    with pytest.raises(BadFile, match="is a model"):
        digitpad.export_dataset(data, tmp_path / "model.npz")
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_nothing_is_pickled_or_unpickled(tmp_path):
    objects = np.array([{}], dtype=object)
    with pytest.raises(TypeError):
        write_archive(tmp_path / "out.npz", "model", FORMAT, {"learned": objects})
    np.savez(tmp_path / "in.npz", header=objects)
    with pytest.raises(BadFile, match="not a digitpad model"):
        digitpad.load_model(tmp_path / "in.npz")
