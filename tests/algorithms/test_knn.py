from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from digitpad.algorithms.knn import Knn
from tests.algorithms.labelled import labelled, learn


@pytest.mark.parametrize(("votes", "weights"), [("equal", "uniform"), ("distance", "distance")])
@pytest.mark.parametrize(("neighbours", "offset"), [(1, 0), (4, 1000), (40, 0)])
def test_it_agrees_with_scikit_learn(neighbours, votes, weights, offset):
    data, ours = labelled("mnist", 400), Knn(neighbours=neighbours, votes=votes)
    x = data.x + np.float32(offset)
    learned = learn(ours, replace(data, x=x[:300], y=data.y[:300]))
    oracle = KNeighborsClassifier(neighbours, weights=weights).fit(x[:300], data.y[:300])
    scores = ours.scores(learned, x[300:])
    np.testing.assert_allclose(np.exp(scores) - 0.01, oracle.predict_proba(x[300:]), atol=1e-4)
    np.testing.assert_array_equal(scores.argmax(axis=1), oracle.predict(x[300:]))


def test_of_equally_near_samples_the_earlier_counts_and_all_vote_if_they_are_few():
    data = replace(labelled(count=3), x=np.ones((3, 64), "f"), y=np.array([1, 0, 0]), classes=2)
    assert Knn(neighbours=1).scores(learn(Knn(), data), data.x).argmax(axis=1).tolist() == [1] * 3
    assert Knn(neighbours=9).scores(learn(Knn(), data), data.x).argmax(axis=1).tolist() == [0] * 3
