import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA

import digitpad
from digitpad.core.errors import BadSetting
from tests.algorithms.fitting import clustered, pixels


@pytest.mark.parametrize("rank", [0, 3])
def test_its_densities_are_those_of_the_full_covariances(rank):
    x = pixels(300, "optdigits")
    found, curve = clustered(f"em:clusters=4,rank={rank}", x)
    logs = [
        np.log(prior) + multivariate_normal(mean, covariance).logpdf(x)
        for prior, mean, u, variances, noise in zip(*found.learned.values(), strict=True)
        for covariance in [u.T * (variances - noise) @ u + noise * np.eye(64)]
    ]
    np.testing.assert_allclose(found.memberships.T, softmax(logs, axis=0), atol=1e-3)
    assert curve[-1] == pytest.approx(logsumexp(logs, axis=0).mean(), abs=1e-3)


def test_separate_clusters_each_get_their_probabilistic_pca():
    rng = np.random.default_rng(0)
    scales = np.array([5, 3, *[0.5] * 10])
    groups = [
        rng.normal(size=(size, 12)) * scales @ np.linalg.qr(rng.normal(size=(12, 12))).Q + offset
        for size, offset in [(200, -12), (400, 12)]
    ]
    found, _ = clustered("em:clusters=2,rank=2", np.concatenate(groups))
    for group, cluster in zip(groups, found.assignment[[0, -1]], strict=True):
        oracle, biased = PCA(2).fit(group), 1 - 1 / len(group)
        prior, mean, directions, variances, noise = (a[cluster] for a in found.learned.values())
        assert prior == pytest.approx(len(group) / 600)
        np.testing.assert_allclose(mean, oracle.mean_, atol=1e-4)
        np.testing.assert_allclose(np.abs(directions @ oracle.components_.T), np.eye(2), atol=1e-3)
        np.testing.assert_allclose(variances, oracle.explained_variance_ * biased, rtol=1e-3)
        assert noise == pytest.approx(oracle.noise_variance_ * biased, rel=1e-3)


def test_it_needs_more_features_than_its_rank():
    with pytest.raises(BadSetting, match="more features than its rank of 4, but has 3"):
        digitpad.train("em", "optdigits", prep="pca:3")
