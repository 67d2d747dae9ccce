"""Each sample's nearest centre, kept up to date without measuring those that cannot have changed.

By the triangle inequality, a sample's lead of one centre over another shrinks by no more than the
two centres move (Elkan, 2003). So a sample is measured again only once a lead may be used up.
"""

import numpy as np

from digitpad.algorithms.centres.points import Points
from digitpad.core.threads import share_out

_MANY = 3000  # moved samples, which are worth sharing between threads


class Partition:
    def __init__(self, points: Points, centres: np.ndarray, manhattan: bool = False) -> None:
        from digitpad.algorithms.compiled import centres as kernels

        self._kernels, self._manhattan = kernels, manhattan
        self.points, self.centres = points, centres
        self.labels = np.zeros(len(points), np.intp)
        self._travelled = np.zeros(len(centres), np.float32)  # by each centre, since the start
        # Each lead when it was measured, plus how far its two centres had travelled by then.
        self._blocks = [
            (np.empty((len(centres), len(labels)), np.float32), labels, block.start)
            for block in points.blocks(len(centres))
            for labels in [self.labels[block]]
        ]
        self._forget_margins()
        self._sums = np.zeros(centres.shape)
        self._summed = np.full(len(points), -1)  # the labels that `_sums` stands for
        self._unsummed = len(points)
        self.assign(centres)

    def distances(self, rows: np.ndarray, centres: np.ndarray) -> np.ndarray:
        if self._manhattan:
            return self._kernels.manhattan(self.points.x, rows, centres)
        return self._kernels.euclidean(self.points.x, self.points.norms, rows, centres)

    def assign(self, centres: np.ndarray) -> int:
        """Give every sample to the nearest of these centres, and say how many moved."""
        self._kernels.travel(self.centres, centres, self._manhattan, self._travelled)
        self.centres = centres
        moved = sum(share_out(self._assign_block, self._blocks, self.points.tick))
        self._unsummed += moved
        return moved

    def _assign_block(self, block: tuple[np.ndarray, np.ndarray, int]) -> int:
        margins, labels, first = block
        rows = self._kernels.doubtful(margins, labels, self._travelled, first)
        distances = self.distances(rows, self.centres)
        return self._kernels.settle(distances, rows, margins, labels, self._travelled, first)

    def _forget_margins(self) -> None:
        for margins, _, _ in self._blocks:
            margins.fill(-np.inf)

    def fill_empty_clusters(self) -> None:
        """Count `sizes`, giving an empty cluster the farthest sample that can be spared."""
        self.sizes = np.bincount(self.labels, minlength=len(self.centres))
        if np.count_nonzero(self.sizes) == len(self.sizes):
            return
        rows, labels = self.points.rows, self.labels
        nearest = self.points.in_blocks(
            lambda block: self.distances(rows[block], self.centres).min(axis=0), len(self.centres)
        )
        farthest_first = iter(np.argsort(-np.concatenate(nearest), kind="stable"))
        for empty in np.flatnonzero(self.sizes == 0):
            row = next(row for row in farthest_first if self.sizes[labels[row]] > 1)
            self.sizes[labels[row]] -= 1
            labels[row], self.sizes[empty] = empty, 1
        self._forget_margins()

    def members(self) -> list[np.ndarray]:
        """The rows of each cluster."""
        order = np.argsort(self.labels.astype(np.int16), kind="stable")
        stops = np.bincount(self.labels, minlength=len(self.centres)).cumsum().tolist()
        return [order[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]

    def means(self) -> tuple[np.ndarray, float]:
        """Each cluster's mean, and the sum of squared distances from the samples to theirs.

        They come from running sums, which only the samples that moved are added to.
        """
        x, transfer, sums = self.points.x, self._kernels.transfer, self._sums
        if self._unsummed < _MANY:
            transfer(x, self._summed, self.labels, sums)
        else:
            sums += self.points.summed(
                lambda b: [transfer(x[b], self._summed[b], self.labels[b], np.zeros_like(sums))], 1
            )[0]
        self._unsummed = 0
        means, explained = self._kernels.averages(sums, self.sizes)
        return means, max(self.points.sum_of_squares - explained, 0)
