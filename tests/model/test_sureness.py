from dataclasses import replace

import numpy as np
import pytest

import digitpad
from digitpad.ink.strokes import as_strokes
from digitpad.model.calibration import Calibration
from digitpad.model.sureness import sureness
from tests.reference import drawings


@pytest.fixture(scope="module")
def model():
    return digitpad.train("svm", "mnist16", limit=2000)


def test_a_model_of_scans_is_seldom_wrong_where_it_is_sure_of_a_pen(model):
    records = drawings("pendigits-test")[::10]
    stages = [model.framing.strokes(as_strokes(each["strokes"])) for each in records]
    chances = model.calibration.probabilities(model.scores(np.array([s.grid for s in stages])))
    wrong = chances.argmax(axis=1) != [each["label"] for each in records]
    sure = [
        sureness(model, int(p.argmax()), p.max(), ink.cropped, drawn=True).sure
        for p, ink in zip(chances, stages, strict=True)
    ]
    assert np.mean(sure) > 0.4 and wrong[sure].mean() <= 0.015 < wrong.mean()


def test_other_labels_are_sure_only_of_the_kind_of_ink_that_was_held_out(model):
    signs, ink = replace(model, classes=np.array([*"+-abcdefgh"])), np.ones((3, 30))
    assert sureness(signs, "-", 0.999, ink, drawn=True).threshold is None
    drawn = replace(signs, calibration=Calibration(sure=0.9, drawn=True))
    assert sureness(drawn, "-", 0.95, ink, drawn=True).sure
    assert not sureness(drawn, "-", 0.85, ink, drawn=True).sure
    assert "Never sure of photos" in sureness(drawn, "-", 0.95, ink, drawn=False).reason
