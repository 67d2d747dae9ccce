"""The number that a text stands for, whichever of . and , its writer used for what."""

import re
from functools import lru_cache

_EXACT_DIGITS = 15  # that a spreadsheet's number holds
_EITHER = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")
_PLAIN = re.compile(r"-?(?:[0-9]*[.,])?[0-9]+")
_GROUPED = re.compile(r"-?[1-9][0-9]{0,2}([.,])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")


def is_ambiguous(text: str) -> bool:
    """As 25.441 is: a mark before three digits may be a decimal point, or set off thousands."""
    return _EITHER.fullmatch(text) is not None


@lru_cache(maxsize=4096)  # a table weighs each of its texts under several shapes
def number_in(text: str, thousands: bool | None = None) -> float | None:
    """None unless the text is one number. An ambiguous one needs `thousands` to settle it."""
    if sum(map(str.isdigit, text)) > _EXACT_DIGITS or (is_ambiguous(text) and thousands is None):
        return None
    if (grouped := _GROUPED.fullmatch(text)) and (thousands or not is_ambiguous(text)):
        text = text.replace(grouped[1], "")
    return float(text.replace(",", ".")) if _PLAIN.fullmatch(text) else None
