"""A clusterer's frames as pictures, counts and plain sentences.

A frame of the replay names each cluster for its commonest label. The last frame is the result,
and has the model's own names.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from digitpad.core.figures import ImageGrid
from digitpad.lab.views.outcome import cluster_means, cluster_name
from digitpad.lab.views.survey import Survey
from digitpad.model.model import Model
from digitpad.model.record import Frame

UNNAMED = "?"
MANY = 30
"""More clusters than this are told apart by their names alone."""

_MOST_LISTED = 10


@dataclass(frozen=True, eq=False)
class Tally:
    """Clusters by labels. A row is one cluster or, where there are many, all of one name."""

    counts: np.ndarray
    rows: list[str]
    columns: list[str]
    clusters: list[np.ndarray]  # of each row
    labels: list[object]  # of each column; None where the samples have none


def model_names(model: Model) -> list[str]:
    assert model.cluster_names is not None
    return [cluster_name(model, cluster) for cluster in range(len(model.cluster_names))]


def names_of(frame: Frame, model: Model | None) -> list[str]:
    """Each cluster's name: the model's own, or without a model its commonest label."""
    if model is not None:
        return model_names(model)
    if frame.table is None or frame.classes is None:
        return [UNNAMED] * len(frame.means)
    return [str(frame.classes[row.argmax()]) if row.any() else UNNAMED for row in frame.table]


def numbered(cluster: int, name: str) -> str:
    return f"#{cluster + 1} → {name}"


def numbered_means(frame: Frame, model: Model | None) -> ImageGrid:
    means = cluster_means(frame, model)
    if frame.sizes is None and model is None:  # no sample has a cluster yet, so none has a name
        return replace(means, captions=())
    if len(frame.means) > MANY:
        return replace(means, captions=names_of(frame, model))
    return replace(means, captions=[numbered(*each) for each in enumerate(means.captions)])


def tally(frame: Frame, names: Sequence[str]) -> Tally:
    """The frame must have sizes."""
    assert frame.sizes is not None
    if frame.table is None or frame.classes is None:
        counts, labels, columns = frame.sizes[:, None], [None], ["no label"]
    else:
        counts, labels = frame.table, frame.classes.tolist()
        columns = list(map(str, labels))
    if len(names) <= MANY:
        clusters = [np.array([cluster]) for cluster in range(len(names))]
        rows = [numbered(*each) for each in enumerate(names)]
    else:
        distinct = sorted(set(names))
        clusters = [np.flatnonzero(np.array(names) == name) for name in distinct]
        rows = [f"{len(of)} named {name}" for of, name in zip(clusters, distinct, strict=True)]
    summed = np.array([counts[each].sum(axis=0) for each in clusters])
    return Tally(summed, rows, columns, clusters, list(labels))


def finding(names: Sequence[str], classes: np.ndarray) -> str:
    """Which classes have no cluster, and which have taken the spare ones."""
    wanted = [str(label) for label in classes]
    missed = [f"the {label}" for label in wanted if label not in names]
    if not missed:
        return f"Every {'digit' if all(map(str.isdigit, wanted)) else 'label'} has a cluster."
    sentence = f"No cluster found {_listed(missed, 'or')}."
    shared = [f"the {label}" for label in wanted if names.count(label) > 1]
    if not shared or len(names) > len(wanted):
        return sentence
    verb = "has" if len(shared) == 1 else "have"
    return f"{sentence} T{_listed(shared, 'and')[1:]} {verb} more than one."


def headline(frame: Frame, model: Model | None) -> str:
    """What a frame shows, in words. With the model, it is the result."""
    names = names_of(frame, model)
    if model is None and frame.sizes is None:
        return "What each cluster responds to, as it learns. Names are given at the end."
    if model is None:
        return "" if frame.classes is None else finding(names, frame.classes)
    sentences = [*model.results.notes, finding(names, model.classes)]
    if frame.classes is None:
        sentences.append("With no labels, the names are guesses.")
    return " ".join(sentences)


def _listed(items: list[str], last_word: str) -> str:
    if len(items) > _MOST_LISTED:
        items = [*items[:3], f"{len(items) - 3} others"]
    return f" {last_word} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def member_pictures(survey: Survey, members: np.ndarray, title: str) -> ImageGrid:
    """Each is captioned with its membership where that is soft, or else with its label."""
    captions = []
    if survey.membership is not None:
        captions = [f"{share:.0%}" for share in survey.membership[members].tolist()]
    elif survey.data.labels is not None:
        captions = survey.data.labels[members].astype(str).tolist()
    return ImageGrid(title, survey.data.images[members], captions)


def describe_sample(survey: Survey, names: Sequence[str], sample: int) -> str:
    cluster, labels = int(survey.assignment[sample]), survey.data.labels
    lines = [f"Cluster {numbered(cluster, names[cluster])}"]
    if labels is not None:
        lines.append(f"Labelled {labels[sample]}")
    if survey.membership is not None:
        lines.append(f"{survey.membership[sample]:.0%} a member")
    return "\n".join(lines)


@dataclass(frozen=True, eq=False)
class DotMap:
    """One dot for each sample, in named groups."""

    title: str
    places: np.ndarray  # (n, 2)
    groups: np.ndarray  # (n,) indexes into `names`
    names: Sequence[str]


def dot_map(survey: Survey, names: Sequence[str], by: str) -> DotMap:
    """Grouped by "digit", or by "cluster"; many clusters are grouped by their names."""
    if by == "digit" and survey.data.labels is not None:
        distinct, groups = np.unique(survey.data.labels, return_inverse=True)
    elif len(names) > MANY and len(set(names)) > 1:
        distinct, named = np.unique(names, return_inverse=True)
        groups = named[survey.assignment]
    else:
        distinct = np.array([numbered(*each) for each in enumerate(names)])
        groups = survey.assignment
    return DotMap("Map", survey.places, groups, [str(name) for name in distinct])
