"""Where on a flat page the tables are: in a network of rules, or in a block of aligned writing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from digitpad.reading.documents.tables.blots import around, inside, middles, transposed
from digitpad.reading.documents.tables.flat_page import FlatPage
from digitpad.reading.documents.tables.lanes import Drift, column_lanes, row_lanes, words
from digitpad.reading.documents.tables.rule_lines import Line, cut_share, distinct, groups

_FEWEST_SQUARES = 7  # each way, of squared paper


@dataclass(frozen=True, eq=False)
class TableRegion:
    box: np.ndarray
    level: list[Line]  # the rules that may part its rows
    upright: list[Line]
    writing: np.ndarray
    inner_rules: int = 0  # upright, and known to part its columns


def find_regions(page: FlatPage) -> list[TableRegion]:
    page = _without_squares(page)
    regions: list[TableRegion] = []
    loose = page.writing
    ruled = [each for network in _networks(page) for each in _ruled(page, *network)]
    for region in sorted(ruled, key=lambda each: -len(each.upright)):
        if 2 * inside(loose, region.box).sum() > max(
            len(region.writing), 4 * (region.inner_rules < 2)
        ):
            regions.append(region)
            loose = loose[~inside(loose, region.box)]
    taken = [region.box for region in regions]
    for box in taken:  # what spills out of a table is no table
        loose = loose[~inside(loose, box + np.array([-1, -1, 1, 1]) * page.unit)]
    for block in _blocks(loose, page.unit, taken):
        box = around(block)
        is_apart = not any(((box[:2] < other[2:]) & (other[:2] < box[2:])).all() for other in taken)
        block_region = TableRegion(box, page.level, page.upright, block)
        if is_apart or any(_are_one(each, block_region, page.unit) for each in regions):
            regions.append(block_region)
    linked = np.array([[_are_one(one, other, page.unit) for one in regions] for other in regions])
    regions = (
        [_joined([regions[i] for i in group], page) for group in groups(linked)] if regions else []
    )
    return sorted(regions, key=lambda each: (each.box[1] // (3 * page.unit), each.box[0]))


def _are_one(one: TableRegion, other: TableRegion, unit: float) -> bool:
    """Whether one goes on under the other, as a body with few rules does under ruled headings."""
    high = max(each.box[3] - each.box[1] for each in (one, other))
    left, right = one.box[::2]
    shared = min(right, other.box[2]) - max(left, other.box[0])
    alike = shared > 0.6 * max(right - left, other.box[2] - other.box[0])
    gap = max(one.box[1] - other.box[3], other.box[1] - one.box[3])
    is_loose = all(
        each.inner_rules < 2 or each.box[3] - each.box[1] < min(high, 7 * unit)
        for each in (one, other)
    )
    return alike and is_loose and gap < 2 * unit


def _joined(regions: list[TableRegion], page: FlatPage) -> TableRegion:
    if len(regions) == 1:
        return regions[0]
    box = around(np.array([region.box for region in regions]))
    return TableRegion(box, page.level, page.upright, page.writing[inside(page.writing, box)])


def _without_squares(page: FlatPage) -> FlatPage:
    """The lines of squared paper part no cells, though darker ones that are drawn on it do."""
    if min(len(page.level), len(page.upright)) < _FEWEST_SQUARES or not len(page.writing):
        return page
    left, top, right, bottom = around(page.writing)
    level = [rule for rule in page.level if rule.covers(left, right) > 0.3]
    upright = [rule for rule in page.upright if rule.covers(top, bottom) > 0.3]
    if min(len(level), len(upright)) < _FEWEST_SQUARES:
        return page
    faint = np.quantile([rule.darkness for rule in level + upright], 0.4)
    level, upright = ([r for r in rules if r.darkness < 1.8 * faint] for rules in (level, upright))
    if min(len(level), len(upright)) < _FEWEST_SQUARES:
        return page
    heights, widths = (np.diff([rule.place for rule in rules]) for rules in (level, upright))
    side = np.median(widths)
    if np.mean(np.abs(widths / side - 1) < 0.25) < 0.6 or not 0.7 < np.median(heights) / side < 1.4:
        return page
    lanes = np.searchsorted([rule.place for rule in upright], middles(page.writing)[:, 0])
    counts = np.bincount(lanes, minlength=len(upright))[1 : len(upright)]
    unused = np.mean(counts < 0.15 * np.quantile(counts, 0.9))
    if cut_share(upright, transposed(page.writing)) < 0.1 and (unused < 0.3 or len(upright) < 14):
        return page
    level, upright = (
        [rule for rule in rules if rule.darkness > 2 * faint]
        for rules in (page.level, page.upright)
    )
    return replace(page, level=level, upright=upright)


def _networks(page: FlatPage) -> Iterator[tuple[list[Line], list[Line]]]:
    """Rules that meet, and upright ones that stand side by side with nothing across them."""
    rules, count, slack = page.level + page.upright, len(page.level), 0.8 * page.unit
    places, starts, ends = np.reshape([(r.place, r.start, r.end) for r in rules], (-1, 3)).T
    reaches = (starts[:, None] - slack < places) & (places < ends[:, None] + slack)
    is_upright = np.arange(len(rules)) >= count
    linked = reaches & reaches.T & (is_upright != is_upright[:, None])
    alone = is_upright & ~linked.any(axis=1) & (ends - starts > 4 * page.unit)
    shared = np.minimum(ends, ends[:, None]) - np.maximum(starts, starts[:, None])
    linked |= alone & alone[:, None] & (shared > 0.75 * np.maximum.outer(*[ends - starts] * 2))
    for group in groups(linked):
        if is_upright[group].sum() >= 2:
            yield [rules[i] for i in group if i < count], [rules[i] for i in group if i >= count]


def _ruled(page: FlatPage, level: list[Line], upright: list[Line]) -> Iterator[TableRegion]:
    unit = page.unit
    for top, bottom in _sections(distinct(upright, 0.5 * unit), unit):
        columns = [rule.between(top - unit, bottom + unit) for rule in upright]
        columns = distinct([rule for rule in columns if len(rule.along) > 2], 0.5 * unit)
        columns = [rule for rule in columns if rule.covers(top, bottom) > 0.35]
        if len(columns) < 2:
            continue
        first, last = columns[0].place, columns[-1].place
        rows = distinct([r for r in level if top - unit < r.place < bottom + unit], 0.5 * unit)
        rows = [rule for rule in rows if rule.covers(first, last) > 0.4]
        box = _widened(np.array([first, top, last, bottom]), rows, columns, page)
        inner = sum(box[0] + unit < rule.place < box[2] - unit for rule in columns)
        framed = len(columns) - inner == 2
        if inner >= (1 if framed else 2):
            box = _lengthened(box, columns, page)
            own = inside(page.writing, box + np.array([0, -0.2, 0, 0.2]) * unit)
            yield TableRegion(box, rows, columns, page.writing[own], inner)


def _sections(upright: list[Line], unit: float) -> Iterator[tuple[float, float]]:
    """The top and bottom of each stretch that keeps to one set of column rules."""
    step = unit / 2
    y = np.arange(min(r.start for r in upright), max(r.end for r in upright), step)
    drawn = np.array([rule.is_drawn(y, 1.6 * unit) for rule in upright]).T
    drawn &= np.array([(r.start + step < y) & (y < r.end - step) for r in upright]).T
    starts, lengths = [0], np.zeros(len(upright))
    for at, now in enumerate(drawn):
        known = lengths >= max(0.4 * lengths.max(), 1)
        new, gone, kept = (now & (lengths == 0)).sum(), (known & ~now).sum(), (known & now).sum()
        changed = kept <= max(3, 0.25 * known.sum()) and min(new, gone) >= max(1, kept - 1)
        if changed or now.sum() < 2:
            starts.append(at)
            lengths[:] = 0
        lengths += now
    for start, end in pairwise([*starts, len(y)]):
        counts = drawn[start:end].sum(axis=1)
        if len(counts) >= 2 and counts.max() >= 2:
            # A frame may go on around a title, and a margin all down the page.
            usual = np.sort(counts)[-min(len(counts), 4)]
            full = start + np.flatnonzero(counts >= min(usual, max(3, 0.45 * usual)))
            yield y[full[0]] - 1.5 * step, y[full[-1]] + 1.5 * step


def _widened(box: np.ndarray, rows: list[Line], columns: list[Line], page: FlatPage) -> np.ndarray:
    """With the outer columns of a table that has no frame."""
    unit, usual = page.unit, np.median(np.diff([rule.place for rule in columns]))
    ends = box[::2] + np.array([-1, 1]) * max(1.5 * usual, 10 * unit)
    if rows:
        ends = np.median([(rule.start, rule.end) for rule in rows], axis=0)
    for side, way, end in ((0, -1, ends[0]), (2, 1, ends[1])):
        room = way * (end - box[side])
        strip = np.array([min(end, box[side]), box[1], max(end, box[side]), box[3]])
        written = page.writing[inside(page.writing, strip)]
        written = written[way * (middles(written)[:, 0] - box[side]) > 0.5 * unit]
        if room > 1.2 * unit and rows and 0.6 * usual < room < 1.5 * usual:
            box[side] = end
        elif room > 1.2 * unit and len(written) >= 2:
            box[side] = around(written)[side] + way * 0.4 * unit
    return box


def _lengthened(box: np.ndarray, columns: list[Line], page: FlatPage) -> np.ndarray:
    """With the headings over the rules and the totals under them, where they keep to columns."""
    places, unit = [rule.place for rule in columns], page.unit
    for side, way in ((1, -1), (3, 1)):
        low, high = np.sort(box[side] + way * unit * np.array([-0.5, 1.8]))
        row = page.writing[inside(page.writing, np.array([box[0], low, box[2], high]))]
        spans = words(row, unit)
        firsts, lasts = np.searchsorted(places, spans + np.array([0.4, -0.4]) * unit).T
        kept = len(np.unique(firsts[firsts >= lasts]))
        if kept >= max(2, 0.6 * (len(places) - 1)) and np.mean(firsts < lasts) < 0.1:
            box[side] = way * max(way * box[side], way * around(row)[side] + 0.3 * unit)
    return box


def _blocks(boxes: np.ndarray, unit: float, taken: list[np.ndarray]) -> Iterator[np.ndarray]:
    """Runs of rows that share their columns."""
    if len(boxes) < 4:
        return
    level = Drift.of(middles(boxes), 0.25 * unit).level_boxes(boxes)
    owners = np.searchsorted(row_lanes(level, unit), middles(level)[:, 1])
    rows = [np.flatnonzero(owners == row) for row in np.unique(owners)]
    places = np.array([np.median(middles(level[row])[:, 1]) for row in rows])
    runs: list[list[int]] = [[]]
    for index, row in enumerate(rows):
        spans = words(boxes[row], 1.0 * unit)
        is_prose = np.diff(spans).max() > 12 * unit and np.diff(spans).max() > 0.6 * np.ptp(spans)
        if runs[-1] and not is_prose:
            previous = places[runs[-1][-1]]
            pitch = np.median(np.diff(places[max(index - 4, 0) : index + 4]))
            parted = any(previous < (box[1] + box[3]) / 2 < places[index] for box in taken)
            if parted or places[index] - previous > max(2.6 * pitch, 4 * unit):
                runs.append([])
        if is_prose:
            runs.append([])
        else:
            runs[-1].append(index)
    for run in runs:
        if block := _aligned([boxes[rows[index]] for index in run], unit, bool(taken)):
            yield np.concatenate(block)


def _aligned(rows: list[np.ndarray], unit: float, strictly: bool) -> list[np.ndarray]:
    """The rows less a title and a footnote, if they make a table.

    Beside a ruled table, loose writing is often the rest of its form, and is judged `strictly`.
    """
    if len(rows) < 2:
        return []
    drift = Drift.of(middles(transposed(np.concatenate(rows))), 0.5 * unit)
    upright = [transposed(drift.level_boxes(transposed(row))) for row in rows]
    lanes = column_lanes(upright, unit)
    spans = [words(row, unit) for row in upright]
    filled = np.array([len(set(np.searchsorted(lanes, each.mean(axis=1)))) for each in spans])
    if strictly:
        short = [each[np.diff(each)[:, 0] < 7 * unit].mean(axis=1) for each in spans]
        columns = np.concatenate([np.unique(np.searchsorted(lanes, each)) for each in short])
        if (np.bincount(columns) >= max(3, 0.6 * len(rows))).sum() < 2:
            return []
    if not lanes:  # a list
        is_list = all(len(each) <= 2 and np.ptp(each) < 10 * unit for each in spans)
        return rows if is_list and len(rows) >= 4 else []
    if (filled >= 2).sum() < 2:
        return []
    first, last = np.flatnonzero(filled >= 2)[[0, -1]]
    # A lone number at either end belongs to the table; a lone phrase does not.
    lone = [np.ptp(each) < 5 * unit for each in spans]
    while first > 0 and lone[first - 1]:
        first -= 1
    while last + 1 < len(rows) and lone[last + 1]:
        last += 1
    return rows[first : last + 1]
