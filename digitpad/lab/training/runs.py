"""A whole run as the window and the command line do it: load, split, train, score."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy

from digitpad.algorithms.contract import Algorithm, Classifier, Clusterer, Clustering
from digitpad.core.errors import BadData
from digitpad.core.progress import Progress, Report, Watch, silent, stage_report, unwatched
from digitpad.data.catalogue import DEFAULT_DATASET, load_dataset
from digitpad.data.dataset import Dataset
from digitpad.lab.evaluation.metrics import count_table
from digitpad.lab.training.command_line import command_line
from digitpad.lab.training.held_out import beyond_limit
from digitpad.lab.training.trainer import SEED, clustering_metrics, planned_steps, train
from digitpad.model.calibration import Acceptance
from digitpad.model.model import Model
from digitpad.model.record import Results, as_trained

HELD_OUT = 0.2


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
        )


def run_training(run: Run, watch: Watch = unwatched) -> Model:
    """Train a model, and score it on samples that it has not seen."""
    watch(Progress("Loading", 0))
    SEED.parse(run.seed)
    whole = load_dataset(run.data, watch=watch)
    data = whole.limited(run.limit, run.seed)
    planned_steps(run.algorithm, run.prep, data)
    held_out = HELD_OUT if data.test is None and isinstance(run.algorithm, Classifier) else 0.0
    if held_out:
        data = data.split(held_out, run.seed)
    spare = beyond_limit(whole, run.limit, run.seed)
    model = train(run.algorithm, data, prep=run.prep, seed=run.seed, spare=spare, watch=watch)
    origin = replace(
        model.origin, fingerprint=whole.fingerprint(), limit=run.limit, held_out=held_out
    )
    results = _with_error(model, model.results, data.test, stage_report(watch, "Scoring"))
    return replace(model, origin=origin, results=results)


def evaluate(model: Model, data: Dataset | None = None, watch: Watch = unwatched) -> Results:
    """A model's results on a dataset, by default its own. Error never counts a fitted sample."""
    data = load_dataset(model.origin.data, watch=watch) if data is None else data
    report = stage_report(watch, "Scoring")
    if data.fingerprint() == model.origin.fingerprint:
        test, data = data.test, as_trained(data, model.origin)
        unseen = data.test if test is None else test
    elif data.name == model.origin.data and data.test is None:
        raise BadData(
            f"{data.title} has changed since the model was trained on it, "
            "so there is no telling which samples are new to the model."
        )
    else:
        unseen = data if data.test is None else data.test
    results = Results(model.results.seconds, model.results.curve)
    if isinstance(model.algorithm, Clusterer):
        metrics = clustering_metrics(data, cluster(model, data, report), report)
        results = replace(results, metrics=metrics)
    elif unseen is None or unseen.labels is None:
        raise BadData(f"{data.title} has no labelled samples that the model was not trained on.")
    return _with_error(model, results, unseen, report)


def grids_for(model: Model, data: Dataset) -> np.ndarray:
    """A dataset's images, redrawn if the model's digits were framed in another way."""
    return (
        data.images if model.framing.resembles(data.framing) else model.framing.reframe(data.images)
    )


def cluster(model: Model, data: Dataset, report: Report = silent) -> Clustering:
    """Where a clusterer puts each sample of a dataset."""
    assert isinstance(model.algorithm, Clusterer)
    scores = model.raw_scores(grids_for(model, data), report)
    memberships = scipy.special.softmax(scores, axis=1) if model.algorithm.soft else None
    return Clustering(model.learned, scores.argmax(axis=1), memberships)


def _with_error(model: Model, results: Results, unseen: Dataset | None, report: Report) -> Results:
    if unseen is None or unseen.labels is None:
        return results
    scores = model.scores(grids_for(model, unseen), report)
    answers = model.answers(scores)
    confidence = model.calibration.confidence(scores, answers)
    predicted = model.classes[answers].astype(str)
    truth, classes = unseen.labels.astype(str), model.classes.astype(str)
    known = np.isin(truth, classes)  # a class that it never saw counts as an error all the same
    rows, columns = (
        (labels[known, None] == classes).argmax(axis=1) for labels in (truth, predicted)
    )
    return replace(
        results,
        metrics={"error": float(np.mean(predicted != truth)), **results.metrics},
        confusion=count_table(rows, columns, (len(classes), len(classes))),
        acceptance=Acceptance.of(confidence, predicted == truth, model.calibration.sure),
    )
