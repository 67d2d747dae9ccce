"""Which rows are headings and which columns are labels, going by what their cells read as."""

from collections import Counter, defaultdict

import numpy as np

from digitpad.reading.documents.tables.cell_reader import is_legible
from digitpad.reading.documents.tables.table import Cells

_MOST_ROWS = 6


def holds_numbers(written: Cells) -> bool:
    """Whether some row or column is mostly numbers, as none is in a page's title or its prose."""
    lines: dict[tuple[int, int], list[bool]] = defaultdict(list)
    for place, number in written.items():
        for line in enumerate(place):
            lines[line].append(is_legible(number))
    fewest = 2 if len(written) <= 4 else 3
    return any(sum(each) >= max(fewest, 0.5 * len(each)) for each in lines.values())


def label_columns(written: Cells) -> set[int]:
    """Those of words."""
    beliefs: dict[int, list[float]] = defaultdict(list)
    for (_, column), number in written.items():
        beliefs[column].append(
            sum(each.probability for each in number.alternatives if not each.text)
        )
    return {column for column, each in beliefs.items() if len(each) > 2 and np.mean(each) > 0.55}


def heading_rows(written: Cells, labels: set[int], rows: int) -> int:
    """Down to the last row of words or of counting numbers, before a full row of values."""
    count, columns = 0, len({column for _, column in written} - labels)
    for row in range(min(rows - 1, _MOST_ROWS)):
        own = [number for (r, c), number in written.items() if r == row and c not in labels]
        starts = Counter(
            number.value - c
            for (r, c), number in written.items()
            if r == row and number.value is not None
        )
        counts_up = max(starts.values(), default=0) >= np.clip(len(own) / 2, 4, 7)
        is_worded = 2 * sum(not each.text for each in own) >= len(own) > 0
        if counts_up or (is_worded and np.mean(list(map(is_legible, own))) < 0.4):
            count = row + 1
        elif 2 * len(own) >= columns or (count and own):
            break
    return count
