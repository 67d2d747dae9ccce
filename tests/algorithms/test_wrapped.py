"""A scikit-learn classifier as an algorithm."""

import pickle
from threading import Event

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from digitpad.algorithms.wrapped import as_algorithm, wrap
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Cancelled
from tests.algorithms.labelled import labelled, learn


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "estimator",
    [
        RandomForestClassifier(5, random_state=0),
        RidgeClassifier(),
        SVC(C=3, decision_function_shape="ovo"),
        make_pipeline(StandardScaler(copy=False), SVC(gamma=0.01)),
        DecisionTreeClassifier(min_samples_leaf=0.2, random_state=0),
    ],
)
def test_it_answers_as_the_estimator_does(estimator, classes):
    data, ours = labelled(count=90, classes=classes), as_algorithm(estimator)
    before = data.x.copy()
    answers = ours.scores(learn(ours, data), data.x).argmax(axis=1)
    np.testing.assert_array_equal(data.x, before)
    expected = clone(estimator).fit(data.x.copy(), data.y).predict(data.x.copy())
    np.testing.assert_array_equal(answers, expected)


def test_parameters_are_settings():
    forest = as_algorithm(RandomForestClassifier(3, max_depth=4))
    assert str(forest) == "random-forest:max_depth=4,n_estimators=3"
    other = forest.configured({"n_estimators": "2", "criterion": "entropy", "bootstrap": "false"})
    fitted = learn(other, labelled(count=50))["estimator"][0]
    assert (len(fitted), fitted.criterion, fitted.bootstrap) == (2, "entropy", False)
    assert wrap(make_pipeline(SVC(C=10)))(svc__C=0.5).svc__C == 0.5


def test_the_seed_decides_and_it_reaches_a_worker_process():
    data, forest = labelled(count=50), wrap(RandomForestClassifier(3), "forest")()
    sent = pickle.loads(pickle.dumps(forest))
    assert sent == forest != wrap(RandomForestClassifier(4), "forest")()
    np.testing.assert_array_equal(*(a.scores(learn(a, data), data.x) for a in (forest, sent)))


def test_what_cannot_work_is_refused_in_a_sentence():
    with pytest.raises(BadSetting, match="KMeans is not a scikit-learn classifier"):
        wrap(KMeans())
    with pytest.raises(BadSetting, match=r"could not fit svc.*'C' parameter"):
        learn(as_algorithm(SVC(C=-1)), labelled(count=50))


def test_a_cancel_does_not_wait_for_the_fit():
    started, released = Event(), Event()

    class Endless(ClassifierMixin, BaseEstimator):
        def fit(self, x, y):
            started.set()
            released.wait(30)

    def report(done):
        if started.is_set():
            raise Cancelled

    with pytest.raises(Cancelled):
        wrap(Endless())().fit(labelled(count=50), np.random.default_rng(0), report)
    released.set()
