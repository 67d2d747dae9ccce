"""Algorithms side by side: classifiers on the same folds, clusterers from the same seeds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from digitpad.algorithms.contract import Algorithm, Clusterer
from digitpad.algorithms.naive_bayes import NaiveBayes
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Progress, Watch, unwatched
from digitpad.core.settings import Setting
from digitpad.core.workers import HERE, Call, Workers
from digitpad.data.catalogue import DEFAULT_DATASET, load_dataset
from digitpad.data.dataset import Dataset, checked_limit
from digitpad.features.contract import Step
from digitpad.lab.evaluation.candidate import Candidate, as_candidate
from digitpad.lab.evaluation.cross_validation import (
    Outcome,
    Outcomes,
    clustered,
    first_copies,
    on_fold,
    stratified_folds,
    training_part,
    writer_folds,
)
from digitpad.lab.training.command_line import code_files, command_line
from digitpad.lab.training.runs import Run
from digitpad.lab.training.trainer import SEED, planned_steps
from digitpad.model.fitted import FittedSamples
from digitpad.model.model import Model

FOLDS = Setting("folds", 10, "Each part is held out once, while the others train.", 2, 1000)
REPEATS = Setting("repeats", 1, "How often it is all run again, from another seed.", 1, 1000)
CLUSTERER_REPEATS = 10  # one run's purity is too much a matter of luck to compare


@dataclass(frozen=True)
class Comparison:
    algorithms: tuple[Algorithm | Candidate, ...]
    data: str = DEFAULT_DATASET
    limit: int | None = None
    prep: str | None = None  # None: each algorithm's own
    folds: int = 10
    repeats: int | None = None  # None: once for a classifier, ten times for a clusterer
    seed: int = 0
    by_writer: bool = False  # each writer is a fold, once

    def __post_init__(self) -> None:
        """Numbers from Python may be of any type."""
        repeats = None if self.repeats is None else REPEATS.parse(self.repeats)
        checked = FOLDS.parse(self.folds), SEED.parse(self.seed), repeats, checked_limit(self.limit)
        for name, value in zip(("folds", "seed", "repeats", "limit"), checked, strict=True):
            object.__setattr__(self, name, value)

    @property
    def candidates(self) -> list[Candidate]:
        return list(map(as_candidate, self.algorithms))

    def command(self) -> str:
        """The command line that repeats this comparison."""
        return command_line("compare", *self.algorithms, **self.options())

    def options(self) -> dict[str, object]:
        return {
            "data": self.data,
            "limit": self.limit,
            "prep": "none" if self.prep == "" else self.prep,
            "folds": None if self.by_writer else self.folds,
            "repeats": self.repeats,
            "seed": self.seed,
            "by-writer": self.by_writer,
            "code": code_files(self.candidates, self.prep),
        }

    def seeds(self, algorithm: Algorithm) -> list[int]:
        if isinstance(algorithm, Clusterer):
            count = self.repeats or CLUSTERER_REPEATS
        else:
            count = 1 if self.by_writer else self.repeats or 1
        return [(self.seed + repeat) % 2**32 for repeat in range(count)]

    def held_out(self, data: Dataset, seed: int) -> list[np.ndarray]:
        """The samples of each fold."""
        if self.by_writer:
            return list(writer_folds(data).values())
        return stratified_folds(data, self.folds, seed)


@dataclass(frozen=True, eq=False, repr=False)
class Row:
    candidate: Candidate
    outcomes: Outcomes
    model: Model  # of the first fold or run, uncalibrated
    predicted: np.ndarray | None  # a classifier's held-out answer to each sample, first repeat
    writers: dict[str, float] = field(default_factory=dict)  # each one's error, if by writer

    def __repr__(self) -> str:
        metric = next(iter(self.metrics))
        return f"<Row {self.name}: {metric} {self.outcomes.mean(metric):.4g}>"

    @property
    def name(self) -> str:
        return str(self.candidate)

    @property
    def algorithm(self) -> Algorithm:
        return self.candidate.algorithm

    @property
    def prep(self) -> str:
        return str(self.model.preparation)

    @property
    def metrics(self) -> dict[str, dict[str, float]]:
        """The mean, median and sd of each metric."""
        return self.outcomes.statistics()

    def summary(self) -> dict[str, object]:
        return self.outcomes.summary() | ({"writers": self.writers} if self.writers else {})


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

    @property
    def folds(self) -> int:
        return len(writer_folds(self.data)) if self.comparison.by_writer else self.comparison.folds

    def run(self, row: Row) -> Run:
        """The run that trains a row's algorithm for use."""
        asked, limit = self.comparison, row.candidate.samples or self.comparison.limit
        return Run(row.algorithm, asked.data, limit, row.prep, asked.seed)


def best_first(rows: Sequence[Row]) -> list[Row]:
    """Of one kind. Clusterers never go by purity or SSE, which more clusters always improve."""

    def shortfall(row: Row) -> float:
        metric = next(filter(row.outcomes.has, ("error", "matched_accuracy", "silhouette")))
        return row.outcomes.mean(metric) * (1 if metric == "error" else -1)

    return sorted(rows, key=shortfall)


def compare(
    comparison: Comparison,
    watch: Watch = unwatched,
    workers: Workers = HERE,
    whole: Dataset | None = None,
    timed: bool = True,
) -> Standings:
    """Run a comparison. As each row finishes, `watch` gets the Standings so far as `partial`.

    `whole` is its dataset, if that is already loaded. `timed` also times naive Bayes.
    """
    if not comparison.algorithms:
        raise BadSetting("Choose at least one algorithm to compare.")
    watch(Progress("Loading", 0))
    whole = load_dataset(comparison.data, watch=watch) if whole is None else whole
    data = replace(whole.limited(comparison.limit, comparison.seed), test=None)
    candidates = comparison.candidates
    plans = [planned_steps(each, comparison.prep, _drawn(data, each, 0)) for each in candidates]
    has_folds = not all(isinstance(each.algorithm, Clusterer) for each in candidates)
    if comparison.by_writer:
        writer_folds(data)
    elif has_folds:
        # The folds need this, and here it can be cancelled.
        first_copies(data, lambda *_, **__: watch(Progress("Loading", 0)))
    standings = Standings(comparison, data)
    if timed and has_folds:
        standings = replace(standings, naive_bayes_seconds=_yardstick(comparison, data, watch))
    for candidate, steps in zip(candidates, plans, strict=True):
        row = _row(standings, candidate, steps, watch, workers)
        standings = replace(standings, rows=(*standings.rows, row))
        if candidate == Candidate(NaiveBayes()):
            standings = replace(standings, naive_bayes_seconds=row.outcomes.seconds)
        watch(Progress(row.name, len(standings.rows) / len(plans), partial=standings))
    return standings


def _drawn(data: Dataset, candidate: Candidate, seed: int) -> Dataset:
    return replace(data, shuffled=False).limited(candidate.samples, seed)


def _yardstick(comparison: Comparison, data: Dataset, watch: Watch) -> float:
    """Naive Bayes's time on these folds, which other times are given as multiples of."""
    steps = planned_steps(NaiveBayes(), comparison.prep, data)
    folds = comparison.held_out(data, comparison.seed)[: 1 if steps else 3]

    def waiting(_: Progress) -> None:
        watch(Progress("Timing naive Bayes", 0))

    return Outcomes(
        [on_fold(NaiveBayes(), steps, data, fold, 0, waiting) for fold in folds]
    ).seconds


def _row(
    standings: Standings,
    candidate: Candidate,
    steps: Sequence[Step],
    watch: Watch,
    workers: Workers,
) -> Row:
    comparison, data, algorithm = standings.comparison, standings.data, candidate.algorithm
    seeds, clusters = comparison.seeds(algorithm), isinstance(algorithm, Clusterer)
    total = len(seeds) * (1 if clusters else standings.folds)
    finished: dict[int, Outcome] = {}
    name = str(candidate)

    def calls() -> Iterator[Call[Outcome]]:
        for seed in seeds:
            if clusters:
                yield partial(clustered, algorithm, steps, _drawn(data, candidate, seed), seed)
                continue
            for fold in comparison.held_out(data, seed):
                yield partial(
                    on_fold, algorithm, steps, data, fold, seed, samples=candidate.samples
                )

    def tick() -> None:
        done = (len(standings.rows) + len(finished) / total) / len(comparison.algorithms)
        watch(Progress(f"{name}, {len(finished)} of {total}", done))

    for position, outcome in workers.run(calls(), tick):
        finished[position] = replace(outcome, model=None) if position else outcome
    outcomes = Outcomes([finished[position] for position in range(total)])
    model = outcomes.each[0].model
    assert model is not None
    if clusters:
        fitted = FittedSamples(_drawn(data, candidate, seeds[0]).images)
        return Row(candidate, outcomes, replace(model, fitted=fitted), None)
    folds = comparison.held_out(data, seeds[0])
    fitted = FittedSamples(data.images, training_part(data, folds[0], seeds[0], candidate.samples))
    answers = np.concatenate([each.arrays["predicted"] for each in outcomes.each[: len(folds)]])
    names = writer_folds(data) if comparison.by_writer else ()
    writers = dict(zip(names, outcomes.values("error").tolist(), strict=False))
    predicted = answers[np.argsort(np.concatenate(folds))]
    return Row(candidate, outcomes, replace(model, fitted=fitted), predicted, writers)
