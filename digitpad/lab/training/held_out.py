"""Finding answers that a model has not been fitted to, cheaply, to calibrate it on.

The test part is never among them.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from digitpad.algorithms.contract import Clusterer, Clustering
from digitpad.core.errors import DigitpadError
from digitpad.core.progress import Report, Watch, silent
from digitpad.data.dataset import Dataset
from digitpad.lab.naming import by_prototypes, name_by_labels, nearest_prototypes
from digitpad.model.calibration import Acceptance, Calibration
from digitpad.model.model import Model

_FEWEST, _MOST = 300, 2000  # answers to calibrate on
_LARGE = 8000  # samples, from which a twin is slow and a twentieth is not missed
_FOLDS = 5
_VALIDATED = 50  # samples, from which a tenth is kept back to draw a network's curves


@dataclass(frozen=True, eq=False)
class Trial:
    """A model's scores for samples that it was not fitted to."""

    model: Model
    scores: np.ndarray
    labels: np.ndarray


def with_calibration(
    model: Model,
    clustering: Clustering | None,
    data: Dataset,
    spare: Dataset | None,
    twin: Callable[[Dataset, Watch], Model],
    report: Report,
) -> Model:
    """Calibrated in the cheapest way that is open. `twin` fits another model in the same way."""
    if isinstance(model.algorithm, Clusterer) and by_prototypes(model.algorithm, data):
        return calibrated_without_labels(model, data, report)
    if spare is not None and len(spare) >= _FEWEST:
        trials = [trial(model, spare, report)]
    elif clustering:
        trials = renamed_trials(model, clustering, data, report)
    else:
        trials = twin_trials(twin, data, model.origin.seed, report)
    report(1)
    model = calibrated(model, trials)
    return replace(model, calibration=replace(model.calibration, drawn=data.drawn))


def trial(model: Model, unseen: Dataset, report: Report = silent) -> Trial:
    assert unseen.labels is not None
    return Trial(model, model.scores(unseen.images, report), unseen.labels)


def calibrated(model: Model, trials: Sequence[Trial]) -> Model:
    """The model with its calibration; as it was, if there are no trials."""
    if not trials:
        return model
    widened = []
    for tried in trials:  # a twin may have missed a rare class
        widened.append(np.full((len(tried.labels), len(model.classes)), -np.inf))
        widened[-1][:, np.searchsorted(model.classes, tried.model.classes)] = tried.scores
    scores = np.concatenate(widened)
    answers = model.answers(scores)
    right = model.classes[answers] == np.concatenate([tried.labels for tried in trials])
    calibration = Calibration.fit(scores, answers, right)
    confidence = calibration.confidence(scores, answers)
    acceptance = Acceptance.of(confidence, right, calibration.sure)
    results = replace(model.results, acceptance=acceptance)
    return replace(model, calibration=calibration, results=results)


def calibrated_without_labels(model: Model, data: Dataset, report: Report) -> Model:
    """Its confidence is how often the nearest idealised shape agrees. Those shapes make mistakes
    of their own, so this errs on the low side."""
    chosen = np.random.default_rng(model.origin.seed).permutation(len(data))[:_MOST]
    images = data.images[chosen]
    judged = replace(data, images=images, labels=nearest_prototypes(images, data.framing, report))
    with suppress(DigitpadError):  # no cluster has a name
        return replace(
            model, calibration=calibrated(model, [trial(model, judged, report)]).calibration
        )
    return model


def beyond_limit(whole: Dataset, limit: int | None, seed: int) -> Dataset | None:
    """Samples that `Dataset.limited` leaves unused, if there are enough."""
    if limit is None or len(whole) - limit < _FEWEST:
        return None
    order = whole.stratified_order(seed)
    unused = order[order >= limit] if whole.shuffled else order[limit:]
    return whole.take(unused[:_MOST])


def kept_back(data: Dataset, seed: int, needed: bool = False) -> tuple[Dataset, Dataset | None]:
    """The samples to fit, and a validation part, if it is `needed` or will not be missed."""
    if len(data) < (_VALIDATED if needed else _LARGE):
        return data, None
    fitted = data.split(1 / 10 if len(data) < _LARGE else min(1 / 20, _MOST / len(data)), seed)
    return fitted, fitted.test


def twin_trials(
    fit: Callable[[Dataset, Watch], Model], data: Dataset, seed: int, report: Report
) -> list[Trial]:
    """Of classifiers fitted in the same way to all but a fold of the samples."""
    assert data.labels is not None
    folds = _folds(data, seed, _FEWEST)
    trials: list[Trial] = []

    def advance(done: float) -> None:
        report((len(trials) + done) / len(folds))

    for unseen in folds:
        rest = np.delete(np.arange(len(data)), unseen)
        if len(np.unique(data.labels[rest])) > 1:
            with suppress(DigitpadError):  # settings that suit the whole may not suit less
                twin = fit(data.take(rest), lambda progress: advance(progress.done))
                trials.append(trial(twin, data.take(unseen), lambda *_, **__: advance(1)))
    return trials


def renamed_trials(
    model: Model, clustering: Clustering, data: Dataset, report: Report
) -> list[Trial]:
    """Of the same clusters, named without a fold's labels: labels are all that could leak."""
    assert isinstance(model.algorithm, Clusterer) and data.labels is not None
    trials = []
    for unseen in _folds(data, model.origin.seed, _MOST):
        rest = np.delete(np.arange(len(data)), unseen)
        count = model.algorithm.cluster_count
        classes, names = name_by_labels(clustering.take(rest), count, data.labels[rest])
        renamed = replace(model, classes=classes, cluster_names=names)
        with suppress(DigitpadError):  # no cluster has a name
            trials.append(trial(renamed, data.take(unseen), report))
    return trials


def _folds(data: Dataset, seed: int, wanted: int) -> list[np.ndarray]:
    """Fifths of the writers or of the samples, as many as hold the wanted number of samples."""
    order = data.stratified_order(seed)
    fifths = np.array_split(order, _FOLDS)
    if data.writers is not None and len(names := np.unique(data.writers)) > 1:
        groups = np.array_split(names, min(len(names), _FOLDS))
        fifths = [order[np.isin(data.writers[order], group)] for group in groups]
    needed = -(-wanted // len(fifths[0]))
    return [fifth[:_MOST] for fifth in fifths[:needed] if 0 < len(fifth) < len(data)]
