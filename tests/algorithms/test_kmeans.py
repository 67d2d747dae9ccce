import numpy as np
from sklearn.cluster import KMeans

import digitpad


def test_it_agrees_with_scikit_learn_from_the_same_start():
    data = digitpad.load_dataset("mnist").limited(500)
    x = data.images.reshape(500, -1)
    oracle = KMeans(10, init=x[:10], n_init=1, tol=0).fit(x)
    model = digitpad.train("kmeans", data, init="first", restarts=0, calibrate=False)
    np.testing.assert_allclose(model.learned["centres"], oracle.cluster_centers_, atol=1e-4)
    assert (np.diff(model.results.curve) <= 1e-2).all()
