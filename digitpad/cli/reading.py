"""`read`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from digitpad.cli.options import AsJson
from digitpad.cli.printing import print_json, print_note
from digitpad.core.errors import DigitpadError


def read(
    files: Annotated[list[Path], Argument(metavar="FILE...")],
    model: Annotated[str | None, Option(metavar="M", help="A model's file or name.")] = None,
    as_json: AsJson = False,
) -> None:
    """Read the digit in each picture."""
    from digitpad.lab.store import load_model
    from digitpad.reading.read import read as read_picture

    loaded = load_model(model) if model else None
    results: list[dict[str, Any]] = []
    for file in files:
        try:
            reading = read_picture(file, loaded)
        except DigitpadError as error:
            results.append({"file": str(file), "error": str(error)})
            print_note(str(error))
            continue
        results.append({"file": str(file), **vars(reading)})
        if not as_json:
            print(f"{file}: {reading.text}{'' if reading.sure else ' (unsure)'}")
    if as_json:
        print_json(results)
    raise Exit(int(any("error" in result for result in results)))
