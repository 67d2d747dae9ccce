"""The bundled samples, each with the way to read it."""

from pathlib import Path

from digitpad.core.folders import bundled
from digitpad.reading.documents.forms.form_file import load_form
from digitpad.reading.review.sheet import Method, Sheet


def samples() -> list[tuple[list[Path], Method]]:
    folder = bundled("resources/samples")
    numbers = [folder / name for name in ("notebook.png", "photo.jpg", "register.jpg")]
    form = folder / "form" / "form.json"
    return [
        ([folder / "table.jpg"], Method(tables=True)),
        ([form.with_name("sheets")], Method(form=load_form(form), form_file=str(form))),
        (numbers, Method()),
    ]


def is_sample(sheet: Sheet) -> bool:
    return Path(sheet.file).is_relative_to(bundled("resources/samples"))
