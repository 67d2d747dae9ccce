"""A comparison of one algorithm with itself, as one thing is varied."""

from dataclasses import dataclass, replace

import numpy as np

from digitpad.algorithms.contract import Algorithm, Clusterer
from digitpad.core.errors import BadSetting, unknown_name
from digitpad.core.progress import Progress, Watch, unwatched
from digitpad.core.settings import Setting, Value
from digitpad.core.workers import HERE, Workers
from digitpad.data.catalogue import DEFAULT_DATASET
from digitpad.data.dataset import Dataset
from digitpad.features.chain import step_types
from digitpad.features.contract import Step
from digitpad.lab.evaluation.candidate import Candidate, as_candidate
from digitpad.lab.evaluation.comparison import Comparison, Row, Standings, best_first, compare
from digitpad.lab.training.command_line import command_line
from digitpad.lab.training.runs import Run

SAMPLES = Setting("samples", 1000, "How many samples each fit learns from.", 2, 10**9)
_CLUSTERER_REPEATS = 3
_MOST_VALUES = 100


@dataclass(frozen=True)
class Sweep:
    algorithm: Algorithm | Candidate
    over: str  # a setting of the algorithm, the name of a step, or "samples"
    values: tuple[Value, ...]
    data: str = DEFAULT_DATASET
    limit: int | None = None
    prep: str | None = None  # None: the algorithm's own
    folds: int = 5
    repeats: int | None = None  # None: once for a classifier, three times for a clusterer
    seed: int = 0
    by_writer: bool = False

    def comparison(self) -> Comparison:
        if not 0 < len(self.values) <= _MOST_VALUES:
            raise BadSetting(f"A sweep takes 1 to {_MOST_VALUES} values, not {len(self.values)}.")
        start = as_candidate(self.algorithm)
        rows = tuple(varied(start, self.over, value, self.prep) for value in self.values)
        usual = _CLUSTERER_REPEATS if isinstance(start.algorithm, Clusterer) else None
        repeats = usual if self.repeats is None else self.repeats
        return Comparison(
            rows, self.data, self.limit, self.prep, self.folds, repeats, self.seed, self.by_writer
        )

    def command(self) -> str:
        """The command line that repeats this sweep."""
        over = f"{self.over}={','.join(map(str, self.values))}"
        return command_line("sweep", self.algorithm, over=over, **self.comparison().options())


@dataclass(frozen=True, eq=False)
class Swept:
    """The values that have finished, in the order asked."""

    sweep: Sweep
    standings: Standings

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.standings.rows

    @property
    def values(self) -> tuple[Value, ...]:
        return self.sweep.values[: len(self.rows)]

    @property
    def over_samples(self) -> bool:
        return self.rows[0].candidate.samples is not None

    @property
    def places(self) -> list[Value]:
        """The values as they took effect: a fit has no more samples than its folds leave it."""
        if self.over_samples:
            return [row.model.origin.samples for row in self.rows]
        return list(self.values)

    @property
    def elbow(self) -> int | None:
        """Where more clusters stop paying: the SSE furthest below the line between its ends."""
        algorithms = [row.algorithm for row in self.rows]
        counts = np.array([a.cluster_count for a in algorithms if isinstance(a, Clusterer)])
        if len(set(counts.tolist())) < 3:
            return None
        sse = np.array([row.outcomes.mean("sse") for row in self.rows])
        ends = [counts.argmin(), counts.argmax()]
        sag = np.interp(counts, counts[ends], sse[ends]) - sse
        return int(sag.argmax()) if sag.max() > 0 else None

    @property
    def best(self) -> int:
        """The place of the elbow, if there is one, or else of the best row."""
        elbow = self.elbow
        return self.rows.index(best_first(self.rows)[0]) if elbow is None else elbow

    def run(self, index: int) -> Run:
        return self.standings.run(self.rows[index])

    def summary(self) -> list[dict[str, object]]:
        return [
            {"value": value, "samples": row.model.origin.samples, **row.summary()}
            for value, row in zip(self.values, self.rows, strict=True)
        ]


def sweep(
    asked: Sweep, watch: Watch = unwatched, workers: Workers = HERE, whole: Dataset | None = None
) -> Swept:
    """Run a sweep. As each value finishes, `watch` gets the Swept so far as `partial`."""

    def passing_on(news: Progress) -> None:
        so_far = Swept(asked, news.partial) if isinstance(news.partial, Standings) else None
        watch(replace(news, partial=so_far))

    return Swept(asked, compare(asked.comparison(), passing_on, workers, whole, timed=False))


def varied(start: Candidate, over: str, value: object, prep: str | None = None) -> Candidate:
    """With a setting, the samples or a step's argument changed. A step that it lacks is added."""
    if over in start.algorithm.values():
        return start.with_settings({over: value})
    if over == SAMPLES.name:
        return replace(start, samples=int(SAMPLES.parse(value)))
    steps = list(start.steps(prep))
    kind = step_types().get(over)
    if kind is None or not kind.settings():
        raise unknown_name("setting", over, sweepable(start.algorithm))
    place = next((at for at, step in enumerate(steps) if step.name == over), len(steps))
    kept = steps[place].values() if place < len(steps) else {}
    steps[place : place + 1] = [kind.configured({**kept, kind.settings()[0].name: value})]
    return replace(start, prep=",".join(map(str, steps)))


def sweepable(algorithm: Algorithm, prep: str | None = None) -> dict[str, list[Value]]:
    """All that can be varied, each with values to start from. Its own steps come before others."""
    kinds: list[Step | type[Step]] = [*Candidate(algorithm).steps(prep), *step_types().values()]
    steps = {kind.name: kind.settings()[0] for kind in kinds if kind.settings()}
    own = {each.name: each for each in algorithm.settings()}
    declared = {**own, SAMPLES.name: SAMPLES, **steps, **own}
    return {name: _suggestions(each) for name, each in declared.items()}


def _suggestions(setting: Setting) -> list[Value]:
    """Its words, or numbers on either side of its default."""
    if setting.low is None or setting.high is None:
        return list(setting.choices)
    if setting.name == "clusters":  # an elbow needs closer steps
        return [2, 4, 6, 8, 10, 14, 20, 30]
    default = setting.default if isinstance(setting.default, int | float) else 0
    factors = [0.1, 0.25, 0.5, 1, 2, 4] if setting.whole else [0.001, 0.01, 0.1, 1, 10, 100]
    numbers = np.array(factors) * (default or (10 if setting.whole else 1))
    numbers = np.clip(numbers.round(0 if setting.whole else 12), setting.low, setting.high)
    return [setting.parse(number) for number in np.unique(numbers).tolist()]


def parse_over(text: str) -> tuple[str, tuple[Value, ...]]:
    name, equals, values = text.partition("=")
    if not equals:
        raise BadSetting(f"What to sweep is written as SETTING=A,B,C, not '{text}'.")
    return name.strip(), parse_values(values)


def parse_values(text: str) -> tuple[Value, ...]:
    return tuple(_typed(word.strip()) for word in text.split(",") if word.strip())


def _typed(word: str) -> Value:
    try:
        return int(word) if word.lstrip("-").isdecimal() else float(word)
    except ValueError:
        return word
