"""Training one machine for each pair of classes, without ever holding the whole kernel matrix.

Most samples lie far from every boundary and end with no weight. So each round solves a machine on
its working set, the samples near or inside its margin, and then looks at the others for new ones.
The first rounds see only some of each class, which finds the boundaries roughly and cheaply.
"""

from functools import partial
from itertools import combinations

import numpy as np

from digitpad.algorithms.margins.similarity import Kernel, Points
from digitpad.core.progress import Report
from digitpad.core.threads import Tick, blocks, share_out

MOST_WORKING = 2400  # samples in a working set; any others keep their weights for that round

_AT_ONCE = 450  # samples of a class, up to which one round with all of them is quickest
_FIRST_REACH = 200  # otherwise, the most of each class in the first round
_GROWTH = 4
_NEAR = 0.08  # how far outside the margin a sample still joins the working set
_WITNESSES = 10
_MOST_ROUNDS = 200
_SMO_VISITS = 50_000_000  # steps times samples, for one machine in one round
_BLOCK_ROWS = 512
_BLOCK_PRODUCTS = 2_000_000_000
_CURVE_POINTS = 3  # in a round


class Machines:
    """Each list holds an array for each class, with a row for each of its samples.

    Column b of `alphas[a]` holds class a's multipliers in its machine against class b, and the
    same column of `_sums[a]` holds that machine's output before the bias, positive for a.
    """

    def __init__(self, points: list[Points], kernel: Kernel, cost: float, tolerance: float) -> None:
        self._points, self._kernel, self._cost, self._tolerance = points, kernel, cost, tolerance
        classes = len(points)
        self.alphas = [np.zeros((len(own), classes), np.float32) for own in points]
        self.biases = np.zeros((classes, classes), np.float32)
        self._sums = [np.zeros_like(alphas) for alphas in self.alphas]
        self._blocks: dict[int, tuple[np.ndarray, Points, np.ndarray]] = {}

    def train(self, report: Report) -> None:
        reach = largest = max(map(len, self._points))
        while largest > _AT_ONCE and reach > _FIRST_REACH:
            reach = -(-reach // _GROWTH)
        pairs, objective, done = list(combinations(range(len(self._points)), 2)), 0.0, 0.0
        for _ in range(_MOST_ROUNDS):
            tick, unsettled = partial(report, done), []
            for block in blocks(len(pairs), len(pairs) // _CURVE_POINTS + 1):
                results = share_out(partial(self._improve, reach), pairs[block], tick)
                for pair, (gain, settled) in zip(pairs[block], results, strict=True):
                    objective += gain
                    unsettled += [] if settled else [pair]
                report(done, objective)
            self._blocks.clear()
            if not (pairs := unsettled):
                break
            done = done + (1 - done) / 2 if reach >= largest else reach / largest / 2
            reach *= _GROWTH
            self._refresh(pairs, min(reach, largest), tick)

    def _improve(self, reach: int, pair: tuple[int, int]) -> tuple[float, bool]:
        """Solve a machine on its working set. Gives the gain, and whether the machine is final."""
        from digitpad.algorithms.kernels.smo import bias_bounds, optimise_pairs

        a, b = pair
        own, other = self.alphas[a][:reach, b], self.alphas[b][:reach, a]
        weights, cut = np.concatenate([own, -other]), len(own)
        residuals = np.concatenate([1 - self._sums[a][:reach, b], self._sums[b][:reach, a] - 1])
        high = np.zeros_like(weights)
        high[:cut] = self._cost
        low = high - np.float32(self._cost)
        all_seen = len(weights) == len(self.alphas[a]) + len(self.alphas[b])
        least, most = bias_bounds(weights, residuals, low, high)
        if least - most <= 2 * self._tolerance:
            return 0.0, all_seen

        errors = residuals - self.biases[a, b]
        chosen, complete = _working_set(weights, errors, low, high)
        of_a, of_b = chosen[chosen < cut], chosen[chosen >= cut] - cut
        solved, left = weights[chosen], residuals[chosen]
        state = solved, left, low[chosen], high[chosen]
        matrix, steps = self._matrix(a, of_a, b, of_b), _SMO_VISITS // len(chosen)
        converged = optimise_pairs(matrix, *state, self._tolerance, steps)
        own[of_a], other[of_b] = solved[: len(of_a)], -solved[len(of_a) :]
        bias = sum(bias_bounds(*state)) / 2
        self.biases[a, b], self.biases[b, a] = bias, -bias

        gain = float((solved - weights[chosen]) @ (residuals[chosen] + left)) / 2
        # Where no weightless sample near the margin moved far, none further out has reached it.
        drifts = np.abs(left - bias - errors[chosen])[solved == 0]
        still = complete and len(drifts) >= _WITNESSES and drifts.max() < _NEAR
        return gain, all_seen and converged and bool(still or len(chosen) == len(weights))

    def _matrix(self, a: int, of_a: np.ndarray, b: int, of_b: np.ndarray) -> np.ndarray:
        (x_a, within_a), (x_b, within_b) = self._class_block(a, of_a), self._class_block(b, of_b)
        cut, size = len(of_a), len(of_a) + len(of_b)
        matrix, across = np.empty((size, size), np.float32), self._kernel(x_a, x_b)
        matrix[:cut, :cut], matrix[:cut, cut:] = within_a, across
        matrix[cut:, :cut], matrix[cut:, cut:] = across.T, within_b
        return matrix

    def _class_block(self, a: int, chosen: np.ndarray) -> tuple[Points, np.ndarray]:
        """Samples of a class and their kernel, which its machines share when they choose alike."""
        block = self._blocks.get(a)
        if block is None or not np.array_equal(block[0], chosen):
            points = self._points[a][chosen]
            block = chosen, points, self._kernel(points, points)
            if len(chosen) <= _AT_ONCE:
                self._blocks[a] = block
        return block[1:]

    def _refresh(self, pairs: list[tuple[int, int]], reach: int, tick: Tick) -> None:
        """Work out these machines' outputs for the first samples of their classes."""
        wanted = np.zeros(self.biases.shape, dtype=bool)
        wanted[tuple(np.transpose(pairs))] = True
        for a, rivals in enumerate(wanted | wanted.T):
            if rivals.any():
                self._refresh_class(a, np.flatnonzero(rivals), reach, tick)

    def _refresh_class(self, a: int, rivals: np.ndarray, reach: int, tick: Tick) -> None:
        """All of a class's machines share the kernel with its own support vectors."""
        own = np.flatnonzero(self.alphas[a][:, rivals].any(axis=1))
        parts, weights = [self._points[a][own]], [self.alphas[a][own][:, rivals]]
        for b in rivals:
            theirs = np.flatnonzero(self.alphas[b][:, a])
            parts.append(self._points[b][theirs])
            weights.append(-self.alphas[b][theirs, a, None] * (rivals == b))
        vectors, matrix, points = Points.joined(parts), np.concatenate(weights), self._points[a]

        def refresh(rows: slice) -> None:
            self._sums[a][rows, rivals] = self._kernel(points[rows], vectors) @ matrix

        seen, products = min(reach, len(points)), vectors.x.size + 200 * len(vectors) + 1
        size = min(_BLOCK_ROWS, _BLOCK_PRODUCTS // products, (seen + 1) // 2)
        share_out(refresh, blocks(seen, size), tick)


def _working_set(
    weights: np.ndarray, errors: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, bool]:
    """The samples whose weights are likely to move, in order, and whether all of those fitted."""
    if not weights.any():
        return np.arange(len(weights)), True
    urges = np.where(weights < high, errors, -np.inf), np.where(weights > low, -errors, -np.inf)
    rising, falling = (urge > min(urge.max(), 0) - _NEAR for urge in urges)
    chosen = np.flatnonzero(rising | falling)
    if len(chosen) <= MOST_WORKING:
        return chosen, True
    return np.union1d(*(np.argsort(urge)[-MOST_WORKING // 2 :] for urge in urges)), False
