"""What a column's heading says that it holds."""

from collections.abc import Iterable, Sequence

from digitpad.core.errors import BadSetting

LABEL_HEADINGS = {"label", "labels", "class", "digit", "target", "y", "letter", "character"}
WRITER_HEADINGS = {"writer", "writers", "writer_id", "writer id", "author", "student"}
INDEX_HEADINGS = {"id", "index", "unnamed: 0", "imageid", "row", "file", "filename", "path"}


def chosen_column(name: str, asked: str, headings: Sequence[str], usable: Sequence[int]) -> int:
    """The column that `--label-column` means. The headings are in lower case."""
    wanted = asked.lower()
    if wanted in ("first", "last") and usable:
        return usable[0 if wanted == "first" else -1]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(headings):
        return int(wanted) - 1
    if wanted and wanted in headings:
        return headings.index(wanted)
    raise BadSetting(
        f"{name} has no column '{asked}'; the label column is a heading, "
        f"a number from 1 to {len(headings):,}, first, last or none."
    )


def is_digits(names: Iterable[str]) -> bool:
    return all(len(name) == 1 and name.isdecimal() for name in names)
