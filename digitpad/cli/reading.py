"""`read`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from digitpad.cli.options import AsJson
from digitpad.cli.printing import print_json, print_note, progress_bar
from digitpad.core.errors import BadFile

if TYPE_CHECKING:
    from digitpad.reading.documents.batch import FileReading


def read(
    paths: Annotated[list[Path], Argument(metavar="FILE_OR_FOLDER")],
    model: Annotated[
        str | None, Option(metavar="M", help="Let this model name the digits that are found.")
    ] = None,
    as_json: AsJson = False,
    csv: Annotated[Path | None, Option(metavar="OUT", help="Also save the results.")] = None,
    xlsx: Annotated[
        Path | None,
        Option(metavar="OUT", help="Also save them as a workbook, with numbers to add."),
    ] = None,
    thousands: Annotated[
        bool | None,
        Option("--thousands/--decimals", help="In the workbook, what the mark in 25.441 is for."),
    ] = None,
) -> None:
    """Read the handwritten numbers in pictures."""
    from digitpad.model.store import load_model
    from digitpad.reading.documents.batch import list_pictures, read_files
    from digitpad.reading.review.export import export_csv

    for option, out in (("--csv", csv), ("--xlsx", xlsx)):
        if out:
            _check_destination(option, out)
    loaded = load_model(model) if model else None
    with progress_bar() as watch:
        results = read_files(list_pictures(paths), loaded, watch)
    for result in results:
        if result.reading is None:
            print_note(str(result.error))
        elif not as_json:
            text, sure = result.reading.text.replace("\n", " | "), result.reading.sure
            shown = f"{text}{'' if sure else ' (unsure)'}" if text else "no digits"
            print(f"{result.file}: {shown}")
    if as_json:
        print_json([_described(result) for result in results])
    if csv:
        export_csv(csv, results)
    if xlsx:
        _save_workbook(xlsx, results, thousands)
    raise Exit(int(any(result.error for result in results)))


def _save_workbook(out: Path, results: list[FileReading], thousands: bool | None) -> None:
    from digitpad.reading.numbers.notation import is_ambiguous
    from digitpad.reading.review.export import export_workbook, left_out

    export_workbook(out, results, thousands)
    if sentence := left_out(results, thousands):
        print_note(sentence)
    example = next((result.text for result in results if is_ambiguous(result.text)), None)
    if example and thousands is None:
        print_note(f"Say what the mark in {example} is for, with --thousands or --decimals.")


def _check_destination(option: str, out: Path) -> None:
    """With its name forgotten, as in `read --csv *.jpg`, the table would replace a picture."""
    from digitpad.core.files import check_writable
    from digitpad.data.formats.pictures import PICTURE_SUFFIXES

    if out.suffix.lower() in PICTURE_SUFFIXES:
        raise BadFile(f"{option} takes the name of the table to write, and {out} is a picture's.")
    check_writable(out)


def _described(result: FileReading) -> dict[str, Any]:
    reading = result.reading
    if reading is None:
        return {"file": result.file, "error": result.error}
    return {
        "file": result.file,
        "text": reading.text,
        "confidence": reading.confidence,
        "sure": reading.sure,
        "characters": [
            {
                "text": character.text,
                "box": [round(edge) for edge in character.box],
                "confidence": character.confidence,
                "sure": character.sure,
            }
            for character in reading.characters
        ],
    }
