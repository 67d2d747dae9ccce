"""What the user says is written somewhere, and the rule for where that still holds.

A correction belongs to a file's content, a page and a region. It never follows a name or a place
in a grid, so reading a page another way cannot move it onto other ink.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from digitpad.reading.numbers.result import Box

# Intersection over union, from which two boxes hold the same ink; and from which they do if the
# reader also saw the same text in both.
_SAME_INK, _SAME_TEXT = 0.8, 0.5


class Region(NamedTuple):
    content: tuple[str, int]  # a file's digest, and a page of it
    turn: int
    box: Box | None
    whole: bool = False  # all that was read within `box`, or on the page, as one text
    field: str = ""  # of a sheet that is typed in, as it could not be aligned with its form


@dataclass(frozen=True)
class Correction:
    """Agreeing with the reader counts as one too."""

    region: Region
    text: str
    read_as: str
    among: int = 1  # the cells that the page had


def whole_correction(
    region: Region, read_as: str, corrections: Collection[Correction]
) -> Correction | None:
    """The one that stands for everything in a region, however many numbers are found there now."""
    fitting = [
        each
        for each in corrections
        if each.region._replace(turn=region.turn) == region and _outlasts(each, region, read_as)
    ]
    return max(fitting, key=lambda each: each.region == region, default=None)


def place_corrections(
    regions: Sequence[Region], read_as: Sequence[str], corrections: Collection[Correction]
) -> list[Correction | None]:
    """For each cell of a page, the correction that holds there."""
    # Several numbers typed into one cell supplied some that were missed, and may be found by now.
    left = {
        each.region: each
        for each in corrections
        if len(each.text.split()) < 2 or each.among == len(regions)
    }
    placed = [left.get(region) for region in regions]
    for region in left.keys() - regions:
        overlaps = {
            at: _overlap(region, regions[at]) for at, each in enumerate(placed) if each is None
        }
        if (at := max(overlaps, key=overlaps.__getitem__, default=None)) is not None:
            same_text = read_as[at] in (left[region].read_as, left[region].text)
            if overlaps[at] > (_SAME_TEXT if same_text else _SAME_INK):
                placed[at] = left[region]
    return placed


def _outlasts(correction: Correction, region: Region, read_as: str) -> bool:
    """A page that was skipped, or accepted upside down, is looked at again once it reads anew."""
    if read_as in (correction.read_as, correction.text):
        return True
    typed = correction.text != correction.read_as
    return bool(correction.text) and (typed or correction.region.turn == region.turn)


def _overlap(first: Region, second: Region) -> float:
    a, b = first.box, second.box
    if a is None or b is None or first.whole or first.turn != second.turn:
        return 0.0
    width, height = min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1])
    if width <= 0 or height <= 0:
        return 0.0
    areas = (a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1])
    return width * height / (areas - width * height)
