"""Semeion is not bundled: the user downloads it once, or opens a copy."""

import hashlib
import tempfile
from dataclasses import replace
from pathlib import Path

from digitpad.core.errors import BadFile
from digitpad.core.files import PathLike, replacing
from digitpad.core.folders import home
from digitpad.core.progress import Progress, Watch, unwatched
from digitpad.data.dataset import Dataset
from digitpad.data.options import ImportOptions

URL = "https://archive.ics.uci.edu/ml/machine-learning-databases/semeion/semeion.data"
SHA256 = "f43228ae3da5ea6a3c95069d53450b86166770e3b719dcc333182128fe08d4b1"
_TIMEOUT_SECONDS = 10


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
    try:
        with Path(copy).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != SHA256:
                raise BadFile(f"{copy} is not the official semeion.data: its checksum differs.")
        content = Path(copy).read_bytes()
    except OSError as error:
        raise BadFile(f"Cannot open {copy}: {error.strerror}.") from error
    with replacing(_path()) as target:
        target.write(content)


def download(watch: Watch = unwatched) -> None:
    import pooch  # slow to import, and needed once

    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(progressbar=_Bar(watch), timeout=_TIMEOUT_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        try:
            copy = pooch.retrieve(URL, f"sha256:{SHA256}", path=folder, downloader=downloader)
        except (OSError, ValueError) as error:
            offline = isinstance(error, OSError)
            cause = "the server did not send it" if offline else "it arrived with a wrong checksum"
            raise BadFile(
                f"Cannot download Semeion, as {cause}; try again, or save {URL} from a browser "
                "and use 'Open file' or 'digitpad download semeion --file PATH'."
            ) from error
        install(copy)


class _Bar:
    """The progress bar that pooch expects, passing its news to a watcher."""

    def __init__(self, watch: Watch) -> None:
        self._watch, self._received, self.total = watch, 0, 0

    def update(self, size: int) -> None:
        self._received += size
        self._watch(
            Progress("Downloading", min(1, self._received / self.total) if self.total else 0)
        )

    def reset(self) -> None:
        self._received = 0

    def close(self) -> None:
        pass
