import numpy as np
import pytest

from digitpad.lab.evaluation.metrics import agreement, count_table, sse


def test_agreement_on_a_table_worked_by_hand():
    table = count_table(
        np.array([0] * 6 + [1] * 3 + [2]), np.array([0, 0, 0, 0, 1, 1, 0, 0, 2, 2]), (4, 3)
    )
    assert agreement(table) == pytest.approx(
        {
            "purity": 7 / 10,
            "miscategorisation": 3 / 10,
            "cluster_accuracy": (4 / 6 + 2 / 3 + 1) / 3,
            "matched_accuracy": 5 / 10,
        }
    )


@pytest.mark.parametrize("soft", [False, True])
def test_sse_is_the_weighted_distance_to_the_weighted_means(soft):
    rng = np.random.default_rng(0)
    x, weights = rng.random((50, 6)), rng.dirichlet(np.ones(3), 50)
    assignment = weights.argmax(axis=1)
    weights = weights if soft else np.eye(3)[assignment]
    expected = sum(u @ ((x - np.average(x, 0, u)) ** 2).sum(axis=1) for u in weights.T)
    assert sse(x.reshape(50, 2, 3), assignment, weights if soft else None) == pytest.approx(
        expected
    )
