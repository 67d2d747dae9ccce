"""k nearest neighbours (Fix and Hodges 1951): the training samples nearest to x vote on its class.

Distance is Euclidean. Since |x - s|^2 = |x|^2 - 2 (x.s - |s|^2 / 2), the nearest sample s has the
largest x.s - |s|^2 / 2, and one matrix product finds that for many x at once. Every sample is
compared. Of two that are equally near the earlier counts, and a tied vote goes to the first class.
"""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.contract import Case, Classifier, Labelled
from digitpad.core.archive import Arrays
from digitpad.core.figures import Evidence, Inside
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, share_out
from digitpad.features.contract import Layout, Learnt

_UNLIKELY = 0.01  # added to each share of the vote, so that no class is impossible
_COMPARED = 1 << 24  # pairs of samples at a time
_CACHED = 1 << 17  # of those, searched at a time
_SHOWN = 10


@dataclass(frozen=True, kw_only=True)
class Knn(Classifier):
    """Keeps every training digit, and lets the few that are nearest to a new one vote.

    With one neighbour it repeats every quirk of the training digits. With very many, the commonest
    shapes outvote the rare ones.
    """

    name = "knn"
    title = "Nearest neighbours"
    objective = "None: it only remembers"
    scored_at_once = 160

    neighbours: int = setting(5, "How many of the nearest digits vote, often called k.", 1, 1000)
    votes: str = setting(
        "equal",
        "Whether votes count equally, or by one over the distance.",
        choices=("equal", "distance"),
    )

    def working_memory(self, samples: int, layout: Layout) -> int:
        return 4 * samples * (layout.width + 4) + 8 * _COMPARED

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        # Far from the origin, rounding would swamp the distances. Pixels start there already.
        origin = data.x.min(axis=0)
        varied = np.flatnonzero(data.x.max(axis=0) > origin)  # the others cannot change a ranking
        samples = np.empty((len(data.y), len(varied) + 1), np.float32)

        def keep(rows: slice) -> None:
            """Each sample s, followed by -|s|^2 / 2."""
            moved = np.subtract(data.x[rows].take(varied, 1), origin[varied], samples[rows, :-1])
            samples[rows, -1] = np.vecdot(moved, moved) / -2

        share_out(keep, blocks(len(samples), 256), lambda: report(0))
        return {"origin": origin, "varied": varied, "samples": samples, "labels": data.y.copy()}

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        labels = learned["labels"]

        def tally(rows: slice) -> np.ndarray:
            nearest = self.nearest(learned, x[rows])
            totals = np.zeros((len(nearest), labels.max() + 1))
            shares = self._shares(learned, x[rows], nearest)
            np.add.at(totals, (np.arange(len(nearest))[:, None], labels[nearest]), shares)
            return np.log(totals + _UNLIKELY)

        return np.concatenate(share_out(tally, blocks(len(x), max(_COMPARED // len(labels), 16))))

    def nearest(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        """(n, neighbours) indices of training samples, the nearest first."""
        samples, moved = learned["samples"], (x - learned["origin"]).take(learned["varied"], 1)
        closeness = np.hstack([moved, np.ones((len(x), 1))], dtype=np.float32) @ samples.T
        nearest = np.empty((len(x), min(self.neighbours, len(samples))), np.intp)
        for rows in blocks(len(x), _CACHED // len(samples)):
            block, each = closeness[rows], np.arange(rows.stop - rows.start)
            for column in nearest[rows].T:  # for a few neighbours, far quicker than sorting
                column[:] = block.argmax(axis=1)
                block[each, column] = -np.inf
        return nearest

    def pictures(self, learned: Arrays) -> list[Learnt]:
        firsts = np.unique(learned["labels"], return_index=True)[1]
        return [Learnt("One of each class's stored digits", _stored(learned, firsts))]

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        nearest = self.nearest(learned, case.x[None])
        shares, shown = self._shares(learned, case.x[None], nearest)[0], nearest[0, :_SHOWN]
        neighbours = _stored(learned, shown)
        distances = np.linalg.norm(neighbours - case.x, axis=1)
        captions = [
            f"{case.names[label]}\n{distance:.3g} away"
            for label, distance in zip(learned["labels"][shown], distances, strict=True)
        ]
        note = "The nearest training digits, each of which votes for its own label."
        if len(shares) > _SHOWN:
            note += f" Another {len(shares) - _SHOWN} vote too."
        images, label = case.draw(neighbours, False), "Share of the vote"
        return [Evidence("Neighbours", images, captions, shares[:_SHOWN], label, ".0%", note=note)]

    def _shares(self, learned: Arrays, x: np.ndarray, nearest: np.ndarray) -> np.ndarray:
        """Each neighbour's share of the vote."""
        if self.votes == "equal":
            return np.full(nearest.shape, 1 / nearest.shape[1])
        distances = [np.linalg.norm(_stored(learned, column) - x, axis=1) for column in nearest.T]
        weights = 1 / np.maximum(np.transpose(distances), 1e-12, dtype=float)
        return weights / weights.sum(axis=1, keepdims=True)


def _stored(learned: Arrays, indices: np.ndarray) -> np.ndarray:
    rows = np.tile(learned["origin"], (len(indices), 1))
    rows[:, learned["varied"]] += learned["samples"][indices, :-1]
    return rows
