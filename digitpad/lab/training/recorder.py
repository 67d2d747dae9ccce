"""Listening to a fit: its time, its objective, and its errors or its clusters as they change."""

from collections.abc import Callable
from functools import cached_property
from time import perf_counter

import numpy as np
import scipy

from digitpad.algorithms.contract import Algorithm, Labelled
from digitpad.core.archive import Arrays
from digitpad.core.progress import Progress, Report, Snapshot, Watch, stage_report
from digitpad.core.threads import Tick, blocks, share_out
from digitpad.data.dataset import Dataset
from digitpad.features.chain import Preparation
from digitpad.lab.evaluation.metrics import count_table
from digitpad.model.record import ErrorCurves, Frame

_REPLAY_PIXELS = 4_000_000  # bounds what a replay adds to a stored model
_MOST_FRAMES = 200
_ERROR_POINTS = 25
_FEWEST_WATCHED, _MOST_WATCHED = 500, 2000  # samples of each part, or a twentieth if between


class Stopwatch:
    """Times the work between reports, so that neither pauses nor watching count."""

    def __init__(self) -> None:
        self._start = perf_counter()

    def seconds(self) -> float:
        return perf_counter() - self._start

    def excluding(self, report: Report) -> Report:
        def untimed(
            done: float,
            objective: float | None = None,
            snapshot: Callable[[], Snapshot] | None = None,
        ) -> None:
            stopped = perf_counter()
            report(done, objective, snapshot)
            self._start += perf_counter() - stopped

        return untimed

    def stage(self, watch: Watch, stage: str) -> Report:
        return self.excluding(stage_report(watch, stage))


class ClusterFilm:
    """Turns snapshots into frames, touching only the samples that changed cluster."""

    def __init__(
        self, images: np.ndarray, labels: np.ndarray | None, clusters: int, preparation: Preparation
    ) -> None:
        self._pixels = images.reshape(len(images), -1)
        self._preparation = preparation
        self._classes: np.ndarray | None = None
        if labels is not None:
            self._classes, self._y = np.unique(labels, return_inverse=True)
        self._assignment = np.full(len(images), clusters)  # a spare cluster holds the unassigned
        self._sums = np.zeros((clusters + 1, self._pixels.shape[1]))
        self._most = int(np.clip(_REPLAY_PIXELS // self._sums.size, 4, _MOST_FRAMES))
        self.frames: list[Frame] = []

    def add(self, step: int, snapshot: Snapshot) -> Frame | None:
        if snapshot.assignment is not None:
            frame = self._of_assignment(step, snapshot.assignment)
        elif snapshot.prototypes is None or (
            (images := self._preparation.as_images(snapshot.prototypes)) is None
        ):
            return None
        else:
            peaks = np.maximum(images.max(axis=(1, 2), keepdims=True), 1e-9)
            frame = Frame(step, _as_bytes(images / peaks), None, None, None)
        if len(self.frames) >= self._most:  # the first steps move most, so they all stay
            del self.frames[self._most // 4 + 1 :: 2]
        self.frames.append(frame)
        return frame

    def _of_assignment(self, step: int, assignment: np.ndarray) -> Frame:
        clusters = len(self._sums) - 1
        moved = np.flatnonzero(assignment != self._assignment)
        signs = np.repeat(np.array([1, -1], dtype=np.float32), len(moved))
        cells = np.concatenate([assignment[moved], self._assignment[moved]]), np.tile(moved, 2)
        change = scipy.sparse.coo_array((signs, cells), shape=(clusters + 1, len(assignment)))
        self._sums += change @ self._pixels
        self._assignment[moved] = assignment[moved]
        sizes = np.bincount(assignment, minlength=clusters)
        means = self._sums[:-1] / np.maximum(sizes, 1)[:, None]
        table = None
        if self._classes is not None:
            table = count_table(assignment, self._y, (clusters, len(self._classes)))
        pictures = _as_bytes(means.reshape(clusters, *self._preparation.shape))
        return Frame(step, pictures, sizes, table, self._classes)


class ErrorLog:
    """Scores a classifier's snapshots on training and validation samples, now and then."""

    def __init__(
        self,
        algorithm: Algorithm,
        training: Labelled,
        classes: np.ndarray,
        validation: Dataset,
        preparation: Preparation,
    ) -> None:
        self._algorithm, self._training, self._classes = algorithm, training, classes
        self._validation, self._preparation = validation, preparation
        self._points: list[tuple[float, ...]] = []
        self.curves: ErrorCurves | None = None

    @cached_property
    def _parts(self) -> list[tuple[np.ndarray, np.ndarray | None]]:
        """Made at the first snapshot, while the stopwatch stands still."""
        x, y = self._training.x, self._training.y
        size = int(np.clip(len(y) // 20, _FEWEST_WATCHED, _MOST_WATCHED))
        chosen = np.random.default_rng(0).permutation(len(y))[:size]
        unseen = self._validation.limited(size)
        return [
            (x[chosen], self._classes[y[chosen]]),
            (self._preparation.apply(unseen.images), unseen.labels),
        ]

    def add(self, done: float, snapshot: Callable[[], Snapshot], tick: Tick) -> ErrorCurves | None:
        if self._points and int(done * _ERROR_POINTS) <= int(self._points[-1][0] * _ERROR_POINTS):
            return None
        if (learned := snapshot().learned) is None:
            return None
        errors = (np.mean(self._answers(learned, x, tick) != labels) for x, labels in self._parts)
        self._points.append((done, *errors))
        self.curves = ErrorCurves(*np.array(self._points).T)
        return self.curves

    def _answers(self, learned: Arrays, x: np.ndarray, tick: Tick) -> np.ndarray:
        scores = share_out(
            lambda rows: self._algorithm.scores(learned, x[rows]), blocks(len(x), 256), tick
        )
        return self._classes[np.concatenate(scores).argmax(axis=1)]


class Recorder:
    """The report that a fit is handed. It keeps the curve and passes news to a watcher."""

    def __init__(self, watch: Watch, log: ClusterFilm | ErrorLog | None) -> None:
        self._watch, self._log = watch, log
        self.curve: list[float] = []

    def __call__(
        self,
        done: float,
        objective: float | None = None,
        snapshot: Callable[[], Snapshot] | None = None,
    ) -> None:
        if objective is not None:
            objective = float(objective)
            self.curve.append(objective)
        news: object = None
        if snapshot and isinstance(self._log, ClusterFilm):
            news = self._log.add(len(self.curve), snapshot())
        elif snapshot and isinstance(self._log, ErrorLog):
            news = self._log.add(done, snapshot, lambda: self._watch(Progress("Training", done)))
        self._watch(Progress("Training", done, objective, news))


def _as_bytes(images: np.ndarray) -> np.ndarray:
    return np.rint(np.clip(images, 0, 1) * 255).astype(np.uint8)
