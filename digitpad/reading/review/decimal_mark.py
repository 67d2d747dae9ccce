"""Settling what the mark in 25.441 is for, from how the rest of the batch uses its marks."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from digitpad.reading.numbers.notation import is_ambiguous, number_in


@dataclass(frozen=True)
class DecimalMark:
    thousands: bool | None = None  # the user's answer, which goes for either mark
    mark: str | None = None  # the batch's one decimal mark

    @classmethod
    def of(cls, texts: Iterable[str], thousands: bool | None = None) -> Self:
        marks = set(filter(None, map(_decimal_mark_in, texts)))
        return cls(thousands, marks.pop() if len(marks) == 1 else None)

    def value_of(self, text: str) -> float | None:
        if self.thousands is None and self.mark:
            return number_in(text, self.mark not in text)
        return number_in(text, self.thousands)


def _decimal_mark_in(text: str) -> str | None:
    """As 12,50 shows, and 1.234.567 too."""
    marks = re.findall("[.,]", text)
    if not marks or is_ambiguous(text) or number_in(text) is None:
        return None
    return marks[-1] if marks.count(marks[-1]) == 1 else ".,".replace(marks[-1], "")
