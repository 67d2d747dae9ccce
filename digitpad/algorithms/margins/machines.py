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

MOST_WORKING = 12_000  # samples in a working set; any others keep their weights for that round

_QUICK = 1600  # samples in a working set that is solved too soon to need a tick
_AT_ONCE = 450  # samples of a class, up to which one round with all of them is quickest
_FIRST_REACH = 200  # otherwise, the most of each class in the first round
_GROWTH = 4
_NEAR = 0.08  # how far outside the margin a sample still joins the working set
_WITNESSES = 10
_STALLED = 0.02  # times the tolerance: the share of its objective that a machine must still gain
_MOST_ROUNDS = 200
_SMO_VISITS = 30_000_000  # steps times samples, between two ticks
_SMO_SLICES = 200  # of that length, for one machine in one round
_BLOCK_ROWS = 512
_BLOCK_PRODUCTS = 2_000_000_000
_CURVE_POINTS = 3  # in a round


class Machines:
    """Each list holds an array for each class, with a row for each of its samples.

    Column b of `alphas[a]` holds class a's multipliers in its machine against class b, and the
    same column of `_sums[a]` holds that machine's output before the bias, positive for a.
    """

    def __init__(self, points: list[Points], kernel: Kernel, cost: float, tolerance: float) -> None:
        from digitpad.algorithms.compiled import smo

        self._smo = smo
        self._points, self._kernel, self._cost, self._tolerance = points, kernel, cost, tolerance
        classes = len(points)
        self.alphas = [np.zeros((len(own), classes), np.float32) for own in points]
        self.biases = np.zeros((classes, classes), np.float32)
        self._sums = [np.zeros_like(alphas) for alphas in self.alphas]
        self._summed = [np.zeros_like(alphas) for alphas in self.alphas]  # the alphas in the sums
        self._objectives = np.zeros((classes, classes))
        self._blocks: dict[int, tuple[np.ndarray, Points, np.ndarray]] = {}

    def train(self, report: Report) -> None:
        reach = largest = max(map(len, self._points))
        while largest > _AT_ONCE and reach > _FIRST_REACH:
            reach = -(-reach // _GROWTH)
        pairs, done = list(combinations(range(len(self._points)), 2)), 0.0
        for _ in range(_MOST_ROUNDS):
            tick, final = partial(report, done), []
            for block in blocks(len(pairs), len(pairs) // _CURVE_POINTS + 1):
                quick = share_out(partial(self._improve, reach, None), pairs[block], tick)
                for pair, result in zip(pairs[block], quick, strict=True):
                    final.append(self._improve(reach, tick, pair) if result is None else result)
                report(done, self._objectives.sum())
            self._blocks.clear()
            pairs = [pair for pair, is_final in zip(pairs, final, strict=True) if not is_final]
            if not pairs:
                break
            if reach < largest:  # the newcomers have no sums to add to
                done, reach = reach / largest / 2, reach * _GROWTH
                for array in self._sums + self._summed:
                    array.fill(0)
            else:
                done += (1 - done) / 3
            self._refresh(pairs, reach, tick)

    def _improve(self, reach: int, tick: Tick | None, pair: tuple[int, int]) -> bool | None:
        """Solve a machine on its working set, and say whether it is now final.

        Only the fit's own thread can tick. Any other answers None to work that would hold up a
        cancel.
        """
        a, b = pair
        own, other = self.alphas[a][:reach, b], self.alphas[b][:reach, a]
        weights, cut = np.concatenate([own, -other]), len(own)
        residuals = np.concatenate([1 - self._sums[a][:reach, b], self._sums[b][:reach, a] - 1])
        high = np.zeros_like(weights)
        high[:cut] = self._cost
        low = high - np.float32(self._cost)
        all_seen = len(weights) == len(self.alphas[a]) + len(self.alphas[b])
        least, most = self._smo.bias_bounds(weights, residuals, low, high)
        if least - most <= 2 * self._tolerance:
            return all_seen

        errors = residuals - self.biases[a, b]
        chosen, complete = _working_set(weights, errors, low, high)
        if tick is None and len(chosen) > _QUICK:
            return None
        of_a, of_b = chosen[chosen < cut], chosen[chosen >= cut] - cut
        solved, left = weights[chosen], residuals[chosen]
        state = solved, left, low[chosen], high[chosen]
        matrix, steps = self._matrix(a, of_a, b, of_b, tick), _SMO_VISITS // len(chosen)
        for _ in range(_SMO_SLICES):
            if self._smo.optimise_pairs(matrix, *state, self._tolerance, steps):
                break
            if tick is None:
                return None
            tick()
        else:
            complete = False
        own[of_a], other[of_b] = solved[: len(of_a)], -solved[len(of_a) :]
        bias = sum(self._smo.bias_bounds(*state)) / 2
        self.biases[a, b], self.biases[b, a] = bias, -bias

        gain = float((solved - weights[chosen]) @ (residuals[chosen] + left)) / 2
        self._objectives[a, b] += gain
        if not complete:  # such rounds close in slowly, long after it matters
            return all_seen and gain < _STALLED * self._tolerance * self._objectives[a, b]
        # Where no weightless sample near the margin moved far, none further out has reached it.
        drifts = np.abs(left - bias - errors[chosen])[solved == 0]
        still = len(drifts) >= _WITNESSES and drifts.max() < _NEAR
        return all_seen and bool(still or len(chosen) == len(weights))

    def _matrix(
        self, a: int, of_a: np.ndarray, b: int, of_b: np.ndarray, tick: Tick | None
    ) -> np.ndarray:
        """The kernel of a working set. It is symmetric, so each pair is worked out once."""
        cut, size = len(of_a), len(of_a) + len(of_b)
        matrix = np.empty((size, size), np.float32)
        if tick is None:
            x_a, matrix[:cut, :cut] = self._class_block(a, of_a)
            x_b, matrix[cut:, cut:] = self._class_block(b, of_b)
            across = self._kernel(x_a, x_b)
            matrix[:cut, cut:], matrix[cut:, :cut] = across, across.T
            return matrix
        points = Points.joined([self._points[a][of_a], self._points[b][of_b]])

        def fill(rows: slice) -> None:
            strip = self._kernel(points[rows], points[: rows.stop])
            matrix[rows, : rows.stop], matrix[: rows.stop, rows] = strip, strip.T

        share_out(fill, blocks(size, min(_block_rows(points), size // 8))[::-1], tick)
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
        """Bring these machines' sums up to date for the first samples of their classes."""
        wanted = np.zeros(self.biases.shape, dtype=bool)
        wanted[tuple(np.transpose(pairs))] = True
        changes = [now - then for now, then in zip(self.alphas, self._summed, strict=True)]
        for a, rivals in enumerate(wanted | wanted.T):
            if rivals.any():
                self._add_to_sums(a, np.flatnonzero(rivals), changes, reach, tick)
        self._summed = [alphas.copy() for alphas in self.alphas]

    def _add_to_sums(
        self, a: int, rivals: np.ndarray, changes: list[np.ndarray], reach: int, tick: Tick
    ) -> None:
        """All of a class's machines share the kernel with its own support vectors."""
        own = np.flatnonzero(changes[a][:, rivals].any(axis=1))
        parts, weights = [self._points[a][own]], [changes[a][own][:, rivals]]
        for b in rivals:
            theirs = np.flatnonzero(changes[b][:, a])
            parts.append(self._points[b][theirs])
            weights.append(-changes[b][theirs, a, None] * (rivals == b))
        vectors, matrix, points = Points.joined(parts), np.concatenate(weights), self._points[a]

        def add(rows: slice) -> None:
            self._sums[a][rows, rivals] += self._kernel(points[rows], vectors) @ matrix

        seen = min(reach, len(points))
        share_out(add, blocks(seen, min(_block_rows(vectors), (seen + 1) // 2)), tick)


def _block_rows(against: Points) -> int:
    """How many samples may be compared with these between two ticks."""
    return min(_BLOCK_ROWS, _BLOCK_PRODUCTS // (against.x.size + 200 * len(against) + 1))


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
