"""The ink of a picture that holds one digit, apart from its paper, shadows and specks."""

import numpy as np
import scipy

_WIDEST_STROKE = 0.25  # of the picture's longer side
_FAINTEST = 0.18  # of the strongest ink: a pen is pressed unevenly
_NEAR = 0.25  # of the main piece's longer side: a piece further from it is no part of the digit
_LIGHTEST_PIECE = 0.05  # of the main piece's ink


def lone_digit(grey: np.ndarray) -> np.ndarray:
    """Ink from 0 to 1 on a ground of 0, whether it was darker or lighter than its paper."""
    grey = grey.astype(np.float32)
    # A line is what differs from the paper on both of its sides; a shadow's edge does not.
    width = max(3, round(_WIDEST_STROKE * max(grey.shape)))
    paper = scipy.ndimage.gaussian_filter(_local_median(grey, width), width / 8)
    is_dark = np.sum((grey - paper) ** 3) <= 0
    page = grey if is_dark else 255 - grey
    ink = scipy.ndimage.grey_closing(page, width) - page
    ink = np.maximum(ink - np.median(ink), 0)
    if ink.max() < 12:  # the grain of a blank page
        return np.zeros_like(ink)
    kept = _main_pieces(ink, ink > _FAINTEST * ink.max())
    ink *= scipy.ndimage.binary_dilation(kept)
    return np.minimum(ink / np.quantile(ink[kept], 0.7), 1)


def _local_median(grey: np.ndarray, width: int) -> np.ndarray:
    step = max(1, width // 4)
    coarse = scipy.ndimage.median_filter(grey[::step, ::step], 3 * width // step)
    return coarse.repeat(step, axis=0).repeat(step, axis=1)[: grey.shape[0], : grey.shape[1]]


def _main_pieces(ink: np.ndarray, inked: np.ndarray) -> np.ndarray:
    """The heaviest piece near the middle, and those beside it. One cut by the edge counts less."""
    pieces, count = scipy.ndimage.label(inked, np.ones((3, 3)))
    rows, columns = (np.linspace(-1, 1, side) for side in ink.shape)
    central = np.exp(-2 * (rows[:, None] ** 2 + columns**2))
    weights = np.bincount(pieces.ravel(), (ink * central).ravel(), count + 1)
    on_edge = np.unique(np.concatenate([pieces[[0, -1]].ravel(), pieces[:, [0, -1]].ravel()]))
    weights[on_edge] /= 8
    main = 1 + weights[1:].argmax()
    reach = _NEAR * max(np.ptp(places) + 1 for places in np.nonzero(pieces == main))
    near = np.unique(pieces[scipy.ndimage.distance_transform_edt(pieces != main) <= reach])
    return inked & np.isin(pieces, near[weights[near] >= _LIGHTEST_PIECE * weights[main]])
