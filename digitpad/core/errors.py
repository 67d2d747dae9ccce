"""Errors that a user can cause. Each carries one sentence that names the cause."""

import os
from collections.abc import Iterable
from difflib import get_close_matches


class DigitpadError(Exception):
    """Shown to the user as it is, with no traceback."""


class BadSetting(DigitpadError, ValueError):
    """A name, a setting or a combination of them that cannot work."""


class BadData(DigitpadError, ValueError):
    """Ink or samples that cannot be used."""


class BadFile(DigitpadError):
    """A file that cannot be read, written or fetched."""


class BadCode(DigitpadError):
    """A mistake in the user's own algorithm or step."""


class TooLarge(DigitpadError):
    """Input past a stated limit, or a run that would not fit in memory."""


def require_path(given: object, what: str) -> None:
    if not isinstance(given, str | os.PathLike):
        raise BadSetting(f"{what} must be a text or a path, not {type(given).__name__}.")


def unknown_name(kind: str, name: str, known: Iterable[str]) -> BadSetting:
    names = list(known)
    nearest = get_close_matches(name.lower(), names, n=1)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(names)}."
    return BadSetting(f"There is no {kind} called '{name}'; {hint}")
