"""The one rule for showing a model some digits: redraw them if they are framed otherwise."""

from dataclasses import replace
from typing import Any

import numpy as np

from digitpad.core.progress import Report, silent
from digitpad.data.dataset import Dataset
from digitpad.data.pixels import WIDE, as_stack, is_dark_on_light, scaled_pixels, tallness
from digitpad.ink.centring import ink_bounds
from digitpad.ink.framing import INK_LEVEL, Framing
from digitpad.ink.framing_estimate import sample_of

_GLANCE = 31  # images, which show how all of an array is framed
_FEW = 10  # images, which may by chance all be small, narrow or bold
_BOLDEST = 0.65  # the most of its grid that one digit's ink covers
_STRETCHED = 0.85  # the least share of the long side that a stretched digit's short side takes


def as_grids(
    samples: Any, framing: Framing, by_looks: bool, transposed: bool, report: Report = silent
) -> np.ndarray:
    """A Dataset, or an array in any range and polarity, as (n, rows, columns) in this framing.

    A Dataset states its framing. An array's is judged by its looks, or else only by its size.
    If the model's own images were stored `transposed`, an array that lies on its side is turned.
    """
    if isinstance(samples, Dataset):
        images = samples.checked().images
        return images if framing.resembles(samples.framing) else framing.reframe(images, report)
    images = scaled_pixels(as_stack(samples, framing.shape))
    if transposed and len(images) and _lies_on_its_side(sample_of(images)):
        images = np.ascontiguousarray(images.transpose(0, 2, 1))
    if images.shape[1:] == framing.shape and (not by_looks or looks_framed(images, framing)):
        return images
    if len(images) and _is_inverted(sample_of(images)):
        images = 1 - images
    return images if looks_framed(images, framing) else framing.reframe(images, report)


def looks_framed(images: np.ndarray, framing: Framing) -> bool:
    """A glance is quick enough for every prediction. Only a doubt takes a longer look."""
    if not len(images):
        return images.shape[1:] == framing.shape
    return any(
        not _is_inverted(sample) and framing.resembles(_apparent_framing(sample, framing))
        for sample in (images[:: -(-len(images) // _GLANCE)], sample_of(images))
    )


def _is_inverted(images: np.ndarray) -> bool:
    return bool(images.mean() > _BOLDEST) if len(images) <= _FEW else is_dark_on_light(images)


def _lies_on_its_side(images: np.ndarray) -> bool:
    return tallness(1 - images if _is_inverted(images) else images) < WIDE


def _apparent_framing(images: np.ndarray, usual: Framing) -> Framing:
    """`usual`, but for what the images contradict. They may be few, or all of one digit."""
    _, rows, columns = images.shape
    first, last = ink_bounds(images > INK_LEVEL)
    short, long = np.sort(np.sort((last - first + 1) / (rows, columns)), axis=0)[len(images) // 2]
    few = len(images) <= _FEW
    narrow = usual.aspect == "stretch" and short < _STRETCHED * long and not few
    return replace(
        usual,
        rows=rows,
        columns=columns,
        box=max(long, usual.box) if few else long,
        aspect="keep" if narrow else usual.aspect,
        binary=not (images * (1 - images)).any(),
    )
