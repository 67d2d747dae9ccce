"""Decoding pictures as people save them: upright, opaque and eight bits deep."""

import copy
import importlib
import io
import math
import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import IO, Self

import numpy as np
from PIL import ExifTags, Image, ImageStat, UnidentifiedImageError, features

from digitpad.core.errors import BadData, BadFile, DigitpadError, TooLarge
from digitpad.core.files import PathLike
from digitpad.ink.pdf import PdfPage, is_pdf, open_pdf_page

MAX_PIXELS = 100_000_000
MAX_PAGES = 10_000
SUFFIXES = {
    "PNG": (".png",),
    "JPEG": (".jpg", ".jpeg", ".jpe", ".jfif"),
    "WEBP": (".webp",),
    "BMP": (".bmp",),
    "TIFF": (".tif", ".tiff"),
    "GIF": (".gif",),
    "PPM": (".pbm", ".pgm", ".ppm"),
    "AVIF": (".avif",),
    "HEIF": (".heic", ".heif"),
}
"""The picture formats that are decoded. A file's content says which it is, never its name."""
READABLE_SUFFIXES = frozenset({".pdf"}.union(*SUFFIXES.values()))

Source = PathLike | Image.Image | np.ndarray

_UPRIGHT_BY = {  # what each EXIF orientation asks for
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")


class Picture:
    """One page of a file, decoded no larger than it is asked for, where its format allows."""

    def __init__(
        self, source: Source | IO[bytes], mode: str = "L", name: str = "", *, page: int = 0
    ) -> None:
        """`page` counts from 0. Errors call the file by `name`, or else by its path."""
        self._source = _from_array(source) if isinstance(source, np.ndarray) else source
        self._mode, self._name, self._page, self._turn = mode, name or _name_of(source), page, 0
        self._decoded: Image.Image | None = None
        with _opened(self._source, self._name, page) as image:
            _check_size(image.size, self._name)
            if isinstance(image, PdfPage):
                self.size = image.size
            # A PNG may keep its orientation after its pixels; Pillow turns a TIFF by itself.
            elif image.format in ("PNG", "TIFF"):
                self._decoded = _plain(image, mode)
                self.size = self._decoded.size
            else:
                self.size = image.size[::-1] if _orientation(image) in (5, 6, 7, 8) else image.size

    @cached_property
    def pages(self) -> int:
        """How many its file has."""
        return count_pages(self._source, self._name)

    def image(self, scale: float = 1.0) -> Image.Image:
        """The upright picture, at `scale` times its size or more."""
        scale = min(scale, 1.0)
        if self._decoded is None or self._decoded.width < math.floor(scale * self.size[0]):
            with _opened(self._source, self._name, self._page) as image:
                if isinstance(image, PdfPage):
                    decoded = image.render(scale, self._mode)
                else:
                    if image is not self._source:
                        width, height = (math.ceil(scale * side) for side in image.size)
                        image.draft(self._mode, (width, height))
                    decoded = _plain(image, self._mode)
            self._decoded = decoded.rotate(self._turn, expand=True) if self._turn else decoded
        return self._decoded

    def turned(self, degrees: int) -> Self:
        """The same picture after quarter turns anticlockwise."""
        if degrees % 90:
            raise BadData(f"A page is turned by 0, 90, 180 or 270 degrees, not by {degrees}.")
        if not degrees % 360:
            return self
        other = copy.copy(self)
        other._turn = (self._turn + degrees) % 360
        other.size = self.size[::-1] if degrees % 180 else self.size
        if self._decoded is not None:
            other._decoded = self._decoded.rotate(degrees, expand=True)
        return other


def count_pages(source: Source | IO[bytes], name: str = "") -> int:
    """Of a PDF or a TIFF file, without decoding any. Anything else has one."""
    if isinstance(source, np.ndarray | Image.Image):
        return 1
    name = name or _name_of(source)
    with _opened(source, name, None) as image:
        if isinstance(image, PdfPage):
            pages = image.pages
        else:
            pages = _count_frames(image) if image.format == "TIFF" else 1
    if pages > MAX_PAGES:
        raise TooLarge(f"Cannot read {name}: it has over {MAX_PAGES:,} pages.")
    return pages


def one_page(path: PathLike, page: int) -> bytes:
    """A file that holds only this page, with the same pixels."""
    name = f"page {page + 1} of {path}" if page else str(path)
    with _opened(path, name, page) as image:
        _check_size(image.size, name)
        if isinstance(image, PdfPage):
            return image.alone()
        if image.format != "TIFF":
            return Path(path).read_bytes()
        _plain(image, "L").save(content := io.BytesIO(), "PNG", compress_level=1)
        return content.getvalue()


def is_picture_file(path: PathLike) -> bool:
    """Whether its content begins as a picture or a PDF does, whole or not."""
    with suppress(OSError), Path(path).open("rb") as file:
        if is_pdf(file) or _undecodable_kind(file):
            return True
        try:
            with warnings.catch_warnings(action="ignore"):
                Image.open(file, formats=_formats())
        except UnidentifiedImageError:
            return False
        except Exception:  # a damaged picture, or only text that begins as one does: "BMI,age"
            file.seek(0)
            return b"\0" in file.read(64)
        return True
    return False


def for_display(
    source: Source, longest: int = 2048, *, page: int = 0, turn: int = 0
) -> tuple[np.ndarray, tuple[int, int]]:
    """(rows, columns, 3) pixels of at most `longest` a side, and the full width and height."""
    picture = Picture(source, "RGB", page=page).turned(turn)
    image = picture.image(longest / max(picture.size))
    image.thumbnail((longest, longest))
    return np.asarray(image), picture.size


@contextmanager
def _opened(
    source: PathLike | IO[bytes] | Image.Image, name: str, page: int | None
) -> Iterator[Image.Image | PdfPage]:
    """A page, or with None only the file. Whatever fails in the block is put down to the file."""
    try:
        # Pillow warns of its own, lower limit, and of odd metadata.
        with warnings.catch_warnings(action="ignore"), ExitStack() as stack:
            # Given a path, Pillow maps a plain TIFF into memory and garbles a turned one.
            if isinstance(source, str | os.PathLike):
                source = stack.enter_context(Path(source).open("rb"))
            if isinstance(source, Image.Image):
                yield _at_page(source, name, page)
            elif is_pdf(source):
                yield stack.enter_context(open_pdf_page(source, name, page or 0))
            else:
                yield _at_page(_identified(source, name), name, page)
    except (DigitpadError, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise _too_large(name) from error
    except Exception as error:  # each decoder has its own way to fail
        cause = getattr(error, "strerror", None) or "it is cut short or damaged"
        raise BadFile(f"Cannot read {name}: {cause}.") from error


def _identified(file: IO[bytes], name: str) -> Image.Image:
    try:
        return Image.open(file, formats=_formats())
    except UnidentifiedImageError as error:
        cause = "it is not a PNG, JPEG, HEIC, AVIF, WebP, BMP, TIFF or GIF picture, nor a PDF"
        if kind := _undecodable_kind(file):
            cause = f"this installation has no decoder for {kind}; save the photo as a JPEG"
            cause += ", or run: pip install pillow-heif" if kind == "HEIC" else ""
        raise BadFile(f"Cannot read {name}: {cause}.") from error


def _at_page(image: Image.Image, name: str, page: int | None) -> Image.Image:
    if page:
        if image.format != "TIFF":
            raise BadFile(f"Cannot read {name}: it has no page {page + 1}.")
        image.seek(page)
    return image


def _count_frames(image: Image.Image) -> int:
    """A page that is cut off counts too, so that it is reported, and those before it are read."""
    for page in range(1, MAX_PAGES + 1):
        try:
            image.seek(page)
        except EOFError:
            return page
        except Exception:  # as in `_opened`
            return page + 1
    return MAX_PAGES + 1


def _check_size(size: tuple[int, int], name: str) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise _too_large(name)
    if 0 in size:
        raise BadData("The picture has no pixels.")


def _too_large(name: str) -> TooLarge:
    return TooLarge(f"Cannot read {name}: it has over {MAX_PIXELS // 10**6} megapixels.")


def _name_of(source: Source | IO[bytes]) -> str:
    return str(source) if isinstance(source, str | os.PathLike) else "the picture"


@cache
def _formats() -> list[str]:
    """Those that this installation decodes: not every platform has a wheel for HEIC or AVIF."""
    for plugin in ("pi_heif", "pillow_heif"):
        with suppress(ImportError):
            importlib.import_module(plugin).register_heif_opener()
            break
    Image.init()
    return [kind for kind in SUFFIXES if kind in Image.OPEN]


def _undecodable_kind(file: IO[bytes]) -> str | None:
    file.seek(4)
    box, brand = file.read(4), file.read(4)
    if box == b"ftyp" and brand in _HEIC_BRANDS and "HEIF" not in _formats():
        return "HEIC"
    if box == b"ftyp" and brand in (b"avif", b"avis") and not features.check("avif"):
        return "AVIF"
    return None


def _orientation(image: Image.Image) -> int:
    """Programs write any tag in any type, and no fault there is a fault of the pixels."""
    try:
        tag = image.getexif().get(ExifTags.Base.Orientation, 1)
        return int(tag[0] if isinstance(tag, tuple | bytes) else tag)
    except Exception:
        return 1


def _plain(image: Image.Image, mode: str) -> Image.Image:
    """An upright copy in mode L or RGB."""
    image.load()
    # `exif_transpose` would also write the other tags back, and fail on an odd one.
    upright_by = _UPRIGHT_BY.get(_orientation(image))
    image = image.copy() if upright_by is None else image.transpose(upright_by)
    # Without its other metadata, a part of it that is opened again is not turned again.
    image.info = {key: image.info[key] for key in image.info.keys() & {"transparency"}}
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
