"""Telling training files from test files by their names, and naming what is left out."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from digitpad.data.formats.contract import Entry

_WORDS = {
    "test": "test|testing|t10k|tes",
    "validation": "val|valid|validation|dev",
    "train": "train|training|tra",
}
_PATTERNS = {role: re.compile(rf"(?<![a-z])({words})(?![a-z])") for role, words in _WORDS.items()}
_ABOUT = re.compile(r"readme|licen[cs]e|credits|thumbs\.db|desktop\.ini|-mapping\.txt$")
_MOST_NAMED = 5


def role_of(steps: Iterable[str]) -> str:
    """The part that the first step of a path to name just one names; "" if none does."""
    for step in steps:
        said = [role for role, words in _PATTERNS.items() if words.search(step.lower())]
        if len(said) == 1:
            return said[0]
    return ""


def shared_steps(places: Iterable[PurePosixPath]) -> int:
    """How many folders these all begin with. The name of such a folder says nothing."""
    levels = zip(*(place.parts for place in places), strict=False)
    return sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, levels))


def train_and_test(entries: Sequence[Entry], by_folder: bool = False) -> list[list[Entry]]:
    """Both parts, or else everything as one. Validation samples stand in for missing tests."""
    places = [entry.place.parent if by_folder else entry.place for entry in entries]
    shared = shared_steps(set(places))
    roles = {place: role_of(place.parts[shared:]) for place in set(places)}
    groups: dict[str, list[Entry]] = {role: [] for role in ["", *_WORDS]}
    for entry, place in zip(entries, places, strict=True):
        groups[roles[place]].append(entry)
    train = groups["train"] or (groups[""] if by_folder and groups["test"] else [])
    test = groups["test"] or groups["validation"]
    return [train, test] if train and test else [list(entries)]


def left_out(entries: Sequence[Entry], used: Collection[PurePosixPath]) -> list[str]:
    """The files that were not used, or their folder where none of its files was."""
    busy = {
        folder
        for parent in {place.parent for place in used}
        for folder in (parent, *parent.parents)
    }
    spare: Counter[str] = Counter()
    for entry in entries:
        if entry.place not in used and not _ABOUT.search(entry.place.name.lower()):
            idle = next((each for each in reversed(entry.place.parents) if each not in busy), None)
            spare[f"{idle}/" if idle else str(entry.place)] += 1
    return [f"{name} ({count:,} files)" if count > 1 else name for name, count in spare.items()]


def listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
