"""The bundled samples, each with the way to read it."""

from pathlib import Path

from digitpad.core.folders import bundled
from digitpad.reading.review.sheet import Method, Sheet


def samples() -> list[tuple[list[Path], Method]]:
    folder = bundled("resources/samples")
    numbers = [folder / name for name in ("notebook.png", "photo.jpg", "register.jpg")]
    return [(numbers, Method())]


def is_sample(sheet: Sheet) -> bool:
    return Path(sheet.file).is_relative_to(bundled("resources/samples"))
