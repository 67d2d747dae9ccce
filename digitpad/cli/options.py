"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from digitpad.cli.printing import print_note
from digitpad.core.errors import BadSetting

Data = Annotated[
    str, Option(metavar="D", help="mnist16, mnist, optdigits, semeion, mine, an import, or a path.")
]
Limit = Annotated[int | None, Option(metavar="N", help="Use at most N training samples.")]
Prep = Annotated[
    str | None,
    Option(metavar="P", help="Preparation steps in order, such as deskew,pca:80; or none."),
]
Seed = Annotated[int, Option(metavar="S", help="The same seed gives the same result.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Jobs = Annotated[
    int | None, Option(metavar="N", help="Local processes; by default one for each core.")
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on a Dask cluster instead.")]
ByWriter = Annotated[bool, Option("--by-writer", help="Keep each writer out in turn, as a fold.")]


def _load_code(files: list[Path] | None) -> None:
    if files:
        from digitpad.core.user_code import load_code

        for file in files:
            load_code(file)


Code = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE.py",
        callback=_load_code,
        help="Run this file, so that its algorithms and steps go by their names; may be repeated.",
    ),
]

_Text = str | None
_IMPORT_OPTIONS = {
    "label_column": Option(
        metavar="C", help="A table's labels: first, last, one-hot, none, a heading or a number."
    ),
    "polarity": Option(metavar="P", help="The file's ink: light-on-dark or dark-on-light."),
    "orientation": Option(
        metavar="O",
        help="How the file stores its images: upright, transposed, flipped, mirrored, "
        "turned-left or turned-right.",
    ),
    "shape": Option(metavar="ROWSxCOLUMNS", help="For flat rows of images that are not square."),
}


def with_import_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options for reading a file. They reach it inside its `data`."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        _note_a_hidden_path(arguments["data"])
        given = {name: arguments.pop(name) for name in _IMPORT_OPTIONS}
        if any(value is not None for value in given.values()):
            from digitpad.data.options import with_options

            if arguments["data"] is None:
                raise BadSetting("Import options are for a file; give its path with --data.")
            arguments["data"] = with_options(arguments["data"], **given)
        command(**arguments)

    own = signature(command, eval_str=True)
    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[_Text, option])
        for name, option in _IMPORT_OPTIONS.items()
    ]
    parameters = [*own.parameters.values(), *added]
    run.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _note_a_hidden_path(data: str | None) -> None:
    from digitpad.data.catalogue import listings
    from digitpad.data.options import exists

    if data and Path(data).name == data and exists(data) and data in listings():
        print_note(f"Using the dataset called '{data}'; for the path here, write ./{data}.")
