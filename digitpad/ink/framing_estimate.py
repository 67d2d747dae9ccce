"""Working out a dataset's Framing from its images."""

from typing import get_args

import numpy as np

from digitpad.ink.centring import centres_of_mass, ink_bounds
from digitpad.ink.framing import INK_LEVEL, Aspect, Framing, pen_widths

_ENOUGH = 1000  # images, to judge a whole dataset by
MAX_SIDE = 256  # pixels of a dataset's images
_WIDENING = 1.15  # widening a typical digit thickens its strokes by about this much

MNIST_FRAMING = Framing(28, 28, 19 / 28, "keep", "mass", pen=0.125, binary=False, offset=0.5)


def sample_of(items: np.ndarray) -> np.ndarray:
    return items[:: max(1, len(items) // _ENOUGH)]


def measure_framing(images: np.ndarray) -> Framing:
    _, rows, columns = images.shape
    sample = sample_of(images)
    inked = sample.max(axis=(1, 2)) > INK_LEVEL
    sample = sample[inked] if inked.any() else sample
    first, last = ink_bounds(sample > INK_LEVEL)
    extents = (last - first + 1) / (rows, columns)
    long_side = extents.max(axis=1)
    ratios = extents.min(axis=1) / long_side
    middle = (np.array([rows, columns]) - 1) / 2
    masses = centres_of_mass(sample) - middle
    boxes = (first + last) / 2 - middle
    by_mass = masses.std(axis=0).mean() < boxes.std(axis=0).mean()
    narrow, typical = np.quantile(ratios, [0.05, 0.5])
    pens = pen_widths(sample) / (long_side * max(rows, columns))
    aspect: Aspect = "stretch" if narrow > 0.85 else "soft" if typical > 0.88 else "keep"
    if aspect != "keep":
        pens /= _WIDENING
    return Framing(
        rows,
        columns,
        box=round(float(np.median(long_side)), 3),
        aspect=aspect,
        centring="mass" if by_mass else "box",
        pen=round(float(np.clip(np.median(pens), 0.04, 0.25)), 3),
        binary=bool(np.isin(sample, (0, 1)).all()),
        offset=round(float(masses.mean()), 2) if by_mass else 0.0,
        widest=round(float(np.quantile(extents[:, 1], 0.9)), 3) if typical < 0.88 else 1.0,
    )


def check_framing(framing: Framing) -> Framing:
    """Raises ValueError for a stored framing that no images could have had."""
    sides = all(isinstance(side, int) and 1 <= side <= MAX_SIDE for side in framing.shape)
    shares = (
        all(0 < share <= 1 for share in (framing.box, framing.widest)) and 0 < framing.pen < 0.5
    )
    words = framing.aspect in get_args(Aspect) and framing.centring in ("mass", "box")
    if not (sides and shares and words and abs(framing.offset) <= MAX_SIDE):
        raise ValueError(framing)
    return framing
