"""The form as a JSON file beside its picture."""

import json
import math
import os
from collections import Counter
from dataclasses import fields
from pathlib import Path
from typing import Any

from digitpad.core.errors import BadData, BadFile, unknown_name
from digitpad.core.files import PathLike, replacing
from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.forms.checks import Check
from digitpad.reading.documents.forms.form import Field, Form

FORMAT = 1
MAX_FIELDS = 2_000
MAX_DECIMALS, MAX_DIGITS = 10, 40

_MAX_BYTES = 20_000_000
_TYPE_KEYS = [each.name for each in fields(FieldType)]


def load_form(path: PathLike) -> Form:
    try:
        with Path(path).open("rb") as file:
            content = json.loads(file.read(_MAX_BYTES))
        return parse_form(content, Path(path).parent)
    except OSError as error:
        raise BadFile(f"Cannot read the form {path}: {error.strerror}.") from error
    except BadData as error:
        cause = str(error)
        raise BadFile(f"Cannot use the form {path}: {cause[0].lower()}{cause[1:]}") from error
    except (ValueError, RecursionError) as error:
        line = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise BadFile(f"Cannot use the form {path}: it is not valid JSON{line}.") from error


def save_form(form: Form, path: PathLike) -> None:
    """Nothing is written that would not load. The picture must already be where the form says."""
    folder = Path(path).parent
    content = form_as_json(form, folder)
    parse_form(content, folder)
    lines = ",\n".join(f"  {json.dumps(each, ensure_ascii=False)}" for each in content["fields"])
    parts = {key: json.dumps(value, ensure_ascii=False) for key, value in content.items()}
    parts["fields"] = f"[\n{lines}\n ]"  # one to a line, for those who edit it
    with replacing(path) as file:
        text = ",\n".join(f' "{key}": {part}' for key, part in parts.items())
        file.write(f"{{\n{text}\n}}\n".encode())


def form_as_json(form: Form, folder: Path) -> dict[str, Any]:
    described = []
    for field in form.fields:
        typed = {key: getattr(field.type, key) for key in _TYPE_KEYS}
        typed["choices"] = field.type.choices and list(field.type.choices)
        described.append(
            {"name": field.name, "box": [round(edge, 5) for edge in field.box]}
            | {key: value for key, value in typed.items() if value is not None}
        )
    return {
        "kind": "form",
        "format": FORMAT,
        "picture": Path(os.path.relpath(form.picture, folder)).as_posix(),
        "fields": described,
        "checks": [check.text for check in form.checks],
    }


def parse_form(content: Any, folder: Path) -> Form:
    """Raises BadData, with a sentence that names the field."""
    if not isinstance(content, dict) or content.get("kind") != "form":
        raise BadData('It is not a form, which has "kind": "form".')
    if not _is_whole(content.get("format"), 1, math.inf):
        raise BadData(f'It needs "format": {FORMAT}.')
    if content["format"] > FORMAT:
        raise BadData("It was saved by a newer digitpad; please upgrade.")
    _check_keys(content, ["kind", "format", "picture", "fields", "checks"], "It")
    picture, listed, checks = (content.get(key) for key in ("picture", "fields", "checks"))
    if not isinstance(picture, str) or not picture or "\0" in picture:
        raise BadData('It needs a "picture": the file that its fields were drawn on.')
    if not isinstance(listed, list) or not 0 < len(listed) <= MAX_FIELDS:
        raise BadData(f'It needs a list of "fields", with from 1 to {MAX_FIELDS:,} of them.')
    parsed = tuple(_field(each, place) for place, each in enumerate(listed, 1))
    names = Counter(field.name for field in parsed)
    if (commonest := names.most_common(1)[0])[1] > 1:
        raise BadData(f"There is more than one field called '{commonest[0]}'.")
    checks = [] if checks is None else checks
    if not isinstance(checks, list) or not all(isinstance(each, str) for each in checks):
        raise BadData('Its "checks" must be a list of texts, such as ["a + b = c"].')
    return Form(folder / picture, parsed, tuple(Check.parse(each, names) for each in checks))


def _field(content: Any, place: int) -> Field:
    name = content.get("name") if isinstance(content, dict) else None
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise BadData(f'Field {place} needs a "name", on one line.')
    subject, box = f"The field '{name}'", content.get("box")
    _check_keys(content, ["name", "box", *_TYPE_KEYS], subject)
    if not (
        isinstance(box, list)
        and len(box) == 4
        and all(map(_is_number, box))
        and 0 <= box[0] < box[2] <= 1
        and 0 <= box[1] < box[3] <= 1
    ):
        raise BadData(
            f'{subject} needs a "box" of left, top, right and bottom, as shares from 0 to 1.'
        )
    return Field(name, (box[0], box[1], box[2], box[3]), _field_type(content, subject))


def _field_type(content: dict[str, Any], subject: str) -> FieldType:
    decimals, low, high, digits, choices = map(content.get, _TYPE_KEYS)
    if decimals is not None and not _is_whole(decimals, 0, MAX_DECIMALS):
        raise BadData(f'{subject} needs a whole number from 0 to {MAX_DECIMALS} for "decimals".')
    if digits is not None and not _is_whole(digits, 1, MAX_DIGITS):
        raise BadData(f'{subject} needs a whole number from 1 to {MAX_DIGITS} for "digits".')
    for key, bound in (("min", low), ("max", high)):
        if bound is not None and not _is_number(bound):
            raise BadData(f'{subject} needs a number for "{key}".')
    if low is not None and high is not None and low > high:
        raise BadData(f'{subject} has a "min" above its "max".')
    if digits and decimals:
        raise BadData(f'{subject} cannot have both "digits" and "decimals".')
    if choices is not None:
        if not isinstance(choices, list) or not choices or not all(map(_is_choice, choices)):
            raise BadData(f'{subject} needs a list of numbers or texts for "choices".')
        # A spreadsheet drops the zeros of a class list.
        choices = tuple(str(each).strip().zfill(digits or 0) for each in choices)
        plain = FieldType(digits=digits)
        if digits and (problem := next(filter(None, map(plain.problem, choices)), None)):
            raise BadData(f"{subject} has a choice that cannot be: {problem}")
    return FieldType(decimals, low, high, digits, choices)


def _check_keys(content: dict[str, Any], known: list[str], subject: str) -> None:
    """A misspelt key would otherwise drop a limit or a check without a word."""
    if unknown := [key for key in content if key not in known]:
        hint = str(unknown_name("key", unknown[0], known)).rpartition("; ")[2]
        raise BadData(f"{subject} has the unknown key {unknown[0]!r}; {hint}")


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def _is_whole(value: Any, low: int, high: float) -> bool:
    return type(value) is int and low <= value <= high


def _is_choice(value: Any) -> bool:
    return _is_number(value) or (isinstance(value, str) and bool(value.strip()))
