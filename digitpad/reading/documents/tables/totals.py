"""Noticing the rows and columns of totals, from the numbers alone."""

import math
from collections.abc import Iterator

import numpy as np

from digitpad.reading.documents.tables.table import Total

_LONGEST = 120  # rows that one total may span, unless it spans them all


def find_totals(values: np.ndarray) -> tuple[Total, ...]:
    """`values` has NaN for each cell that is no number, or a heading."""
    down = [
        Total((row, column), tuple((term, column) for term in terms))
        for row, column, terms in _totals(values)
    ]
    across = [
        Total((row, column), tuple((row, term) for term in terms))
        for column, row, terms in _totals(values.T)
    ]
    return (*down, *across)


def _totals(values: np.ndarray) -> Iterator[tuple[int, int, list[int]]]:
    """The row and column of each total, and the rows that it adds up."""
    written = np.flatnonzero(np.isfinite(values).any(axis=1))
    steps, found = _steps(values), list[int]()
    for row in written[2:].tolist():
        starts = np.unique([written[0], *range(max(row - _LONGEST, written[0]), row - 1)])
        spans = np.arange(row) >= starts[:, None]
        if len(found) >= 2:  # a total of totals
            spans = np.vstack([spans, np.isin(np.arange(row), found)])
        evidence = _evidence(values[:row], values[row], spans, steps)
        # Of the many sums that are tried some hold by chance, but one of the whole is expected.
        is_whole = (spans[:, written[0]] & (row == written[-1])).astype(float)
        evidence -= (1 - is_whole) * math.log(len(written) ** 2 / 2)
        best = int(evidence.argmax())
        if evidence[best] > 3.5:
            found.append(row)
            terms = np.flatnonzero(spans[best])
            for column in np.flatnonzero(np.isfinite(values[row])).tolist():
                if _is_sum(values[terms, column], values[row, column]):
                    yield row, column, terms.tolist()


def _steps(values: np.ndarray) -> np.ndarray:
    """What a 1 in the last place is worth, in each cell."""
    steps = np.full(values.shape, 1e-4)
    for step in (0.001, 0.01, 0.1, 1):
        steps[np.abs(values / step - np.round(values / step)) < 1e-6] = step
    return steps


def _evidence(
    terms: np.ndarray, totals: np.ndarray, spans: np.ndarray, steps: np.ndarray
) -> np.ndarray:
    """For each span of rows, the log-odds that these are its totals rather than other numbers."""
    terms = np.nan_to_num(terms)
    sums, counts = spans @ terms, spans @ (terms != 0).astype(float)
    size = np.abs(totals) / steps[len(terms)]
    exact = np.abs(sums - totals) < 1e-6
    near = (np.abs(sums - totals) < 0.12 * np.abs(totals)) & (counts >= 3)
    # One term alone says little, as numbers repeat.
    chance = np.where(counts >= 2, 1 / (3 + size), 0.25)
    odds = np.where(exact, 0.65 / chance, np.where(near, np.minimum(0.5 * counts, 4), 0.15))
    evidence = np.where(np.isfinite(totals) & (counts > 0), np.log(odds), 0).sum(axis=1)
    shown = (exact & (counts >= 2)).any(axis=1) | (near.sum(axis=1) >= 4)
    return np.where(shown, evidence, -np.inf)


def _is_sum(terms: np.ndarray, total: float) -> bool:
    """Not so where a row of totals also holds a mean, or goes on with the rows' own numbers."""
    terms = terms[np.isfinite(terms)]
    if len(terms) < 3 or abs(terms.sum() - total) <= 0.3 * abs(terms.sum()):
        return len(terms) > 0
    return not terms.min() <= total <= terms.max() + 1
