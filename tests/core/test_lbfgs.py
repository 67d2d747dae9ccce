import numpy as np
from scipy.optimize import rosen, rosen_der

from digitpad.core.lbfgs import minimise
from digitpad.core.progress import silent


def test_it_follows_rosenbrocks_valley_without_ever_climbing():
    curve = []
    found = minimise(
        lambda point: (rosen(point), rosen_der(point)),
        np.full(6, -0.5),
        lambda done, objective: curve.append(objective),
        iterations=500,
        tolerance=1e-12,
    )
    np.testing.assert_allclose(found, 1, atol=1e-4)
    assert (np.diff(curve) <= 0).all()


def test_the_true_hessian_as_preconditioner_needs_two_steps():
    scales = np.geomspace(1e-3, 1e3, 12, dtype=np.float32).reshape(3, 4)
    found = minimise(
        lambda point: (float((scales * (point - 1) ** 2).sum()), 2 * scales * (point - 1)),
        np.zeros((3, 4), np.float32),
        silent,
        iterations=2,
        precondition=lambda gradient: gradient / scales,
    )
    assert found.dtype == np.float32
    np.testing.assert_allclose(found, 1, atol=1e-4)


def test_a_start_at_the_minimum_stays_there():
    found = minimise(lambda point: (point @ point, 2 * point), np.zeros(3), silent, iterations=10)
    assert not found.any()
