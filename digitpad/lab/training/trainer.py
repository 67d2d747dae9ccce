"""Fitting one model to a dataset."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from digitpad.algorithms.contract import (
    Algorithm,
    Classifier,
    Clusterer,
    Clustering,
    Labelled,
    Samples,
)
from digitpad.core.errors import BadData, BadSetting
from digitpad.core.loading import watching_loads
from digitpad.core.progress import Report, Snapshot, Watch, silent, stage_report, unwatched
from digitpad.core.settings import Setting
from digitpad.core.threads import single_threaded_blas
from digitpad.data.catalogue import DEFAULT_DATASET, load_dataset
from digitpad.data.dataset import Dataset, checked_limit
from digitpad.features.chain import Preparation, layouts
from digitpad.features.contract import Step
from digitpad.lab.evaluation.candidate import Candidate, as_candidate
from digitpad.lab.evaluation.metrics import agreement, count_table, silhouette, sse
from digitpad.lab.evaluation.scoring import training_error, with_error
from digitpad.lab.naming import name_clusters, prepared_prototypes
from digitpad.lab.training import held_out as holding_out
from digitpad.lab.training.footprint import check_fits
from digitpad.lab.training.recorder import ClusterFilm, ErrorLog, Recorder, Stopwatch
from digitpad.model.fitted import FittedSamples
from digitpad.model.model import Model
from digitpad.model.record import Origin, Results

SEED = Setting("seed", 0, "The same seed gives the same result.", 0, 2**32 - 1)
HELD_OUT = 0.2
_TWIN = "The held-out error is that of a twin, fitted to four fifths of this model's samples."


def train(
    algorithm: Any,
    data: Any = DEFAULT_DATASET,
    labels: Any = None,
    *,
    prep: str | None = None,
    limit: int | None = None,
    seed: int = 0,
    hold_out: bool = False,
    calibrate: bool = True,
    watch: Watch = unwatched,
    **settings: object,
) -> Model:
    """Fit an algorithm, calibrate its confidence, and score it into `model.results`.

    `algorithm` is a name, a .py file, an Algorithm or a scikit-learn classifier. `data` is a
    Dataset, a name or a path, or images with their `labels`. If it has no test part, a classifier
    is scored on a fifth: the model itself if `hold_out` keeps that fifth from it, as the command
    does, and otherwise a twin. `calibrate=False` only fits, to every sample.
    """
    candidate, seed = as_candidate(algorithm).with_settings(settings), int(SEED.parse(seed))
    algorithm, whole = candidate.algorithm, as_dataset(data, labels, watch)
    limit = checked_limit(limit)
    data = whole.limited(limit, seed)
    steps = planned_steps(candidate, prep, data)
    if not calibrate:
        model, _ = fit(algorithm, steps, data, seed, watch)
        return replace(model, fitted=FittedSamples(data.images))
    spare, split = holding_out.beyond_limit(whole, limit, seed), None
    if data.test is None and isinstance(algorithm, Classifier) and round(HELD_OUT * len(data)):
        split = data.split(HELD_OUT, seed)
    origin = replace(Origin.of(whole, seed), samples=len(data), limit=limit)
    if split and hold_out:
        data, origin = split, replace(origin, samples=len(split), held_out=HELD_OUT)
    model = _trained(algorithm, steps, data, spare, seed, watch)
    if split and not hold_out:
        twin = _trained(algorithm, steps, split, spare, seed, watch, calibrate=False).results
        notes, metrics = (*twin.notes, _TWIN), twin.metrics | model.results.metrics
        results = replace(model.results, metrics=metrics, confusion=twin.confusion, notes=notes)
        model = replace(model, results=results)
    return replace(model, origin=origin)


def as_dataset(data: Any, labels: Any = None, watch: Watch = unwatched) -> Dataset:
    """What a caller gave as `data=`. Arrays are taken as a file of them would be."""
    if isinstance(data, Dataset | str | os.PathLike):
        if labels is not None:
            raise BadSetting("Labels go with an array of images; a dataset has its own.")
        return data.checked() if isinstance(data, Dataset) else load_dataset(data, watch=watch)
    from digitpad.data.reading import dataset_of_arrays  # the readers are slow to import

    is_pair = isinstance(data, tuple) and len(data) == 2 and labels is None
    return dataset_of_arrays(*(data if is_pair else (data, labels)))


def _trained(
    algorithm: Algorithm,
    steps: Sequence[Step],
    data: Dataset,
    spare: Dataset | None,
    seed: int,
    watch: Watch,
    calibrate: bool = True,
) -> Model:
    """Fitted, calibrated, and scored on `data.test`. `spare` has other samples like `data`'s."""
    fitted = data
    if spare is None and isinstance(algorithm, Classifier):
        fitted, spare = holding_out.kept_back(data, seed, algorithm.snapshots)
        stage_report(watch, "Preparing")(0)  # copying that many samples takes a while
    model, clustering = fit(algorithm, steps, fitted, seed, watch, replay=True, validation=spare)

    def twin(part: Dataset, twin_watch: Watch) -> Model:
        return fit(algorithm, steps, part, seed, twin_watch)[0]

    if calibrate:
        report = stage_report(watch, "Calibrating")
        model = holding_out.with_calibration(model, clustering, data, spare, twin, report)
    report, metrics = stage_report(watch, "Scoring"), {}
    if fitted.labels is not None:
        metrics["training_error"] = training_error(model, fitted, report)
    if clustering:
        metrics |= clustering_metrics(data, clustering, report)
    samples = FittedSamples(fitted.images)
    samples.hashes(report)  # so that the model need not hold on to the images
    results = with_error(model, replace(model.results, metrics=metrics), samples, data.test, report)
    return replace(model, results=results, fitted=samples)


def planned_steps(
    runner: Algorithm | Candidate, prep: str | None, data: Dataset
) -> tuple[Step, ...]:
    """The steps of a run, once it is known that the run can work."""
    candidate = as_candidate(runner)
    algorithm, steps = candidate.algorithm, candidate.steps(prep)
    algorithm.check(layouts(steps, data.framing.shape)[-1])
    if isinstance(algorithm, Clusterer):
        if len(data) < algorithm.fewest_samples:
            raise BadData(
                f"There are too few samples ({len(data)}) for {algorithm.cluster_count} clusters."
            )
    elif data.labels is None:
        raise BadData(f"{algorithm.name} needs labels, and {data.name} has none; try a clusterer.")
    elif not (data.labels != data.labels[:1]).any():
        raise BadData(f"{algorithm.name} needs at least two classes, and {data.name} has fewer.")
    check_fits(algorithm, steps, data)
    return steps


def fit(
    algorithm: Algorithm,
    steps: Sequence[Step],
    data: Dataset,
    seed: int,
    watch: Watch = unwatched,
    *,
    replay: bool = False,
    validation: Dataset | None = None,
) -> tuple[Model, Clustering | None]:
    """Prepare, fit and name; nothing is scored or calibrated. `validation` is only watched."""
    seed = int(SEED.parse(seed))
    rng, clock = np.random.default_rng(seed), Stopwatch()
    film = errors = clustering = names = None
    # BLAS's own threads crawl on a busy machine, and round differently for each number of cores.
    with single_threaded_blas(), watching_loads(watch) as loading:
        preparation, x = Preparation.fit(steps, data.images, rng, clock.stage(watch, "Preparing"))
        if isinstance(algorithm, Clusterer):
            if replay:
                film = ClusterFilm(data.images, data.labels, algorithm.cluster_count, preparation)
            recorder = Recorder(watch, film)
            prototypes = partial(prepared_prototypes, data.framing, preparation)
            samples = Samples(x, preparation.layout, prototypes=prototypes)
            clustering = algorithm.fit(samples, rng, clock.excluding(recorder))
            learned = clustering.learned
        else:
            assert isinstance(algorithm, Classifier) and data.labels is not None
            classes, y = np.unique(data.labels, return_inverse=True)
            labelled = Labelled(x, preparation.layout, y, len(classes))
            if validation is not None:
                errors = ErrorLog(algorithm, labelled, classes, validation, preparation)
            recorder = Recorder(watch, errors)
            learned = algorithm.fit(labelled, rng, clock.excluding(recorder))
        seconds = clock.seconds() - loading.seconds
    if clustering and isinstance(algorithm, Clusterer):
        recorder(1.0, snapshot=lambda: Snapshot(clustering.assignment))
        classes, names = name_clusters(algorithm, clustering, data, stage_report(watch, "Naming"))
    model = Model(
        name=f"{algorithm}{f' after {preparation}' if steps else ''}, {data.title}",
        algorithm=algorithm,
        learned=learned,
        framing=data.framing,
        preparation=preparation,
        classes=classes,
        cluster_names=names,
        origin=Origin.of(data, seed),
        results=Results(
            seconds,
            np.array(recorder.curve),
            frames=tuple(film.frames) if film else (),
            notes=clustering.notes if clustering else (),
            error_curves=errors.curves if errors else None,
        ),
    )
    return model, clustering


def clustering_metrics(
    data: Dataset, clustering: Clustering, report: Report = silent, quick: bool = False
) -> dict[str, float]:
    """`quick` leaves out the silhouette, which can take longer than the fit."""
    metrics = {"sse": sse(data.images, clustering.assignment, clustering.memberships, report)}
    if not quick:
        metrics["silhouette"] = silhouette(data.images, clustering.assignment, report)
    metrics |= clustering.metrics
    if data.labels is None:
        return metrics
    classes, y = np.unique(data.labels, return_inverse=True)
    shape = int(clustering.assignment.max()) + 1, len(classes)
    return agreement(count_table(clustering.assignment, y, shape)) | metrics
