"""The kinds of experiment that studies are made of. One repeat of one is a cell."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from digitpad.algorithms.contract import Algorithm
from digitpad.core.progress import Watch
from digitpad.data.dataset import Dataset
from digitpad.features.contract import Step
from digitpad.lab.evaluation.cross_validation import (
    Outcome,
    clustered,
    held_out,
    on_fold,
    stratified_folds,
)
from digitpad.lab.evaluation.metrics import count_table

FOLDS = 10

Measure = Callable[[Algorithm, Sequence[Step], Dataset, int, Watch], list[Outcome]]


@dataclass(frozen=True)
class Experiment:
    measure: Measure
    algorithm: str
    repeats: int
    prep: str | None = None  # None: the algorithm's own
    samples: int | None = None  # each repeat draws this many afresh; None: all of them
    tested: bool = False  # whether the measure needs a test part


def clustering(
    algorithm: str, repeats: int, prep: str | None = None, samples: int | None = None
) -> Experiment:
    return Experiment(cluster_all, algorithm, repeats, prep, samples)


def cross_validation(algorithm: str, repeats: int, samples: int | None = None) -> Experiment:
    return Experiment(cross_validate, algorithm, repeats, samples=samples)


def testing(
    algorithm: str, repeats: int, prep: str | None = None, samples: int | None = None
) -> Experiment:
    return Experiment(score_on_test, algorithm, repeats, prep, samples, tested=True)


def cluster_all(
    algorithm: Algorithm, steps: Sequence[Step], data: Dataset, seed: int, watch: Watch
) -> list[Outcome]:
    assert data.labels is not None
    outcome = clustered(algorithm, steps, data, seed, watch, quick=True)
    found, assignment = np.unique(outcome.arrays["assignment"], return_inverse=True)
    classes, y = np.unique(data.labels, return_inverse=True)
    arrays = {
        "classes": classes,
        "table": count_table(assignment, y, (len(found), len(classes))),
        "means": np.array([data.images[assignment == each].mean(0) for each in range(len(found))]),
    }
    return [Outcome(outcome.seconds, outcome.metrics, arrays)]


def cross_validate(
    algorithm: Algorithm, steps: Sequence[Step], data: Dataset, seed: int, watch: Watch
) -> list[Outcome]:
    folds = stratified_folds(data, FOLDS, seed)
    return [_counts_only(on_fold(algorithm, steps, data, fold, seed, watch)) for fold in folds]


def score_on_test(
    algorithm: Algorithm, steps: Sequence[Step], data: Dataset, seed: int, watch: Watch
) -> list[Outcome]:
    outcome = _counts_only(held_out(algorithm, steps, data, seed, watch))
    accuracy = 1 - outcome.metrics["error"]
    return [replace(outcome, metrics={**outcome.metrics, "accuracy": accuracy})]


def _counts_only(outcome: Outcome) -> Outcome:
    arrays = {name: outcome.arrays[name] for name in ("wrong", "seen")}
    return Outcome(outcome.seconds, outcome.metrics, arrays)
