"""A flat map of many samples: t-SNE of a few landmarks, and the rest placed among them.

t-SNE (van der Maaten and Hinton, 2008) minimises KL(P || Q), where P says which samples are
neighbours, and Q_ij is proportional to 1 / (1 + |y_i - y_j|^2) on the map. It is given the
features alone, so neither clusters nor labels can shape it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from digitpad.core.progress import Report, silent

LANDMARKS = 1000

_AXES = 32
_NEIGHBOURS = 24
_ANCHORS = 4  # the landmarks that place a sample
_STEPS, _EARLY_STEPS = 220, 60


def method(samples: int) -> str:
    """How a map of so many samples is made, to go with it wherever it is shown."""
    if samples <= LANDMARKS:
        return "t-SNE of the model's features"
    return f"t-SNE of {LANDMARKS:,} digits, with the rest placed among their nearest"


@dataclass(frozen=True, eq=False)
class Projection:
    mean: np.ndarray
    axes: np.ndarray  # (features, at most _AXES)
    landmarks: np.ndarray  # along those axes
    places: np.ndarray  # (landmarks, 2)
    spacing: float  # between neighbouring landmarks on the map

    @classmethod
    def fit(cls, x: np.ndarray, report: Report = silent) -> Self:
        """Every sample given is a landmark, so give at most LANDMARKS of them."""
        mean = x.mean(axis=0)
        axes = _main_axes(x - mean)
        landmarks = (x - mean) @ axes
        places = _embed(_affinities(_distances(landmarks, landmarks)), report)
        gaps = scipy.spatial.KDTree(places).query(places, k=[min(_ANCHORS + 1, len(x))])[0]
        return cls(mean, axes, landmarks, places, float(np.median(gaps)) or 1.0)

    def place(self, x: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """(n, 2) places, each among the landmarks that are most like the sample."""
        distances = _distances((x - self.mean) @ self.axes, self.landmarks)
        anchors = []
        for _ in range(_ANCHORS):  # a few passes are quicker than a partition
            nearest = distances.argmin(axis=1)
            distances[np.arange(len(x)), nearest] = np.inf
            anchors.append(self.places[nearest])
        # An anchor far from the first counts for little, or samples would fall between islands.
        offsets = np.stack(anchors) - anchors[0]
        weights = 1 / (1 + (offsets**2).sum(axis=2, keepdims=True) / (4 * self.spacing) ** 2) ** 2
        shift = (weights * offsets).sum(axis=0) / weights.sum(axis=0)
        scatter = rng.normal(0, 0.7 * self.spacing, shift.shape)  # so that no dot hides another
        return (anchors[0] + shift + scatter).astype(np.float32)


def _main_axes(centred: np.ndarray) -> np.ndarray:
    """A basis for about the leading principal components, by a few power iterations."""
    axes = centred[:_AXES].T
    for _ in range(3):
        axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
    return axes


def _distances(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Squared."""
    distances = x @ (-2 * y.T)
    distances += (x**2).sum(axis=1, keepdims=True)
    distances += (y**2).sum(axis=1)
    return distances


def _affinities(distances: np.ndarray) -> np.ndarray:
    """P, shared equally among each sample's nearest neighbours."""
    np.fill_diagonal(distances, np.inf)
    nearest = distances.argsort(axis=1)[:, : min(_NEIGHBOURS, len(distances) // 2)]
    affinities = np.zeros(distances.shape, dtype=np.float32)
    np.put_along_axis(affinities, nearest, 1, axis=1)
    return (affinities + affinities.T) / max(2 * nearest.size, 1)


def _embed(affinities: np.ndarray, report: Report) -> np.ndarray:
    """Gradient descent with momentum. Neighbours pull harder at first, so that groups gather."""
    count = len(affinities)
    first, second = np.nonzero(affinities)
    links = scipy.sparse.csr_array(affinities)
    strengths = links.data.copy()
    y = np.random.default_rng(0).normal(0, 0.01, (count, 2)).astype(np.float32)
    velocity, ones = np.zeros_like(y), np.ones((count, 1), dtype=np.float32)
    for step in range(_STEPS):
        report(step / _STEPS)
        norms = (y**2).sum(axis=1, keepdims=True)
        closeness = np.hstack([-2 * y, norms + 1, ones]) @ np.hstack([y, ones, norms]).T
        np.reciprocal(closeness, out=closeness)
        exaggeration = 6 if step < _EARLY_STEPS else 1
        links.data = exaggeration * strengths * closeness[first, second]
        with_ones = np.hstack([y, ones])
        total = max(float((closeness @ ones).sum()) - count, 1e-9)
        forces = links @ with_ones - (np.square(closeness, out=closeness) @ with_ones) / total
        gradient = forces[:, 2:] * y - forces[:, :2]
        velocity = 0.8 * velocity - count / exaggeration * gradient
        y += velocity
    return y
