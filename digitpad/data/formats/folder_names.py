"""Labels, and perhaps writers, from the names of the folders that pictures lie in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from digitpad.core.errors import BadData
from digitpad.data.formats.contract import Entry
from digitpad.data.formats.headings import LABEL_HEADINGS, WRITER_HEADINGS, chosen_column, is_digits
from digitpad.data.formats.roles import role_of, shared_steps
from digitpad.data.options import AUTO, ImportOptions

_NUMERALS = {"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}


@dataclass(frozen=True, eq=False)
class FolderNames:
    labels: dict[Entry, str]
    writers: dict[Entry, str]
    levels: int = 0  # of folders that could hold the labels


def folder_names(
    name: str, parts: Sequence[Sequence[Entry]], options: ImportOptions
) -> FolderNames:
    """Of two levels of folders, as in 7/ann/x.png or ann/7/x.png, the other is the writer."""
    steps: dict[Entry, tuple[str, ...]] = {}
    for part in parts:
        folders = {entry.place.parent for entry in part}
        if len(parts) == 1:
            start = shared_steps(folders) - (len(folders) == 1)
        else:  # below the folder that makes it a part
            path = part[0].place.parent.parts
            start = 1 + max((at for at, step in enumerate(path) if role_of([step])), default=-1)
        own = {entry: entry.place.parent.parts[max(start, 0) :] for entry in part}
        # A lone folder such as images/ is no label, and 7/ is.
        if len(folders) > 1 or any(len(step) == 1 for step in own[part[0]]):
            steps |= own
    if not steps:
        return FolderNames({}, {})
    if len(set(steps.values())) == 1:
        return FolderNames({entry: min(path, key=len) for entry, path in steps.items()}, {})
    paths = set(steps.values())
    depths = set(map(len, paths))
    ends = [-1] if len(depths) > 1 and min(depths) else []
    names = {at: {path[at] for path in paths} for at in [*range(min(depths)), *ends]}
    names = {at: found for at, found in names.items() if len(found) > 1}
    if not names or (list(names) == [-1] and max(map(len, names[-1])) > 1):
        stray = min(steps, key=lambda entry: len(steps[entry]))
        raise BadData(
            f"{stray.name} has no label, as it lies beside the labelled folders; "
            "move it into one of them, or away."
        )
    levels = list(names)
    if options.label_column == AUTO:
        level = _label_level(name, names, is_even=len(depths) == 1)
    else:
        level = levels[
            chosen_column(name, options.label_column, [""] * len(levels), range(len(levels)))
        ]
    labels = {entry: path[level] for entry, path in steps.items()}
    others = [at for at in levels if at != level]
    known = len(others) == 1 and len(depths) == 1
    writers = {entry: path[others[0]] for entry, path in steps.items()} if known else {}
    return FolderNames(labels, writers, len(levels))


def _label_level(name: str, names: dict[int, set[str]], is_even: bool) -> int:
    """What a level calls itself, as digit_7 or writer3 do; then digits, and then letters.

    `is_even` says that every picture lies as deep; if not, inner folders only tidy a label's own.
    """
    words = {
        at: {re.sub(r"[\W_]*\d+$", "", each.lower()) for each in found}
        for at, found in names.items()
    }
    open_ = [at for at in names if not words[at] <= WRITER_HEADINGS] or list(names)
    said = [at for at in open_ if words[at] <= (LABEL_HEADINGS - {"y"}) | _NUMERALS]
    short = [at for at in open_ if max(map(len, names[at])) == 1]
    for likely in (open_, said, short, [] if is_even or short else open_[:1]):
        if len(likely) == 1:
            return likely[0]
    digits = [at for at in short if is_digits(names[at])]
    # Folders 1, 2, 3 may as well count the writers.
    unlike_a_count = [
        at for at in digits if names[at] != set(map(str, range(1, len(names[at]) + 1)))
    ]
    for likely in (unlike_a_count, [at for at in digits if len(names[at]) == 10]):
        if len(likely) == 1:
            return likely[0]
    raise BadData(
        f"Either the outer or the inner folders of {name} could be the labels; "
        "say which with --label-column first or --label-column last."
    )
