"""Pixels as files store them, made into upright images from 0 to 1 with ink high."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from digitpad.core.errors import BadData
from digitpad.core.threads import blocks, share_out

_USUAL_TOPS = (1, 16, 255, 65535)
_BITS_OF_ONE = np.float32(1).view(np.uint32)
_BLOCK_PIXELS = 1 << 18  # at a time, so that temporaries stay in the cache
_SHARED_PIXELS = 1 << 21  # enough to be worth another core
_FLAT_SIDE = 8  # pixels; shorter rows are more likely those of a single image
_ROUNDING = 0.15  # of a grey level: what printing it with three decimals can lose

WIDE = 0.9  # a `tallness` that upright handwriting seldom falls below
UPRIGHT_FROM: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "upright": lambda images: images,
    "transposed": lambda images: images.transpose(0, 2, 1),
    "flipped": lambda images: images[:, ::-1],
    "mirrored": lambda images: images[:, :, ::-1],
    "turned-left": lambda images: np.rot90(images, -1, (1, 2)),
    "turned-right": lambda images: np.rot90(images, 1, (1, 2)),
}


@dataclass(frozen=True)
class Levels:
    """The stored values that stand for bare paper and for full ink."""

    paper: float
    ink: float

    @classmethod
    def spanning(cls, low: float, high: float) -> Self:
        """The usual range that such values fill: 0..1, 0..16, 0..255, 16-bit or -1..1."""
        if not np.isfinite([low, high]).all() or max(-low, high) > 1e30:
            raise BadData("The images hold a pixel that is not a finite number.")
        if low < 0:
            return cls(low, max(high, -low, low + 1e-6))
        top = next((top for top in _USUAL_TOPS if high <= top), high)
        return cls(0, top if top == 1 or high > top / 2 else high)

    def inverted(self) -> "Levels":
        return Levels(self.ink, self.paper)

    def scale(self, pixels: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        paper, ink = np.float32(self.paper), np.float32(self.ink)
        if paper > ink:
            pixels = np.subtract(paper, pixels, out=out, dtype=np.float32)
        elif paper:
            pixels = np.subtract(pixels, paper, out=out, dtype=np.float32)
        return np.divide(pixels, abs(ink - paper), out=out, dtype=np.float32, order="C")


def as_stack(images: Any, shape: tuple[int, int]) -> np.ndarray:
    """A caller's images as (n, rows, columns) numbers. Flat rows have this shape, or are square."""
    try:
        stack: np.ndarray = np.asarray(images)
    except ValueError as error:
        raise BadData("The images must all be of one size.") from error
    if stack.ndim == 4 and 1 in stack.shape[1::2]:  # one channel, as PyTorch or Keras has it
        stack = stack[:, 0] if stack.shape[1] == 1 else stack[..., 0]
    elif stack.ndim == 2:
        (count, pixels), side = stack.shape, math.isqrt(stack.shape[1])
        if pixels == shape[0] * shape[1]:
            stack = stack.reshape(count, *shape)
        elif pixels == side * side != count and side >= _FLAT_SIDE:  # or it may be one picture
            stack = stack.reshape(count, side, side)
    if stack.ndim != 3 or stack.dtype.kind not in "buif" or 0 in stack.shape[1:]:
        raise BadData(f"Images must be numbers of shape (n, rows, columns), not {stack.shape}.")
    return stack


def scaled_pixels(pixels: np.ndarray) -> np.ndarray:
    """Float32 from 0 to 1, from any of the usual ranges."""
    # Read as whole numbers, only the floats from 0 to 1 are this small: one pass, not two.
    if pixels.dtype == np.float32:
        parts = blocks(len(pixels), len(pixels) * _SHARED_PIXELS // max(pixels.size, 1))
        bits = pixels.view(np.uint32)
        if max(share_out(lambda part: bits[part].max(initial=0), parts)) <= _BITS_OF_ONE:
            return pixels
    levels = Levels.spanning(float(pixels.min(initial=0)), float(pixels.max(initial=0)))
    return pixels.astype(np.float32, copy=False) if levels == Levels(0, 1) else levels.scale(pixels)


def exact_images(pixels: np.ndarray, levels: Levels) -> np.ndarray:
    """Scaled images. Greys that were 0..255 before they were printed as decimals are so again."""
    images = np.empty(pixels.shape, np.float32)
    printed = pixels.dtype.kind == "f"
    for block in image_blocks(pixels):
        levels.scale(pixels[block], out=images[block])
        printed = printed and _in_steps(images[block], 255, _ROUNDING)
    if printed:
        for block in image_blocks(images):
            images[block] = np.rint(images[block] * 255) / np.float32(255)
    return images


def compact_pixels(images: np.ndarray) -> tuple[np.ndarray, int]:
    """The images as whole numbers where that loses nothing, and the value of full ink."""
    for top in (255, 16):
        if all(_in_steps(images[block], top, 1e-4) for block in image_blocks(images)):
            pixels = np.empty(images.shape, np.uint8)
            for block in image_blocks(images):
                pixels[block] = np.rint(images[block] * top)
            return pixels, top
    return images, 1


def image_blocks(images: np.ndarray) -> list[slice]:
    return blocks(len(images), _BLOCK_PIXELS // images[0].size)


def is_dark_on_light(images: np.ndarray) -> bool:
    """Ink is whichever extreme is the rarer, by a clear margin."""
    low, high = images.min(), images.max()
    return bool(images.mean() - low > 0.55 * (high - low) if high > low else low > 0.5)


def tallness(images: np.ndarray) -> float:
    """How many times further a typical image's ink spreads down than across."""
    spreads = []
    for profile in (images.sum(axis=2), images.sum(axis=1)):
        weights = profile / np.maximum(profile.sum(axis=1, keepdims=True), 1e-9)
        positions = np.arange(profile.shape[1])
        spreads.append(weights @ positions**2 - (weights @ positions) ** 2 + 0.1)
    return float(np.sqrt(np.median(spreads[0] / spreads[1]))) if len(images) else 1.0


def _in_steps(images: np.ndarray, top: int, tolerance: float) -> bool:
    levels = images * top
    return bool(np.abs(levels - np.rint(levels)).max() <= tolerance)
