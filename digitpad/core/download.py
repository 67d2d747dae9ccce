"""Files that the user asks to fetch, each held to its checksum."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from digitpad.core.errors import BadFile
from digitpad.core.files import PathLike, replacing
from digitpad.core.progress import Progress, Watch

_TIMEOUT_SECONDS = 10


@contextmanager
def downloaded(url: str, sha256: str, watch: Watch, *, what: str, advice: str) -> Iterator[Path]:
    """A checked copy, which lasts as long as the block. `advice` says what else a user can do."""
    import pooch  # slow to import, and needed once

    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(progressbar=_Bar(watch), timeout=_TIMEOUT_SECONDS)
    with tempfile.TemporaryDirectory() as folder:
        try:
            copy = pooch.retrieve(url, f"sha256:{sha256}", path=folder, downloader=downloader)
        except (OSError, ValueError) as error:
            offline = isinstance(error, OSError)
            cause = "the server did not send it" if offline else "it arrived with a wrong checksum"
            raise BadFile(f"Cannot download {what}, as {cause}; try again, or {advice}.") from error
        yield Path(copy)


def install_checked(copy: PathLike, sha256: str, target: Path, *, what: str) -> None:
    """Copy a file to `target`, if it is the one with this checksum."""
    try:
        with Path(copy).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
                raise BadFile(f"{copy} is not {what}: its checksum differs.")
            file.seek(0)
            with replacing(target) as kept:
                shutil.copyfileobj(file, kept)
    except OSError as error:
        raise BadFile(f"Cannot open {copy}: {error.strerror}.") from error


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
