"""Telling the hook of a 1 from the bar of a 7, by the path of the pen.

Both are one stroke that goes right and then down. A hook climbs and tends to sag, while a bar is
level and tends to arch; on the 16×16 grid, the difference is a cell or none.
"""

from typing import NamedTuple

import numpy as np

from digitpad.ink.strokes import Strokes, trace

_CLIMB, _ARCH, _BIAS = 15.0, -38.0, -4.7  # fitted by `python -m tests.benchmarks.hooks`
# Few people give an uncrossed 7 an upright stem, so under any top it leaves some doubt.
_UPRIGHT, _UPRIGHT_ODDS = np.radians(5), -2.0
_POINTS = 50  # across the drawing
_MOST_BENT = 0.2  # of a stem's length: past this it has a foot or a crossbar


class Corner(NamedTuple):
    climb: float  # of the top, in radians
    arch: float  # how far the top lies above its chord on average, in its own lengths
    lean: float  # of the stem to the right, in radians


def hook_log_odds(strokes: Strokes) -> float:
    """That the top of a bare corner is a 1's hook and not a 7's bar; -inf for any other shape."""
    corner = as_corner(strokes[0]) if len(strokes) == 1 else None
    if corner is None:
        return -np.inf
    odds = _CLIMB * corner.climb + _ARCH * corner.arch + _BIAS
    return max(odds, _UPRIGHT_ODDS) if corner.lean < _UPRIGHT else odds


def as_corner(stroke: np.ndarray) -> Corner | None:
    x, y = trace([stroke], (np.ptp(stroke, axis=0).max() or 1) / _POINTS).T
    path, turn = x - 1j * y, int(np.argmax(x - y))
    start = int(np.argmin(x[: turn + 1]))
    top, stem = path[start : turn + 1] - path[start], path[turn:] - path[turn]
    if len(top) < 3 or stem[-1].imag >= 0 or np.abs((stem / stem[-1]).imag).max() > _MOST_BENT:
        return None
    return Corner(np.angle(top[-1]), (top / top[-1]).imag.mean(), -np.angle(1j * stem[-1]))
