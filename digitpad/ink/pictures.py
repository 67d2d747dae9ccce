"""Decoding pictures as people save them: upright, opaque and eight bits deep."""

import math
import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageStat, UnidentifiedImageError

from digitpad.core.errors import BadData, BadFile, DigitpadError, TooLarge
from digitpad.core.files import PathLike

MAX_PIXELS = 100_000_000
SUFFIXES = {
    "PNG": (".png",),
    "JPEG": (".jpg", ".jpeg", ".jpe", ".jfif"),
    "WEBP": (".webp",),
    "BMP": (".bmp",),
    "TIFF": (".tif", ".tiff"),
    "GIF": (".gif",),
    "PPM": (".pbm", ".pgm", ".ppm"),
    "HEIF": (".heic", ".heif"),
}
"""The formats that are decoded. A file's content says which it is, never its name."""

Source = PathLike | Image.Image | np.ndarray


class Picture:
    """A picture that is decoded no larger than it is asked for, where its format allows."""

    def __init__(self, source: Source | IO[bytes], mode: str = "L", name: str = "") -> None:
        """Errors call it by `name`, or else by its path."""
        self._source = _from_array(source) if isinstance(source, np.ndarray) else source
        is_path = isinstance(source, str | os.PathLike)
        self._mode, self._name = mode, name or (str(source) if is_path else "the picture")
        self._decoded: Image.Image | None = None
        with _opened(self._source, self._name) as image:
            # A PNG may keep its orientation after its pixels; Pillow turns a TIFF by itself.
            if image.format in ("PNG", "TIFF"):
                self.pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
                self._decoded = _plain(image, mode)
                self.size = self._decoded.size
            else:
                turned = image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
                self.pages, self.size = 1, image.size[::-1] if turned else image.size

    def image(self, scale: float = 1.0) -> Image.Image:
        """The upright picture, at `scale` times its size or more."""
        scale = min(scale, 1.0)
        if self._decoded is None or self._decoded.width < math.floor(scale * self.size[0]):
            with _opened(self._source, self._name) as image:
                if image is not self._source:
                    width, height = (math.ceil(scale * side) for side in image.size)
                    image.draft(self._mode, (width, height))
                self._decoded = _plain(image, self._mode)
        return self._decoded


def for_display(source: Source, longest: int = 2048) -> tuple[np.ndarray, tuple[int, int]]:
    """(rows, columns, 3) pixels of at most `longest` a side, and the full width and height."""
    picture = Picture(source, "RGB")
    image = picture.image(longest / max(picture.size))
    image.thumbnail((longest, longest))
    return np.asarray(image), picture.size


@contextmanager
def _opened(source: PathLike | IO[bytes] | Image.Image, name: str) -> Iterator[Image.Image]:
    """The picture, within the limit. Whatever fails in the block is put down to its file."""
    too_large = TooLarge(f"Cannot read {name}: it has over {MAX_PIXELS // 10**6} megapixels.")
    _add_heif()
    try:
        # Pillow warns of its own, lower limit, and of odd metadata.
        with warnings.catch_warnings(action="ignore"), ExitStack() as stack:
            if isinstance(source, Image.Image):
                image = source
            else:
                # Given a path, Pillow maps a plain TIFF into memory and garbles a turned one.
                if isinstance(source, str | os.PathLike):
                    source = stack.enter_context(Path(source).open("rb"))
                image = Image.open(source, formats=list(SUFFIXES))
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            if 0 in image.size:
                raise BadData("The picture has no pixels.")
            yield image
    except (DigitpadError, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise BadFile(
            f"Cannot read {name}: it is not a PNG, JPEG, HEIC, WebP, BMP, TIFF or GIF picture."
        ) from error
    except Exception as error:  # each decoder has its own way to fail
        cause = getattr(error, "strerror", None) or "it is cut short or damaged"
        raise BadFile(f"Cannot read {name}: {cause}.") from error


@cache
def _add_heif() -> None:
    import pi_heif

    pi_heif.register_heif_opener()


def _plain(image: Image.Image, mode: str) -> Image.Image:
    """A copy in mode L or RGB."""
    image.load()
    image = ImageOps.exif_transpose(image)
    if image.mode[0] in "IF":
        image = _from_array(np.asarray(image))
    elif image.mode == "LAB":
        image = image.getchannel("L")
    elif image.has_transparency_data:
        image = _on_a_ground(image if image.mode == "RGBA" else image.convert("RGBA"), mode)
    return image if image.mode == mode else image.convert(mode)


def _on_a_ground(image: Image.Image, mode: str) -> Image.Image:
    """Bare ink goes on the ground that shows it; a cut-out page is continued in its own shade."""
    alpha, shown = image.getchannel("A"), image.convert(mode)
    if alpha.getextrema()[0] == 255:
        return shown
    seen = ImageStat.Stat(image.convert("L"), alpha)
    shade = seen.median[0]
    is_page = seen.count[0] > 0.6 * image.width * image.height and seen.stddev[0] > 4
    if not is_page:
        shade = 0 if shade > 160 and seen.count[0] else 255
    ground = Image.new("L", image.size, shade).convert(mode)
    ground.paste(shown, mask=alpha)
    return ground


def _from_array(pixels: np.ndarray) -> Image.Image:
    """Grey, RGB or RGBA values of any range; the largest becomes white."""
    if pixels.ndim == 3 and pixels.shape[2] == 1:
        pixels = pixels[..., 0]
    shaped = pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (3, 4))
    if not shaped or not pixels.size or pixels.dtype.kind not in "buif":
        raise BadData(
            "A picture must be numbers of shape (rows, columns) or (rows, columns, 3 or 4), "
            f"not {pixels.dtype} of shape {pixels.shape}."
        )
    if pixels.shape[0] * pixels.shape[1] > MAX_PIXELS:
        raise TooLarge(f"The picture has over {MAX_PIXELS // 10**6} megapixels.")
    low, high = min(float(pixels.min()), 0.0), float(pixels.max())
    if not math.isfinite(high - low):
        raise BadData("The picture has a value that is not a finite number.")
    if pixels.dtype != np.uint8 or high < 32:
        pixels = np.subtract(pixels, low, dtype=np.float32)
        pixels *= 255.5 / (high - low or 1)
    return Image.fromarray(pixels.astype(np.uint8, copy=False))
