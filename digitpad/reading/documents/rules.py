"""Ink against its paper, and the ruled lines among it."""

import cv2
import numpy as np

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
    # The feet of a row of print line up too, but with the letters on one side of them.
    around = cv2.blur(dark, (12 * gap, 1))
    beside = np.maximum(np.roll(around, gap // 2 + 1, 0), np.roll(around, -gap // 2 - 1, 0))
    return np.maximum(dark, cv2.erode(joined, bar(3, 1)) * (beside < around // 2 + 1))


def without_rules(dark: np.ndarray, across: int, down: int, gap: int = 0) -> np.ndarray:
    """`darkness` less its level rules of `across` pixels or more, and upright ones of `down`.

    Strokes that cross a rule stay whole. Level rules may be dotted, with up to `gap` between dots.
    """
    level = _covered(with_dots_joined(dark, gap) if gap else dark, across)
    upright = cv2.transpose(_covered(cv2.transpose(dark), down))
    # Where two rules cross they are darker than either.
    ink = dark * (dark > cv2.add(level, upright))
    for ruled, is_level in ((level, True), (upright, False)):
        ink = np.maximum(ink, np.minimum(_bridges(ink, ruled > 0, is_level), dark))
    return ink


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
    thickness = 2 * np.count_nonzero(sample) / max(np.count_nonzero(np.diff(sample, axis=0)), 1)
    along, over = bar(1, 3), bar(int(1.3 * thickness) + 3, 1)  # a stroke may cross at a slant
    along, over = (along, over) if is_level else (along.T, over.T)
    return cv2.morphologyEx(cv2.dilate(ink, along), cv2.MORPH_CLOSE, over) * ruled


def bar(rows: int, columns: int) -> np.ndarray:
    """A rectangle for morphology, with odd sides so that nothing shifts."""
    return np.ones((rows | 1, columns | 1), np.uint8)
