"""Fitting one model to a dataset."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from digitpad.algorithms.contract import (
    Algorithm,
    Classifier,
    Clusterer,
    Clustering,
    Labelled,
    Samples,
)
from digitpad.algorithms.registry import make_algorithm
from digitpad.core.errors import BadData
from digitpad.core.files import PathLike
from digitpad.core.loading import watching_loads
from digitpad.core.progress import Report, Snapshot, Watch, silent, stage_report, unwatched
from digitpad.core.settings import Setting
from digitpad.core.threads import single_threaded_blas
from digitpad.data.catalogue import DEFAULT_DATASET, load_dataset
from digitpad.data.dataset import Dataset
from digitpad.features.chain import Preparation, layouts, parse_steps
from digitpad.features.contract import Step
from digitpad.lab.evaluation.metrics import agreement, count_table, sse
from digitpad.lab.naming import by_prototypes, name_clusters, prepared_prototypes
from digitpad.lab.training import held_out as holding_out
from digitpad.lab.training.footprint import check_fits
from digitpad.lab.training.recorder import ClusterFilm, Recorder, Stopwatch
from digitpad.model.model import Model
from digitpad.model.record import Origin, Results

SEED = Setting("seed", 0, "The same seed gives the same result.", 0, 2**32 - 1)


def train(
    algorithm: str | Algorithm,
    data: Dataset | PathLike = DEFAULT_DATASET,
    *,
    prep: str | None = None,
    seed: int = 0,
    calibrate: bool = True,
    spare: Dataset | None = None,
    watch: Watch = unwatched,
    **settings: object,
) -> Model:
    """Fit an algorithm to the training samples of `data`, and calibrate its confidence.

    `prep=None` takes the algorithm's own preparation. `calibrate=False` only fits, to every
    sample. `spare` offers other samples like those of `data` to calibrate on; without them, a
    classifier keeps a few of a large dataset's back.
    """
    algorithm = make_algorithm(str(algorithm), settings)
    data = data.checked() if isinstance(data, Dataset) else load_dataset(data)
    steps = planned_steps(algorithm, prep, data)
    seed = int(SEED.parse(seed))
    if not calibrate:
        return fit(algorithm, steps, data, seed, watch)[0]
    fitted = data
    if spare is None and isinstance(algorithm, Classifier):
        fitted, spare = holding_out.kept_back(data, seed)
    model, clustering = fit(algorithm, steps, fitted, seed, watch, replay=True)
    model = replace(model, origin=Origin(data.name, data.fingerprint(), len(data), seed))
    if clustering:
        metrics = clustering_metrics(data, clustering, stage_report(watch, "Scoring"))
        model = replace(model, results=replace(model.results, metrics=metrics))
    report = stage_report(watch, "Calibrating")
    if isinstance(algorithm, Clusterer) and by_prototypes(algorithm, data):
        return holding_out.calibrated_without_labels(model, data, report)

    def twin(part: Dataset, twin_watch: Watch) -> Model:
        return fit(algorithm, steps, part, seed, twin_watch)[0]

    if spare is not None:
        trials = [holding_out.trial(model, spare, report)]
    elif clustering:
        trials = holding_out.renamed_trials(model, clustering, data, report)
    else:
        trials = holding_out.twin_trials(twin, data, seed, report)
    return holding_out.calibrated(model, trials)


def planned_steps(algorithm: Algorithm, prep: str | None, data: Dataset) -> tuple[Step, ...]:
    """The steps of a run, once it is known that the run can work."""
    steps = parse_steps(algorithm.default_prep if prep is None else prep)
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
) -> tuple[Model, Clustering | None]:
    """Prepare, fit and name; nothing is scored or calibrated."""
    seed = int(SEED.parse(seed))
    rng, clock = np.random.default_rng(seed), Stopwatch()
    film = clustering = names = None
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
            recorder = Recorder(watch, None)
            labelled = Labelled(x, preparation.layout, y, len(classes))
            learned = algorithm.fit(labelled, rng, clock.excluding(recorder))
        seconds = clock.seconds() - loading.seconds
    if clustering and isinstance(algorithm, Clusterer):
        recorder(1.0, snapshot=lambda: Snapshot(clustering.assignment))
        classes, names = name_clusters(algorithm, clustering, data, stage_report(watch, "Naming"))
    model = Model(
        name=f"{algorithm.name}, {data.title}",
        algorithm=algorithm,
        learned=learned,
        framing=data.framing,
        preparation=preparation,
        classes=classes,
        cluster_names=names,
        origin=Origin(data.name, data.fingerprint(), len(data), seed),
        results=Results(
            seconds,
            np.array(recorder.curve),
            frames=tuple(film.frames) if film else (),
            notes=clustering.notes if clustering else (),
        ),
    )
    return model, clustering


def clustering_metrics(
    data: Dataset, clustering: Clustering, report: Report = silent
) -> dict[str, float]:
    metrics = {"sse": sse(data.images, clustering.assignment, clustering.memberships, report)}
    if data.labels is None:
        return metrics
    classes, y = np.unique(data.labels, return_inverse=True)
    shape = int(clustering.assignment.max()) + 1, len(classes)
    return agreement(count_table(clustering.assignment, y, shape)) | metrics
