"""Samples as a classifier is handed them."""

import numpy as np

import digitpad
from digitpad.algorithms.contract import Labelled
from digitpad.core.progress import silent
from digitpad.features.contract import Layout


def labelled(source="optdigits", count=500, classes=10):
    data = digitpad.load_dataset(source)
    data = data.take(np.flatnonzero(data.labels < classes)).limited(count)
    x = data.images.reshape(len(data), -1)
    return Labelled(x, Layout(x.shape[1], data.framing.shape), data.labels.astype(np.intp), classes)


def learn(algorithm, data):
    return algorithm.fit(data, np.random.default_rng(0), silent)
