"""A run as a line to paste into this system's shell."""

import re
import shlex
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from digitpad.core.errors import DigitpadError
from digitpad.core.user_code import source_of
from digitpad.lab.evaluation.candidate import Candidate

_PLAIN_ON_WINDOWS = re.compile(r"[\w.:=+/\\-]+")


def command_line(*words: object, **options: object) -> str:
    """An option that is None or False is left out, True is a flag, and a list repeats it."""
    line = ["digitpad", *map(str, words)]
    for name, given in options.items():
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                line.append(f"--{name}")
            elif value is not None and value is not False:
                line += [f"--{name}", str(value)]
    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, line))


def code_files(candidates: Iterable[Candidate], prep: str | None) -> list[Path]:
    """The user's own files, which a command needs as --code."""
    used: list[object] = []
    for candidate in candidates:
        used.append(candidate.algorithm)
        with suppress(DigitpadError):  # the command itself will say what is wrong
            used += candidate.steps(prep)
    return list(dict.fromkeys(filter(None, map(source_of, used))))


def _for_windows(word: str) -> str:
    """`subprocess.list2cmdline` would leave &, | and % to cmd.exe, and commas to PowerShell."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # cmd.exe expands %NAME% even between quotation marks, so a % stands outside them.
    return "^%".join(map(_quoted, word.split("%"))) or '""'


def _quoted(text: str) -> str:
    """A program's own parser halves the backslashes before a quotation mark."""
    doubled = re.sub(r'\\+(?="|\Z)', r"\g<0>\g<0>", text).replace('"', '""')
    return text and f'"{doubled}"'
