"""One fit and its score, and what many of them add up to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np
import scipy

from digitpad.algorithms.contract import Algorithm
from digitpad.core.archive import Arrays
from digitpad.core.errors import BadData
from digitpad.core.progress import Report, Watch, silent, stage_report
from digitpad.data.dataset import Dataset
from digitpad.features.contract import Step
from digitpad.lab.evaluation.scoring import training_error
from digitpad.lab.training.trainer import clustering_metrics, fit
from digitpad.model.fitted import sample_hashes
from digitpad.model.model import Model

SIGNIFICANT = 0.05

_first_copies: WeakKeyDictionary[Dataset, np.ndarray] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Outcome:
    seconds: float  # of preparing and fitting
    metrics: dict[str, float]
    arrays: Arrays = field(default_factory=dict)
    model: Model | None = None  # kept only where somebody will look at it


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The folds or repeats of one experiment, in order."""

    each: Sequence[Outcome]

    @property
    def seconds(self) -> float:
        """Of one fit. The median, since the first fit also pays for loading code."""
        return float(np.median([outcome.seconds for outcome in self.each]))

    def values(self, metric: str) -> np.ndarray:
        return np.array([outcome.metrics[metric] for outcome in self.each])

    def mean(self, metric: str) -> float:
        return float(self.values(metric).mean())

    def median(self, metric: str) -> float:
        return float(np.median(self.values(metric)))

    def sd(self, metric: str) -> float:
        return float(self.values(metric).std(ddof=1)) if len(self.each) > 1 else 0.0

    def has(self, metric: str) -> bool:
        return metric in self.each[0].metrics

    def class_errors(self) -> tuple[np.ndarray, np.ndarray]:
        """Each class's error over all held-out samples, and its SD between the outcomes."""
        wrong, seen = (np.array([o.arrays[key] for o in self.each]) for key in ("wrong", "seen"))
        rates = np.ma.array(wrong / np.maximum(seen, 1), mask=seen == 0)
        return wrong.sum(0) / np.maximum(seen.sum(0), 1), rates.std(0, ddof=1).filled(0)

    def statistics(self) -> dict[str, dict[str, float]]:
        return {
            name: {"mean": self.mean(name), "median": self.median(name), "sd": self.sd(name)}
            for name in self.each[0].metrics
        }

    def summary(self) -> dict[str, object]:
        return {"seconds": self.seconds, "metrics": self.statistics()}


def stratified_folds(data: Dataset, folds: int, seed: int) -> list[np.ndarray]:
    """The samples of each fold. Sizes, and each class's counts, differ by one at most.

    A repeated sample follows its first copy, so that no fold is scored on what it was fitted to.
    """
    assert data.labels is not None
    firsts, order = first_copies(data), np.random.default_rng(seed).permutation(len(data))
    order = order[firsts[order] == order]
    if len(order) < folds:
        raise BadData(f"There are too few samples ({len(order)}) for {folds} folds.")
    order = order[np.argsort(data.labels[order], kind="stable")]
    return [np.flatnonzero(np.isin(firsts, order[fold::folds])) for fold in range(folds)]


def first_copies(data: Dataset, report: Report = silent) -> np.ndarray:
    """For each sample, the first one with the same pixels. It is worked out once for a dataset."""
    if data not in _first_copies:
        hashes = sample_hashes(data.images, report)
        _, first, which = np.unique(hashes, return_index=True, return_inverse=True)
        _first_copies[data] = first[which]
    return _first_copies[data]


def writer_folds(data: Dataset) -> dict[str, np.ndarray]:
    """The samples of each writer."""
    if data.writers is None or len(names := np.unique(data.writers)) < 2:
        raise BadData(
            f"Keeping each writer out in turn takes two writers or more, and {data.title} "
            f"{'does not say who wrote it' if data.writers is None else 'has one'}."
        )
    return {str(name): np.flatnonzero(data.writers == name) for name in names}


def training_part(data: Dataset, unseen: np.ndarray, seed: int, most: int | None) -> np.ndarray:
    """The samples outside a fold; or a stratified few, which a larger `most` only adds to."""
    rest = np.delete(np.arange(len(data)), unseen)
    if most is None:
        return rest
    order = data.stratified_order(seed)
    return np.sort(order[np.isin(order, rest)][:most])


def held_out(
    algorithm: Algorithm, steps: Sequence[Step], data: Dataset, seed: int, watch: Watch
) -> Outcome:
    """Fit to the training part, preparation included, and count the errors on the test part."""
    assert data.labels is not None and data.test is not None and data.test.labels is not None
    model, _ = fit(algorithm, steps, data, seed, watch)
    truth, report = data.test.labels, stage_report(watch, "Scoring")
    predicted = model.answers_to(data.test.images, report)
    members = truth[:, None] == np.union1d(data.labels, truth)
    wrong = predicted != truth
    arrays = {"predicted": predicted, "wrong": members[wrong].sum(0), "seen": members.sum(0)}
    metrics = {"error": float(wrong.mean()), "training_error": training_error(model, data, report)}
    return Outcome(model.results.seconds, metrics, arrays, model)


def on_fold(
    algorithm: Algorithm,
    steps: Sequence[Step],
    data: Dataset,
    unseen: np.ndarray,
    seed: int,
    watch: Watch,
    samples: int | None = None,
) -> Outcome:
    rest = data.take(training_part(data, unseen, seed, samples))
    assert rest.labels is not None
    if len(np.unique(rest.labels)) < 2:
        raise BadData("There are too few samples: without one of the folds, one class is left.")
    return held_out(algorithm, steps, replace(rest, test=data.take(unseen)), seed, watch)


def clustered(
    algorithm: Algorithm,
    steps: Sequence[Step],
    data: Dataset,
    seed: int,
    watch: Watch,
    quick: bool = False,
) -> Outcome:
    """Cluster every sample, and see how well the clusters match the labels."""
    model, clustering = fit(algorithm, steps, data, seed, watch)
    assert clustering is not None
    arrays = {"assignment": clustering.assignment}
    metrics = clustering_metrics(data, clustering, stage_report(watch, "Scoring"), quick)
    return Outcome(model.results.seconds, metrics, arrays, model)


def paired_p_value(differences: np.ndarray, overlap: float = 0.0) -> float:
    """How likely so large a mean difference is by chance, in either direction.

    Folds share training samples, so their differences vary less than independent ones would.
    Nadeau and Bengio's correction for that is `overlap`: held-out samples over fitted ones.
    """
    count = len(differences)
    if count < 2 or not differences.any():
        return 1.0
    variance = differences.var(ddof=1) * (1 / count + overlap)
    t = abs(differences.mean()) / np.sqrt(variance) if variance else np.inf
    return float(2 * scipy.special.stdtr(count - 1, -t))
