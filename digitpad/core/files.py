"""Writing files so that a crash or a full disk never spoils what was there."""

import errno
import os
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from digitpad.core.errors import BadFile

PathLike = str | os.PathLike[str]

_ABANDONED_SECONDS = 24 * 3600


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on disk."""
    with _writing(path):
        if _is_stream(path):
            with Path(path).open("wb") as file:
                yield file
            return
        with _temporary_beside(path) as (temporary, target):
            with temporary.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(target)


def check_writable(path: PathLike) -> None:
    """Fail now, and not after the long work whose result is to go there."""
    with _writing(path):
        if not _is_stream(path):
            with _temporary_beside(path):
                pass


def delete_file(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise BadFile(f"Cannot delete {path}: {error.strerror}.") from error


def new_archive_path(folder: Path) -> Path:
    """Named for the moment, not for its content: any text can be a name, and two windows never
    collide. Such paths sort oldest first."""
    return folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{uuid.uuid4().hex[:6]}.npz"


def _is_stream(path: PathLike) -> bool:
    """A pipe or a device, such as /dev/null, is written to and never replaced."""
    return Path(path).is_char_device() or Path(path).is_fifo()


@contextmanager
def _writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadFile(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def _temporary_beside(path: PathLike) -> Iterator[tuple[Path, Path]]:
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise OSError(errno.EISDIR, "it is a folder")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    target.parent.mkdir(parents=True, exist_ok=True)
    _sweep(target.parent)
    temporary = target.with_name(f".digitpad-{uuid.uuid4().hex}.part")
    try:
        temporary.touch(exist_ok=False)
        with suppress(OSError):  # a private file stays private; there may be none yet
            shutil.copymode(target, temporary)
        yield temporary, target
    finally:
        with suppress(OSError):
            temporary.unlink()


def _sweep(folder: Path) -> None:
    """Remove what was left by saves that were killed, once no other can still be writing it."""
    with suppress(OSError):
        for left in folder.glob(".digitpad-*.part"):
            if time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                left.unlink()
