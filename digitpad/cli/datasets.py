"""`download`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from digitpad.cli.printing import progress_bar
from digitpad.core.errors import unknown_name


def download(
    dataset: Annotated[str, Argument(help="Only semeion needs downloading.")] = "semeion",
    file: Annotated[
        Path | None, Option(metavar="PATH", help="Take this copy, and use no network.")
    ] = None,
) -> None:
    """Fetch Semeion and check it against its checksum."""
    from digitpad.data import semeion

    if dataset != "semeion":
        raise unknown_name("download", dataset, ["semeion"])
    if file:
        semeion.install(file)
    elif not semeion.is_installed():
        with progress_bar() as watch:
            semeion.download(watch)
    print("Semeion is ready: use it with --data semeion.")
