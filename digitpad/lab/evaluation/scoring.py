"""A model's errors: on samples that it was fitted to, and on those that it was not."""

from dataclasses import replace

import numpy as np

from digitpad.core.progress import Report, silent
from digitpad.data.dataset import Dataset
from digitpad.lab.evaluation.metrics import count_table
from digitpad.model.calibration import Acceptance
from digitpad.model.fitted import FittedSamples
from digitpad.model.model import Model
from digitpad.model.record import Results

_RESCORED = 5000  # training samples; of more, a random so many give the training error
# Plain 1s fill the same cells of a coarse grid by chance, as 12 of mnist16's test digits do. Up
# to these shares, of MNIST's own parts and of digits that were redrawn, a match is no repeat.
_CHANCE, _CHANCE_IF_REDRAWN = 0.005, 0.05


def training_error(model: Model, fitted: Dataset, report: Report = silent) -> float:
    if len(fitted) > _RESCORED:
        fitted = fitted.take(np.random.default_rng(0).choice(len(fitted), _RESCORED, replace=False))
    return float(np.mean(model.answers_to(fitted.images, report) != fitted.labels))


def unseen_part(
    model: Model, fitted: FittedSamples, part: Dataset, report: Report = silent
) -> Dataset:
    """A dataset in the model's framing, less the samples that the model was fitted to."""
    part, grids = part.checked(), model.framed(part, report)
    seen = _beyond(_CHANCE if part.shuffled else 0, fitted.among(part.images, report))
    if not model.framing.resembles(part.framing):
        seen |= _beyond(_CHANCE_IF_REDRAWN, fitted.among(grids, report))
    return replace(part, images=grids, framing=model.framing, test=None).take(~seen)


def _beyond(chance: float, matches: np.ndarray) -> np.ndarray:
    return matches & (matches.mean() > chance)


def with_error(
    model: Model, results: Results, fitted: FittedSamples, part: Dataset | None, report: Report
) -> Results:
    """The results with the error on a labelled part, which never counts a fitted sample."""
    if part is None or part.labels is None or not len(part):
        return results
    unseen = unseen_part(model, fitted, part, report)
    if left_out := len(part) - len(unseen):
        note = f"Left out {left_out:,} of {len(part):,} samples, which the model was trained on."
        results = replace(results, notes=(*results.notes, note), left_out=left_out)
    if not len(unseen):
        return results
    scores = model.scores(unseen.images, report)
    answers = model.answers(scores)
    confidence = model.calibration.confidence(scores, answers)
    predicted = model.classes[answers].astype(str)
    truth, classes = np.asarray(unseen.labels, str), model.classes.astype(str)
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
