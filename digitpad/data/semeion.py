"""Semeion is not bundled: the user downloads it once, or opens a copy."""

from dataclasses import replace
from pathlib import Path

from digitpad.core.download import downloaded, install_checked
from digitpad.core.errors import BadFile
from digitpad.core.files import PathLike
from digitpad.core.folders import home
from digitpad.core.progress import Watch, unwatched
from digitpad.data.dataset import Dataset
from digitpad.data.options import ImportOptions

URL = "https://archive.ics.uci.edu/ml/machine-learning-databases/semeion/semeion.data"
SHA256 = "f43228ae3da5ea6a3c95069d53450b86166770e3b719dcc333182128fe08d4b1"


def _path() -> Path:
    return home() / "downloads" / "semeion.data"


def is_installed() -> bool:
    return _path().is_file()


def load() -> Dataset:
    if not is_installed():
        raise BadFile(
            "Semeion is not here yet: run 'digitpad download semeion', "
            "or give the path of a copy of semeion.data."
        )
    from digitpad.data.reading import import_file  # the readers are slow to import

    return replace(import_file(_path(), ImportOptions()).data, name="semeion")


def install(copy: PathLike) -> None:
    """Keep a copy of the official file, so that its name works from now on."""
    install_checked(copy, SHA256, _path(), what="the official semeion.data")


def download(watch: Watch = unwatched) -> None:
    advice = (
        f"save {URL} from a browser and use 'Open file' or 'digitpad download semeion --file PATH'"
    )
    with downloaded(URL, SHA256, watch, what="Semeion", advice=advice) as copy:
        install(copy)
