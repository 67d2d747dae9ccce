"""The command line: argument parsing and printing, nothing else.

Commands import what they need when they run, so that `--help` starts at once.
"""

import io
import sys
from typing import Annotated, Any

import typer

from digitpad import __version__
from digitpad.cli import comparing, datasets, listing, own_code, reading, training
from digitpad.cli.options import Code
from digitpad.cli.printing import print_note
from digitpad.core.errors import DigitpadError

# Typer names no class for a mistake in the arguments, and which package has it depends on its age.
_UsageError: Any = typer.BadParameter.__base__

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(reading.read)
app.command()(reading.export)
app.command()(training.train)
app.command()(training.evaluate)
app.command()(comparing.compare)
app.command()(comparing.sweep)
app.command()(comparing.study)
app.command("list")(listing.list_everything)
app.command()(own_code.new)
app.command()(own_code.check)
app.command()(datasets.download)
app.add_typer(datasets.commands, name="data")
for command in (*app.registered_commands, *datasets.commands.registered_commands):
    command.short_help = (command.callback.__doc__ or "").partition("\n\n")[0]  # never cut short


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    code: Code = None,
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
        sys.exit(app(prog_name="digitpad", standalone_mode=False) or 0)
    except _UsageError as error:
        where = error.ctx.command_path if error.ctx else "digitpad"
        print_note(f"{where}: {error.format_message()}")
        sys.exit(2)
    except typer.Abort:
        sys.exit("Stopped; nothing was changed.")
    except DigitpadError as error:
        sys.exit(str(error))
    except MemoryError:
        sys.exit("There is not enough memory for this; try fewer samples with --limit.")
