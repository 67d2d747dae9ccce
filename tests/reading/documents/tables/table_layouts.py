"""Made-up tables: what their cells say, and how they are ruled."""

from dataclasses import dataclass

import numpy as np

RULINGS = {
    "grid": "every rule",
    "columns": "column rules",
    "rows": "row rules",
    "none": "no rule",
    "open": "no frame",
    "drawn": "ruled by hand",
    "notebook": "lined paper",
    "squared": "squared paper",
    "shaded": "shaded rows",
    "dotted": "dotted row rules",
}

_HEADINGS = ("Rain", "Max", "Min", "Weight", "Score", "Price", "Test", "Depth", "Votes", "Temp")
_NAMES = ("Amara", "Ben", "Chen Wei", "Dagny", "Emeka", "Farah", "Gus", "Hana", "Tomas", "Yuki")
MARK = "~"  # a cell that is struck out


@dataclass(frozen=True)
class Layout:
    body: list[list[str]]  # what is written by hand, less the labels
    ruling: str = "grid"
    headings: tuple[str, ...] = ()  # printed, one for each column, the labels' included
    labels: tuple[str, ...] = ()  # printed, one for each row of the body
    row_height: float = 1.9  # in digit heights
    padding: float = 1.2  # between a column's widest number and its lines, both sides together
    align: float = 0.5  # 0 is to the left and 1 to the right
    untidy: float = 0.08  # how far a number strays from its place
    drift: float = 0.0  # and a whole column, up or down
    joined_up: bool = False  # the labels are a scrawl, not print
    doubled: bool = False  # the frame is a double rule

    @property
    def texts(self):
        rows = [[*self.labels[r : r + 1], *row] for r, row in enumerate(self.body)]
        return [list(self.headings), *rows] if self.headings else rows


def any_layout(rng, ruling, most_rows=18, most_columns=7):
    rows = int(rng.integers(max(4, most_rows - 14), most_rows + 1))
    columns = int(rng.integers(max(2, most_columns - 5), most_columns + 1))
    boxed = ruling in ("grid", "open", "drawn", "dotted")
    blanks, totals = rng.choice([0, 0.1, 0.5 if boxed else 0.2]), rng.random() < 0.4
    mark, shared = rng.choice([".", ","]), _any_shape(rng) if rng.random() < 0.5 else None
    body = [
        _column(rng, shared or _any_shape(rng), rows, blanks, totals, mark) for _ in range(columns)
    ]
    labels = [str(name) for name in rng.choice(_NAMES, rows)] + ["Total"] * totals
    labels = labels if rng.random() < 0.6 else []
    headings = ["Name"] * bool(labels) + [str(word) for word in rng.choice(_HEADINGS, columns)]
    crowded = boxed and rng.random() < 0.35
    return Layout(
        [list(row) for row in zip(*body, strict=True)],
        ruling,
        tuple(headings) if rng.random() < 0.8 else (),
        tuple(labels),
        row_height=rng.uniform(1.2, 1.5) if crowded else rng.uniform(1.55, 2.5),
        padding=rng.uniform(0.3, 0.9) if crowded else rng.uniform(0.8 if boxed else 1.5, 3),
        align=rng.choice([0, 0.5, 0.5, 1]),
        untidy=rng.uniform(0.04, 0.16),
        drift=rng.choice([0, 0.15]) * (not crowded),
        joined_up=rng.random() < 0.3,
        doubled=rng.random() < 0.25,
    )


def _any_shape(rng):
    """Decimals, the usual size, how much the size varies, and the share of negatives."""
    decimals = int(rng.choice([0, 0, 1, 2]))
    size = 10 ** rng.uniform(0.5, 3.3 - 0.7 * decimals)
    return decimals, size, rng.uniform(0.1, 0.8), 0.3 * (rng.random() < 0.12)


def _column(rng, shape, rows, blanks, total, mark):
    decimals, size, spread, negative = shape
    values = size * np.exp(rng.normal(0, spread, rows))
    values = (values * np.where(rng.random(rows) < negative, -1, 1)).round(decimals) + 0.0
    values[rng.random(rows) < blanks] = np.nan
    values = [*values, round(np.nansum(values), decimals) + 0.0] if total else values
    return [
        str(rng.choice(["", "", "", MARK]))
        if np.isnan(value)
        else f"{value:.{decimals}f}".replace(".", mark)
        for value in values
    ]
