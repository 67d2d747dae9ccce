import numpy as np
import pytest
from scipy.spatial.distance import cdist

from digitpad.algorithms.kmedians import KMedians
from tests.algorithms.fitting import clustered, pixels


@pytest.mark.parametrize("x", [pixels(300), np.random.default_rng(0).normal(size=(300, 9))])
def test_it_agrees_with_the_plain_method_from_the_same_start(x):
    centres = x[:7]
    for _ in range(4):
        labels = cdist(x, centres, "cityblock").argmin(axis=1)
        centres = np.array([np.median(x[labels == cluster], axis=0) for cluster in range(7)])
    found, curve = clustered("kmedians:clusters=7,init=first,restarts=0,iterations=4", x)
    np.testing.assert_allclose(found.learned["centres"], centres, atol=1e-6)
    np.testing.assert_array_equal(found.assignment, cdist(x, centres, "cityblock").argmin(axis=1))
    assert curve[-1] == pytest.approx(np.abs(x - centres[labels]).sum(dtype=float), rel=1e-5)


def test_centres_of_the_wrong_width_never_reach_compiled_code():
    learned = {"centres": np.zeros((10, 3), np.float32), "unit": np.array(1.0)}
    with pytest.raises(ValueError, match="do not fit"):
        KMedians().scores(learned, np.zeros((2, 64), np.float32))
