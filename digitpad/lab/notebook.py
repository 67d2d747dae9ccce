"""`digitpad.compare`, `sweep` and `evaluate`, with results that show themselves in Jupyter."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from digitpad.core.display import Displayed, data_frame
from digitpad.core.errors import BadSetting
from digitpad.core.figures import Figure
from digitpad.core.files import PathLike
from digitpad.core.progress import Watch, unwatched
from digitpad.data.catalogue import DEFAULT_DATASET
from digitpad.lab.evaluation import comparison as comparisons
from digitpad.lab.evaluation import sweep as sweeps
from digitpad.lab.evaluation.candidate import as_candidate
from digitpad.lab.evaluation.comparison import Comparison, Row, Standings
from digitpad.lab.evaluation.cross_validation import training_part
from digitpad.lab.training import runs
from digitpad.lab.training.trainer import as_dataset
from digitpad.lab.views import sweep as sweep_views
from digitpad.lab.views.standings import (
    by_name,
    classifier_table,
    clusterer_table,
    training_and_held_out,
    verdict,
    writer_errors,
)
from digitpad.model.model import Model
from digitpad.model.record import Results
from digitpad.model.store import as_model


class ComparisonResult(Displayed, Sequence[Row]):
    """A row for each algorithm, in the order asked."""

    def __init__(self, standings: Standings) -> None:
        self.standings = standings

    def __len__(self) -> int:
        return len(self.standings.rows)

    def __getitem__(self, index: Any) -> Any:
        return self.standings.rows[index]

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))

    @property
    def best(self) -> Row:
        return comparisons.best_first(self.standings.classifiers or self.standings.clusterers)[0]

    @property
    def splits(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Each fold's training and held-out samples, as scikit-learn takes them for `cv=`."""
        asked, data = self.standings.comparison, self.standings.data
        folds = asked.held_out(data, asked.seed)
        return [(training_part(data, fold, asked.seed, None), fold) for fold in folds]

    def figures(self) -> list[Figure | str]:
        standings = self.standings
        shown: list[Figure | str] = []
        if named := by_name(standings.classifiers):
            shown += [classifier_table(standings), verdict(named, standings.folds)]
            shown += [writer_errors(standings)] if standings.comparison.by_writer else []
            shown.append(training_and_held_out(named))
        if standings.clusterers:
            shown.append(clusterer_table(standings))
        return [each for each in shown if each]

    def to_pandas(self) -> Any:
        """A row for each of its own: each metric's mean and SD, and each writer's error."""
        return data_frame([self._record(index) for index in range(len(self))])

    def _record(self, index: int) -> dict[str, object]:
        row = self[index]
        record = {"algorithm": row.name}
        for metric, found in row.metrics.items():
            record |= {metric: found["mean"], f"{metric}_sd": found["sd"]}
        writers = {f"error of {writer}": error for writer, error in row.writers.items()}
        return record | {"seconds": row.outcomes.seconds} | writers


class SweepResult(ComparisonResult):
    """A row for each value, in the order asked."""

    def __init__(self, swept: sweeps.Swept) -> None:
        super().__init__(swept.standings)
        self.swept, self.values = swept, swept.values

    @property
    def best(self) -> Row:
        return self.swept.rows[self.swept.best]

    @property
    def verdict(self) -> str:
        return sweep_views.verdict(self.swept)

    def figures(self) -> list[Figure | str]:
        return [sweep_views.table(self.swept), self.verdict, *sweep_views.plots(self.swept)]

    def _record(self, index: int) -> dict[str, object]:
        return {self.swept.sweep.over: self.swept.places[index], **super()._record(index)}


def compare(
    algorithms: Iterable[Any],
    data: Any = DEFAULT_DATASET,
    labels: Any = None,
    *,
    prep: str | None = None,
    limit: int | None = None,
    folds: int = 10,
    repeats: int | None = None,
    by_writer: bool = False,
    seed: int = 0,
    watch: Watch = unwatched,
) -> ComparisonResult:
    """Cross-validate classifiers on the same folds, and run clusterers from the same seeds.

    Each algorithm, and the data, may be anything that `train` takes.
    """
    if isinstance(algorithms, str) or not isinstance(algorithms, Iterable):
        raise BadSetting("The algorithms to compare come in a list, such as ['lda', 'svm'].")
    rows, whole = tuple(map(as_candidate, algorithms)), as_dataset(data, labels, watch)
    asked = Comparison(rows, whole.name, limit, prep, folds, repeats, seed, by_writer)
    return ComparisonResult(comparisons.compare(asked, watch, whole=whole))


def sweep(
    algorithm: Any,
    data: Any = DEFAULT_DATASET,
    labels: Any = None,
    *,
    over: Mapping[str, Iterable[Any]],
    prep: str | None = None,
    limit: int | None = None,
    folds: int = 5,
    repeats: int | None = None,
    by_writer: bool = False,
    seed: int = 0,
    watch: Watch = unwatched,
    **settings: object,
) -> SweepResult:
    """Vary one setting, a step's argument or the number of `samples`, on the same folds."""
    name, given = next(iter(over.items())) if isinstance(over, Mapping) and over else ("", None)
    if isinstance(given, str) or not isinstance(given, Iterable) or len(over) > 1:
        raise BadSetting("over takes one name with its values, such as {'neighbours': [1, 5]}.")
    values = sweeps.parse_values(",".join(str(value).lower() for value in given))
    start, whole = as_candidate(algorithm).with_settings(settings), as_dataset(data, labels, watch)
    asked = sweeps.Sweep(
        start, str(name), values, whole.name, limit, prep, folds, repeats, seed, by_writer
    )
    return SweepResult(sweeps.sweep(asked, watch, whole=whole))


def evaluate(model: Model | PathLike, data: Any = None, labels: Any = None) -> Results:
    """Score a model on the samples that it was not trained on; by default, of its own dataset."""
    return runs.evaluate(as_model(model), None if data is None else as_dataset(data, labels))
