"""A page of a PDF as pixels. pdfium is not thread-safe, so one thread has it at a time."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import IO, Any

from PIL import Image

from digitpad.core.errors import BadFile

DOTS_PER_INCH = 200  # of a page that is not simply a scan

_POINTS_PER_INCH = 72
_HEADER_WITHIN = 1024  # bytes: viewers allow this much before the signature
_PDFIUM = threading.RLock()


class PdfPage:
    """Good only inside `open_pdf_page`."""

    def __init__(self, document: Any, index: int) -> None:
        self._document, self._index = document, index
        self.pages = len(document)

    @cached_property
    def size(self) -> tuple[int, int]:
        """A scan's own pixels, whatever size of paper the scanner declared."""
        width, height = self._page.get_size()
        zoom = self._pixels_per_point(width * height)
        return max(round(width * zoom), 1), max(round(height * zoom), 1)

    def render(self, scale: float, mode: str) -> Image.Image:
        """At `scale` times its size or more, with what was written or typed on it."""
        # Most of the time goes in decoding the scan, so a little less than all of it saves none.
        shrunk = 2 ** min(math.floor(-math.log2(max(scale, 1e-3))), 3)
        width, height = (math.ceil(side / shrunk) for side in self.size)
        # pypdfium2 rounds the sides up, and one pixel too many would blur a scan.
        zoom = min(width / self._page.get_width(), height / self._page.get_height()) * (1 - 1e-6)
        bitmap = self._page.render(zoom, grayscale=mode == "L")
        try:
            return bitmap.to_pil().convert(mode).resize((width, height))
        finally:
            bitmap.close()

    def alone(self) -> bytes:
        """As a PDF of its own."""
        from pypdfium2 import PdfDocument

        with PdfDocument.new() as single:
            single.import_pages(self._document, [self._index])
            single.save(content := io.BytesIO())
        return content.getvalue()

    @cached_property
    def _page(self) -> Any:
        return self._document[self._index]

    def _pixels_per_point(self, area: float) -> float:
        from pypdfium2 import PdfImage

        zooms, others = [], False
        for part in self._page.get_objects():
            if isinstance(part, PdfImage):
                left, bottom, right, top = part.get_bounds()
                if (covered := (right - left) * (top - bottom)) > area / 2:
                    zooms.append(math.sqrt(math.prod(part.get_px_size()) / covered))
                    continue
            others = True
        if others or not zooms:
            zooms.append(DOTS_PER_INCH / _POINTS_PER_INCH)
        return max(zooms)


def is_pdf(file: IO[bytes]) -> bool:
    file.seek(0)
    start = file.read(_HEADER_WITHIN)
    file.seek(0)
    # Only text may come first: a picture's metadata can name the PDF that it was made from.
    before, signature, _ = start.partition(b"%PDF-")
    return bool(signature) and b"\0" not in before


@contextmanager
def open_pdf_page(file: IO[bytes], name: str, index: int) -> Iterator[PdfPage]:
    """The file is opened afresh for each page, since pdfium keeps all that it has parsed."""
    import pypdfium2 as pdfium

    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(file)
        except pdfium.PdfiumError as error:
            if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
                raise BadFile(
                    f"Cannot read {name}: it is locked with a password; save a copy without one."
                ) from error
            raise
        with document:
            document.init_forms()
            if index >= len(document):
                raise BadFile(f"Cannot read {name}: it has no page {index + 1}.")
            yield PdfPage(document, index)
