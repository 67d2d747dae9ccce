"""Reading the fields of a sheet."""

from dataclasses import dataclass

import numpy as np

from digitpad.core.progress import Progress, Watch
from digitpad.ink.pictures import Picture
from digitpad.reading.documents.forms.form import Form
from digitpad.reading.numbers.reader import NumberReader
from digitpad.reading.numbers.result import Number


@dataclass(frozen=True)
class Sheet:
    fields: dict[str, Number]
    turn: int
    size: tuple[int, int]


@dataclass(frozen=True)
class FormReader:
    form: Form

    def read(self, picture: Picture, reader: NumberReader, watch: Watch) -> Sheet | None:
        from dataclasses import replace

        fields = {}
        for done, field in enumerate(self.form.fields):
            watch(Progress("Reading fields", done / len(self.form.fields)))
            box = tuple((np.array(field.box) * np.tile(picture.size, 2)).tolist())
            number = field.type.choose(reader.read_cell(picture.image().crop(box)))
            fields[field.name] = replace(number, box=box, sure=False)  # not yet aligned
        return Sheet(fields, 0, picture.size)


def form_reader(form: Form) -> FormReader:
    return FormReader(form)
