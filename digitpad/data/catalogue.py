"""The datasets that have a name, and loading any dataset by name or path."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from digitpad.core.errors import BadFile, unknown_name
from digitpad.core.files import PathLike
from digitpad.core.folders import bundled
from digitpad.data import semeion
from digitpad.data.dataset import Dataset
from digitpad.data.reading import read_dataset
from digitpad.ink.framing import GRID16, Framing

DEFAULT_DATASET = "mnist16"

_MNIST = Framing(28, 28, 20 / 28, "keep", "mass", pen=0.125, binary=False, offset=0.5)
_OPTDIGITS = Framing(8, 8, 1.0, "keep", "box", pen=0.19, binary=False, widest=0.75)


@dataclass(frozen=True)
class Listing:
    name: str
    description: str
    load: Callable[[], Dataset]
    ready: bool = True  # False until it has been downloaded


def listings() -> dict[str, Listing]:
    named = [
        Listing(
            "mnist16",
            "MNIST on the binary 16×16 grid: 60,000 digits, and 10,000 to test",
            lambda: _bundled("mnist16", GRID16, shuffled=True),
        ),
        Listing(
            "mnist",
            "MNIST in 28×28 greys: 60,000 digits, and 10,000 to test",
            lambda: _bundled("mnist", _MNIST, shuffled=True),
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
            ready=semeion.is_installed(),
        ),
    ]
    return {listing.name: listing for listing in named}


def load_dataset(source: PathLike = DEFAULT_DATASET) -> Dataset:
    """A dataset by its name, or from a path, which is read afresh each time."""
    known, path = listings(), Path(source)
    if isinstance(source, str) and source in known:
        return known[source].load()
    if path.exists():
        return read_dataset(path)
    if path.suffix or len(path.parts) > 1:
        raise BadFile(f"There is no file or folder at {path}.")
    raise unknown_name("dataset", str(source), known)


@cache
def _bundled(name: str, framing: Framing, shuffled: bool) -> Dataset:
    data = read_dataset(bundled(f"resources/datasets/{name}.npz"), framing)
    assert data.test is not None
    for part in (data, data.test):  # every caller shares these arrays
        assert part.labels is not None
        part.images.flags.writeable = part.labels.flags.writeable = False
    test = replace(data.test, name=name, shuffled=shuffled)
    return replace(data, name=name, test=test, shuffled=shuffled)
