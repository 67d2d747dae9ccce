import numpy as np
from sklearn.decomposition import PCA

from digitpad import load_dataset
from digitpad.lab.views.components import Components, variance_plot


def test_variance_and_reconstructions_are_those_of_scikit_learn():
    data = load_dataset("optdigits").limited(300)
    x, components = data.images.reshape(300, -1), Components.of(data)
    oracle = PCA(0.9, svd_solver="full").fit(x)
    rank = oracle.n_components_
    assert components.rank_for(0.9) == rank
    together = variance_plot(components, rank).series[0].y[:rank]
    assert np.allclose(together, 100 * oracle.explained_variance_ratio_.cumsum(), atol=0.01)
    expected = np.clip(oracle.inverse_transform(oracle.transform(x[:5])), 0, 1)
    assert np.allclose(
        components.rebuilt(data.images[:5], rank).reshape(5, -1), expected, atol=1e-3
    )
