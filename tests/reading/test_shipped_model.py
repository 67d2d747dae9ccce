"""Quick versions of tests/benchmarks/recogniser.py, with room for the luck of a smaller sample."""

import numpy as np

import digitpad
from digitpad.core.folders import bundled
from tests.benchmarks.recogniser import outcomes, prolific_writers, teaching
from tests.reference import drawings


def test_it_is_a_small_network_on_the_binary_grid():
    model = digitpad.load_model("built-in")
    assert (model.algorithm.name, model.framing.shape) == ("cnn", (16, 16)) and model.framing.binary
    assert bundled("models/digits.npz").stat().st_size < 2_000_000


def test_it_reads_mnist():
    test = digitpad.load_dataset("mnist16").test.take(slice(None, None, 5))
    assert np.mean(digitpad.load_model().predict(test.images) != test.labels) < 0.012


def test_it_is_right_and_knows_when_on_other_writers():
    right, sure, confidence = outcomes(drawings("pendigits-test")[::6])
    assert right.mean() >= 0.985 and sure.mean() >= 0.95 and np.sum(sure & ~right) <= 2
    assert abs(confidence.mean() - right.mean()) < 0.01


def test_it_is_seldom_sure_of_a_letter():
    assert outcomes(drawings("letters")[::6])[1].mean() <= 0.02


def test_a_writers_lessons_help_that_writer_and_leave_others_be():
    writers = prolific_writers(drawings("unipen-sample"))[:2]
    before, after, costs = teaching(writers, drawings("pendigits-test")[:100])
    assert after <= before and max(costs) <= 1.01
