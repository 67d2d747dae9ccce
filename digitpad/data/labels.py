"""Labels as files store them, made into whole numbers or text."""

import re
import unicodedata

import numpy as np

from digitpad.core.errors import BadData, TooLarge
from digitpad.core.spreadsheet import as_text_cell
from digitpad.data.limits import MAX_CLASSES, MAX_LABEL_LENGTH

_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_MISSING = {"", "nan", "n/a", "#n/a", "null", "?", "inf", "-inf", "infinity"}


class BadLabel(BadData):
    """Says which sample it is, so that a table can name the row."""

    def __init__(self, name: str, sample: int, fault: str) -> None:
        super().__init__(f"Sample {sample + 1:,} of {name} has {fault}.")
        self.sample, self.fault = sample, fault


def number(cell: str) -> float | None:
    """A cell's value, with a decimal point or comma; None if it is no number."""
    try:
        return None if "_" in cell else float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None


def is_one_hot(columns: np.ndarray) -> np.ndarray:
    """For each row, whether it has a single 1 among zeros."""
    return ((columns == 1).sum(axis=1) == 1) & ((columns != 0).sum(axis=1) == 1)


def clean_labels(name: str, stored: np.ndarray) -> np.ndarray:
    """(n,) int64 if every label is a whole number from 0 up, and text if not."""
    if not len(stored):
        return np.zeros(0, np.int64)
    if stored.ndim == 2 and stored.shape[1] > 1 and stored.dtype.kind in "buif":
        if not (marked := is_one_hot(stored)).all():
            raise BadLabel(name, int(marked.argmin()), "one-hot labels without exactly one 1")
        stored = stored.argmax(axis=1)
    if stored.size != len(stored) or stored.dtype.kind not in "buifSUO":
        raise BadData(f"The labels in {name} are not one number or word for each image.")
    spellings, first, which = np.unique(stored.ravel(), return_index=True, return_inverse=True)
    if len(spellings) > MAX_CLASSES:
        raise TooLarge(
            f"{name} has {len(spellings):,} different labels, and the limit is {MAX_CLASSES:,}."
        )
    found = []
    for spelling, sample in zip(spellings.tolist(), first.tolist(), strict=True):
        try:
            found.append(_label(spelling))
        except ValueError as fault:
            raise BadLabel(name, sample, str(fault)) from None
    counts = np.bincount(which)
    words = np.array([isinstance(label, str) for label in found])
    if counts[words].sum() < counts[~words].sum() / 10:  # a word among numbers may be a slip
        for index in np.flatnonzero(words & (counts == 1)):
            if len(word := str(found[index])) > 1:
                raise BadLabel(name, int(first[index]), f"the label '{word}' among numbers")
    # As a number, -1 is what models answer for ink that is no digit.
    numbers = all(isinstance(label, int) and label >= 0 for label in found)
    return np.array(found, dtype=np.int64 if numbers else str)[which]


def clean_writers(stored: np.ndarray | None) -> np.ndarray | None:
    """One spelling for each name; None if there is no name at all."""
    if stored is None:
        return None
    spellings, which = np.unique(stored, return_inverse=True)
    names = [" ".join(unicodedata.normalize("NFC", each).split()) for each in spellings.tolist()]
    return np.array([name or "unnamed" for name in names])[which] if any(names) else None


def _label(spelling: object) -> int | str:
    if isinstance(spelling, bytes):
        spelling = spelling.decode(errors="replace")
    text = str(int(spelling) if isinstance(spelling, bool) else spelling).strip()
    text = unicodedata.normalize("NFC", text)
    if text.lower() in _MISSING or _SPREADSHEET_ERROR.fullmatch(text):
        raise ValueError("no label")
    if len(text) > MAX_LABEL_LENGTH:
        raise ValueError(f"a label of more than {MAX_LABEL_LENGTH} characters")
    if "\ufffd" in text or not text.isprintable():
        raise ValueError("a label that is not plain text; save the file as UTF-8")
    if text == as_text_cell(text[1:]):  # as our own CSV writes a label such as +
        text = text[1:]
    value = number(text)
    if value is None or abs(value) > 1e15:
        return text
    if not value.is_integer():
        raise ValueError(f"the label {text}, which is not a whole number")
    return int(value)
