"""Reading a stack of paper: every page of every file, in order."""

import os
import warnings
from collections.abc import Iterable, Iterator

import numpy as np
from PIL import Image

from digitpad.core.errors import DigitpadError
from digitpad.core.files import PathLike
from digitpad.ink.pictures import Source
from digitpad.model.model import Model
from digitpad.model.store import as_model
from digitpad.reading.documents.forms.form import Form
from digitpad.reading.documents.forms.form_file import load_form
from digitpad.reading.documents.listing import list_files, pages_in
from digitpad.reading.documents.page import Page
from digitpad.reading.documents.page_reader import PageReader
from digitpad.reading.numbers.result import Box


def read_pages(
    source: Source | Iterable[PathLike],
    tables: bool = False,
    form: Form | PathLike | None = None,
    within: Box | None = None,
    model: Model | PathLike | None = None,
    turn: int | None = None,
) -> Iterator[Page]:
    """Each page of a file, a folder or several of them, read only when it is asked for.

    A page that cannot be read, or is not of the form, has an `error`, and the rest go on.
    """
    form = form if form is None or isinstance(form, Form) else load_form(form)
    reader = PageReader(tables, form, within, None if model is None else as_model(model), turn)
    if isinstance(source, Image.Image | np.ndarray):
        return map(reader.read, [source])
    listing = list_files([source] if isinstance(source, str | os.PathLike) else source)
    for sentence in listing.skipped:
        warnings.warn(sentence, stacklevel=2)
    return (page for file in listing.files for page in _pages_of(file, reader))


def _pages_of(file: PathLike, reader: PageReader) -> Iterator[Page]:
    try:
        pages = pages_in(file)
    except DigitpadError as error:
        yield Page.failed(str(file), str(error))
    else:
        yield from (reader.read(file, page) for page in range(1, pages + 1))
