"""The command line: argument parsing and printing, nothing else.

Commands import what they need when they run, so that `--help` starts at once.
"""

import io
import sys
from typing import Annotated

import typer

from digitpad import __version__
from digitpad.cli import comparing, datasets, listing, reading, training
from digitpad.core.errors import DigitpadError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(reading.read)
app.command()(training.train)
app.command()(training.evaluate)
app.command()(comparing.compare)
app.command()(comparing.study)
app.command("list")(listing.list_everything)
app.command()(datasets.download)
app.add_typer(datasets.commands, name="data")


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Read handwritten digits, and watch a machine learn to. With no command, opens the window."""
    if version:
        print(f"digitpad {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from digitpad.gui.app import main as open_window

        raise typer.Exit(open_window())


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot spell every name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="digitpad")
    except DigitpadError as error:
        sys.exit(str(error))
    except MemoryError:
        sys.exit("There is not enough memory for this; try fewer samples with --limit.")
