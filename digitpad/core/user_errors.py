"""Mistakes in a user's own code, told by the user's own file and line."""

import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from inspect import getmembers_static, unwrap
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from digitpad.core.errors import BadCode, DigitpadError
from digitpad.core.progress import Cancelled

Check = Callable[..., None]
"""Given the object, what a method returned and its arguments, it may raise `WrongResult`."""


class WrongResult(Exception):
    """What a method should have returned, and what it did."""


@contextmanager
def blaming(file: str, expected: type[Exception] = DigitpadError) -> Iterator[None]:
    """Within this, any but an `expected` error becomes BadCode, at its last line in `file`."""
    try:
        yield
    except (expected, Cancelled, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        if isinstance(error, SyntaxError) and error.filename == file:
            raise BadCode(f"{_place(file, error.lineno)}: SyntaxError: {error.msg}") from error
        place = _place(file)
        for frame, line in traceback.walk_tb(error.__traceback__):
            # On its way to a worker, code loses its file's name, but its module keeps it.
            if frame.f_globals.get("__file__") == file:
                place = _place(file, line, frame.f_code.co_name)
        raise BadCode(f"{place}: {type(error).__name__}: {error}".removesuffix(": ")) from error


def guard(kind: type, checks: Mapping[str, Check]) -> None:
    """Make a class's public methods raise BadCode, so that no caller needs to know whose it is."""
    for name, member in getmembers_static(kind):
        method = member.fget if isinstance(member, property) else member
        if name.startswith("_") or not isinstance(method, FunctionType):
            continue
        if not method.__module__.startswith("digitpad."):
            guarded = _guarded(method, checks.get(name))
            setattr(kind, name, member.getter(guarded) if member is not method else guarded)


def _guarded(method: FunctionType, check: Check | None) -> Callable[..., Any]:
    code = getattr(unwrap(method), "__code__", method.__code__)
    file, line = code.co_filename, code.co_firstlineno

    @wraps(method)
    def guarded(self: object, *arguments: Any, **named: Any) -> Any:
        with blaming(file):
            result = method(self, *arguments, **named)
            try:
                if check and not named:
                    check(self, result, *arguments)
            except WrongResult as wrong:
                raise BadCode(f"{_place(file, line)}: {method.__name__} {wrong}.") from None
            return result

    return guarded


def require_array(found: object, shape: tuple[int | None, ...], meaning: str) -> None:
    """`shape` has None for a length that is free."""
    if not isinstance(found, np.ndarray):
        raise WrongResult(f"must give an array of ({meaning}), not {_described(found)}")
    pairs = zip(shape, found.shape, strict=False)
    if found.ndim != len(shape) or any(wanted not in (None, got) for wanted, got in pairs):
        here = "" if None in shape else f", here {shape}"
        raise WrongResult(f"must give an array of ({meaning}){here}, not of {found.shape}")
    if found.dtype.kind not in "biuf" or np.isnan(found).any():
        raise WrongResult("gave values that are not numbers (NaN), as from 0 / 0")


def require_arrays(learned: object) -> None:
    """What is learned is stored in a model file, which holds nothing but arrays."""
    if not isinstance(learned, dict):
        raise WrongResult(f"must give a dict of arrays, not {_described(learned)}")
    for name, value in learned.items():
        array = np.asarray(value)
        if array.dtype.kind == "O":
            raise WrongResult(f"must give a dict of arrays, but '{name}' is {_described(value)}")
        if array.dtype.kind == "f" and np.isnan(array).any():
            raise WrongResult(f"gave '{name}' values that are not numbers (NaN), as from 0 / 0")


def _described(value: object) -> str:
    return "None" if value is None else f"a {type(value).__name__}"


def _place(file: str, line: int | None = None, function: str = "<module>") -> str:
    place = f"{Path(file).name}, line {line}" if line else Path(file).name
    return place if function == "<module>" else f"{place}, in {function}"
