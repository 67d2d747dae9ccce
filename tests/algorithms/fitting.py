"""Fitting a clusterer to bare rows, and keeping what it reports."""

from functools import cache

import numpy as np

import digitpad
from digitpad.algorithms.contract import Case, Samples
from digitpad.algorithms.registry import make_algorithm
from digitpad.features.contract import Layout


@cache
def pixels(count, name="mnist"):
    return digitpad.load_dataset(name).limited(count).images.reshape(count, -1)


def clustered(text, x, seed=0):
    """The clustering, and its objective curve."""
    curve = []

    def report(done, objective=None, snapshot=None):
        curve.extend([] if objective is None else [objective])

    samples = Samples(np.asarray(x, np.float32), Layout(x.shape[1]))
    return make_algorithm(text).fit(samples, np.random.default_rng(seed), report), np.array(curve)


def inside(model, image):
    """What a model shows of its work on one image, with each cluster named by its number."""
    x, scores = model.preparation.apply(image[None])[0], model.raw_scores(image[None])[0]
    case = Case(x, scores, list(map(str, range(len(scores)))), model.preparation.draw)
    return model.algorithm.inside(model.learned, case)
