"""A run as the window and the command line do it, and scoring its model again later."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from digitpad.algorithms.contract import Algorithm, Clusterer, Clustering
from digitpad.core.errors import BadData, DigitpadError
from digitpad.core.progress import Progress, Report, Watch, silent, stage_report, unwatched
from digitpad.data.catalogue import DEFAULT_DATASET, load_dataset
from digitpad.data.dataset import Dataset
from digitpad.lab.evaluation.candidate import Candidate
from digitpad.lab.evaluation.scoring import unseen_part, with_error
from digitpad.lab.training.command_line import code_files, command_line
from digitpad.lab.training.trainer import clustering_metrics, train
from digitpad.model.fitted import FittedSamples
from digitpad.model.model import Model
from digitpad.model.record import Results, as_trained

_NO_SAMPLES = FittedSamples(np.empty(0, np.uint64))


@dataclass(frozen=True)
class Run:
    algorithm: Algorithm
    data: str = DEFAULT_DATASET
    limit: int | None = None
    prep: str | None = None  # None: the algorithm's own
    seed: int = 0

    @classmethod
    def of(cls, model: Model) -> Self:
        origin = model.origin
        return cls(model.algorithm, origin.data, origin.limit, str(model.preparation), origin.seed)

    def command(self) -> str:
        """The command line that repeats this run."""
        usual = self.prep in (None, self.algorithm.default_prep)
        return command_line(
            "train",
            self.algorithm.name,
            data=self.data,
            limit=self.limit,
            prep=None if usual else self.prep or "none",
            set=[f"{name}={value}" for name, value in self.algorithm.changed().items()],
            seed=self.seed,
            code=code_files([Candidate(self.algorithm)], self.prep),
        )


def run_training(run: Run, watch: Watch = unwatched) -> Model:
    """Train a model, and score it on samples that it has not seen."""
    watch(Progress("Loading", 0))
    return train(
        Candidate(run.algorithm, run.prep),
        run.data,
        limit=run.limit,
        seed=run.seed,
        hold_out=True,
        watch=watch,
    )


def evaluate(model: Model, data: Dataset | None = None, watch: Watch = unwatched) -> Results:
    """A model's results on a dataset, by default its own. Error never counts a fitted sample."""
    data = load_dataset(model.origin.data, watch=watch) if data is None else data
    report, own = stage_report(watch, "Scoring"), model.origin.is_from(data)
    metrics = {
        name: value
        for name, value in model.results.metrics.items()
        if name == "training_error" or (own and name != "error")
    }
    if isinstance(model.algorithm, Clusterer):
        samples = as_trained(data, model.origin) if own else data
        metrics |= clustering_metrics(samples, cluster(model, samples, report), report)
    results = Results(model.results.seconds, model.results.curve, metrics=metrics)
    results = with_error(model, results, _fitted(model, data), _scored_part(model, data), report)
    if "error" not in results.metrics and not isinstance(model.algorithm, Clusterer):
        count = f": it learned from all {results.left_out:,}" if results.left_out else ""
        raise BadData(
            f"{data.title} has no labelled samples that the model was not trained on{count}."
        )
    return results


def held_out_samples(model: Model) -> Dataset:
    """The samples behind `model.results.confusion`."""
    data = load_dataset(model.origin.data)
    if not model.origin.is_from(data) or data.labels is None:
        raise BadData(f"{data.title} is not as it was when the model was trained.")
    if not len(unseen := unseen_part(model, _fitted(model, data), _scored_part(model, data))):
        raise BadData("The model has since learned from the samples that its twin was scored on.")
    return unseen


def cluster(model: Model, data: Dataset, report: Report = silent) -> Clustering:
    """Where a clusterer puts each sample of a dataset."""
    assert isinstance(model.algorithm, Clusterer)
    scores = model.raw_scores(model.framed(data, report), report)
    memberships = scipy.special.softmax(scores, axis=1) if model.algorithm.soft else None
    return Clustering(model.learned, scores.argmax(axis=1), memberships)


def _scored_part(model: Model, data: Dataset) -> Dataset:
    """The test part; or what the model's own run held out; or else everything."""
    if data.test is None and model.origin.is_from(data):
        return as_trained(data, model.origin).test or data
    return data if data.test is None else data.test


def _fitted(model: Model, data: Dataset) -> FittedSamples:
    """A file of format 1 does not list its samples, so they are looked for where they came from."""
    if model.fitted is not None:
        return model.fitted
    with suppress(DigitpadError):
        whole = data if model.origin.is_from(data) else load_dataset(model.origin.data)
        if model.origin.is_from(whole):
            own = as_trained(whole, model.origin)
            return FittedSamples((own if _splits_as_before(model, own) else whole).images)
    if data.name == model.origin.data and data.test is None:
        raise BadData(
            f"{data.title} has changed since the model was trained on it, "
            "so there is no telling which samples are new to the model."
        )
    return _NO_SAMPLES


def _splits_as_before(model: Model, own: Dataset) -> bool:
    """Changed labels move samples between the parts, which shows in the confusion table."""
    if not model.origin.held_out:
        return True
    again = with_error(model, model.results, _NO_SAMPLES, own.test, silent)
    return again.confusion is not None and bool(np.all(again.confusion == model.results.confusion))
