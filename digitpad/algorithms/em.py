"""EM for a mixture of Gaussians whose covariances are "rank q plus noise" (Roeger and Frezza).

It maximises sum_i log sum_j p_j N(x_i | mean_j, C_j). C_j keeps the q largest eigenvalues L and
their directions U of the cluster's covariance, and gives every other direction the mean s2 of the
remaining eigenvalues: C = U' (L - s2) U + s2 I. By Woodbury's identity, for y = x - mean,

    y' C^-1 y = |y|^2 / s2 - sum_r (1 / s2 - 1 / L_r) (u_r . y)^2
    log |C| = sum_r log L_r + (d - q) log s2

so no d x d matrix is inverted. None is formed either: each step refines the last one's directions.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from digitpad.algorithms.centres.points import Points
from digitpad.algorithms.contract import Clustering, FixedClusterer, Samples
from digitpad.algorithms.kmeans import KMeans
from digitpad.core.archive import Arrays
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting
from digitpad.features.contract import Layout, Learnt

_TOLERANCE = 3e-4  # of the log-likelihood, for each feature of each sample
_NOISE_FLOOR = 1e-3  # of the features' mean square
_NEGLIGIBLE = 1e-4  # a responsibility that the M-step skips, as nearly all are
_FIRST_REFINEMENTS = 3  # of directions that start at random


class Mixture(NamedTuple):
    priors: np.ndarray  # (k,)
    means: np.ndarray  # (k, d)
    directions: np.ndarray  # (k, q, d) orthonormal
    variances: np.ndarray  # (k, q) along those
    noise: np.ndarray  # (k,) the variance in every other direction


@dataclass(frozen=True, kw_only=True)
class ExpectationMaximisation(FixedClusterer):
    """Describes each cluster by its mean and the few ways in which its digits vary most, such as
    slant. In turn it shares the digits out among the clusters, and fits each cluster to its share.
    """

    name = "em"
    title = "EM, Gaussian mixture"
    objective = "Log-likelihood of a sample"
    soft = True
    scored_at_once = 2500

    rank: int = setting(4, "How many directions of variation each cluster has.", 0, 50)
    init: str = setting(
        "kmeans",
        "Start from the clusters of k-means, or from random samples as means.",
        choices=("kmeans", "random"),
    )
    iterations: int = setting(100, "The most steps that a run may take.", 1, 100_000)

    def check(self, layout: Layout) -> None:
        if self.rank >= layout.width:
            raise BadSetting(
                f"em needs more features than its rank of {self.rank}, but has {layout.width}; "
                f"set rank={layout.width - 1} or keep more features."
            )

    def working_memory(self, samples: int, layout: Layout) -> int:
        return self.clusters * (16 * samples + 200 * (self.rank + 1) * layout.width)

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        points, likelihood = Points(data.x, report), -np.inf
        width = data.layout.width
        responsibilities = self._first_responsibilities(data, points, rng)
        # Differences between samples already lean towards the directions of most variation.
        pairs = points.x[rng.integers(len(points), size=(2, self.clusters, 2 * self.rank))]
        search = _orthonormal(np.subtract(*pairs, dtype=np.float64))
        for _ in range(_FIRST_REFINEMENTS - 1):
            _, search = maximisation(points, responsibilities, search, self.rank)
        for _ in range(self.iterations):
            mixture, search = maximisation(points, responsibilities, search, self.rank)
            previous, (responsibilities, likelihood) = likelihood, expectation(points, mixture)
            points.step(likelihood, lambda: Snapshot(responsibilities.argmax(axis=0)))  # noqa: B023
            if likelihood - previous < _TOLERANCE * width:
                break
        return Clustering(mixture._asdict(), responsibilities.argmax(axis=0), responsibilities.T)

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return log_joint(Mixture(**learned), x, np.vecdot(x, x)).T

    def pictures(self, learned: Arrays) -> list[Learnt]:
        directions = learned["directions"]
        return [Learnt("Means", learned["means"])] + [
            Learnt(f"Principal direction {rank + 1}", directions[:, rank], signed=True)
            for rank in range(self.rank)
        ]

    def _first_responsibilities(
        self, data: Samples, points: Points, rng: np.random.Generator
    ) -> np.ndarray:
        k = self.clusters
        if self.init == "kmeans":
            kmeans = KMeans(clusters=k, restarts=0)
            start = kmeans.first_centres(data, points, rng)
            partition, _ = kmeans.converge(points, start, to_beat=-np.inf)  # not for the curve
            partition.fill_empty_clusters()
            return (partition.labels == np.arange(k)[:, None]).astype(np.float32)
        means = points.x[rng.choice(len(points), k, replace=False)]
        no_directions = np.empty((k, 0, means.shape[1]), np.float32)
        identity = Mixture(np.full(k, 1 / k), means, no_directions, np.empty((k, 0)), np.ones(k))
        return expectation(points, identity)[0]


def log_joint(mixture: Mixture, x: np.ndarray, norms: np.ndarray) -> np.ndarray:
    """(k, n) log p_j N(x_i | mean_j, C_j), where `norms` holds each |x_i|^2."""
    priors, means, directions, variances, noise = mixture
    k, q, d = directions.shape
    products = np.concatenate([means, directions.reshape(k * q, d)]) @ x.T
    squares = norms - 2 * products[:k] + np.vecdot(means, means)[:, None]
    along = products[k:].reshape(k, q, len(x))
    along -= directions @ means[:, :, None]
    along *= along
    relief = (1 / noise[:, None] - 1 / variances).astype(np.float32)
    mahalanobis = squares / noise[:, None].astype(np.float32) - (relief[:, None] @ along)[:, 0]
    log_determinant = np.log(variances).sum(axis=1) + (d - q) * np.log(noise)
    constant = np.log(priors) - (log_determinant + d * np.log(2 * np.pi)) / 2
    return constant[:, None].astype(np.float32) - mahalanobis / 2


def expectation(points: Points, mixture: Mixture) -> tuple[np.ndarray, float]:
    """(k, n) how likely each cluster is to have made each sample, and the mean log-likelihood."""
    k, q, _ = mixture.directions.shape
    responsibilities = np.empty((k, len(points)), np.float32)

    def share(block: slice) -> float:
        logs = log_joint(mixture, points.x[block], points.norms[block])
        best = logs.max(axis=0)
        odds = np.exp(np.maximum(logs - best, -60))
        totals = odds.sum(axis=0)
        responsibilities[:, block] = odds / totals
        return float((best + np.log(totals)).sum(dtype=np.float64))

    return responsibilities, sum(points.in_blocks(share, k * (q + 1) // 3)) / len(points)


def maximisation(
    points: Points, responsibilities: np.ndarray, search: np.ndarray, rank: int
) -> tuple[Mixture, np.ndarray]:
    """The likeliest mixture whose directions lie in the span of `search`, and the next search.

    That holds the directions found and their images under the covariance, so the likelihood cannot
    fall, and the directions close in on the eigenvectors as in a block power iteration.
    """
    sizes, means, spread, images = _moments(points, responsibilities, search)
    eigenvalues, turns = np.linalg.eigh(images @ search.mT)
    variances, turns = eigenvalues[:, ::-1][:, :rank], turns.mT[:, ::-1][:, :rank]
    width = means.shape[1]
    floor = max(_NOISE_FLOOR * points.sum_of_squares / points.x.size, 1e-12)
    noise = np.maximum((spread - variances.sum(axis=1)) / (width - rank), floor)
    directions = turns @ search
    mixture = Mixture(
        sizes / sizes.sum(),
        means.astype(np.float32),
        directions.astype(np.float32),
        np.maximum(variances, noise[:, None]),
        noise,
    )
    return mixture, _orthonormal(np.concatenate([directions, turns @ images], axis=1))


def _moments(
    points: Points, responsibilities: np.ndarray, search: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each cluster's size and mean, its covariance's trace, and `search` times that covariance."""
    from digitpad.algorithms.compiled.mixture import moments

    k, count, width = search.shape
    least = _NEGLIGIBLE * responsibilities.max(axis=1)  # so that no cluster is left empty
    probes, sums = search.astype(np.float32, order="C"), np.zeros((k, count + 1, width))

    def gather(j: int) -> tuple[float, float]:
        return moments(points.x, points.norms, responsibilities[j], least[j], probes[j], sums[j])

    sizes, squares = np.transpose(points.for_each(gather, range(k)))
    sums /= sizes[:, None, None]
    means = sums[:, 0]
    images = sums[:, 1:] - (search @ means[:, :, None]) * means[:, None]
    return sizes, means, squares / sizes - np.vecdot(means, means), images


def _orthonormal(rows: np.ndarray) -> np.ndarray:
    return np.linalg.qr(rows.mT).Q.mT
