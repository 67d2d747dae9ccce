"""What a race is, our side of each, and the measures of quality.

A side is a function of (data, seed) that fits, and returns its function from images to answers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.optimize import nnls
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import pairwise_distances

import digitpad
from digitpad.algorithms.contract import Samples
from digitpad.algorithms.registry import make_algorithm
from digitpad.core.progress import silent
from digitpad.core.threads import single_threaded_blas
from digitpad.features.chain import Preparation, parse_steps
from digitpad.features.contract import Layout
from digitpad.lab.evaluation.metrics import agreement, count_table, sse
from digitpad.lab.training.trainer import fit, planned_steps


@dataclass
class Fitted:
    predict: Callable | None  # None: it cannot take new samples
    found: object = None  # what the row's measure of quality needs
    answers: object = None  # to the test part, kept from when `predict` was timed


@dataclass
class Race:
    ours: Callable
    peers: dict[str, Callable]
    quality: Callable  # of (fitted, data); its name is printed
    most_samples: int | None = None  # where a peer cannot take more
    differs: str = ""  # how the two sides' work differs, which keeps the row out of the headline
    with_predicting: bool = False  # where a fit alone is a mere copy
    beforehand: Callable | None = None  # of the data: work for both sides, done off the clock
    goal: float = 2.0  # times as fast as the fastest peer


def flat(images):
    return images.reshape(len(images), -1)


def accuracy(fitted, data):
    return np.mean(fitted.answers == data.test.labels)


def squared_error(fitted, data):
    return sse(data.images, fitted.found, None)


def absolute_error(fitted, data):
    groups = (flat(data.images)[fitted.found == each] for each in np.unique(fitted.found))
    return sum(np.abs(x - np.median(x, axis=0)).sum(dtype=float) for x in groups)


def distance_to_medoids(fitted, data):
    groups = (flat(data.images)[fitted.found == each] for each in np.unique(fitted.found))
    return sum(pairwise_distances(x).sum(axis=0, dtype=float).min() for x in groups)


def matched_accuracy(fitted, data):
    table = count_table(fitted.found, data.labels, (fitted.found.max() + 1, 10))
    return agreement(table)["matched_accuracy"]


def residual(fitted, data):
    """Of up to 2,000 samples, rebuilt from the parts with the best non-negative weights."""
    basis, triangle = np.linalg.qr(fitted.found.T.astype(float))
    x = flat(data.images[:2000]).astype(float)
    weights = np.array([nnls(triangle, row)[0] for row in x @ basis])
    return np.square(x - weights @ fitted.found).sum()


def variance_kept(fitted, data):
    images = data.images[:10_000]
    return fitted.predict(images).var(axis=0, dtype=float).sum() / images.var(0, dtype=float).sum()


def lda_accuracy(fitted, data):
    """What a step's features are worth to a linear classifier."""
    some = data.limited(10_000)
    lda = LinearDiscriminantAnalysis("lsqr", 0.1).fit(fitted.predict(some.images), some.labels)
    return lda.score(fitted.answers, data.test.labels)


def our_classifier(name):
    return lambda data, seed: Fitted(digitpad.train(name, data, seed=seed, calibrate=False).predict)


def our_clusterer(text, found=lambda model, clustering: clustering.assignment):
    def side(data, seed):
        algorithm = make_algorithm(text)
        model, clustering = fit(algorithm, planned_steps(algorithm, None, data), data, seed)
        return Fitted(model.predict, found(model, clustering))

    return side


@lru_cache(1)
def edge_features(data):
    return our_step("deskew,gradients")(data.take(slice(1)), 0).predict(data.images)


def our_spectral(data, seed):
    x = edge_features(data)
    with single_threaded_blas():
        samples, rng = Samples(x, Layout(x.shape[1])), np.random.default_rng(seed)
        return Fitted(None, make_algorithm("spectral").fit(samples, rng, silent).assignment)


def our_step(text):
    def side(data, seed):
        preparation, _ = Preparation.fit(
            parse_steps(text), data.images, np.random.default_rng(seed)
        )
        return Fitted(preparation.apply, preparation.learned[-1])

    return side
