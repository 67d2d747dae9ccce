"""From a picture to its grids: a table's rules, and the lanes in its writing where it has none."""

from collections.abc import Callable
from itertools import compress, pairwise

import numpy as np

from digitpad.ink.pictures import Picture
from digitpad.reading.documents.tables.blots import middles, sizes, transposed, weighted_median
from digitpad.reading.documents.tables.flat_page import flat_page
from digitpad.reading.documents.tables.grid import Grid
from digitpad.reading.documents.tables.lanes import Drift, column_lanes, row_lanes
from digitpad.reading.documents.tables.regions import TableRegion, find_regions
from digitpad.reading.documents.tables.rule_lines import Line, cut_share, distinct, merged

Lanes = Callable[[np.ndarray, np.ndarray, float], list[float]]
"""Finds those of one band between two rules, given the levelled boxes and which are in the band.

The third is the band's size beside that of a ruled cell, and infinite if the cells are not ruled.
"""


def find_grids(picture: Picture) -> list[Grid]:
    """Whatever is laid out as a table, from the top down. No cell is read."""
    page = flat_page(picture)
    lattices = (_lattice(region) for region in find_regions(page))
    return [Grid.of(page.flattening.to_picture(corners)) for corners in lattices]


def _lattice(region: TableRegion) -> np.ndarray:
    boxes = region.writing
    unit = weighted_median(sizes(boxes)[:, 1], sizes(boxes)[:, 1])

    def between_rows(level: np.ndarray, chosen: np.ndarray, room: float) -> list[float]:
        return row_lanes(level[chosen], unit) if room > 1.6 else []

    def between_columns(level: np.ndarray, chosen: np.ndarray, room: float) -> list[float]:
        own = [transposed(level[chosen & (owners == row)]) for row in range(len(rows) + 1)]
        return column_lanes(own, unit, 0.8 if room == np.inf else 1.0 if room > 1.6 else 2.4)

    rows = _lines(region.level, boxes, region.box, unit, 0.25, between_rows)
    rows = _evened(rows, boxes, unit)
    owners = _bands(rows, boxes)
    sideways = transposed(boxes), transposed(region.box)
    columns = _lines(region.upright, *sideways, unit, 0.5, between_columns)
    columns = _with_lost_rules(columns, sideways[0], owners, unit)
    x = np.tile([line.place for line in columns], (len(rows), 1))
    for _ in range(3):  # to where each row line meets each column line
        y = np.array([line.at(each) for line, each in zip(rows, x, strict=True)])
        x = np.array([line.at(each) for line, each in zip(columns, y.T, strict=True)]).T
    return np.dstack([_rising(x.T).T, _rising(y)])


def _lines(
    rules: list[Line], boxes: np.ndarray, box: np.ndarray, unit: float, blur: float, lanes: Lanes
) -> list[Line]:
    """The lines between rows, outer ones included; or between columns, if all is transposed."""
    rules = _parting(rules, boxes, box, unit)
    drift = Drift.of(middles(boxes), blur * unit)
    level, ends = drift.level_boxes(boxes), (box[0] - unit, box[2] + unit)
    bands, edges = _bands(rules, boxes), [box[1], *(rule.place for rule in rules), box[3]]
    room, written = np.diff(edges), np.unique(bands)
    found = {band: lanes(level, bands == band, np.inf) for band in written}
    whole = [band for band in written if not found[band]]
    if len(whole) >= max(2, len(written) / 2):  # the rules part the table, with few exceptions
        usual = max(np.median(room[whole]), 1)
        found = {b: lanes(level, bands == b, float(room[b] / usual)) for b in written if found[b]}
    lines = [drift.line(place, *ends) for places in found.values() for place in places]
    needed = np.clip(0.45 * np.median(room), 0.4 * unit, 1.2 * unit)
    # Where writing or room lies beyond the last rule, the table has no frame on that side.
    for band, way, edge in ((0, -1, box[1]), (len(rules), 1, box[3])):
        beyond = way * level[bands == band, 1::2]
        if len(beyond) and (not rules or room[band] > needed):
            place = way * (beyond.max() + 0.4 * unit)
            lines.append(drift.line(place, *ends))
        elif room[band] > 1.2 * unit:
            outer = rules[0 if way < 0 else -1]
            lines.append(Line(outer.along, outer.aside + edge - outer.place))
    lines = sorted(rules + lines, key=lambda line: float(line.at(np.mean(ends))))
    gaps = np.diff([float(line.at(np.mean(ends))) for line in lines])
    # A lane beside a rule would leave a row in which nothing could be written.
    return [lines[0], *compress(lines[1:], gaps >= min(0.4 * unit, 0.4 * np.median(gaps)))]


def _parting(rules: list[Line], boxes: np.ndarray, box: np.ndarray, unit: float) -> list[Line]:
    """The rules that cross the table, between its writing rather than through it."""
    rules = [rule.between(box[0] - unit, box[2] + unit) for rule in rules]
    rules = [r for r in rules if len(r.along) > 2 and box[1] - unit < r.place < box[3] + unit]
    rules = [rule for rule in distinct(rules, 0.5 * unit) if rule.covers(box[0], box[2]) > 0.3]
    single = boxes[sizes(boxes)[:, 1] < 1.5 * unit]
    if len(rules) > 3:  # the rules on the back of the sheet show faintly, and part nothing
        darkest = np.quantile([rule.darkness for rule in rules], 0.8)
        faint = [rule for rule in rules if rule.darkness < 0.25 * darkest]
        unused = np.bincount(_bands(rules, boxes), minlength=len(rules) + 1)[1:-1] == 0
        grazed = cut_share(faint, single, 0.6) * len(single) / max(len(faint), 1)
        if grazed > max(2, 0.15 * len(single) / len(rules)) or unused.sum() > 0.5 * len(faint):
            rules = [rule for rule in rules if rule not in faint]
    whole = sum(rule.covers(box[0], box[2]) > 0.8 for rule in rules)
    ignored, kept = cut_share(rules, single) > 0.2, []  # as a writer may ignore a notebook's lines
    for rule in rules:
        near = single[np.abs(middles(single)[:, 1] - rule.place) < 1.2 * unit]
        trusted = len(near) < 4 or (rule.covers(box[0], box[2]) > 0.8 and not ignored)
        # Among whole rules, a part of one that grazes the writing is a string of its strokes.
        reach = 0.5 if whole >= 4 and rule.covers(box[0], box[2]) < 0.7 else 0.22
        if trusted or cut_share([rule], near, reach) < 0.3:
            kept.append(rule)
    if len(kept) < 2:
        return kept
    # A double rule, or the gutter between two halves, is one line.
    counts = np.bincount(_bands(kept, boxes), minlength=len(kept) + 1)[1:-1]
    room = np.diff([rule.place for rule in kept])
    usual = np.median(room[counts > 0]) if counts.any() else np.median(room)
    thin = (room < min(0.55 * usual, 1.1 * unit)) & (counts <= 0.2 * np.median(counts))
    thin |= room < min(0.4 * usual, 0.9 * unit)
    starts = [0, *np.flatnonzero(~thin) + 1, len(kept)]
    return [merged(kept[start:end]) for start, end in pairwise(starts)]


def _evened(rows: list[Line], boxes: np.ndarray, unit: float) -> list[Line]:
    """A band as high as several rows, and as full, is parted though its rows touch."""
    room, bands = np.diff([line.place for line in rows]), _bands(rows, boxes) - 1
    if len(room) < 5:
        return rows
    inks = np.bincount(bands.clip(0, len(room) - 1), sizes(boxes).prod(axis=1), len(room))
    counts = np.rint(room / np.median(room) - 0.2).astype(int)
    lines = rows[:2]
    for band in range(1, len(room)):  # the first may be a heading of several lines
        upper, lower, count = rows[band], rows[band + 1], counts[band]
        own = boxes[bands == band]
        if count > 1 and len(own) and inks[band] > 0.65 * count * np.median(inks):
            spread = np.quantile(own[:, 3], 0.7) - np.quantile(own[:, 1], 0.3)
            if spread > 0.7 * room[band] and room[band] > count * unit:
                lines += _between(upper, lower, count)
        lines.append(lower)
    return lines


def _with_lost_rules(
    columns: list[Line], boxes: np.ndarray, rows: np.ndarray, unit: float
) -> list[Line]:
    """Among even columns, one as wide as two or three is parted, if its writing is too."""
    room, bands = np.diff([line.place for line in columns]), _bands(columns, boxes) - 1
    usual, lines = np.median(room), columns[:1]
    if len(room) < 4 or np.mean(np.abs(room / usual - 1) < 0.15) < 0.7:
        return columns
    for band, (left, right) in enumerate(pairwise(columns)):
        count, own = round(room[band] / usual), (bands == band) & (sizes(boxes)[:, 0] > 0.6 * unit)
        if count in (2, 3) and abs(room[band] / usual - count) < 0.2 and own.any():
            lost = _between(left, right, count)
            parts = _bands(lost, boxes[own])
            filled = [len(set(rows[own][parts == part])) for part in range(count)]
            is_clear = (
                cut_share(lost, boxes[own] + np.array([0, -1, 0, 1]) * 0.15 * unit, 0.5) < 0.15
            )
            lines += lost if is_clear and min(filled) >= max(3, 0.6 * max(filled)) else []
        lines.append(right)
    return lines


def _between(upper: Line, lower: Line, parts: int) -> list[Line]:
    gaps = lower.at(upper.along) - upper.aside
    return [Line(upper.along, upper.aside + gaps * k / parts) for k in range(1, parts)]


def _bands(lines: list[Line], boxes: np.ndarray) -> np.ndarray:
    """How many of the lines lie above the middle of each box."""
    x, y = middles(boxes).T
    return sum((line.at(x) < y for line in lines), np.zeros(len(boxes), int))


def _rising(places: np.ndarray) -> np.ndarray:
    """So that no line crosses the one before it."""
    least = 3.0 * np.arange(len(places))[:, None]
    return np.maximum.accumulate(places - least) + least
