import numpy as np
import pytest
import threadpoolctl

import digitpad
from digitpad.core.errors import BadData, BadSetting
from digitpad.lab.training.runs import evaluate
from tests.reference import reference


@pytest.fixture(scope="module")
def model():
    return digitpad.train("lda", digitpad.load_dataset("mnist16").limited(1000), calibrate=False)


@pytest.mark.parametrize("name", ["semeion.data", "usps/zip.test.gz"])
def test_predict_and_evaluate_frame_other_digits_of_the_same_size_alike(model, name):
    data = digitpad.load_dataset(reference(name)).limited(150)
    error = evaluate(model, data).metrics["error"]
    assert np.mean(model.predict(data) != data.labels) == error < 0.45
    np.testing.assert_array_equal(model.predict(data.images), model.predict(data))
    np.testing.assert_array_equal(model.predict(data.images[:1]), model.predict(data)[:1])


@pytest.mark.parametrize("name", ["mnist16", "mnist", "optdigits"])
def test_a_models_own_digits_are_left_alone_singly_or_by_class(name):
    data = digitpad.load_dataset(name).limited(300)
    model = digitpad.train("naive-bayes", data, calibrate=False)
    parts = [data.images[data.labels == digit] for digit in range(10)]
    for part in [data.images, *parts, *data.images[:, None]]:
        np.testing.assert_array_equal(model.framed(part), part)


def test_an_array_is_taken_as_its_file_would_be(tmp_path):
    data = digitpad.load_dataset("mnist").limited(200)
    scans = 255 - np.rint(255 * data.images).astype(np.uint8)
    np.savez(tmp_path / "scans.npz", x_train=scans, y_train=data.labels)
    model = digitpad.train("svm", tmp_path / "scans.npz", calibrate=False)
    assert (model.predict(scans) == data.labels).all()
    assert model.predict(scans[:1]) == data.labels[0]


def test_an_array_may_be_flat_or_have_a_channel_but_one_picture_is_no_array_of_digits(model):
    images = digitpad.load_dataset("mnist").images[:20]
    for shaped in (images.reshape(20, -1), images[:, None], images[..., None]):
        np.testing.assert_array_equal(model.predict(shaped), model.predict(images))
    for side in (16, 64):
        with pytest.raises(BadData):
            model.predict(np.eye(side))


def test_a_model_of_images_stored_on_their_side_reads_that_array_and_upright_ones(tmp_path):
    data = digitpad.load_dataset("mnist").limited(100)
    sideways = data.images.transpose(0, 2, 1)
    digitpad.train("svm", sideways, data.labels, calibrate=False).save(tmp_path / "svm.npz")
    model = digitpad.load_model(tmp_path / "svm.npz")
    for images in (sideways, 1 - sideways, data.images):
        assert (model.predict(images) == data.labels).all()


def test_redrawing_can_be_cancelled(model):
    def cancel(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        model.framed(digitpad.load_dataset("optdigits"), cancel)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: digitpad.train("lda", "optdigits", prep=["deskew", "pca:30"]),
        lambda: digitpad.train(42, "optdigits"),
        lambda: digitpad.train("lda", "optdigits", limit="some"),
        lambda: digitpad.recognise([[(0, 0), (0, 9)]], model=42),
        lambda: digitpad.load_model(None),
        lambda: digitpad.load_model().save(None),
        lambda: digitpad.load_model().save_figure(3),
        lambda: digitpad.load_code(3),
        lambda: digitpad.estimator(3),
        lambda: digitpad.load_dataset("optdigits").limited(2.5),
        lambda: digitpad.export_dataset("optdigits", "out.npz"),
        lambda: digitpad.export_dataset(digitpad.load_dataset("optdigits"), 3),
        lambda: digitpad.sweep("knn", "optdigits", over={3: [1]}),
    ],
)
def test_a_wrong_type_is_named(mistake):
    with pytest.raises(BadSetting):
        mistake()


def test_one_digit_is_scored_without_blas_threads(model, monkeypatch):
    counts, scores = [], type(model.algorithm).scores

    def counting(*given):
        pools = threadpoolctl.threadpool_info()
        counts.extend(pool["num_threads"] for pool in pools if pool["user_api"] == "blas")
        return scores(*given)

    monkeypatch.setattr(type(model.algorithm), "scores", counting)
    digitpad.recognise([[(0, 0), (6, 0), (2, 10)]], model)
    assert set(counts) == {1}
