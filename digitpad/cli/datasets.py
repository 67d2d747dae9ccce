"""`download`, and `data` with its own commands."""

from __future__ import annotations

import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer, confirm

from digitpad.cli.options import with_import_options
from digitpad.cli.printing import print_note, progress_bar
from digitpad.core.errors import BadData, BadFile, BadSetting, unknown_name

if TYPE_CHECKING:
    from digitpad.data.dataset import Dataset

commands = Typer(rich_markup_mode=None)
Source = Annotated[str, Argument(metavar="D", help="A dataset's name or path.")]

_DOWNLOADS = {
    "semeion": ("digitpad.data.semeion", "Semeion is ready: use it with --data semeion."),
    "reader": (
        "digitpad.reading.numbers.second_reader_file",
        "The second reader is ready, and is used from now on.",
    ),
}
_SHADES = " .:+#"
_LINE_WIDTH = 100
_TALLEST = 32  # pixels: larger images are shown at a lower resolution


def download(
    name: Annotated[str, Argument(help="semeion, or reader for the second reader.")] = "semeion",
    file: Annotated[
        Path | None, Option(metavar="PATH", help="Take this copy, and use no network.")
    ] = None,
) -> None:
    """Fetch Semeion or the second reader, and check it against its checksum."""
    if name not in _DOWNLOADS:
        raise unknown_name("download", name, _DOWNLOADS)
    module, ready = _DOWNLOADS[name]
    wanted = import_module(module)
    if file:
        wanted.install(file)
    elif not wanted.is_installed():
        with progress_bar() as watch:
            wanted.download(watch)
    print(ready)


@commands.callback(invoke_without_command=True)
def _list_commands(context: Context) -> None:
    """Look at, import, export and delete datasets."""
    if context.invoked_subcommand is None:
        print(context.get_help())


@commands.command()
@with_import_options
def show(data: Source) -> None:
    """Say how a dataset is read, and draw its first digits."""
    from digitpad.lab.views.samples import label_counts_text

    loaded = _loaded(data)
    print(f"{loaded.summary()}. {label_counts_text(loaded)}".strip())
    print(_drawn(loaded))


@commands.command("import")
@with_import_options
def import_(
    data: Annotated[str, Argument(metavar="PATH", help="A file or a folder.")],
    name: Annotated[str | None, Option(help="By default the file's own.")] = None,
) -> None:
    """Keep a copy, to use by name here and in the window."""
    from digitpad.data.catalogue import keep_dataset

    loaded = _loaded(data)
    print(f"Imported {loaded.summary()}, as '{keep_dataset(loaded, name)}'.")


@commands.command()
@with_import_options
def export(
    data: Source,
    out: Annotated[Path, Argument(metavar="FILE", dir_okay=False, help="A .csv, .npz or .jsonl.")],
    test: Annotated[bool, Option("--test", help="Write only the test part.")] = False,
) -> None:
    """Save a dataset as .npz, one part of it as CSV, or a drawn one's strokes as .jsonl."""
    from digitpad.data.catalogue import export_strokes, load_dataset
    from digitpad.data.export import export_dataset

    refuse_own_source(out, data)
    if out.suffix.lower() == ".jsonl":
        print(f"Wrote {export_strokes(data, out):,} drawings to {out}.")
        return
    with progress_bar() as watch:
        whole = load_dataset(data, watch=watch)
        part = whole.test if test else whole
        if part is None:
            raise BadData(f"{whole.title} has no test part.")
        count = export_dataset(part, out, watch)
    print(f"Wrote {count:,} images to {out}.")
    if part.test is not None and count == len(part):
        print_note("A CSV holds one part; add --test to write the test part to another file.")


@commands.command()
def delete(
    name: Annotated[str, Argument(help="An imported or drawn dataset.")],
    yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Delete a drawn dataset, or the copy of an imported one; never the original file."""
    from digitpad.data.catalogue import deletion

    remove = deletion(name)
    if not yes:
        if not sys.stdin.isatty():
            raise BadSetting(f"Deleting '{name}' cannot be undone; add --yes if you are sure.")
        confirm(f"Delete '{name}'? This cannot be undone.", abort=True)
    remove()
    print(f"Deleted '{name}'.")


def refuse_own_source(out: Path, data: str) -> None:
    from digitpad.data.options import exists, split_source

    source = split_source(data)[0]
    if exists(str(out)) and exists(source) and out.samefile(source):
        raise BadFile(f"{out} is the dataset itself; choose another file to write to.")


def _loaded(source: str) -> Dataset:
    """The dataset, with a note of how its file was read."""
    from digitpad.data.catalogue import existing_path, listings, load_dataset
    from digitpad.data.options import split_source
    from digitpad.data.reading import import_file

    where, options = split_source(source)
    if where in listings():
        return load_dataset(source)
    with progress_bar() as watch:
        imported = import_file(existing_path(where), options, watch)
    print(imported.account())
    return imported.data


def _drawn(data: Dataset) -> str:
    """Terminal cells are twice as tall as wide, so each shows the darker of two rows."""
    step = -(-max(data.framing.shape) // _TALLEST)
    images = data.images[:_LINE_WIDTH, ::step, ::step]
    width = images.shape[2]
    images = images[: _LINE_WIDTH // (width + 1)]
    lines = []
    for row in range(0, images.shape[1], 2):
        shades = (images[:, row : row + 2].max(axis=1) * (len(_SHADES) - 1)).round().astype(int)
        lines.append("|".join("".join(_SHADES[shade] for shade in each) for each in shades))
    if data.labels is not None:
        lines.append(
            "|".join(str(each)[:width].center(width) for each in data.labels[: len(images)])
        )
    return "\n".join(lines)
