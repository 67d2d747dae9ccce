"""Each sample's nearest centre, kept up to date without measuring those that cannot have changed.

By the triangle inequality, a sample's lead of one centre over another shrinks by no more than the
two centres move (Elkan, 2003). So a sample is measured again only once a lead may be used up.
"""

import numpy as np

from digitpad.algorithms.centres.points import Points
from digitpad.core.threads import share_out


class Partition:
    def __init__(self, points: Points, centres: np.ndarray, manhattan: bool = False) -> None:
        from digitpad.algorithms.kernels import centres as kernels

        self._kernels, self._manhattan = kernels, manhattan
        self.points, self.centres = points, centres
        self.labels = np.zeros(len(points), np.intp)
        self._travelled = np.zeros(len(centres), np.float32)  # by each centre, since the start
        # Each lead when it was measured, plus how far its two centres had travelled by then.
        self._margins = np.full((len(points), len(centres)), -np.inf, np.float32)
        self._blocks = points.blocks(len(centres))
        self._sums = np.zeros(centres.shape)
        self._summed = np.full(len(points), -1)  # the labels that `_sums` stands for
        self.assign(centres)

    def distances(self, rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
        if self._manhattan:
            return self._kernels.manhattan(self.points.x, rows, centres)
        return self._kernels.euclidean(self.points.x, self.points.norms, rows, centres)

    def assign(self, centres: np.ndarray) -> None:
        """Give every sample to the nearest of these centres."""
        moves = centres - self.centres
        lengths = np.abs(moves).sum(axis=1) if self._manhattan else np.sqrt(np.vecdot(moves, moves))
        self._travelled += lengths
        self.centres, state = centres, (self._margins, self.labels, self._travelled)

        def assign_block(block: slice) -> None:
            rows = self._kernels.doubtful(*state, block.start, block.stop)
            self._kernels.settle(self.distances(rows, centres), rows, *state)

        share_out(assign_block, self._blocks, self.points.tick)
        self.sizes = np.bincount(self.labels, minlength=len(centres))

    def fill_empty_clusters(self) -> None:
        """Give each one the sample that is farthest from its centre, and can be spared."""
        if self.sizes.all():
            return
        rows, labels = self.points.rows, self.labels
        nearest = self.points.in_blocks(
            lambda block: self.distances(rows[block], self.centres).min(axis=0), len(self.centres)
        )
        farthest_first = iter(np.argsort(-np.concatenate(nearest), kind="stable"))
        for empty in np.flatnonzero(self.sizes == 0):
            row = next(row for row in farthest_first if self.sizes[labels[row]] > 1)
            self.sizes[labels[row]] -= 1
            labels[row], self.sizes[empty], self._margins[row] = empty, 1, -np.inf

    def members(self) -> list[np.ndarray]:
        """The rows of each cluster."""
        order = np.argsort(self.labels.astype(np.int16), kind="stable")
        stops = self.sizes.cumsum().tolist()
        return [order[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]

    def means(self) -> np.ndarray:
        """Of each cluster, from running sums that only the samples that moved are added to."""
        moved = (self.labels != self._summed).nonzero()[0]

        def change(block: slice) -> np.ndarray:
            x, nothing = self.points.x, np.zeros(self._sums.shape)
            return self._kernels.transfers(x, moved[block], self._summed, self.labels, nothing)

        for part in share_out(change, self.points.blocks(1, len(moved)), self.points.tick):
            self._sums += part
        self._summed[moved] = self.labels[moved]
        return self._sums / self.sizes[:, None]
