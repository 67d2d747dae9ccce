"""Support vector machines, one for each pair of classes (Hsu and Lin 2002).

A machine's output is f(x) = sum_i w_i k(x_i, x) + b, where the kernel k says how alike two samples
are. Each training sample has a target t_i, 1 or -1 for the two classes, and a weight w_i = a_i t_i.
The widest margin comes from the multipliers a_i that maximise the dual

    sum_i a_i - sum_ij w_i w_j k(x_i, x_j) / 2,  where 0 <= a_i <= cost and sum_i w_i = 0.

Its slope for w_i is the residual r_i = t_i - sum_j w_j k(x_j, x_i). So the dual gains whenever
weight can move from a sample with a low residual to one with a high residual, and when no such pair
is left it is at its maximum: these are the Karush-Kuhn-Tucker conditions. Most samples then have no
weight. The others are the support vectors, and the bias b is the residual of those on the margin.

Sequential minimal optimisation (SMO, Platt 1998) makes the best such move again and again. As the
whole kernel matrix would not fit in memory, it works on one working set at a time (Joachims 1999).
"""

from dataclasses import dataclass
from functools import partial
from itertools import combinations, compress, pairwise
from math import comb

import numpy as np

from digitpad.algorithms.contract import Case, Classifier, Labelled
from digitpad.algorithms.margins.kernels import CACHED_FLOATS, Kernel, KernelCache, Points
from digitpad.algorithms.moments import shuffled_classes, total_variance
from digitpad.core.archive import Arrays
from digitpad.core.figures import Evidence, Inside
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, share_out
from digitpad.features.contract import Layout, Learnt

_SIDE_BY_SIDE = 4  # machines in training at once
_NEAR = 0.05  # how far on the right side of its condition a sample still joins the working set
_SMO_VISITS = 30_000_000  # steps times samples in a round, so that a cancel need not wait
_ROUND_PRODUCTS = 2_000_000_000  # and likewise, multiplications for new rows of the kernel
_SMALL = 450  # samples: so few are quicker to take all at once
_MOST_ROUNDS = 20_000
_LOG_ODDS = 4.0  # for each unit of a machine's output, until the model is calibrated
_SCORED_FLOATS = 1 << 22
_SHOWN_VECTORS = 4  # of each class


class Machine:
    """The machine for two classes, while it trains. The first `first` points have the target 1."""

    def __init__(self, points: Points, first: int, kernel: Kernel, cost: float) -> None:
        count = len(points)
        self.residuals = np.where(np.arange(count) < first, np.float32(1), np.float32(-1))
        self.low = np.minimum(cost * self.residuals, 0)  # the bounds of each weight
        self.high = np.maximum(cost * self.residuals, 0)
        self.weights, self.bias, self.dual = np.zeros(count, np.float32), 0.0, 0.0
        self._cache, self._rounds = KernelCache(kernel, points), 0
        affordable = _ROUND_PRODUCTS // (2 * points.x.size) + 1
        wanted = count if count <= _SMALL else min(28 + count // 200, 128)
        self._newcomers = min(wanted, affordable)  # of each kind, in a round

    def improve(self, tolerance: float) -> bool:
        """One round: choose a working set, and solve it by SMO. False once the machine is final."""
        from digitpad.algorithms.compiled.smo import optimise_pairs

        weights, residuals, cache = self.weights, self.residuals, self._cache
        # How far each sample breaks its condition, by wanting more weight or by wanting less.
        rising = np.where(weights < self.high, residuals - self.bias, -np.inf)
        falling = np.where(weights > self.low, self.bias - residuals, -np.inf)
        gap = rising.max() + falling.max()
        self._rounds += 1
        if gap <= tolerance or self._rounds > _MOST_ROUNDS:
            self.bias += float(rising.max() - falling.max()) / 2
            return False

        # The working set: the worst offenders of each kind, and those seen before that may move.
        # A kind with no offender still sends its nearest, since weight must come from somewhere.
        rising += max(-rising.max(), 0)
        falling += max(-falling.max(), 0)
        violations = np.maximum(rising, falling)
        worst = [_highest(each, self._newcomers, cache.held) for each in (rising, falling)]
        cache.admit(np.union1d(*worst), violations)
        slots = np.flatnonzero(violations[cache.held] > -_NEAR)
        working = cache.held[slots]

        solved, left = weights[working], residuals[working]
        matrix = cache.rows.take(slots[:, None] * len(weights) + working)  # k(working, working)
        bounds = self.low[working], self.high[working]
        self.bias = optimise_pairs(
            matrix, solved, left, *bounds, tolerance / 2, _SMO_VISITS // len(working)
        )

        # What moved changes every sample's residual, and so may make new offenders.
        moves = np.zeros(len(cache.held), np.float32)
        moves[slots] = solved - weights[working]
        self.dual += float(moves[slots] @ (residuals[working] + left)) / 2
        weights[working] = solved
        residuals -= moves @ cache.rows
        return bool(moves.any())  # if not, rounding hides any further gain


@dataclass(frozen=True, kw_only=True)
class Svm(Classifier):
    """For each pair of digits, finds the boundary that parts them by the widest gap, and keeps
    only the hard examples that touch it: the support vectors.

    A new digit is judged by how like those it is. The kernel says what "like" means.
    """

    name = "svm"
    title = "Support vector machine"
    objective = "Dual objective, summed over the pairs"

    kernel: str = setting(
        "rbf",
        "How the likeness of two digits is measured.",
        choices=("rbf", "polynomial", "linear"),
    )
    cost: float = setting(10.0, "The price of a digit inside the gap, often called C.", 1e-3, 1e4)
    gamma: float = setting(
        1.0, "How fast likeness falls with distance, relative to the data's spread.", 1e-3, 100.0
    )
    degree: int = setting(3, "The power of the polynomial kernel.", 1, 6)
    tolerance: float = setting(0.01, "How far a digit may be from where it belongs.", 1e-4, 0.5)

    def working_memory(self, samples: int, layout: Layout) -> int:
        caches = _SIDE_BY_SIDE * min(samples**2, CACHED_FLOATS)
        return samples * (8 * layout.width + 200) + 4 * caches

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        report(0)
        centre, kernel = data.x.mean(axis=0), Kernel(self.kernel, self.degree)
        scale = np.array((2 * self.gamma / total_variance(data.x)) ** 0.5, np.float32)
        members = shuffled_classes(data, rng)
        # Column b holds each sample's multiplier in the machine of its own class against class b.
        alphas = np.zeros((len(data.y), data.classes), np.float32)
        biases, duals = np.zeros((2, data.classes, data.classes), np.float32)
        machines: dict[tuple[int, int], Machine] = {}

        def advance(pair: tuple[int, int]) -> bool:
            a, b = pair
            if pair not in machines:
                both = np.concatenate([members[a], members[b]])
                points = Points.placed(data.x[both], centre, scale)
                machines[pair] = Machine(points, len(members[a]), kernel, self.cost)
            machine = machines[pair]
            if machine.improve(self.tolerance):
                duals[pair] = machine.dual
                return True
            own, other = np.split(np.abs(machines.pop(pair).weights), [len(members[a])])
            alphas[members[a], b], alphas[members[b], a] = own, other
            biases[a, b], biases[b, a] = machine.bias, -machine.bias
            return False

        waiting = list(combinations(range(data.classes), 2))
        while waiting:
            done, turn = 1 - len(waiting) / comb(data.classes, 2), waiting[:_SIDE_BY_SIDE]
            unfinished = share_out(advance, turn, partial(report, done))
            waiting[: len(turn)] = compress(turn, unfinished)
            report(done, float(duals.sum()))

        support = [own[alphas[own].any(axis=1)] for own in members]
        vectors = Points.placed(data.x[np.concatenate(support)], centre, scale)
        return {
            "centre": centre,
            "scale": scale,
            "vectors": vectors.x,
            "halves": vectors.halves,
            "starts": np.cumsum([0, *map(len, support)]),
            "alphas": alphas[np.concatenate(support)],
            "biases": biases,
        }

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        def coupled(rows: slice) -> np.ndarray:
            """As Price and others do: 1 / p(a) sums the odds of every class against a."""
            log_odds = -_LOG_ODDS * self.outputs(learned, x[rows])
            return -np.log(np.exp(log_odds.clip(-60, 60)).sum(axis=2))

        floats = len(learned["vectors"]) + learned["biases"].size
        return np.concatenate(share_out(coupled, blocks(len(x), _SCORED_FLOATS // floats)))

    def outputs(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        """(n, classes, classes): each machine's output, positive for the first of its classes."""
        likeness = self._likeness(learned, x)
        pulls = np.stack([likeness[:, own] @ learned["alphas"][own] for own in _owned(learned)], 1)
        return pulls - pulls.swapaxes(1, 2) + learned["biases"]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        vectors, alphas, owned = learned["vectors"], learned["alphas"], _owned(learned)
        weights = alphas.sum(axis=1)
        hardest = vectors[[own.start + weights[own].argmax() for own in owned]]
        # Each vector speaks for its own class, and against every class that it is parted from.
        votes = -alphas
        for index, own in enumerate(owned):
            votes[own, index] = weights[own]
        return [
            Learnt("For and against", votes.T @ vectors, signed=True),
            Learnt("Support vectors", hardest / learned["scale"] + learned["centre"]),
        ]

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        likeness, owned = self._likeness(learned, case.x[None])[0], _owned(learned)
        answer, rival = case.best(2)
        shown, terms, captions = [], [], []
        for own, other, sign in ((answer, rival, 1), (rival, answer, -1)):
            pulls = learned["alphas"][owned[own], other] * likeness[owned[own]]
            strongest = np.argsort(-np.abs(pulls), kind="stable")[:_SHOWN_VECTORS]
            strongest = strongest[pulls[strongest] != 0]
            shown += (owned[own].start + strongest).tolist()
            terms += (sign * pulls[strongest]).tolist()
            captions += [case.names[own]] * len(strongest)
        images = case.draw(learned["vectors"][shown] / learned["scale"] + learned["centre"], False)
        label = f"Pull for {case.names[answer]} over {case.names[rival]}"
        note = (
            "The training digits that pull hardest, each by its weight times its likeness to this."
        )
        return [Evidence("Support vectors", images, captions, terms, label, "+.2f", note=note)]

    def _likeness(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        points = Points.placed(x, learned["centre"], learned["scale"])
        return Kernel(self.kernel, self.degree)(
            points, Points(learned["vectors"], learned["halves"])
        )


def _highest(violations: np.ndarray, count: int, held: np.ndarray) -> np.ndarray:
    """The samples with the largest violations, of those that are near and not yet held."""
    near = violations > -_NEAR
    near[held] = False
    candidates = np.flatnonzero(near)
    return candidates[np.argsort(-violations[candidates], kind="stable")[:count]]


def _owned(learned: Arrays) -> list[slice]:
    """Where each class's support vectors are."""
    return [slice(*ends) for ends in pairwise(learned["starts"].tolist())]
