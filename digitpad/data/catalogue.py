"""The datasets that have a name, and loading any dataset by name or path."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from textwrap import shorten

import numpy as np

from digitpad.core.errors import BadFile, BadSetting, require_path, unknown_name
from digitpad.core.files import PathLike
from digitpad.core.folders import bundled
from digitpad.core.progress import Watch, unwatched
from digitpad.data import collected, imports, mine, semeion
from digitpad.data.dataset import Dataset
from digitpad.data.options import ImportOptions, exists, split_source
from digitpad.data.pixels import scaled_pixels
from digitpad.ink.framing import GRID16, Framing
from digitpad.ink.framing_estimate import MNIST_FRAMING

DEFAULT_DATASET = "mnist16"

# Its own strokes measure 0.19, but more drawings are read rightly with a thinner pen.
_OPTDIGITS = Framing(8, 8, 1.0, "keep", "box", pen=0.15, binary=False, widest=0.75)


@dataclass(frozen=True)
class Listing:
    name: str
    description: str
    load: Callable[[], Dataset]
    is_ready: Callable[[], bool] = lambda: True
    delete: Callable[[], None] | None = None  # of the user's own datasets
    collection: collected.Collection | None = None  # where drawings can be added to it

    @property
    def ready(self) -> bool:
        """False until Semeion has been downloaded, and while `mine` is empty."""
        return self.is_ready()


@cache
def _bundled(name: str, framing: Framing, shuffled: bool) -> Dataset:
    with np.load(bundled(f"resources/datasets/{name}.npz"), allow_pickle=False) as npz:
        train, test = (
            Dataset(
                name,
                scaled_pixels(npz[f"x_{part}"]),
                npz[f"y_{part}"].astype(np.int64),
                framing,
                shuffled=shuffled,
            )
            for part in ("train", "test")
        )
    return replace(train, test=test).shared()


_OWN = {
    listing.name: listing
    for listing in (
        Listing(
            "mnist16",
            "MNIST on the binary 16×16 grid: 60,000 digits, and 10,000 to test",
            lambda: _bundled("mnist16", GRID16, shuffled=True),
        ),
        Listing(
            "mnist",
            "MNIST in 28×28 greys: 60,000 digits, and 10,000 to test",
            lambda: _bundled("mnist", MNIST_FRAMING, shuffled=True),
        ),
        Listing(
            "optdigits",
            "8×8 greys: 3,823 digits, and 1,797 by other writers to test",
            lambda: _bundled("optdigits", _OPTDIGITS, shuffled=False),
        ),
        Listing(
            "semeion",
            "1,593 binary 16×16 digits, each stretched over the whole grid",
            semeion.load,
            semeion.is_installed,
        ),
        Listing(
            mine.NAME,
            "The digits that you have taught, on the binary 16×16 grid",
            mine.load,
            mine.is_ready,
        ),
    )
}


def listings() -> dict[str, Listing]:
    """The app's own datasets, and then those that the user has imported or drawn."""
    known = dict(_OWN)
    for each in imports.stored_imports(known)[0]:
        load, delete = (
            partial(imports.load, each.path, each.name),
            partial(imports.delete, each.path),
        )
        known[each.name] = Listing(each.name, each.description, load, delete=delete)
    for drawn in collected.stored_collections(known)[0]:
        known[drawn.name] = Listing(
            drawn.name,
            f"Drawn here: {shorten(' '.join(drawn.labels), 60, placeholder=' …')}",
            partial(collected.load, drawn),
            delete=partial(collected.delete, drawn),
            collection=drawn,
        )
    return known


def collection_named(name: str) -> collected.Collection | None:
    """The dataset of this name, if it is one that the user draws."""
    listing = listings().get(name)
    return listing.collection if listing else None


def export_strokes(name: str, path: PathLike) -> int:
    """Save a drawn dataset as JSON lines. Returns how many drawings there were."""
    if name == mine.NAME:
        return mine.export(path)
    if (collection := collection_named(name)) is None:
        raise BadSetting(f"Only datasets drawn here have strokes to export, and {name} is not one.")
    return collected.export_strokes(collection, path)


def load_dataset(
    source: PathLike = DEFAULT_DATASET,
    *,
    label_column: str | int | None = None,
    polarity: str | None = None,
    orientation: str | None = None,
    shape: str | None = None,
    watch: Watch = unwatched,
) -> Dataset:
    """A dataset by its name, or from a path, which is read afresh each time.

    The options settle what a file leaves open; see `ImportOptions`. The dataset's `name` carries
    them, so that it loads the same dataset again.
    """
    require_path(source, "A dataset's name or file")
    where, options = split_source(os.fspath(source))
    options = options.updated(
        label_column=label_column, polarity=polarity, orientation=orientation, shape=shape
    )
    known = _OWN if where in _OWN else listings()
    if isinstance(source, str) and where in known:
        if options != ImportOptions():
            raise BadSetting(f"Import options are for a file, and '{where}' is a dataset's name.")
        return known[where].load()
    from digitpad.data.reading import import_file  # the readers are slow to import

    imported = import_file(existing_path(where), options, watch)
    if imported.left_out:  # with no logging set up, this is one line on standard error
        logging.getLogger("digitpad").warning(imported.omissions())
    return imported.data


def existing_path(where: str) -> Path:
    path = Path(where)
    if exists(where):
        return path
    if path.suffix or len(path.parts) > 1:
        raise BadFile(f"There is no file or folder at {path}.")
    raise unknown_name("dataset", where, listings())


def suggested_name(data: Dataset) -> str:
    """Its file's name without the suffixes, numbered if that is taken."""
    stem = data.title.removesuffix(".gz")
    stem = Path(stem).stem if Path(stem).suffix.lower() not in (".train", ".test") else stem
    try:
        stem = imports.checked_name(stem[:60])
    except BadSetting:
        stem = "imported"
    return imports.free_name(stem, listings())


def keep_dataset(data: Dataset, name: str | None = None) -> str:
    """Store a copy, which is listed from now on. Returns its name."""
    name = suggested_name(data) if name is None else imports.checked_name(name)
    if name in listings():
        raise BadSetting(f"There is already a dataset called '{name}'.")
    path = imports.save(data, name)
    return next((each.name for each in imports.stored_imports(_OWN)[0] if each.path == path), name)


def deletion(name: str) -> Callable[[], None]:
    """What deletes a dataset of the user's own. Any other name is refused."""
    known = listings()
    if name not in known:
        raise unknown_name("dataset", name, known)
    if (delete := known[name].delete) is None:
        raise BadSetting(
            f"Only imported and drawn datasets can be deleted, and '{name}' is neither."
        )
    return delete
