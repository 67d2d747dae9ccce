"""A form: named fields on a picture, with their types, and the checks between them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.checks import Check
from digitpad.reading.numbers.result import Box

PICTURE_ENDING = ".form.jpg"  # of a copy that the designer keeps, which is no sheet to be read


@dataclass(frozen=True)
class Field:
    name: str
    box: Box  # as shares of the picture's width and height
    type: FieldType = FieldType()  # noqa: RUF009  # it is frozen


@dataclass(frozen=True)
class Form:
    picture: Path
    fields: tuple[Field, ...]
    checks: tuple[Check, ...] = ()

    def failed_checks(self, texts: Mapping[str, str]) -> list[Check]:
        """Those that do not hold for these texts of its fields."""
        values = {each.name: each.type.amount(texts.get(each.name, "")) for each in self.fields}
        return [check for check in self.checks if not check.holds(values)]
