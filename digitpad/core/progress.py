"""How long work talks to whoever waits for it, knowing nothing of threads or terminals."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from digitpad.core.archive import Arrays


class Cancelled(Exception):
    """Raised out of a report or a watcher when the user cancels."""


@dataclass(frozen=True)
class Snapshot:
    """An algorithm's state part-way through a fit. The arrays are read before `report` returns."""

    assignment: np.ndarray | None = None  # (n,) each training sample's cluster
    prototypes: np.ndarray | None = None  # (clusters, features), where there is no assignment
    # What a classifier's `fit` would return if it stopped now. The listener scores it on training
    # and validation samples, so the algorithm itself never sees a held-out label.
    learned: Arrays | None = None


class Report(Protocol):
    """A fit's only channel out. It raises on cancel and blocks while paused.

    Call it at least every 100 ms. `done` runs from 0 to 1, an `objective` adds a point to the
    curve, and `snapshot` is called only if somebody is looking.
    """

    def __call__(
        self,
        done: float,
        objective: float | None = None,
        snapshot: Callable[[], Snapshot] | None = None,
    ) -> None: ...


def silent(
    done: float, objective: float | None = None, snapshot: Callable[[], Snapshot] | None = None
) -> None:
    """The report that nobody listens to."""


@dataclass(frozen=True)
class Progress:
    """News of a job: training, comparing, reading a folder or downloading."""

    stage: str
    done: float
    objective: float | None = None
    partial: object = None  # a result so far, which the job never touches again


Watch = Callable[[Progress], None]
"""Every job takes one as `watch`. Like a report, it raises on cancel and blocks while paused."""


def unwatched(progress: Progress) -> None:
    """The watcher that does nothing."""


def stage_report(watch: Watch, stage: str) -> Report:
    """A report that passes on only how far a stage has come."""
    return lambda done, objective=None, snapshot=None: watch(Progress(stage, done))
