"""Refusing, as it is opened, a stored model whose parts do not fit together."""

import math
from collections.abc import Iterable

import numpy as np

from digitpad.algorithms.contract import Algorithm, Clusterer
from digitpad.core.archive import Arrays
from digitpad.features.chain import Preparation
from digitpad.ink.framing import Framing
from digitpad.ink.framing_estimate import check_framing
from digitpad.model.calibration import Calibration
from digitpad.model.record import Origin, Results


def check_parts(
    name: str,
    algorithm: Algorithm,
    learned: Arrays,
    framing: Framing,
    preparation: Preparation,
    classes: np.ndarray,
    cluster_names: np.ndarray | None,
    origin: Origin,
    results: Results,
    calibration: Calibration,
) -> None:
    """Raises ValueError, or whatever using the model would; `read_archive` calls that damage."""
    check_framing(framing)
    names = cluster_names
    require(isinstance(name, str) and classes.ndim == 1 and classes.dtype.kind in "iuU")
    require(0 < len(classes) == len(set(classes.tolist())))
    if isinstance(algorithm, Clusterer):
        clusters = (algorithm.cluster_count,)
        require(names is not None and names.shape == clusters and names.dtype.kind == "i")
        require(names is not None and -1 <= names.min() <= names.max() < len(classes))
    else:
        require(names is None)
    require(len(preparation.learned) == len(preparation.steps))
    for arrays in (learned, *preparation.learned):
        require(not any(np.isnan(each).any() for each in map(np.asarray, arrays.values())))
    require(_finite(vars(calibration).values()) and calibration.scale > 0)
    require(0 <= calibration.doubt <= 1)
    _check_origin(origin)
    _check_results(results, len(classes), 0 if names is None else len(names), framing.shape)
    _try_out(algorithm, learned, preparation, len(classes if names is None else names))


def _try_out(algorithm: Algorithm, learned: Arrays, preparation: Preparation, outputs: int) -> None:
    """Only the algorithm knows what shapes its arrays need, so it is given something to score."""
    grids = np.zeros((2, *preparation.shape), np.float32)
    grids[:, :, preparation.shape[1] // 2] = 1
    with np.errstate(all="ignore"):
        scores = algorithm.scores(learned, preparation.apply(grids))
        require(scores.shape == (len(grids), outputs))
        require(np.isfinite(scores.max(axis=1)).all())
        algorithm.pictures(learned)
        for step, arrays, _ in preparation.links():
            step.pictures(arrays)


def _check_origin(origin: Origin) -> None:
    counts = origin.samples, origin.seed, origin.limit or 0
    require(isinstance(origin.data, str) and isinstance(origin.fingerprint, str))
    require(all(isinstance(count, int) and count >= 0 for count in counts))
    require(0 <= origin.held_out < 1)


def _check_results(results: Results, classes: int, clusters: int, shape: tuple[int, int]) -> None:
    require(_finite([results.seconds, *results.metrics.values()]))
    require(results.curve.ndim == 1 and _numeric(results.curve, results.confusion))
    require(all(isinstance(note, str) for note in results.notes))
    require(results.confusion is None or results.confusion.shape == (classes, classes))
    if acceptance := results.acceptance:
        require(acceptance.shares.ndim == 1 and acceptance.shares.shape == acceptance.errors.shape)
        require(_numeric(acceptance.shares, acceptance.errors))
        require(_finite([acceptance.sure_share, acceptance.sure_error]))
    if curves := results.error_curves:
        require(curves.done.ndim == 1 and _numeric(curves.done, curves.training, curves.validation))
        require(curves.done.shape == curves.training.shape == curves.validation.shape)
    for frame in results.frames:
        require(isinstance(frame.step, int))
        require(frame.means.shape == (clusters, *shape))
        require(frame.sizes is None or frame.sizes.shape == (clusters,))
        require(_numeric(frame.means, frame.sizes, frame.table))
        if frame.table is not None:
            columns = () if frame.classes is None else frame.classes.shape
            require(frame.table.shape == (clusters, *columns) and frame.table.ndim == 2)


def _numeric(*arrays: np.ndarray | None) -> bool:
    return all(each is None or each.dtype.kind in "iuf" for each in arrays)


def _finite(numbers: Iterable[float]) -> bool:
    return all(map(math.isfinite, numbers))


def require(holds: object) -> None:
    if not holds:
        raise ValueError("the model's parts do not fit together")
