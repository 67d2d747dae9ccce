"""The assignment step: each sample's nearest centre.

A sample is nearer to its own centre than to each other by some lead. By the triangle inequality, a
lead shrinks by no more than the two centres move (Elkan, 2003). So a sample is measured again only
once a lead may be used up, and the result is that of measuring them all.
"""

import numpy as np

from digitpad.algorithms.centres.points import Points


class NearestCentre:
    """Call it with the centres of each step of one run."""

    def __init__(self, points: Points, clusters: int, manhattan: bool = False) -> None:
        from digitpad.algorithms.compiled import centres as loops

        self._loops, self._points, self._manhattan = loops, points, manhattan
        self._centres = np.zeros((clusters, points.x.shape[1]), np.float32)
        self._assignment = np.zeros(len(points), np.intp)
        self._leads = np.full((clusters, len(points)), -np.inf, np.float32)

    def __call__(self, centres: np.ndarray) -> np.ndarray:
        moves = np.linalg.norm(centres - self._centres, 1 if self._manhattan else 2, axis=1)
        self._centres, assignment = centres, self._assignment

        def assign(block: slice) -> None:
            rows = self._loops.in_doubt(self._leads, assignment, moves, block.start, block.stop)
            self._loops.assign(self._distances(rows), rows, self._leads, assignment)

        self._points.in_blocks(assign, len(centres))
        self._fill_empty_clusters()
        return assignment.copy()

    def _distances(self, rows: np.ndarray) -> np.ndarray:
        if self._manhattan:
            return self._loops.manhattan(self._points.x, rows, self._centres)
        return self._loops.euclidean(self._points.x, self._points.norms, rows, self._centres)

    def _fill_empty_clusters(self) -> None:
        """Each takes the sample that is farthest from its centre, of those that can be spared."""
        assignment, clusters = self._assignment, len(self._centres)
        sizes = np.bincount(assignment, minlength=clusters)
        if sizes.all():
            return
        gaps = self._points.in_blocks(
            lambda block: self._distances(np.arange(block.start, block.stop)).min(axis=0), clusters
        )
        farthest_first = iter(np.argsort(-np.concatenate(gaps), kind="stable"))
        for empty in np.flatnonzero(sizes == 0):
            row = next(row for row in farthest_first if sizes[assignment[row]] > 1)
            sizes[assignment[row]] -= 1
            assignment[row], self._leads[:, row] = empty, -np.inf
