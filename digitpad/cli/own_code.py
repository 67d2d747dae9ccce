"""`new` and `check`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit


def new(file: Annotated[Path, Argument(metavar="FILE.py", help="Such as homework.py.")]) -> None:
    """Write a file with a classifier and a step, to change into your own."""
    from digitpad.lab.starter import write_starter
    from digitpad.lab.training.command_line import command_line

    write_starter(file)
    print(f"Wrote {file}. Try it with: {command_line('train', file, limit=2000)}")


def check(
    files: Annotated[list[str], Argument(metavar="FILE.py", help="Or an installed one's name.")],
) -> None:
    """Hold your own algorithms and steps to the checks that digitpad's own must pass."""
    from digitpad.core.errors import DigitpadError
    from digitpad.core.user_code import unload_code

    failures = 0
    for file in files:
        try:
            failures += sum(_failures(kind, file) for kind in _kinds(file))
        except DigitpadError as error:  # a pile of homework goes on to the next
            print(f"{file}\n  FAIL  {error}")
            failures += 1
        unload_code(file)  # the next student may have chosen the same name
    print(f"{failures} failed." if failures else "All passed.")
    raise Exit(1 if failures else 0)


def _kinds(name: str) -> list[type]:
    from digitpad.algorithms.registry import ALGORITHMS
    from digitpad.core.user_code import is_code, load_code
    from digitpad.features.chain import step_types

    if is_code(name):
        return load_code(name)
    return [step_types().get(name) or ALGORITHMS.named(name)]


def _failures(kind: type, file: str) -> int:
    from digitpad.lab.conformance import verdicts

    name, failures = vars(kind)["name"], 0
    print(name if name == file else f"{file}: {name}")
    for promise, breach in verdicts(kind):
        print(f"  FAIL  {promise}\n        {breach}" if breach else f"  ok    {promise}")
        failures += bool(breach)
    return failures
