"""A form while it is being drawn: its edits, its picture, and saving both."""

import io
import math
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import count, product
from pathlib import Path
from typing import Self

import numpy as np
from PIL import Image

from digitpad.core.errors import BadData
from digitpad.core.files import PathLike, check_writable, replacing
from digitpad.ink.pictures import Picture
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.checks import Check, renamed
from digitpad.reading.documents.forms.form import PICTURE_ENDING, Field, Form
from digitpad.reading.documents.forms.form_file import (
    MAX_FIELDS,
    form_as_json,
    parse_form,
    save_form,
)
from digitpad.reading.numbers.result import Box

_LONGEST = 2600  # pixels of a form's picture
_TILTS, _LEVEL = np.linspace(-0.25, 0.25, 201), 0.004  # slopes


@dataclass(frozen=True)
class Draft:
    """Each edit gives a new one. A field is known by its index."""

    fields: tuple[Field, ...] = ()
    checks: str = ""  # one to a line, as they are typed

    @classmethod
    def of(cls, form: Form) -> Self:
        return cls(form.fields, "\n".join(check.text for check in form.checks))

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def added(self, box: Box, kind: FieldType) -> Self:
        names = set(self.names)
        name = next(each for at in count(len(names) + 1) if (each := f"field{at}") not in names)
        return self._with([*self.fields, Field(name, box, kind)])

    def removed(self, chosen: Collection[int]) -> Self:
        return self._with(field for at, field in enumerate(self.fields) if at not in chosen)

    def changed(self, fields: dict[int, Field]) -> Self:
        return self._with(fields.get(at, field) for at, field in enumerate(self.fields))

    def named(self, at: int, name: str) -> Self:
        """The checks follow."""
        field, name = self.fields[at], " ".join(name.split())
        if not name:
            raise BadData("A field needs a name.")
        checks = renamed(self.checks, self.names, field.name, name)
        return replace(self.changed({at: replace(field, name=name)}), checks=checks)

    def split(self, at: int, rows: int, columns: int) -> Self:
        """A field q becomes q1, q2 and so on; or in a grid q1_1, q1_2, by row and column."""
        field, parts = self.fields[at], []
        across = np.linspace(field.box[0], field.box[2], columns + 1).tolist()
        down = np.linspace(field.box[1], field.box[3], rows + 1).tolist()
        stem = field.name + "_" * field.name[-1].isdigit()
        for row, column in product(range(rows), range(columns)):
            place = f"{row + 1}_{column + 1}" if min(rows, columns) > 1 else row + column + 1
            box = across[column], down[row], across[column + 1], down[row + 1]
            parts.append(Field(f"{stem}{place}", box, field.type))
        return self._with([*self.fields[:at], *parts, *self.fields[at + 1 :]])

    def with_sum(self, chosen: Iterable[int]) -> Self:
        """A check that the last of these fields is the sum of the others."""
        *terms, total = (self.fields[at].name for at in chosen)
        return replace(self, checks=f"{self.checks.strip()}\n{' + '.join(terms)} = {total}".strip())

    def as_form(self, picture: Path) -> Form:
        """Raises BadData, with a sentence on what is still wrong."""
        if not self.fields:
            raise BadData("Drag a box around each number that is to be read.")
        lines = filter(None, map(str.strip, self.checks.splitlines()))
        form = Form(picture, self.fields, tuple(Check.parse(line, self.names) for line in lines))
        return parse_form(form_as_json(form, picture.parent), picture.parent)

    def save(self, path: Path, picture: Image.Image | Path) -> None:
        """A new picture is saved beside it, so that the scans can be moved or deleted."""
        self.as_form(path)
        check_writable(path)
        save_form(
            self.as_form(picture if isinstance(picture, Path) else _kept(picture, path)), path
        )

    def _with(self, fields: Iterable[Field]) -> Self:
        draft, seen = replace(self, fields=tuple(fields)), set()
        if len(draft.fields) > MAX_FIELDS:
            raise BadData(f"A form has at most {MAX_FIELDS:,} fields.")
        for name in draft.names:
            if name in seen:
                raise BadData(f"There is already a field called '{name}'.")
            seen.add(name)
        return draft


def picture_to_draw_on(
    source: PathLike, page: int = 1, turn: int = 0, straighten: bool = True
) -> Image.Image:
    """With its rules level, so that a box around a row of cells splits into those cells."""
    picture = Picture(source, "RGB", page=page - 1).turned(turn)
    image = picture.image(_LONGEST / max(picture.size))
    image.thumbnail((_LONGEST, _LONGEST))
    if not straighten:
        return image
    from digitpad.reading.documents.forms.field_window import sharpest_slope
    from digitpad.reading.documents.forms.print_map import PrintMap

    ys, xs = np.nonzero(PrintMap(Picture(image)).ink > 0.4)
    if not len(xs) or abs(slope := sharpest_slope(xs, ys, _TILTS)) < _LEVEL:
        return image
    edge = np.concatenate([np.asarray(image)[[0, -1]].reshape(-1, 3), np.asarray(image)[:, 0]])
    paper = tuple(np.median(edge, axis=0).astype(int).tolist())
    degrees = math.degrees(math.atan(slope))
    return image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=paper)


def choices_in(text: str) -> tuple[str, ...]:
    """From values as they are typed, or from a class list: of that, its column of numbers."""
    lines = [line for line in text.splitlines() if re.search("[0-9]", line)]
    if len(lines) < 2:
        return tuple(dict.fromkeys(re.findall(r"[^\s;]*[^\s;,]", text.replace(",", ", "))))
    rows = [re.findall(r"(?<![\w.@-])-?[0-9]+(?:\.[0-9]+)?(?![\w.@-])", line) for line in lines]
    rows = [row for row in rows if row]
    columns = [dict.fromkeys(column) for column in zip(*rows, strict=False)]
    # The identifiers are all different, and longer than a running number.
    return tuple(max(columns, key=lambda each: (len(each), sum(map(len, each))), default=()))


def _kept(picture: Image.Image, beside: Path) -> Path:
    """It never replaces a file: sheets that were read with an earlier form may need that one."""
    picture.save(content := io.BytesIO(), "JPEG", quality=90)
    for tried in count(1):
        path = beside.with_name(f"{beside.stem}{f'-{tried}' * (tried > 1)}{PICTURE_ENDING}")
        if not path.exists():
            with replacing(path) as file:
                file.write(content.getvalue())
        if path.is_file() and path.read_bytes() == content.getvalue():
            break
    return path
