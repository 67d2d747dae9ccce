"""Giving clusters their digits, once the clusterer has finished without labels."""

from dataclasses import replace

import numpy as np

from digitpad.algorithms.contract import Clusterer, Clustering
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Report, silent
from digitpad.data.dataset import Dataset
from digitpad.features.chain import Preparation
from digitpad.features.deskew import Deskew
from digitpad.features.gradients import Gradients
from digitpad.ink.framing import Framing
from digitpad.ink.prototypes import prototype_images
from digitpad.lab.evaluation.metrics import count_table
from digitpad.model.model import Model

DIGITS = np.arange(10)
UNNAMED = -1
_VOTERS = 300  # of each cluster


def by_prototypes(algorithm: Clusterer, data: Dataset) -> bool:
    """Whether no label has any part in the model: by choice, or because there are none."""
    return algorithm.naming == "prototypes" or data.labels is None


def name_clusters(
    algorithm: Clusterer, clustering: Clustering, data: Dataset, report: Report = silent
) -> tuple[np.ndarray, np.ndarray]:
    """The classes, and for each cluster an index into them, or UNNAMED."""
    if not by_prototypes(algorithm, data):
        assert data.labels is not None
        return name_by_labels(clustering, algorithm.cluster_count, data.labels)
    voters = _voters(clustering.assignment)
    votes = nearest_prototypes(data.images[voters], data.framing, report)
    return DIGITS, _elected(clustering.take(voters), algorithm.cluster_count, votes, len(DIGITS))


def name_by_labels(
    clustering: Clustering, clusters: int, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    classes, y = np.unique(labels, return_inverse=True)
    return classes, _elected(clustering, clusters, y, len(classes))


def nearest_prototypes(images: np.ndarray, framing: Framing, report: Report = silent) -> np.ndarray:
    """For each image, the digit of the idealised shape whose edges run most like its own."""
    edges = Preparation(framing.shape, (Deskew(), Gradients()), ({}, {}))
    shapes, digits = prototype_images(framing)
    return digits[(edges.apply(images, report) @ edges.apply(shapes).T).argmax(axis=1)]


def prepared_prototypes(framing: Framing, preparation: Preparation) -> np.ndarray:
    """Starting centres: the mean of each digit's shapes, then the shapes, a digit at a time."""
    shapes, digits = prototype_images(framing)
    rows = preparation.apply(shapes)
    means = [rows[digits == digit].mean(axis=0) for digit in DIGITS]
    return np.vstack([means, rows[np.lexsort((digits, _places(digits)))]])


def name_by_hand(model: Model, cluster: int, name: int | str | None) -> Model:
    """The model with one cluster called `name`: a digit, one of its classes, or None for no name.

    The scores that were measured under the old names are dropped.
    """
    if model.cluster_names is None:
        raise BadSetting(f"'{model.name}' is a classifier, so it has no clusters to name.")
    if not 0 <= cluster < len(model.cluster_names):
        raise BadSetting(f"'{model.name}' has no cluster {cluster}.")
    classes, names = model.classes, model.cluster_names.copy()
    text = "" if name is None else str(name).strip()
    if text and text not in classes.astype(str):
        if text not in DIGITS.astype(str):
            raise BadSetting(
                f"A cluster's name must be a digit or one of the labels, not '{text}'."
            )
        classes = np.union1d(classes, [text if classes.dtype.kind == "U" else int(text)])
        names = np.where(names < 0, UNNAMED, np.searchsorted(classes, model.classes)[names])
    names[cluster] = classes.astype(str).tolist().index(text) if text else UNNAMED
    if classes is model.classes and names[cluster] == model.cluster_names[cluster]:
        return model
    metrics = {key: value for key, value in model.results.metrics.items() if key != "error"}
    results = replace(model.results, metrics=metrics, confusion=None, acceptance=None)
    return replace(model, classes=classes, cluster_names=names, results=results)


def _elected(clustering: Clustering, clusters: int, y: np.ndarray, classes: int) -> np.ndarray:
    if clustering.responses is None:
        support = count_table(clustering.assignment, y, (clusters, classes))
    else:
        one_hot = np.eye(classes, dtype=np.float32)[y]
        support = clustering.responses.T @ one_hot / np.maximum(one_hot.sum(axis=0), 1)
    return np.where(support.any(axis=1), support.argmax(axis=1), UNNAMED)


def _voters(assignment: np.ndarray) -> np.ndarray:
    """A fair sample of each cluster, however the samples are sorted."""
    order = np.random.default_rng(0).permutation(len(assignment))
    return np.sort(order[_places(assignment[order]) < _VOTERS])


def _places(groups: np.ndarray) -> np.ndarray:
    """For each item, how many of its group come before it."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), dtype=np.intp)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
