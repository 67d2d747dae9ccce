"""Refusing, as it is opened, a stored model whose parts do not fit together."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from digitpad.algorithms.contract import Clusterer
from digitpad.ink.framing_estimate import check_framing

if TYPE_CHECKING:
    from digitpad.model.model import Model
    from digitpad.model.record import Origin, Results


def check_model(model: Model) -> None:
    """Raises ValueError, or whatever using the model would; `read_archive` calls that damage."""
    check_framing(model.framing)
    classes, names = model.classes, model.cluster_names
    _require(isinstance(model.name, str) and classes.ndim == 1 and classes.dtype.kind in "iuU")
    _require(0 < len(classes) == len(set(classes.tolist())) and model.is_answer.any())
    if isinstance(model.algorithm, Clusterer):
        clusters = (model.algorithm.cluster_count,)
        _require(names is not None and names.shape == clusters and names.dtype.kind == "i")
        _require(names is not None and -1 <= names.min() <= names.max() < len(classes))
    else:
        _require(names is None)
    _require(len(model.preparation.learned) == len(model.preparation.steps))
    for learned in (model.learned, *model.preparation.learned):
        _require(not any(np.isnan(each).any() for each in map(np.asarray, learned.values())))
    calibration = model.calibration
    _require(_finite(vars(calibration).values()) and calibration.scale > 0)
    _require(0 <= calibration.doubt <= 1)
    _check_origin(model.origin)
    _check_results(model, model.results)
    _try_out(model)


def _try_out(model: Model) -> None:
    """Only the algorithm knows what shapes its arrays need, so it is given something to score."""
    grids = np.zeros((2, *model.framing.shape), np.float32)
    grids[:, :, model.framing.columns // 2] = 1
    outputs = model.classes if model.cluster_names is None else model.cluster_names
    with np.errstate(all="ignore"):
        scores = model.algorithm.scores(model.learned, model.preparation.apply(grids))
        _require(scores.shape == (len(grids), len(outputs)))
        _require(np.isfinite(scores.max(axis=1)).all())
        model.algorithm.pictures(model.learned)
        for step, learned, _ in model.preparation.links():
            step.pictures(learned)


def _check_origin(origin: Origin) -> None:
    counts = origin.samples, origin.seed, origin.limit or 0
    _require(isinstance(origin.data, str) and isinstance(origin.fingerprint, str))
    _require(all(isinstance(count, int) and count >= 0 for count in counts))
    _require(0 <= origin.held_out < 1)


def _check_results(model: Model, results: Results) -> None:
    _require(_finite([results.seconds, *results.metrics.values()]))
    _require(results.curve.ndim == 1 and _numeric(results.curve, results.confusion))
    _require(all(isinstance(note, str) for note in results.notes))
    _require(results.confusion is None or results.confusion.shape == (len(model.classes),) * 2)
    if acceptance := results.acceptance:
        _require(acceptance.shares.ndim == 1 and acceptance.shares.shape == acceptance.errors.shape)
        _require(_numeric(acceptance.shares, acceptance.errors))
        _require(_finite([acceptance.sure_share, acceptance.sure_error]))
    for frame in results.frames:
        clusters = len(() if model.cluster_names is None else model.cluster_names)
        _require(isinstance(frame.step, int))
        _require(frame.means.shape == (clusters, *model.framing.shape))
        _require(frame.sizes is None or frame.sizes.shape == (clusters,))
        _require(_numeric(frame.means, frame.sizes, frame.table))
        if frame.table is not None:
            columns = () if frame.classes is None else frame.classes.shape
            _require(frame.table.shape == (clusters, *columns) and frame.table.ndim == 2)


def _numeric(*arrays: np.ndarray | None) -> bool:
    return all(each is None or each.dtype.kind in "iuf" for each in arrays)


def _finite(numbers: Iterable[float]) -> bool:
    return all(map(math.isfinite, numbers))


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("the model's parts do not fit together")
