"""Where the program's own files are."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder that holds everything the program stores. It may not exist yet."""
    chosen = os.environ.get("DIGITPAD_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("digitpad", appauthor=False)


def bundled(relative: str) -> Path:
    """A file under models/ or resources/: inside a wheel, or at the root of a checkout."""
    package = Path(__file__).resolve().parent.parent
    in_wheel = package / "bundled"
    return (in_wheel if in_wheel.is_dir() else package.parent) / relative
