"""Results on standard output; progress on standard error, and only on a terminal."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from digitpad.core.figures import Figure, Table
    from digitpad.core.progress import Watch


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def print_note(sentence: str) -> None:
    print(sentence, file=sys.stderr)


def print_figures(figures: Iterable[Figure | str]) -> None:
    """The tables and sentences; a terminal has no use for the plots."""
    from digitpad.core.figures import Table

    for figure in figures:
        if isinstance(figure, Table):
            print_table(figure)
        elif isinstance(figure, str):
            print(figure)


def print_table(table: Table) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid

    grid = Grid(title=table.title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    for column, heading in enumerate(table.columns):
        numeric = any(isinstance(row[column], int | float) for row in table.rows)
        grid.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in range(len(table.rows)):
        grid.add_row(*(table.text(row, column) for column in range(len(table.columns))))
    width = None if sys.stdout.isatty() else 140
    Console(markup=False, emoji=False, highlight=False, width=width).print(grid)


@contextmanager
def progress_bar() -> Iterator[Watch]:
    from digitpad.core.progress import unwatched

    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1.001)  # never "finished", which stops its clock
        yield lambda news: bar.update(task, description=news.stage, completed=news.done)
