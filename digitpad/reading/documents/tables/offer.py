"""Whether a page that was read plainly would be better read as a table."""

from collections.abc import Sequence

import numpy as np

from digitpad.reading.numbers.result import Number

_FEWEST, _MOST = 6, 400  # numbers that make a table, and that are enough to tell


def looks_like_table(numbers: Sequence[Number]) -> bool:
    """Whether many of them stand both in a row and in a column with others."""
    if len(numbers) < _FEWEST:
        return False
    middle = max(len(numbers) - _MOST, 0) // 2
    boxes = np.array([each.box for each in numbers[middle : middle + _MOST]])
    left, top, right, bottom = boxes.T
    height = np.median(bottom - top)
    across = np.abs((left + right) - (left + right)[:, None]) / 2
    down = np.abs((top + bottom) - (top + bottom)[:, None]) / 2
    shared = np.minimum(right, right[:, None]) - np.maximum(left, left[:, None])
    # A photo's slant moves a neighbour by a part of its distance.
    in_row = (shared < 0) & (down < 0.4 * height + 0.1 * across) & (across < 20 * height)
    in_column = (shared > -0.1 * down) & (down > 0.7 * height) & (down < 6 * height)
    placed = np.count_nonzero(in_row.any(axis=1) & in_column.any(axis=1))
    return bool(placed >= max(_FEWEST, len(boxes) / 3))
