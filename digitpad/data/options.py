"""What a user can settle about a file, and the source text that carries it.

A source such as `digits.csv?label-column=last&polarity=dark-on-light` names a file together with
its options, so that whatever stores or prints a dataset's name can load the same dataset again.
"""

import re
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self
from urllib.parse import parse_qsl, urlencode

from digitpad.core.errors import BadSetting, unknown_name
from digitpad.core.settings import Setting

AUTO = "auto"
POLARITY = Setting(
    "polarity",
    AUTO,
    "Whether the file has light ink on a dark ground, or dark ink on a light one.",
    choices=(AUTO, "light-on-dark", "dark-on-light"),
)
ORIENTATION = Setting(
    "orientation",
    AUTO,
    "How the file stores its images; they are turned upright from that.",
    choices=(AUTO, "upright", "transposed", "flipped", "mirrored", "turned-left", "turned-right"),
)
LABEL_WORDS = (AUTO, "first", "last", "one-hot", "none")

_QUERY = re.compile(r"(.+)\?([\w-]+=[^?/\\]*)", re.DOTALL)


@dataclass(frozen=True)
class ImportOptions:
    label_column: str = AUTO  # one of LABEL_WORDS, a column's heading, or its number from 1
    polarity: str = AUTO
    orientation: str = AUTO
    shape: str = AUTO  # ROWSxCOLUMNS, for flat rows of images that are not square

    def __post_init__(self) -> None:
        for setting in (POLARITY, ORIENTATION):
            object.__setattr__(self, setting.name, setting.parse(getattr(self, setting.name)))
        if self.shape != AUTO and not re.fullmatch(r"[0-9]{1,6}x[0-9]{1,6}", self.shape):
            raise BadSetting(f"A shape is ROWSxCOLUMNS, such as 20x16, not '{self.shape}'.")

    @property
    def grid(self) -> tuple[int, int] | None:
        rows, _, columns = self.shape.partition("x")
        return None if self.shape == AUTO else (int(rows), int(columns))

    def updated(self, **given: object) -> Self:
        """With these options in place of its own; None leaves one as it is."""
        names = [field.name for field in fields(self)]
        for name in given.keys() - names:
            raise unknown_name("import option", name, names)
        texts = {name: str(value).strip() for name, value in given.items() if value is not None}
        return replace(self, **texts)

    def source(self, path: object) -> str:
        chosen = {key.replace("_", "-"): text for key, text in vars(self).items() if text != AUTO}
        return f"{path}?{urlencode(chosen)}" if chosen else str(path)


def split_source(source: str) -> tuple[str, ImportOptions]:
    """A source's name or path, and its options."""
    match = _QUERY.fullmatch(source)
    if match is None or exists(source):
        return source, ImportOptions()
    given = {key.replace("-", "_"): text for key, text in parse_qsl(match[2])}
    return match[1], ImportOptions().updated(**given)


def with_options(source: str, **given: object) -> str:
    path, options = split_source(source)
    return options.updated(**given).source(path)


def exists(path: str) -> bool:
    try:
        return bool(path) and Path(path).exists()
    except OSError:  # too long a name, or a folder that we may not look into
        return False
