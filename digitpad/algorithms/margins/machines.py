"""Training one machine for each pair of classes, without ever holding the whole kernel matrix.

Most samples lie far from every boundary and end with no weight. So each round solves a machine on
its working set, the samples on or inside its margin, and then looks at the others for new ones.
The first rounds see only some of each class, which finds the boundaries roughly and cheaply.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from digitpad.algorithms.margins.similarity import Kernel, squared_lengths
from digitpad.core.progress import Report
from digitpad.core.threads import blocks

MOST_WORKING = 3072  # samples in a working set; any others keep their weights for that round

_FIRST_REACH = 256  # samples of each class in the first round
_GROWTH = 3
_NEAR = 0.15  # how far outside the margin a sample still joins the working set
_MOST_ROUNDS = 200
_BLOCK_PRODUCTS = 1_000_000_000  # multiplications between two reports
_SMO_VISITS = 20_000_000  # samples visited between two reports


class Machines:
    """Each list holds an array for each class, with a row for each of its samples.

    Column b of `alphas[a]` holds class a's multipliers in its machine against class b, and the
    same column of `sums[a]` holds that machine's output before the bias, positive for a.
    """

    def __init__(self, x: list[np.ndarray], kernel: Kernel, cost: float, tolerance: float) -> None:
        self.x, self._kernel, self._cost, self._tolerance = x, kernel, cost, tolerance
        classes = len(x)
        self.alphas = [np.zeros((len(own), classes), np.float32) for own in x]
        self.biases = np.zeros((classes, classes), np.float32)
        self._sums = [np.zeros((min(len(own), _FIRST_REACH), classes), np.float32) for own in x]
        self._within: dict[int, tuple[np.ndarray, np.ndarray, np.ndarray]] = {}
        self._gain = 0.0
        self._tick: Callable[[], None] = lambda: None

    def train(self, report: Report) -> None:
        pairs, largest = list(combinations(range(len(self.x)), 2)), max(map(len, self.x))
        reach, done = _FIRST_REACH, 0.0
        self._tick = lambda: report(done)
        for _ in range(_MOST_ROUNDS):
            moved = np.zeros(self.biases.shape, dtype=bool)
            for index, (a, b) in enumerate(pairs):
                moved[a, b] = moved[b, a] = self._improve(a, b)
                if moved[a, b] and index % (len(pairs) // 15 + 1) == 0:
                    report(done, self._gain)
            if largest <= _FIRST_REACH or (reach >= largest and not moved.any()):
                break
            done = done + (1 - done) / 2 if reach >= largest else reach / largest / 2
            reach = min(reach * _GROWTH, largest)
            for a in range(len(self.x)):
                self._refresh(a, reach, moved[a])
        report(1.0, self._gain)

    def _improve(self, a: int, b: int) -> bool:
        """Solve one machine on its working set, unless it is already optimal for all samples."""
        from digitpad.algorithms.kernels.smo import optimise_pairs

        self._tick()
        seen_a, seen_b = len(self._sums[a]), len(self._sums[b])
        weights = np.concatenate([self.alphas[a][:seen_a, b], -self.alphas[b][:seen_b, a]])
        residuals = np.concatenate([1 - self._sums[a][:, b], self._sums[b][:, a] - 1])
        high = np.zeros_like(weights)
        high[:seen_a] = self._cost
        low = high - np.float32(self._cost)
        top, bottom = _bias_bounds(weights, residuals, low, high)
        if top - bottom <= 2 * self._tolerance:
            self._set_bias(a, b, (top + bottom) / 2)
            return False
        chosen = _working_set(weights, residuals - self.biases[a, b], low, high)
        of_a, of_b = chosen[chosen < seen_a], chosen[chosen >= seen_a] - seen_a
        matrix = self._matrix(a, of_a, b, of_b)
        before, pull = weights[chosen], residuals[chosen]
        state = before.copy(), pull.copy(), low[chosen], high[chosen]
        steps = _SMO_VISITS // len(chosen)
        for _ in range(100):
            if optimise_pairs(matrix, *state, self._tolerance, steps):
                break
            self._tick()
        after = state[0]
        self._gain += float((after - before) @ (pull + state[1])) / 2
        self.alphas[a][of_a, b], self.alphas[b][of_b, a] = after[: len(of_a)], -after[len(of_a) :]
        self._set_bias(a, b, sum(_bias_bounds(*state)) / 2)
        return bool((after != before).any())

    def _set_bias(self, a: int, b: int, bias: float) -> None:
        self.biases[a, b], self.biases[b, a] = bias, -bias

    def _matrix(self, a: int, of_a: np.ndarray, b: int, of_b: np.ndarray) -> np.ndarray:
        (x_a, within_a), (x_b, within_b) = self._class_block(a, of_a), self._class_block(b, of_b)
        cut, size = len(of_a), len(of_a) + len(of_b)
        matrix, across = np.empty((size, size), np.float32), self._kernel(x_a, x_b)
        self._tick()
        matrix[:cut, :cut], matrix[:cut, cut:] = within_a, across
        matrix[cut:, :cut], matrix[cut:, cut:] = across.T, within_b
        return matrix

    def _class_block(self, a: int, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Samples of a class and their kernel, which its machines share while they choose alike."""
        if a not in self._within or not np.array_equal(self._within[a][0], chosen):
            x = self.x[a][chosen]
            self._within[a] = chosen, x, self._kernel(x, x)
            self._tick()
        return self._within[a][1:]

    def _refresh(self, a: int, reach: int, moved: np.ndarray) -> None:
        """Bring the outputs for a class's first samples up to date with the machines that moved."""
        self._within.clear()
        x = self.x[a][:reach]
        if len(x) > len(self._sums[a]):
            self._sums[a], moved = np.zeros_like(self.alphas[a][:reach]), np.ones_like(moved)
        rivals = np.flatnonzero(moved)
        if not len(rivals):
            return
        own = np.flatnonzero(self.alphas[a][:, rivals].any(axis=1))
        theirs = [np.flatnonzero(self.alphas[b][:, a]) for b in rivals]
        vectors = np.concatenate(
            [self.x[a][own], *map(lambda b, rows: self.x[b][rows], rivals, theirs)]
        )
        weights, start = np.zeros((len(vectors), len(rivals)), np.float32), len(own)
        weights[:start] = self.alphas[a][own][:, rivals]
        for column, (b, rows) in enumerate(zip(rivals, theirs, strict=True)):
            weights[start : start + len(rows), column] = -self.alphas[b][rows, a]
            start += len(rows)
        lengths = squared_lengths(vectors)
        for block in blocks(len(x), _BLOCK_PRODUCTS // (len(vectors) * (x.shape[1] + 200) + 1)):
            self._sums[a][block, rivals] = self._kernel(x[block], vectors, lengths) @ weights
            self._tick()


def _bias_bounds(
    weights: np.ndarray, residuals: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[float, float]:
    """The least and the most that the bias may be. At the optimum they do not conflict."""
    rising, falling = residuals[weights < high], residuals[weights > low]
    least = rising.max() if len(rising) else falling.min()
    return float(least), float(falling.min() if len(falling) else least)


def _working_set(
    weights: np.ndarray, errors: np.ndarray, low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    """The samples whose weights are most likely to move, in order."""
    if not weights.any():
        return np.arange(len(weights))
    urges = np.where(weights < high, errors, -np.inf), np.where(weights > low, -errors, -np.inf)
    chosen = np.flatnonzero(np.maximum(*urges) > -_NEAR)
    if len(chosen) <= MOST_WORKING:
        return chosen
    return np.union1d(*(np.argsort(urge)[-MOST_WORKING // 2 :] for urge in urges))
