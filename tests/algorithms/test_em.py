import numpy as np
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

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


@pytest.mark.parametrize("how", ["quick", "exact"])
def test_separate_clusters_each_get_their_probabilistic_pca(how):
    rng = np.random.default_rng(0)
    scales = np.array([5, 3, *[0.5] * 10])
    groups = [
        rng.normal(size=(size, 12)) * scales @ np.linalg.qr(rng.normal(size=(12, 12))).Q + offset
        for size, offset in [(200, -12), (400, 12)]
    ]
    found, _ = clustered(f"em:clusters=2,rank=2,maximisation={how}", np.concatenate(groups))
    for group, cluster in zip(groups, found.assignment[[0, -1]], strict=True):
        oracle, biased = PCA(2).fit(group), 1 - 1 / len(group)
        prior, mean, directions, variances, noise = (a[cluster] for a in found.learned.values())
        assert prior == pytest.approx(len(group) / 600)
        np.testing.assert_allclose(mean, oracle.mean_, atol=1e-4)
        np.testing.assert_allclose(np.abs(directions @ oracle.components_.T), np.eye(2), atol=1e-3)
        np.testing.assert_allclose(variances, oracle.explained_variance_ * biased, rtol=1e-3)
        assert noise == pytest.approx(oracle.noise_variance_ * biased, rel=1e-3)


@pytest.mark.parametrize(("rank", "covariance"), [(0, "spherical"), (2, "full"), (9, "full")])
def test_its_bic_is_scikit_learns_where_the_models_are_the_same(rank, covariance):
    rng = np.random.default_rng(0)
    x = np.concatenate([rng.normal(size=(200, 3)) * [3, 2, 1] + shift for shift in (-12, 12)])
    oracle = GaussianMixture(2, covariance_type=covariance, random_state=0).fit(x)
    found, _ = clustered(f"em:clusters=2,rank={rank}", x)
    assert found.metrics["bic"] == pytest.approx(oracle.bic(x), rel=1e-4)
