"""Ink against its paper, and the ruled lines among it."""

import cv2
import numpy as np
import scipy

_FAINTEST = 6  # of 255: a fainter line is the paper's grain
_BLACK = 24  # no paper is darker, so that the noise of a black desk is not taken for ink


def darkness(grey: np.ndarray, reach: int) -> np.ndarray:
    """From 0 on paper to 255 on black ink, whatever the light. Wider marks than `reach` vanish."""
    paper = cv2.morphologyEx(cv2.blur(grey, (3, 3)), cv2.MORPH_CLOSE, bar(reach, reach))
    dark = cv2.divide(cv2.subtract(paper, grey), np.maximum(paper, _BLACK), scale=255)
    # Closing rides on the peaks of the grain, which leaves all paper a little dark.
    return cv2.subtract(dark, _grain(dark, reach))


def _grain(dark: np.ndarray, reach: int) -> np.ndarray:
    """The darkness of bare paper; and far more than that of a desk, whose grain is coarser."""
    step = max(1, reach // 5)
    usual = cv2.medianBlur(np.ascontiguousarray(cv2.blur(dark, (3, 3))[::step, ::step]), 11)
    usual = cv2.blur(cv2.morphologyEx(usual, cv2.MORPH_OPEN, bar(25, 25)), (3, 3))
    coarser = np.maximum(usual - (1.5 * np.quantile(usual, 0.1) + 1), 0)
    return cv2.resize((usual + 3 * coarser).clip(0, 255).astype(np.uint8), dark.shape[::-1])


def level_rules(dark: np.ndarray, length: int) -> np.ndarray:
    """The darkness that runs on from left to right for `length` pixels, give or take a pixel."""
    spread = cv2.dilate(cv2.blur(dark, (3, 1)), bar(3, 1))
    return cv2.morphologyEx(spread, cv2.MORPH_OPEN, bar(1, length), borderValue=0)


def with_dots_joined(dark: np.ndarray, gap: int) -> np.ndarray:
    """Level rules that are dotted or dashed, with gaps of less than `gap`, become solid."""
    thin = cv2.morphologyEx(dark, cv2.MORPH_TOPHAT, bar(gap, 1))
    joined = cv2.morphologyEx(cv2.dilate(thin, bar(3, 1)), cv2.MORPH_CLOSE, bar(1, gap))
    joined = cv2.morphologyEx(joined, cv2.MORPH_OPEN, bar(1, 12 * gap), borderValue=0)
    # The feet of a row of print line up too, but not for long, and with letters on one side.
    around = cv2.blur(dark, (12 * gap, 1))
    beside = np.maximum(np.roll(around, gap // 2 + 1, 0), np.roll(around, -gap // 2 - 1, 0))
    longest = bar(1, max(min(32 * gap, int(0.7 * dark.shape[1])), 12 * gap))
    joined = np.maximum(
        joined * (beside < around // 2 + 1),
        cv2.morphologyEx(joined, cv2.MORPH_OPEN, longest, borderValue=0),
    )
    return np.maximum(dark, cv2.erode(joined * (joined > 3 * _FAINTEST), bar(3, 1)))


def without_rules(
    dark: np.ndarray, across: int, down: int, gap: int = 0, mended: bool = True
) -> np.ndarray:
    """`darkness` less its level rules of `across` pixels or more, and upright ones of `down`.

    Level rules may be dotted, with up to `gap` between dots. A stroke that is no darker than the
    rule that it crosses is left in two, unless it is `mended`.
    """
    solid = with_dots_joined(dark, gap) if gap else dark
    level = _covered(solid, across)
    upright = cv2.transpose(_covered(cv2.transpose(dark), down))
    # Where two rules cross they are darker than either.
    ink = dark * (dark > cv2.add(level, upright))
    if not mended:
        return ink
    near = cv2.dilate((cv2.blur(ink, (3, 3)) > 3 * _FAINTEST).view(np.uint8), bar(*[down // 4] * 2))
    rules = cv2.add(_profile(solid, level, across), _profile(dark.T, upright.T, down).T.copy())
    ink = np.maximum(ink, _over(dark, rules) * near)
    for ruled, is_level in ((level, True), (upright, False)):
        ink = np.maximum(ink, np.minimum(_bridges(ink, ruled > 0, is_level), dark))
    return ink


def _profile(dark: np.ndarray, ruled: np.ndarray, length: int) -> np.ndarray:
    """The level rules' own darkness, row of pixels by row, with a margin for their unevenness."""
    rows = np.flatnonzero(ruled.any(axis=1))
    usual = np.zeros(dark.shape, np.uint8)
    if len(rows):  # the filter is far quicker on one long line
        line = dark[rows, ::2].ravel()
        line = scipy.ndimage.percentile_filter(line, 45, max(length // 2, 3) | 1)
        usual[rows] = line.reshape(len(rows), -1).repeat(2, axis=1)[:, : dark.shape[1]]
    return np.minimum(cv2.addWeighted(usual, 0.7, cv2.dilate(usual, bar(3, 1)), 0.38, 8), ruled)


def _over(dark: np.ndarray, rules: np.ndarray) -> np.ndarray:
    """Ink that lies along a rule shows as far as it darkens the rule, or widens it."""
    extra = cv2.subtract(dark, rules)
    return np.minimum(cv2.multiply(extra, np.full_like(extra, 3)), dark) * (extra > _FAINTEST)


def _covered(dark: np.ndarray, length: int) -> np.ndarray:
    """The most darkness that a level rule explains."""
    rules = level_rules(dark, length)
    rules *= rules >= _FAINTEST
    # The opening holds a rule's faintest stretch; the rest of it is somewhat darker.
    usual = np.minimum(cv2.dilate(dark, bar(3, 1)), cv2.add(rules, rules))
    usual = np.maximum(cv2.dilate(cv2.blur(usual, (length // 2 | 1, 1)), bar(1, 5)), rules)
    return cv2.convertScaleAbs(usual, alpha=1.25, beta=10) * (rules > 0)


def _bridges(ink: np.ndarray, ruled: np.ndarray, is_level: bool) -> np.ndarray:
    """Within rules, the ink that comes in at one side and goes on at the other."""
    sample = ruled[:, ::8] if is_level else ruled[::8].T
    thickness = 2 * np.count_nonzero(sample) / (np.diff(sample, axis=0).sum() or 1)
    along, over = bar(1, 3), bar(int(1.15 * thickness) + 2, 1)  # a stroke may cross at a slant
    along, over = (along, over) if is_level else (along.T, over.T)
    strokes = cv2.dilate(ink * (cv2.blur(ink, (3, 3)) > 2 * _FAINTEST), along)
    return cv2.morphologyEx(strokes, cv2.MORPH_CLOSE, over) * ruled


def bar(rows: int, columns: int) -> np.ndarray:
    """A rectangle for morphology, with odd sides so that nothing shifts."""
    return np.ones((rows | 1, columns | 1), np.uint8)
