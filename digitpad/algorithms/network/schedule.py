"""The course of a network's training: which samples each step sees, its rate, and its curve."""

from collections.abc import Callable, Iterator
from threading import get_ident

import numpy as np

from digitpad.core.archive import Arrays
from digitpad.core.progress import Cancelled, Report, Snapshot

_WARM_UP = 0.03  # of a run
_CURVE_POINTS = 200


def batches(samples: int, size: int, steps: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """The samples of each step, from one shuffle after another."""
    order = np.empty(0, dtype=np.intp)
    for _ in range(steps):
        if len(order) < size:
            order = np.concatenate([order, rng.permutation(samples)])
        yield order[:size]
        order = order[size:]


def rate_share(done: float) -> float:
    """How much of the learning rate to use: a short rise, then a straight fall to nothing."""
    return min((done + 0.002) / _WARM_UP, 1 - done)


class LossCurve:
    """Reports the mean loss of every few steps, with the network as it then stands."""

    def __init__(self, report: Report, steps: int, learned: Callable[[], Arrays]) -> None:
        self._report, self._steps, self._learned = report, steps, learned
        self._losses: list[float] = []
        self.done, self._thread, self._cancelled = 0.0, get_ident(), False

    def tick(self) -> None:
        """Only the fit's own thread may report. Any other stops once that has been cancelled."""
        if self._cancelled:
            raise Cancelled
        if get_ident() == self._thread:
            try:
                self._report(self.done)
            except Cancelled:
                self._cancelled = True
                raise

    def add(self, step: int, loss: float) -> None:
        self._losses.append(loss)
        self.done = (step + 1) / self._steps
        if len(self._losses) >= self._steps / _CURVE_POINTS or self.done == 1:
            mean, self._losses = sum(self._losses) / len(self._losses), []
            self._report(self.done, mean, lambda: Snapshot(learned=self._learned()))
