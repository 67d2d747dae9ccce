"""Algorithms side by side: classifiers on the same folds, clusterers from the same seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from digitpad.algorithms.contract import Algorithm, Clusterer
from digitpad.algorithms.naive_bayes import NaiveBayes
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Progress, Watch, unwatched
from digitpad.core.settings import Setting
from digitpad.core.workers import HERE, Call, Workers
from digitpad.data.catalogue import DEFAULT_DATASET, load_dataset
from digitpad.data.dataset import Dataset
from digitpad.features.contract import Step
from digitpad.lab.evaluation.cross_validation import (
    Outcome,
    Outcomes,
    clustered,
    on_fold,
    stratified_folds,
)
from digitpad.lab.training.command_line import command_line
from digitpad.lab.training.trainer import SEED, planned_steps
from digitpad.model.model import Model

FOLDS = Setting("folds", 10, "Each part is held out once, while the others train.", 2, 1000)
REPEATS = Setting("repeats", 1, "How often it is all run again, from another seed.", 1, 1000)
CLUSTERER_REPEATS = 10  # one run's purity is too much a matter of luck to compare


@dataclass(frozen=True)
class Comparison:
    algorithms: tuple[Algorithm, ...]
    data: str = DEFAULT_DATASET
    limit: int | None = None
    prep: str | None = None  # None: each algorithm's own
    folds: int = 10
    repeats: int | None = None  # None: once for a classifier, ten times for a clusterer
    seed: int = 0

    def command(self) -> str:
        """The command line that repeats this comparison."""
        options = vars(self) | {
            "algorithms": None,
            "prep": "none" if self.prep == "" else self.prep,
        }
        return command_line("compare", *self.algorithms, **options)

    def seeds(self, algorithm: Algorithm) -> list[int]:
        usual = CLUSTERER_REPEATS if isinstance(algorithm, Clusterer) else 1
        return [(self.seed + repeat) % 2**32 for repeat in range(self.repeats or usual)]


@dataclass(frozen=True, eq=False)
class Row:
    algorithm: Algorithm
    outcomes: Outcomes
    model: Model  # of the first fold or run, uncalibrated
    predicted: np.ndarray | None  # a classifier's held-out answer to each sample, first repeat


@dataclass(frozen=True, eq=False)
class Standings:
    """The rows that have finished, in the order asked."""

    comparison: Comparison
    data: Dataset  # the samples that were compared on
    rows: tuple[Row, ...] = ()
    naive_bayes_seconds: float | None = None

    @property
    def classifiers(self) -> list[Row]:
        return [row for row in self.rows if not isinstance(row.algorithm, Clusterer)]

    @property
    def clusterers(self) -> list[Row]:
        return [row for row in self.rows if isinstance(row.algorithm, Clusterer)]


def compare(comparison: Comparison, watch: Watch = unwatched, workers: Workers = HERE) -> Standings:
    """Run a comparison. As each row finishes, `watch` gets the Standings so far as `partial`."""
    _check(comparison)
    watch(Progress("Loading", 0))
    whole = load_dataset(comparison.data, watch=watch)
    data = replace(whole.limited(comparison.limit, comparison.seed), test=None)
    plans = [planned_steps(each, comparison.prep, data) for each in comparison.algorithms]
    standings = Standings(comparison, data)
    if not all(isinstance(algorithm, Clusterer) for algorithm in comparison.algorithms):
        standings = replace(standings, naive_bayes_seconds=_yardstick(comparison, data, watch))
    for algorithm, steps in zip(comparison.algorithms, plans, strict=True):
        row = _row(standings, algorithm, steps, watch, workers)
        standings = replace(standings, rows=(*standings.rows, row))
        if algorithm == NaiveBayes():
            standings = replace(standings, naive_bayes_seconds=row.outcomes.seconds)
        watch(Progress(algorithm.name, len(standings.rows) / len(plans), partial=standings))
    return standings


def _check(comparison: Comparison) -> None:
    if not comparison.algorithms:
        raise BadSetting("Choose at least one algorithm to compare.")
    FOLDS.parse(comparison.folds)
    SEED.parse(comparison.seed)
    if comparison.repeats is not None:
        REPEATS.parse(comparison.repeats)


def _yardstick(comparison: Comparison, data: Dataset, watch: Watch) -> float:
    """Naive Bayes's time on these folds, which other times are given as multiples of."""
    steps = planned_steps(NaiveBayes(), comparison.prep, data)
    folds = stratified_folds(data, comparison.folds, comparison.seed)[: 1 if steps else 3]

    def waiting(_: Progress) -> None:
        watch(Progress("Timing naive Bayes", 0))

    return Outcomes(
        [on_fold(NaiveBayes(), steps, data, fold, 0, waiting) for fold in folds]
    ).seconds


def _row(
    standings: Standings,
    algorithm: Algorithm,
    steps: Sequence[Step],
    watch: Watch,
    workers: Workers,
) -> Row:
    comparison, data = standings.comparison, standings.data
    seeds, clusters = comparison.seeds(algorithm), isinstance(algorithm, Clusterer)
    total = len(seeds) * (1 if clusters else comparison.folds)
    finished: dict[int, Outcome] = {}

    def calls() -> Iterator[Call[Outcome]]:
        for seed in seeds:
            if clusters:
                yield partial(clustered, algorithm, steps, data, seed)
            else:
                for fold in stratified_folds(data, comparison.folds, seed):
                    yield partial(on_fold, algorithm, steps, data, fold, seed)

    def tick() -> None:
        done = (len(standings.rows) + len(finished) / total) / len(comparison.algorithms)
        watch(Progress(f"{algorithm.name}, {len(finished)} of {total}", done))

    for position, outcome in workers.run(calls(), tick):
        finished[position] = replace(outcome, model=None) if position else outcome
    outcomes = [finished[position] for position in range(total)]
    predicted = None
    if not clusters:
        folds = stratified_folds(data, comparison.folds, seeds[0])
        answers = np.concatenate([each.arrays["predicted"] for each in outcomes[: len(folds)]])
        predicted = answers[np.argsort(np.concatenate(folds))]
    assert outcomes[0].model is not None
    return Row(algorithm, Outcomes(outcomes), outcomes[0].model, predicted)
