from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import digitpad
from digitpad.data.dataset import Dataset
from digitpad.ink.framing import GRID16


def numbered(counts):
    labels = np.repeat(np.arange(len(counts)), counts)
    return Dataset(
        "numbered", np.arange(len(labels), dtype=np.float32)[:, None, None], labels, GRID16
    )


@given(st.lists(st.integers(3, 60), min_size=2, max_size=8), st.integers(0, 99))
def test_a_split_is_a_stratified_partition(counts, seed):
    data = numbered(counts).split(0.2, seed)
    assert sorted([*data.images.ravel(), *data.test.images.ravel()]) == list(range(sum(counts)))
    held_out = np.bincount(data.test.labels, minlength=len(counts))
    assert np.abs(held_out - 0.2 * np.array(counts)).max() < 2


def test_a_limit_takes_the_first_of_a_shuffled_dataset():
    data = digitpad.load_dataset("mnist16")
    np.testing.assert_array_equal(data.limited(50, seed=3).images, data.images[:50])


def test_a_limit_is_seeded_and_stratified_otherwise():
    data = numbered([100, 100, 200])
    assert np.bincount(data.limited(40).labels).tolist() == [10, 10, 20]
    np.testing.assert_array_equal(data.limited(40, 1).images, data.limited(40, 1).images)
    assert (data.limited(40, 1).images != data.limited(40, 2).images).any()
    assert len(data.limited(10**9)) == 400


@pytest.mark.parametrize(
    "change",
    [
        lambda data: {"images": (16 * data.images).astype(np.uint8)},
        lambda data: {"images": 16 * data.images},
        lambda data: {"images": data.images.reshape(len(data), -1).astype(float)},
        lambda data: {"labels": data.labels.tolist()},
        lambda data: {"labels": data.labels.astype(float)},
        lambda data: {"labels": data.labels.astype(object)},
        lambda data: {"labels": np.eye(10)[data.labels]},
    ],
)
def test_a_callers_own_arrays_train_the_same_model_and_it_opens_again(change, tmp_path):
    data = digitpad.load_dataset("optdigits").limited(100)
    digitpad.train("lda", replace(data, **change(data))).save(tmp_path / "model.npz")
    np.testing.assert_array_equal(
        digitpad.load_model(tmp_path / "model.npz").probabilities(data.test.images),
        digitpad.train("lda", data).probabilities(data.test.images),
    )


def test_arrays_that_cannot_be_trained_on_get_a_sentence():
    data = digitpad.load_dataset("optdigits").limited(100)
    for wrong, cause in [
        (replace(data, labels=data.labels[:50]), "100 images but 50 labels"),
        (replace(data, images=data.images[:, :4]), "as its framing says"),
        (replace(data, images=[data.images[0], data.images[1, :4]]), "one size"),
        (data.images, "needs labels"),
    ]:
        with pytest.raises(digitpad.DigitpadError, match=cause):
            digitpad.train("lda", wrong)
