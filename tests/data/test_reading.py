import numpy as np
import pytest

import digitpad
from digitpad import load_dataset
from digitpad.core.errors import BadSetting
from digitpad.data.options import ImportOptions, split_source
from digitpad.lab.training.runs import Run, evaluate, run_training
from tests.data.saving import digits, npz, table, write
from tests.reference import drawings, reference

X, Y = digits()


@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        ("transposed", X.transpose(0, 2, 1)),
        ("flipped", X[:, ::-1]),
        ("mirrored", X[:, :, ::-1]),
        ("turned-left", np.rot90(X, 1, (1, 2))),
        ("turned-right", np.rot90(X, -1, (1, 2))),
    ],
)
def test_orientation(tmp_path, orientation, stored):
    data = load_dataset(write(tmp_path, {"a.npz": npz(x=stored)}), orientation=orientation)
    assert np.array_equal(data.images, X / np.float32(255))


def test_wide_shapes_and_noise_are_left_as_they_are(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (40, 8, 8))
    for pixels in (X.transpose(0, 2, 1), noise):
        data = load_dataset(write(tmp_path, {"a.csv": table(Y + 2, pixels)}))
        assert np.allclose(data.images, pixels / 255)


def test_a_name_loads_the_same_dataset_again(tmp_path, monkeypatch):
    write(tmp_path, {"a b&c=d.csv": table(Y, X, header=["a&b = c/d?", *range(784)])})
    monkeypatch.chdir(tmp_path)
    options = {"label_column": "a&b = c/d?", "polarity": "dark-on-light", "orientation": "flipped"}
    data = load_dataset("a b&c=d.csv", **options)
    monkeypatch.chdir(tmp_path.parent)
    again = load_dataset(data.name)
    assert np.allclose(again.images, 1 - X[:, ::-1] / 255) and again.name == data.name
    assert again.title == "a b&c=d.csv" and split_source(data.name)[1] == ImportOptions(**options)


def test_a_model_finds_its_samples_with_their_options(tmp_path):
    path = write(tmp_path, {"a.csv": table(np.array(list("ABCDEFGHIJ"))[Y % 3], X)})
    model = digitpad.train(
        "naive-bayes", load_dataset(path, orientation="mirrored"), calibrate=False
    )
    assert "orientation=mirrored" in Run.of(model).command()
    repeated = run_training(Run.of(model))
    assert evaluate(repeated).metrics["error"] == repeated.results.metrics["error"]
    assert set(repeated.predict(X)) == set("ABC")


def test_minus_one_is_a_label_like_any_other(tmp_path):
    data = load_dataset(write(tmp_path, {"a.npz": npz(x=X, y=np.where(Y == 1, -1, 1))}))
    assert set(digitpad.train("naive-bayes", data, calibrate=False).predict(X)) == {"-1", "1"}


def test_unlabelled_data_is_clustered(tmp_path):
    data = load_dataset(write(tmp_path, {"a.csv": table(X)}))
    assert digitpad.train("kmeans", data, clusters=3, restarts=0).results.metrics["sse"] > 0


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("mnist?polarity=dark-on-light", "for a file"),
        ("a.csv?polarty=dark-on-light", "did you mean 'polarity'"),
        ("a.csv?polarity=black", "light-on-dark or dark-on-light"),
        ("a.csv?shape=28", "ROWSxCOLUMNS"),
    ],
)
def test_bad_options(source, message):
    with pytest.raises(BadSetting, match=message):
        load_dataset(source)


def test_a_model_of_usps_reads_drawings():
    model = digitpad.train("lda", load_dataset(reference("usps/zip.test.gz")), calibrate=False)
    records = drawings("pendigits-train")[::50]
    right = [digitpad.recognise(each["strokes"], model).digit == each["label"] for each in records]
    assert np.mean(right) > 0.55
