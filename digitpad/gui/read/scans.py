"""Pages as pictures to paint. They are decoded off the GUI thread, the next ones ahead of time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

from PIL import Image
from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage, QPainter

from digitpad.core.errors import BadFile
from digitpad.core.progress import Watch
from digitpad.gui.jobs import Jobs, Lane, or_reason
from digitpad.ink.pictures import for_display
from digitpad.reading.review.sheet import Sheet, digest_of

_LONGEST, _SHORTEST = 3200, 400  # pixels on the longer side of the copies that are kept
_KEPT = 4


class Source(NamedTuple):
    file: str
    page: int = 1
    turn: int = 0
    digest: str = ""  # that the file must have, if any

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        return cls(sheet.file, sheet.page.page, sheet.turn, sheet.digest)


@dataclass(frozen=True)
class Scan:
    copies: Sequence[QImage]  # each half the size of the one before
    whole: QRectF  # in the page's own pixels

    def paint(self, painter: QPainter, zoom: float) -> None:
        """Qt blends only four pixels, so the copy that is drawn is never over twice too large."""
        wanted = self.whole.width() * zoom * painter.device().devicePixelRatioF()
        enough = [each for each in self.copies if each.width() >= wanted]
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(self.whole, enough[-1] if enough else self.copies[0])


class Scans(QObject):
    loaded = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._lane = Lane(jobs)
        self._kept: dict[Source, Scan | str] = {}
        self._wanted: list[Source] = []
        self._loading = False

    def get(self, source: Source) -> Scan | str:
        """A sentence where there is no picture, or none yet."""
        return self._kept.get(source, "")

    def want(self, sources: Sequence[Source]) -> None:
        """The one to show, and then those that may be shown next."""
        if sources[:1] != self._wanted[:1]:  # a file that was away may be back
            self._kept = {key: each for key, each in self._kept.items() if isinstance(each, Scan)}
        self._wanted = list(sources)
        self._load_next()

    def _load_next(self) -> None:
        source = next((each for each in self._wanted if each not in self._kept), None)
        if source and not self._loading:
            self._loading = True
            self._lane.add(or_reason(partial(_load, source)), partial(self._keep, source))

    def _keep(self, source: Source, scan: Scan | str) -> None:
        self._kept[source], self._loading = scan, False
        spare = [each for each in self._kept if each not in self._wanted]
        for each in spare[: max(len(self._kept) - _KEPT, 0)]:
            del self._kept[each]
        self.loaded.emit()
        self._load_next()


def _load(source: Source, watch: Watch) -> Scan:
    if source.digest and digest_of(source.file) not in (source.digest, ""):
        raise BadFile(f"{source.file} has changed since it was read; open it again.")
    pixels, size = for_display(source.file, _LONGEST, page=source.page - 1, turn=source.turn)
    images = [Image.fromarray(pixels)]
    while max(images[-1].size) >= 2 * _SHORTEST:
        images.append(images[-1].reduce(2))
    return Scan([_as_qimage(each) for each in images], QRectF(0, 0, *size))


def _as_qimage(image: Image.Image) -> QImage:
    pixels = image.tobytes("raw", "RGBX")
    return QImage(pixels, *image.size, 4 * image.width, QImage.Format.Format_RGBX8888).copy()
