"""A clusterer's training samples: the cluster of each, how typical it is, and where it lies."""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.contract import Clustering
from digitpad.core.errors import BadData
from digitpad.core.progress import Progress, Snapshot, Watch, stage_report, unwatched
from digitpad.core.threads import blocks
from digitpad.data.catalogue import load_dataset
from digitpad.data.dataset import Dataset
from digitpad.lab.training.recorder import ClusterFilm
from digitpad.lab.training.runs import cluster
from digitpad.lab.views.projection import LANDMARKS, Projection
from digitpad.model.model import Model
from digitpad.model.record import Frame, as_trained

_BLOCK = 2048


@dataclass(frozen=True, eq=False)
class Survey:
    data: Dataset
    total: int  # more than len(data) while this is only a first look
    frame: Frame  # the clusters as these samples make them
    assignment: np.ndarray
    membership: np.ndarray | None  # each sample's share in its own cluster, if that is soft
    distance: np.ndarray  # squared, from its cluster's mean image
    places: np.ndarray  # (n, 2)

    def members(self, clusters: np.ndarray, label: object = None) -> np.ndarray:
        """The samples of some clusters, perhaps of one label, from most to least typical."""
        chosen = np.isin(self.assignment, clusters)
        if label is not None:
            chosen &= self.data.labels == label
        found = np.flatnonzero(chosen)
        keys = [self.distance[found]]
        if self.membership is not None:  # most memberships are all but 1, so distance decides
            keys.append(-self.membership[found].round(2))
        return found[np.lexsort(keys)]


def survey(model: Model, watch: Watch = unwatched) -> Survey:
    """Of all the training samples. A survey of a few of them comes first, as a partial result."""
    watch(Progress("Loading the digits", 0))
    data = _training_samples(model)
    few, mapping = data.limited(LANDMARKS), stage_report(watch, "Drawing the map")
    found = cluster(model, few, mapping)
    features = model.preparation.apply(few.images, mapping)
    projection = Projection.fit(features, mapping)
    first = _surveyed(model, few, len(data), found, projection.places)
    if few is data:
        return first
    watch(Progress("Sorting the digits", 0, partial=first))
    found = cluster(model, data, stage_report(watch, "Sorting the digits"))
    rng, places = np.random.default_rng(0), []
    for block in blocks(len(data), _BLOCK):
        mapping(block.start / len(data))
        features = model.preparation.apply(data.images[block])
        places.append(projection.place(features, rng))
    return _surveyed(model, data, len(data), found, np.concatenate(places))


def result_frame(model: Model, data: Dataset, found: Clustering) -> Frame:
    """The frame that a replay would end with."""
    assert model.cluster_names is not None
    film = ClusterFilm(data.images, data.labels, len(model.cluster_names), model.preparation)
    frame = film.add(len(model.results.curve), Snapshot(found.assignment))
    assert frame is not None
    return frame


def _training_samples(model: Model) -> Dataset:
    data = load_dataset(model.origin.data)
    if not model.origin.is_from(data):
        raise BadData(f"{data.title} is not as it was when the model was trained.")
    return as_trained(data, model.origin)


def _surveyed(
    model: Model, data: Dataset, total: int, found: Clustering, places: np.ndarray
) -> Survey:
    frame = result_frame(model, data, found)
    means = frame.means / np.float32(255)
    distances = [
        ((data.images[block] - means[found.assignment[block]]) ** 2).sum(axis=(1, 2))
        for block in blocks(len(data), _BLOCK)
    ]
    membership = None if found.memberships is None else found.memberships.max(axis=1)
    return Survey(
        data, total, frame, found.assignment, membership, np.concatenate(distances), places
    )
