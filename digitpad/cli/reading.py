"""`read` and `export`."""

from __future__ import annotations

import json
import math
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from digitpad.cli.options import AsJson, Jobs, Scheduler
from digitpad.cli.printing import print_note, progress_bar
from digitpad.core.errors import BadFile, BadSetting

if TYPE_CHECKING:
    from digitpad.reading.documents.page import Page
    from digitpad.reading.numbers.result import Box, Number
    from digitpad.reading.review.review import Review

Csv = Annotated[Path | None, Option(metavar="OUT", help="Save the results as CSV.")]
Xlsx = Annotated[
    Path | None, Option(metavar="OUT", help="Save them as a workbook, with numbers to add.")
]
Thousands = Annotated[
    bool | None, Option("--thousands/--decimals", help="What the mark in 25.441 is for.")
]


def read(
    paths: Annotated[list[Path], Argument(metavar="FILE_OR_FOLDER")],
    tables: Annotated[bool, Option("--tables", help="Find each page's tables.")] = False,
    form: Annotated[
        Path | None, Option(metavar="FORM.json", help="Read each page as a sheet of this form.")
    ] = None,
    within: Annotated[
        str | None, Option(metavar="L,T,R,B", help="Read only this rectangle, in pixels.")
    ] = None,
    turn: Annotated[
        int | None,
        Option(metavar="DEGREES", help="Turn every page so far anticlockwise; 0 leaves it."),
    ] = None,
    model: Annotated[
        str | None, Option(metavar="M", help="Let this model name the digits that are found.")
    ] = None,
    as_json: AsJson = False,
    csv: Csv = None,
    xlsx: Xlsx = None,
    thousands: Thousands = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Read the handwritten numbers, tables or forms in pictures and PDFs."""
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")  # whole pages are shared out instead
    from digitpad.core.progress import unwatched
    from digitpad.reading.documents.batch import Batch, page_reader
    from digitpad.reading.documents.file_list import list_files
    from digitpad.reading.documents.journal import Journal

    _check_destinations(csv, xlsx, [*paths, form, model])
    reader, listing = page_reader(tables, form, _box(within), model, turn), list_files(paths)
    for sentence in listing.skipped:
        print_note(sentence)
    journal, kept, failed = Journal(paths, reader), [], False
    if len(journal):
        print_note(f"Going on from an earlier run, which had read {len(journal):,} of the pages.")
    try:
        # On a terminal the lines themselves show the progress.
        with nullcontext(unwatched) if sys.stdout.isatty() else progress_bar() as watch:
            batch = Batch(listing.files, reader, jobs, scheduler, journal, watch)
            for page in _printed_as_json(batch) if as_json else _printed(batch):
                if page.error is not None:
                    failed = True
                    print_note(page.error)
                if csv or xlsx:
                    from digitpad.reading.review.records import slimmed

                    kept.append(slimmed(page))
    except KeyboardInterrupt:
        print_note("Stopped; the same command will go on from here.")
        raise Exit(130) from None
    if csv or xlsx:
        from digitpad.reading.review.review import as_reviews

        _save(as_reviews(kept, reader.form, str(form or "")), csv, xlsx, thousands)
    journal.delete()
    raise Exit(int(failed))


def export(
    paths: Annotated[list[Path] | None, Argument(metavar="[FILE_OR_FOLDER]...")] = None,
    csv: Csv = None,
    xlsx: Xlsx = None,
    thousands: Thousands = None,
) -> None:
    """Save the Read page's list with its corrections: all of it, or that of some files."""
    from digitpad.reading.review.sheet_list import saved_reviews

    if not (csv or xlsx):
        raise BadSetting("Say where to save the list, with --csv or --xlsx.")
    _check_destinations(csv, xlsx, paths or [])
    reviews, problems = saved_reviews(paths or ())
    for sentence in problems:
        print_note(sentence)
    _save(reviews, csv, xlsx, thousands)


def _box(within: str | None) -> Box | None:
    if within is None:
        return None
    try:
        left, top, right, bottom = edges = [float(edge) for edge in within.split(",")]
        if all(map(math.isfinite, edges)) and left < right and top < bottom:
            return left, top, right, bottom
    except ValueError:
        pass
    raise BadSetting(f"--within takes left,top,right,bottom, such as 30,35,700,520; not {within}.")


def _check_destinations(
    csv: Path | None, xlsx: Path | None, inputs: Iterable[Path | str | None]
) -> None:
    """Before the long work, and so that a table never takes the place of what it is made from."""
    taken = [os.path.realpath(path) for path in inputs if path] if csv or xlsx else []
    for out in filter(None, (csv, xlsx)):
        from digitpad.reading.review.exports import check_destination

        if os.path.realpath(out) in taken and not out.is_dir():
            raise BadFile(f"{out} is given twice; give the table a name of its own.")
        check_destination(out)
        taken.append(os.path.realpath(out))


def _save(
    reviews: Sequence[Review], csv: Path | None, xlsx: Path | None, thousands: bool | None
) -> None:
    from digitpad.reading.review.exports import export_csv, export_workbook, unsettled_mark

    notes = export_csv(csv, reviews, thousands) if csv else []
    notes += export_workbook(xlsx, reviews, thousands) if xlsx else []
    has_values = xlsx or not all(each.is_plain for each in reviews)
    if has_values and thousands is None and (example := unsettled_mark(reviews)):
        notes.append(f"Say what the mark in {example} is for, with --thousands or --decimals.")
    for sentence in dict.fromkeys(notes):
        print_note(sentence)


def _printed_as_json(pages: Iterable[Page]) -> Iterator[Page]:
    """One list, written an entry at a time, so that no batch is too long for it."""
    before = "["
    for page in pages:
        print(before, json.dumps(page.as_json(), allow_nan=False), flush=True)
        before = ","
        yield page
    print("]")


def _printed(pages: Iterable[Page]) -> Iterator[Page]:
    for page in pages:
        if page.error is None:
            name = page.file if page.page == 1 else f"{page.file}, page {page.page}"
            print(f"{name}: {_described(page)}", flush=True)
        yield page


def _described(page: Page) -> str:
    if page.fields is not None:
        fields = " ".join(f"{name}={_shown(number)}" for name, number in page.fields.items())
        return "\n  does not hold: ".join([fields, *page.failed_checks])
    if page.tables:
        lines = []
        for table in page.tables:
            rows = [[_shown(cell) for cell in row] for row in table.cells]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            lines += [f"a table of {len(rows)} rows and {len(widths)} columns"]
            lines += [" | ".join(map(str.rjust, row, widths)) for row in rows]
            lines += table.failed_checks.values()
        return "\n  ".join(lines)
    text = page.text.replace("\n", " | ")
    shown = f"{text}{'' if page.sure else ' (unsure)'}" if text else "no digits"
    return shown if page.tables is None else f"no table; {shown}"


def _shown(number: Number) -> str:
    return number.text if number.sure else f"{number.text}?"
