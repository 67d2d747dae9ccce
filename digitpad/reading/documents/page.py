"""What was read on one page of a file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from digitpad.reading.numbers.result import Character, Number, Reading

if TYPE_CHECKING:
    from digitpad.reading.documents.tables.table import Table


@dataclass(frozen=True, kw_only=True)
class Page(Reading):
    """Every box is in the pixels of the page after its `turn`, which has this `size`."""

    file: str
    page: int = 1  # counted from 1
    size: tuple[int, int] = field(default=(0, 0), repr=False)
    tables: tuple[Table, ...] | None = field(default=None, repr=False)  # None: not asked for
    fields: Mapping[str, Number] | None = field(default=None, repr=False)  # in the form's order
    failed_checks: tuple[str, ...] = field(default=(), repr=False)  # as the form spells them
    error: str | None = None  # why nothing was read

    @classmethod
    def of(cls, reading: Reading, **more: Any) -> Self:
        return cls(**vars(reading) | more)

    @classmethod
    def failed(cls, file: str, error: str, page: int = 1) -> Self:
        return cls("", 0.0, False, file=file, page=page, error=error)

    def as_json(self) -> dict[str, Any]:
        """Its entry in `read --json`."""
        entry: dict[str, Any] = {"file": self.file, "page": self.page}
        if self.error is not None:
            return entry | {"error": self.error}
        entry |= {"text": self.text, "confidence": self.confidence, "sure": self.sure}
        entry |= {"turn": self.turn, "characters": [_located(each) for each in self.characters]}
        entry["numbers"] = [_number(each) for each in self.numbers]
        if self.tables is not None:
            entry["tables"] = [
                {"cells": [[_number(cell) for cell in row] for row in table.cells]}
                for table in self.tables
            ]
        if self.fields is not None:
            entry["fields"] = {name: _number(each) for name, each in self.fields.items()}
            entry["failed_checks"] = list(self.failed_checks)
        return entry


def _number(number: Number) -> dict[str, Any]:
    value = None if number.value is None else float(number.value)
    return {"text": number.text, "value": value} | _located(number)


def _located(ink: Number | Character) -> dict[str, Any]:
    return {
        "text": ink.text,
        "box": [round(float(edge)) for edge in ink.box],
        "confidence": float(ink.confidence),
        "sure": bool(ink.sure),
    }
