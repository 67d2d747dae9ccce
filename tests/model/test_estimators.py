"""Our algorithms in scikit-learn's hands."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import digitpad
from digitpad.algorithms.registry import algorithm_types, make_algorithm
from digitpad.algorithms.wrapped import as_algorithm
from digitpad.core.errors import BadData, BadSetting
from digitpad.model.bridge import estimator

NOT_PLAIN = {"cnn", "spiking"}  # they take pixels, and rates of spikes
EXCUSED = {"nmf": {"check_clustering": "it feeds negative values, whatever the estimator's tags"}}
QUICK = {"mlp": {"epochs": 20, "hidden": 16}}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("name", sorted(set(algorithm_types()) - NOT_PLAIN))
def test_it_passes_the_checks_of_scikit_learn(name):
    ours = estimator(name, **QUICK.get(name, {}))
    check_estimator(ours, expected_failed_checks=EXCUSED.get(name))


def test_a_pipeline_is_tuned_on_data_that_is_no_digits():
    x, y = load_wine(return_X_y=True)
    pipeline = make_pipeline(StandardScaler(), estimator("svm"))
    search = GridSearchCV(pipeline, {"svm__gamma": [100, 0.5]}, cv=3).fit(x, np.array([*"abc"])[y])
    assert search.best_params_ == {"svm__gamma": 0.5} and search.best_score_ > 0.95
    assert cross_val_score(estimator("mlp"), x, y, cv=2).mean() > 0.9


@pytest.mark.parametrize("name", ["lda", "softmax", "lasso", "linear-svm", "svm", "mlp"])
def test_features_far_from_zero_are_learnt_as_well(name):
    x, y = load_wine(return_X_y=True)
    x = StandardScaler().fit_transform(x) + 2000
    assert estimator(name).fit(x[::2], y[::2]).score(x[1::2], y[1::2]) > 0.92


@pytest.mark.parametrize(
    ("text", "parameters"),
    [
        ("cnn:epochs=2,filters=4", {}),
        ("naive-bayes", {"shape": (8, 8)}),
        ("lda", {"prep": "deskew"}),
    ],
)
def test_it_answers_as_the_lab_does(text, parameters):
    data = digitpad.load_dataset("optdigits").limited(100)
    model = digitpad.train(text, data, prep=parameters.get("prep"), seed=3, calibrate=False)
    ours = estimator(text, random_state=3, **parameters)
    ours = pickle.loads(pickle.dumps(ours.fit(data.images.reshape(100, -1), data.labels)))
    unseen = data.test.images[:100]
    np.testing.assert_array_equal(ours.predict(unseen.reshape(100, -1)), model.predict(unseen))
    assert as_algorithm(clone(ours)) == make_algorithm(text)


def test_mistakes_are_named():
    with pytest.raises(BadSetting, match="did you mean 'neighbours'"):
        estimator("knn", neighbors=3)
    with pytest.raises(BadSetting, match="'kernel' must be"):
        estimator("svm", kernel="round")
    with pytest.raises(BadData, match=r"4 features, which is not a picture of shape \(3, 3\)"):
        estimator("lda", shape=(3, 3)).fit(np.eye(4), [0, 0, 1, 1])


def test_the_examples_of_the_manual_run():
    page = (Path(__file__).parents[2] / "docs" / "scikit-learn.md").read_text(encoding="utf-8")
    ours, theirs, _ = re.findall(r"^```python\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    exec(ours + theirs, names := {})
    assert names["search"].best_score_ > 0.95
    assert str(names["model"].algorithm) == "random-forest:n_estimators=10"
