"""Running a study's cells on its workers, and keeping each one so that a study can resume."""

import hashlib
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

import digitpad
from digitpad.algorithms.registry import make_algorithm
from digitpad.core.archive import read_archive, write_archive
from digitpad.core.errors import BadData, BadFile
from digitpad.core.workers import Call, Workers
from digitpad.data.dataset import Dataset
from digitpad.lab.evaluation.candidate import Candidate
from digitpad.lab.evaluation.cross_validation import Outcome, Outcomes
from digitpad.lab.evaluation.sweep import varied
from digitpad.lab.studies.experiments import Experiment
from digitpad.lab.studies.findings import Section
from digitpad.lab.training.trainer import HELD_OUT, planned_steps

Choice = TypeVar("Choice")

_CELL, _FORMAT = "study cell", 1
_QUICK_TEST_SAMPLES = 500


class Bench:
    """What a study's sections work at."""

    def __init__(
        self, data: Dataset, quick: bool, seed: int, folder: Path, workers: Workers
    ) -> None:
        if data.labels is None:
            raise BadData(f"A study needs labels to score with, and {data.title} has none.")
        self.data, self.quick, self.seed = data, quick, seed
        self.classes = np.unique(data.labels)
        self.tick: Callable[[float], None] = lambda done: None
        self.results: dict[Experiment, Outcomes] = {}
        self._folder, self._workers = folder, workers
        self._identity = (digitpad.__version__, _checksum(data), quick)

    def scaled(self, full: Choice, quick: Choice) -> Choice:
        return quick if self.quick else full

    def samples(self, full: int, quick: int) -> int:
        """So many samples, or as many as the dataset has."""
        return min(self.scaled(full, quick), len(self.data))

    def seeds(self, experiment: Experiment) -> list[int]:
        return [(self.seed + repeat) % 2**32 for repeat in range(experiment.repeats)]

    def run(self, experiments: Sequence[Experiment]) -> list[Outcomes]:
        cells = [(each, seed) for each in dict.fromkeys(experiments) for seed in self.seeds(each)]
        finished = {cell: kept for cell in cells if (kept := self._kept(*cell))}
        waiting = [cell for cell in cells if cell not in finished]
        running = self._workers.run(
            self._calls(waiting), lambda: self.tick(len(finished) / len(cells))
        )
        for position, outcomes in running:
            write_archive(self._path(*waiting[position]), _CELL, _FORMAT, {"outcomes": outcomes})
            finished[waiting[position]] = outcomes
        for each in experiments:
            repeats = [finished[each, seed] for seed in self.seeds(each)]
            self.results[each] = Outcomes([outcome for cell in repeats for outcome in cell])
        return [self.results[each] for each in experiments]

    def run_named(self, experiments: dict[Choice, Experiment]) -> dict[Choice, Outcomes]:
        return dict(zip(experiments, self.run(list(experiments.values())), strict=True))

    def sweep(self, base: Experiment, over: str, values: Sequence[int]) -> dict[int, Outcomes]:
        """An experiment with a setting, a step's argument or its samples varied."""
        start, experiments = Candidate(make_algorithm(base.algorithm), base.prep, base.samples), {}
        for value in values:
            each = varied(start, over, value)
            experiments[value] = replace(
                base, algorithm=str(each.algorithm), prep=each.prep, samples=each.samples
            )
        return self.run_named(experiments)

    def with_test_part(self, seed: int) -> Dataset:
        data = self.data.split(HELD_OUT, seed) if self.data.test is None else self.data
        assert data.test is not None
        return replace(data, test=data.test.limited(self.scaled(None, _QUICK_TEST_SAMPLES)))

    def _calls(self, cells: list[tuple[Experiment, int]]) -> Iterator[Call[list[Outcome]]]:
        for experiment, seed in cells:
            data = self.with_test_part(seed) if experiment.tested else replace(self.data, test=None)
            # The draw depends on the seed alone, so that experiments can be compared in pairs.
            data = replace(data, shuffled=False).limited(experiment.samples, seed)
            algorithm = make_algorithm(experiment.algorithm)
            steps = planned_steps(algorithm, experiment.prep, data)
            yield partial(experiment.measure, algorithm, steps, data, seed)

    def _kept(self, experiment: Experiment, seed: int) -> list[Outcome]:
        try:
            with read_archive(self._path(experiment, seed), _CELL, _FORMAT) as saved:
                return [Outcome(**outcome) for outcome in saved["outcomes"]]
        except BadFile:  # not run yet, or damaged: either way it is run now
            return []

    def _path(self, experiment: Experiment, seed: int) -> Path:
        algorithm = make_algorithm(experiment.algorithm)
        what = experiment.measure.__name__, repr(algorithm), experiment.prep, experiment.samples
        digest = hashlib.sha256(repr((self._identity, what, seed)).encode()).hexdigest()
        return self._folder / f"{algorithm.name}-{digest[:20]}.npz"


@dataclass(frozen=True)
class Study:
    name: str
    title: str
    description: str
    data: str  # the dataset that its paper used
    sections: dict[str, Callable[[Bench], Section]]  # by what the progress bar says


def _checksum(data: Dataset | None) -> int:
    """Of every pixel and label, so that an edited file never resumes from stale cells."""
    if data is None:
        return 0
    checksum = zlib.crc32(np.ascontiguousarray(data.images).data, _checksum(data.test))
    return zlib.crc32(np.asarray(data.labels).tobytes(), checksum)
