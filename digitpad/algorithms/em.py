"""EM for a mixture of Gaussians whose covariances are "rank q plus noise" (Roeger and Frezza).

It maximises the likelihood sum_i log sum_j p_j N(x_i | mean_j, C_j) by two steps in turn. The
E-step finds the responsibility r_ji: the chance that cluster j made sample i. The M-step fits each
cluster's prior p, mean and covariance to the samples, weighted by those responsibilities.

A full covariance would be too noisy, so C keeps the q largest eigenvalues L and their directions U,
and gives every other direction the mean s2 of the rest: C = U' (L - s2) U + s2 I. By Woodbury's
identity no d x d matrix need then be inverted. For y = x - mean,

    y' C^-1 y = |y|^2 / s2 - sum_r (1 / s2 - 1 / L_r) (u_r . y)^2
    log |C| = sum_r log L_r + (d - q) log s2
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy

from digitpad.algorithms.centres.evidence import deciding_centres
from digitpad.algorithms.centres.points import Points
from digitpad.algorithms.contract import Case, Clustering, FixedClusterer, Samples
from digitpad.algorithms.kmeans import KMeans
from digitpad.core.archive import Arrays
from digitpad.core.figures import Inside
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting
from digitpad.features.contract import Layout, Learnt

_NOISE_FLOOR = 1e-3  # of the features' mean square, so that constant pixels do no harm
_NEGLIGIBLE = 1e-4  # a responsibility that the quick M-step skips, as nearly all are


class Mixture(NamedTuple):
    priors: np.ndarray  # (k,) p
    means: np.ndarray  # (k, d)
    directions: np.ndarray  # (k, q, d) U, orthonormal
    variances: np.ndarray  # (k, q) L, along those
    noise: np.ndarray  # (k,) s2, the variance in every other direction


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
    tolerance: float = setting(
        3e-4, "The run ends once a step adds less to the log-likelihood, per feature.", 0.0, 1.0
    )
    maximisation: str = setting(
        "quick",
        "quick improves on the last step's directions, from the digits that matter to a cluster; "
        "exact decomposes each whole covariance, and is many times slower.",
        choices=("quick", "exact"),
    )

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        points, likelihood = Points(data.x, report), -np.inf  # the samples x, and each |x|^2
        rank = min(self.rank, data.layout.width - 1)  # that many make the full covariance
        responsibilities, guesses = self._start(data, points, rank, rng)
        for _ in range(self.iterations):
            mixture = maximisation(points, responsibilities, rank, guesses)
            before, (responsibilities, likelihood) = likelihood, expectation(points, mixture)
            points.step(likelihood, lambda: Snapshot(responsibilities.argmax(axis=0)))  # noqa: B023
            if likelihood - before <= self.tolerance * data.layout.width:
                break
            guesses = None if guesses is None else mixture.directions
        assignment, score = responsibilities.argmax(axis=0), bic(mixture, likelihood, len(points))
        return Clustering(mixture._asdict(), assignment, responsibilities.T, metrics={"bic": score})

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return log_joint(Mixture(**learned), x, np.vecdot(x, x)).T

    def working_memory(self, samples: int, layout: Layout) -> int:
        covariances = 32 * layout.width**2 if self.maximisation == "exact" else 0
        return samples * (16 * self.clusters + 8 * layout.width) + covariances

    def pictures(self, learned: Arrays) -> list[Learnt]:
        directions = learned["directions"]
        return [Learnt("Gaussian means", learned["means"])] + [
            Learnt(f"Principal direction {rank + 1}", directions[:, rank], signed=True)
            for rank in range(directions.shape[1])
        ]

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        note = "The mean of each Gaussian, with the chance that it made this digit."
        return [deciding_centres(case, learned["means"], "Gaussians", "Responsibility", note)]

    def _start(
        self, data: Samples, points: Points, rank: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray | None]:
        """The first responsibilities; and for the quick M-step, guesses at the directions."""
        k, x = self.clusters, points.x
        if self.init == "kmeans":
            kmeans = KMeans(clusters=k)
            found = kmeans.run(points, kmeans.first_centres(data, points, rng), to_beat=-np.inf)
            responsibilities = (found.assignment == np.arange(k)[:, None]).astype(np.float32)
        else:  # equal priors, and identity covariances
            means = x[rng.choice(len(x), k, replace=False)]
            nothing = np.empty((k, 0, x.shape[1]), np.float32)
            spheres = Mixture(np.full(k, 1 / k), means, nothing, nothing[:, :, 0], np.ones(k))
            responsibilities = expectation(points, spheres)[0]
        if self.maximisation == "exact":
            return responsibilities, None
        # Differences between samples already lean towards the directions of most variation.
        guesses = np.subtract(*x[rng.integers(len(x), size=(2, k, rank))])
        return responsibilities, maximisation(points, responsibilities, rank, guesses).directions


def expectation(points: Points, mixture: Mixture) -> tuple[np.ndarray, float]:
    """The E-step: (k, n) responsibilities by Bayes' rule, and the mean log-likelihood."""
    k, q, _ = mixture.directions.shape
    responsibilities = np.empty((k, len(points)), np.float32)

    def share(block: slice) -> float:
        logs = log_joint(mixture, points.x[block], points.norms[block])
        best = logs.max(axis=0)
        odds = np.exp(np.maximum(logs - best, -60))  # any less would be subnormal, which is slow
        totals = odds.sum(axis=0)
        responsibilities[:, block] = odds / totals
        return float((best + np.log(totals)).sum(dtype=np.float64))

    return responsibilities, sum(points.in_blocks(share, k * (q + 1) // 3)) / len(points)


def maximisation(
    points: Points, responsibilities: np.ndarray, rank: int, guesses: np.ndarray | None
) -> Mixture:
    """The M-step. It is exact, unless it has `guesses` at each cluster's directions to refine."""
    floor = max(_NOISE_FLOOR * points.sum_of_squares / points.x.size, 1e-12)

    def gaussian(j: int) -> tuple:
        r = responsibilities[j]
        rows = np.flatnonzero(r >= (0 if guesses is None else _NEGLIGIBLE * r.max()))
        y, weights = points.x[rows], r[rows] / r[rows].sum()
        mean = weights @ y
        y -= mean
        if guesses is None:
            variances, directions = _leading((y.T * weights) @ y, rank)
        else:
            variances, directions = _refined(y, weights, guesses[j])
        trace = float(weights @ points.norms[rows] - mean @ mean)  # the sum of all eigenvalues
        noise = max((trace - variances.sum()) / (len(mean) - rank), floor)
        return r.mean(dtype=np.float64), mean, directions, np.maximum(variances, noise), noise

    clusters = points.each_cluster(gaussian, len(responsibilities))
    return Mixture(*map(np.array, zip(*clusters, strict=True)))


def log_joint(mixture: Mixture, x: np.ndarray, norms: np.ndarray) -> np.ndarray:
    """(k, n) log p_j N(x_i | mean_j, C_j), where `norms` holds each |x_i|^2."""
    priors, means, directions, variances, noise = mixture
    k, q, d = directions.shape
    products = np.concatenate([means, directions.reshape(k * q, d)]) @ x.T
    squares = norms - 2 * products[:k] + np.vecdot(means, means)[:, None]  # |y|^2
    along = products[k:].reshape(k, q, len(x))
    along -= directions @ means[:, :, None]
    along *= along  # (u_r . y)^2
    relief = (1 / noise[:, None] - 1 / variances).astype(np.float32)
    mahalanobis = squares / noise[:, None].astype(np.float32) - (relief[:, None] @ along)[:, 0]
    log_determinant = np.log(variances).sum(axis=1) + (d - q) * np.log(noise)
    constant = np.log(priors) - (log_determinant + d * np.log(2 * np.pi)) / 2
    return constant[:, None].astype(np.float32) - mahalanobis / 2


def bic(mixture: Mixture, mean_log_likelihood: float, samples: int) -> float:
    """The Bayesian information criterion, which charges for parameters. Lower is better."""
    k, q, d = mixture.directions.shape
    covariance = d * q - q * (q - 1) // 2 + 1
    parameters = (k - 1) + k * (d + covariance)
    return float(parameters * np.log(samples) - 2 * samples * mean_log_likelihood)


def _leading(covariance: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues, and their eigenvectors as rows."""
    values, vectors = np.linalg.eigh(covariance)
    return values[::-1][:count].astype(np.float64), vectors.T[::-1][:count]


def _refined(
    y: np.ndarray, weights: np.ndarray, guesses: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """As `_leading`, but within the span of the guesses and of their products with the covariance.

    That span holds the last step's directions, so the likelihood still cannot fall, and they close
    in on the eigenvectors as in a power iteration. No d x d matrix is formed.
    """
    images = ((y @ guesses.T).T * weights) @ y
    basis = scipy.linalg.qr(np.concatenate([guesses, images]).T, mode="economic")[0]
    along = y @ basis
    variances, turn = _leading((along.T * weights) @ along, len(guesses))
    return variances, turn @ basis.T
