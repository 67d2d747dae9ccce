"""Which cell each piece of ink belongs to, though it cross a line."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from digitpad.reading.documents.tables.blots import Blots, middles, sizes
from digitpad.reading.documents.tables.table import Place

_CORE = 0.36  # of a cell's size: ink that reaches so far in is more than a stroke's tail


@dataclass(frozen=True)
class Pieces:
    """Blots, with those cut that join the writing of two cells."""

    labels: np.ndarray  # of each pixel: 0 for paper, or else 1 more than its piece's index
    boxes: np.ndarray
    areas: np.ndarray
    strengths: np.ndarray  # mean darkness
    is_major: np.ndarray  # clear and tall enough to be a character
    places: np.ndarray  # (n, 2): row and column, or -1 where it is no cell's
    disputed: frozenset[Place]  # the cells that have won or lost a whole character

    def by_cell(self) -> Iterator[tuple[Place, np.ndarray]]:
        cells: dict[Place, list[int]] = {}
        for index, (row, column) in enumerate(self.places.tolist()):
            if min(row, column) >= 0:
                cells.setdefault((row, column), []).append(index)
        return ((place, np.array(cells[place])) for place in sorted(cells))


def share_out(blots: Blots, across: np.ndarray, down: np.ndarray, unit: float) -> Pieces:
    """`across` and `down` are the places of the lines, and `unit` the height of a character."""
    labels, boxes, origins = _parted(blots, across, down, unit)
    y, x = np.nonzero(labels)
    owners = labels[y, x] - 1
    areas = np.bincount(owners, minlength=len(boxes))
    places = np.column_stack(
        [
            np.searchsorted(lines, np.bincount(owners, at, len(boxes)) / areas.clip(1)) - 1
            for lines, at in ((down, y), (across, x))
        ]
    )
    widths, heights = sizes(boxes).T
    is_major = blots.is_clear[origins] & (heights > max(0.3 * unit, 6)) & (areas > 0.015 * unit**2)
    # A 1 may stand against a rule, but is as dark, thick and short as the other strokes.
    is_stroke = (blots.strengths[origins] > 0.6 * blots.usual_strength) & (heights > 0.6 * unit)
    is_stroke &= (areas > 0.055 * unit * heights) & (heights < 1.5 * unit)
    against = _along(boxes, across, 0, unit)
    beside = boxes[(heights > 0.6 * unit) & ~against & (areas > 0)]
    for index in np.flatnonzero(is_stroke & against):
        is_stroke[index] = (_gaps(boxes[index], beside) < (0.45 * unit, 0)).all(axis=1).any()
    is_rule = _along(boxes, down, 1, unit) | (against & ~is_stroke)
    is_rule |= (heights > max(1.8 * unit, np.median(np.diff(down)))) & (widths < 0.25 * unit)
    is_ink = (areas > 0) & ~is_rule & (widths < np.diff(across).max() + 3 * unit)
    is_major &= is_ink
    _attach_fragments(boxes, places, is_major, is_ink, (across, down), unit)
    disputed = _return_overflow(boxes, places, areas, is_major, across, unit)
    disputed |= {(row, column) for row, column in places[is_major & against].tolist()}
    places[~is_ink | (places >= (len(down) - 1, len(across) - 1)).any(axis=1)] = -1
    return Pieces(
        labels, boxes, areas, blots.strengths[origins], is_major, places, frozenset(disputed)
    )


def _parted(
    blots: Blots, across: np.ndarray, down: np.ndarray, unit: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Labels and boxes after the cuts, and the blot that each piece comes from."""
    labels, boxes = blots.labels.copy(), blots.boxes.tolist()
    origins = list(range(len(boxes)))
    spans = [np.searchsorted(at, blots.boxes[:, side::2]) for side, at in enumerate((across, down))]
    for index in np.flatnonzero(np.diff(spans[0])[:, 0] + np.diff(spans[1])[:, 0]):
        left, top, right, bottom = box = blots.boxes[index].astype(int)
        wide = right - left > 1.3 * max(min(bottom - top, 1.3 * unit), 0.7 * unit)
        sideways = _cuts(left, right, across, 0.45 * unit if wide else np.inf)
        if bottom - top < 0.5 * unit:  # a dash
            sideways = []
        downwards = _cuts(top, bottom, down, np.inf)
        if not sideways and not downwards:
            continue
        y, x = np.nonzero(labels[top:bottom, left:right] == index + 1)
        y, x = y + box[1], x + box[0]
        parts = np.searchsorted(downwards, y) * len(across) + np.searchsorted(sideways, x)
        for part in np.unique(parts):
            ys, xs = y[parts == part], x[parts == part]
            boxes.append([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1])
            origins.append(int(index))
            labels[ys, xs] = len(boxes)
    return labels, np.reshape(boxes, (-1, 4)).astype(float), np.array(origins, int)


def _cuts(start: int, end: int, lines: np.ndarray, enough: float) -> list[float]:
    """The lines that a blot reaches well past, on both sides."""
    rooms = np.diff(lines)
    depths = np.minimum(_CORE * np.array([rooms[0], *rooms, rooms[-1]]), enough)
    return lines[(start < lines - depths[:-1]) & (end > lines + depths[1:])].tolist()


def _gaps(box: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(n, 2): across and down from a box to each of the others; negative where they overlap."""
    return np.maximum(others[:, :2] - box[2:], box[:2] - others[:, 2:])


def _along(boxes: np.ndarray, lines: np.ndarray, side: int, unit: float) -> np.ndarray:
    """Which boxes are slivers that lie on a line, and so what is left of a rule."""
    away = np.abs(middles(boxes)[:, side, None] - lines).min(axis=1, initial=np.inf)
    thickness, length = sizes(boxes)[:, side], sizes(boxes)[:, 1 - side]
    thin = (thickness < 3 + 0.14 * unit) & (length > 2 * thickness)
    return thin & (away < 2 + 0.12 * unit)


def _attach_fragments(
    boxes: np.ndarray,
    places: np.ndarray,
    is_major: np.ndarray,
    is_ink: np.ndarray,
    lines: tuple[np.ndarray, np.ndarray],
    unit: float,
) -> None:
    """A sign, a comma or a broken tail at a cell's edge goes with the character nearest to it."""
    away = [np.abs(middles(boxes)[:, s, None] - at).min(axis=1) for s, at in enumerate(lines)]
    at_edge = (away[0] < 0.5 * unit) | (away[1] < 0.33 * unit)
    small = is_ink & at_edge & (sizes(boxes)[:, 1] < 0.55 * unit)
    is_major &= ~small | (np.minimum(*away) > 0.2 * unit)
    bodies = np.flatnonzero(is_major & ~small)
    small &= sizes(boxes).max(axis=1) > 0.07 * unit  # grain
    for index in np.flatnonzero(small) if len(bodies) else ():
        distances = np.hypot(*(_gaps(boxes[index], boxes[bodies]).clip(0) * (1, 1.3)).T)
        if not is_major[index]:  # a comma hangs under its number, and a sign stands before it
            distances += 0.2 * unit * (boxes[bodies, 1] > middles(boxes[index, None])[0, 1])
        distances += 0.1 * unit * (places[bodies] != places[index]).any(axis=1)
        nearest = distances.argmin()
        if distances[nearest] < (0.4 if is_major[index] else 0.6) * unit:
            is_major[index] &= (places[index] == places[bodies[nearest]]).all()
            places[index] = places[bodies[nearest]]


def _return_overflow(
    boxes: np.ndarray,
    places: np.ndarray,
    areas: np.ndarray,
    is_major: np.ndarray,
    across: np.ndarray,
    unit: float,
) -> set[Place]:
    """A number that runs on over a column line goes whole to the cell with most of its ink."""
    disputed: set[Place] = set()
    for row in np.unique(places[is_major, 0]).tolist():
        own = np.flatnonzero(is_major & (places[:, 0] == row))
        own = own[middles(boxes[own])[:, 0].argsort()]
        gaps = boxes[own[1:], 0] - np.maximum.accumulate(boxes[own, 2])[:-1]
        for start, end in pairwise([0, *np.flatnonzero(gaps > 0.6 * unit) + 1, len(own)]):
            run = own[start:end]
            columns = places[run, 1]
            for column in {columns[0], columns[-1]} if columns[0] != columns[-1] else ():
                part, first = run[columns == column], column == columns[0]
                home = column + (1 if first else -1)
                if not 0 <= home < len(across) - 1:
                    continue
                left, right = boxes[part, 0].min(), boxes[part, 2].max()
                line = across[max(home, column)]
                depth = line - left if first else right - line
                room = np.diff(across)[np.clip(column, 0, len(across) - 2)]
                rest = (places[own, 1] == column).sum() > len(part)
                smaller = areas[part].sum() < 0.7 * areas[run[columns == home]].sum()
                if smaller and depth < min(0.42 * room, (1.3 if rest else 0.95) * unit):
                    middle = middles(boxes)[:, 0]
                    near = (left - 0.3 * unit < middle) & (middle < right + 0.3 * unit)
                    places[near & (places == (row, column)).all(axis=1), 1] = home
                    disputed |= {(row, int(column)), (row, int(home))}
    return disputed
