"""From boxes to reading order: runs of close characters, lines of runs, and spaces."""

import numpy as np
import scipy

from digitpad.reading.numbers.inputs import line_slope

_RUN_GAP = 2.2  # character heights; wider than any gap within a number
_LONG_RUN = 16  # characters
_NARROWEST = 0.45  # of its height: the room that even a 1 is given
_TILTS = np.arange(-36, 37, 2)
_MOST_FOR_TILT = 600


def arrange(boxes: np.ndarray) -> list[list[list[int]]]:
    """Lines from the top, each a list of runs from the left, each a list of indices."""
    runs = [
        part
        for run in _outermost(_chains(boxes, boxes, _RUN_GAP, 0.4), boxes)
        for part in _shorter(run, boxes)
    ]
    slopes = [line_slope(boxes[run]) for run in runs if len(run) > 2]
    level = boxes.copy()
    level[:, 1::2] -= (np.median(slopes) if slopes else 0) * boxes[:, ::2].mean(1, keepdims=True)
    starts, ends = (level[[run[end] for run in runs]] for end in (0, -1))
    lines = [[runs[index] for index in line] for line in _chains(starts, ends, np.inf, 0.25)]
    return sorted(lines, key=lambda line: level[np.concatenate(line), 1::2].mean())


def spaces(boxes: np.ndarray, is_mark: np.ndarray) -> np.ndarray:
    """For each gap in a line, the chance that it parts two numbers, being wide and the wider."""
    if is_mark.all() or len(boxes) < 2:
        return np.zeros(max(len(boxes) - 1, 0))
    height = np.median((boxes[:, 3] - boxes[:, 1])[~is_mark])
    widths = (boxes[:, 2] - boxes[:, 0]) / height
    spare = np.maximum(_NARROWEST - widths, 0) / 2
    gaps = (boxes[1:, 0] - boxes[:-1, 2]) / height - spare[1:] - spare[:-1]
    between_digits = np.sort(gaps[~is_mark[1:] & ~is_mark[:-1]])
    usual = between_digits[len(between_digits) // 4] if len(between_digits) else 0
    widest = np.clip(1.7 * usual + 0.4, 0.72, 2.0)
    parted = scipy.special.expit((gaps / widest - 1) / 0.08)
    # Digits that are all far apart are more often one airy number than several.
    return np.maximum(parted, np.interp(gaps, (0.9, 1.5), (0, 0.4)))


def _outermost(runs: list[list[int]], boxes: np.ndarray) -> list[list[int]]:
    """Less any lone box in the midst of a run, such as a comma: that run's strip will show it."""
    long = [boxes[run] for run in runs if len(run) > 1]

    def is_within(box: np.ndarray) -> bool:
        x, height = (box[0] + box[2]) / 2, box[3] - box[1]
        for own in long:
            if own[0, 0] < x < own[-1, 2]:
                _, top, _, bottom = own[np.abs(own[:, ::2].mean(axis=1) - x).argmin()]
                if min(bottom, box[3]) - max(top, box[1]) > 0 and height < 0.8 * (bottom - top):
                    return True
        return False

    return [run for run in runs if len(run) > 1 or not is_within(boxes[run[0]])]


def _shorter(run: list[int], boxes: np.ndarray) -> list[list[int]]:
    """A long run, cut at its widest gaps: across a page, writing drifts and changes its size."""
    if len(run) <= _LONG_RUN:
        return [run]
    gaps = boxes[run[1:], 0] - boxes[run[:-1], 2]
    cut = int(gaps.argmax()) + 1
    if gaps.max() < 0.7 * np.median(boxes[run, 3] - boxes[run, 1]):
        return [run]
    return _shorter(run[:cut], boxes) + _shorter(run[cut:], boxes)


def _chains(starts: np.ndarray, ends: np.ndarray, reach: float, overlap: float) -> list[list[int]]:
    """From left to right, each item follows the chain whose end is most nearly level with it.

    `starts` and `ends` are the boxes at each item's two ends.
    """
    chains: list[list[int]] = []
    tails = np.empty_like(ends)
    for item in np.argsort(starts[:, 0] + starts[:, 2]).tolist():
        left, top, _, bottom = starts[item]
        _, tops, rights, bottoms = tails[: len(chains)].T
        lower, higher = (
            np.minimum(bottoms - tops, bottom - top),
            np.maximum(bottoms - tops, bottom - top),
        )
        shared = (np.minimum(bottoms, bottom) - np.maximum(tops, top)) / lower
        fits = (shared > overlap) & (left - rights < reach * higher) & (higher < 3 * lower)
        if fits.any():
            best = int(np.where(fits, shared + lower / higher, -1).argmax())
            chains[best].append(item)
            if ends[item, 3] - ends[item, 1] < 0.6 * (bottoms[best] - tops[best]):
                tails[best, 2] = ends[item, 2]  # a small zero does not say where the line runs
                continue
        else:
            best = len(chains)
            chains.append([item])
        tails[best] = ends[item]
    return chains


def tilt(boxes: np.ndarray) -> float:
    """The degrees clockwise at which neighbouring characters line up best, or 0 if unclear."""
    boxes = boxes[:_MOST_FOR_TILT]
    middles, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    first, second = np.triu_indices(len(boxes), 1)
    steps = (middles[second] - middles[first]) / np.maximum(sizes[first], sizes[second])[:, None]
    is_alike = np.abs(np.log(sizes[first] / sizes[second])) < 0.35  # raised cents are no slope
    steps = steps[is_alike & (np.hypot(*steps.T) < 2.5)]
    radians = np.radians(_TILTS)
    off_line = steps @ np.array([-np.sin(radians), np.cos(radians)])
    support = np.exp(-((off_line / 0.2) ** 2)).sum(axis=0)
    is_clear = support.max() > 1.5 * support[_TILTS == 0][0] + 0.5
    return float(_TILTS[support.argmax()]) if is_clear else 0.0
