"""Reading a sheet of a form: aligned, cut into fields, read, and held to its types and checks."""

import io
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from digitpad.core.errors import BadFile
from digitpad.core.progress import Progress, Watch
from digitpad.ink.pictures import Picture
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.alignment import Aligner
from digitpad.reading.documents.forms.boxed_digits import with_votes
from digitpad.reading.documents.forms.field_ink import FieldInk, field_ink
from digitpad.reading.documents.forms.field_window import FieldWindow, Scan
from digitpad.reading.documents.forms.form import Form
from digitpad.reading.documents.forms.likeness import Likeness
from digitpad.reading.documents.forms.marks import Marks, printed_marks
from digitpad.reading.documents.forms.print_map import PrintMap
from digitpad.reading.documents.sums import Term, settle_sum
from digitpad.reading.numbers.reader import NumberReader
from digitpad.reading.numbers.result import Alternative, Box, Number

_MOST_PIXELS = 8_000_000  # of a page that its fields are cut from: more adds only time
_SURELY_BLANK, _IN_DOUBT = 0.999, 0.7
_GHOST = 0.35  # of the sheet's usual pen: fainter writing may show through from the back
_NOWHERE = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Sheet:
    fields: dict[str, Number]
    turn: int  # the quarter turn that sets it the way up of the form; the boxes are after it
    size: tuple[int, int]


class FormReader:
    def __init__(self, form: Form, picture: Picture) -> None:
        self.form, printed = form, PrintMap(picture)
        if not (printed.ink > 0.3).any():
            raise BadFile(f"The form's picture {form.picture} has no print to align sheets by.")
        scan = Scan(_grey(picture), printed.size)
        self._aligner = Aligner(printed)
        self._windows = [FieldWindow(field.box, scan) for field in form.fields]
        is_blank = not any(window.is_written_in for window in self._windows)
        self._likeness = Likeness(printed, [field.box for field in form.fields], is_blank)

    def read(self, picture: Picture, reader: NumberReader, watch: Watch) -> Sheet | None:
        """None for a page that is not of this form."""
        grey = _grey(picture)
        printed = PrintMap(picture)
        placement = self._aligner.place(printed, lambda: watch(Progress("Aligning", 0)))
        if (
            placement is None
            or (placed := self._likeness.fields_placed(printed, placement)) is None
        ):
            return None
        scan, crops, marks = Scan(grey, printed.size, placement), [], []
        for window in self._windows:
            watch(Progress("Finding the fields", 0))
            crops.append(window.crop(scan))
            marks.append(Marks(crops[-1].dark, window))
        inks = [
            field_ink(each, own, _may_be_negative(field.type))
            for each, own, field in zip(marks, printed_marks(marks), self.form.fields, strict=True)
        ]
        pen = np.median([ink.strength for ink in inks if ink.glyphs] or [0])
        zoom = np.divide(picture.size, grey.shape[::-1])
        turn = _quarter_turn([crop.outline for crop in crops])
        fields = {}
        for at, (field, ink, crop) in enumerate(zip(self.form.fields, inks, crops, strict=True)):
            watch(Progress("Reading the fields", at / len(inks)))
            number = field.type.choose(_read_ink(ink, reader))
            is_ghost = bool(ink.glyphs) and ink.strength < _GHOST * pen
            if is_ghost and not number.sure:
                number = _rather_blank(number)
            is_seen = crop.is_whole and placed[at] and (ink.glyphs or not crop.is_hidden)
            if ink.doubtful or is_ghost or not is_seen:
                number = _in_doubt(number)
            fields[field.name] = replace(number, box=_box(crop.outline * zoom, picture.size, turn))
        self._apply_checks(fields)
        return Sheet(fields, turn, picture.size[::-1] if turn % 180 else picture.size)

    def _apply_checks(self, fields: dict[str, Number]) -> None:
        types = {field.name: field.type for field in self.form.fields}
        for check in self.form.checks:
            terms = [Term(weight, fields[name], types[name]) for name, weight in check.weights]
            settled = settle_sum(terms, check.constant, check.relation)
            fields.update(zip(check.fields, settled, strict=True))


def form_reader(form: Form, picture: bytes | None = None) -> FormReader:
    """Prepared once for a whole stack, and again if the form's picture changes."""
    if picture is not None:
        return _prepared(form, picture, None)
    try:
        return _prepared(form, None, form.picture.stat().st_mtime_ns)
    except OSError as error:
        cause = error.strerror
        raise BadFile(f"Cannot read the form's picture {form.picture}: {cause}.") from error


@lru_cache(maxsize=2)
def _prepared(form: Form, picture: bytes | None, changed: int | None) -> FormReader:
    source = form.picture if picture is None else io.BytesIO(picture)
    return FormReader(form, Picture(source, name=f"the form's picture {form.picture}"))


def _grey(picture: Picture) -> np.ndarray:
    return np.asarray(picture.image(math.sqrt(_MOST_PIXELS / math.prod(picture.size))))


def _may_be_negative(kind: FieldType) -> bool:
    return not kind.is_identifier and (kind.min is None or kind.min < 0)


def _read_ink(ink: FieldInk, reader: NumberReader) -> Number:
    if not ink.glyphs:
        return Number("", None, _SURELY_BLANK, True, _NOWHERE, (Alternative("", _SURELY_BLANK),))
    number = _agreed([reader.read_cell(picture) for picture in ink.pictures()])
    if ink.in_boxes and reader.namer is None:
        number = with_votes(number, ink.glyphs)
    # Someone wrote here, so a reader that sees no number is not taken at its word.
    tall = any(len(glyph) > 0.5 * glyph.shape[1] for glyph in ink.glyphs)
    return _in_doubt(number) if tall and not number.text else number


def _agreed(views: Sequence[Number]) -> Number:
    """The mean of some readings of the same ink. It is sure only if they all say the same."""
    beliefs: dict[str, float] = defaultdict(float)
    for each in (each for view in views for each in view.alternatives):
        beliefs[each.text] += each.probability / len(views)
    likely = [Alternative(*each) for each in sorted(beliefs.items(), key=lambda each: -each[1])]
    if len(views) == 1 or not likely:
        return replace(views[0], characters=())
    text, confidence = likely[0].text, likely[0].probability
    sure = any(view.sure for view in views) and all(view.text == text for view in views)
    return Number(text, None, confidence, sure, _NOWHERE, tuple(likely))


def _in_doubt(number: Number) -> Number:
    """With room left for a reading that is not listed, which only a check can rule out."""
    share = min(_IN_DOUBT / max(sum(each.probability for each in number.alternatives), 1e-9), 1)
    likely = tuple(Alternative(each.text, each.probability * share) for each in number.alternatives)
    return replace(number, sure=False, confidence=number.confidence * share, alternatives=likely)


def _rather_blank(number: Number) -> Number:
    others = [Alternative(each.text, each.probability / 2) for each in number.alternatives]
    blank = Alternative("", 0.5 + sum(each.probability for each in others if not each.text))
    return FieldType().settled(number, [blank, *(each for each in others if each.text)], False)


def _quarter_turn(outlines: Sequence[np.ndarray]) -> int:
    x, y = np.sum([outline[1] - outline[0] for outline in outlines], axis=0)
    return round(math.degrees(math.atan2(y, x)) / 90) % 4 * 90


def _box(outline: np.ndarray, size: tuple[int, int], turn: int) -> Box:
    for _ in range(turn // 90):
        outline, size = np.column_stack([outline[:, 1], size[0] - outline[:, 0]]), size[::-1]
    outline = outline.clip(0, size)
    left, top, right, bottom = np.concatenate([outline.min(axis=0), outline.max(axis=0)]).tolist()
    return left, top, right, bottom
