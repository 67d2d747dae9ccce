"""The user's own .py files. One is run only when the user names it."""

import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType

from digitpad.core.errors import BadCode, BadFile, DigitpadError, require_path
from digitpad.core.files import PathLike
from digitpad.core.user_errors import blaming

# One file may hold both kinds, whichever of them it was named for.
_REGISTRIES = "digitpad.algorithms.registry:ALGORITHMS", "digitpad.features.chain:STEPS"


@dataclass(frozen=True)
class _Loaded:
    source: bytes
    kinds: list[type]


_files: dict[Path, _Loaded] = {}
_lock = threading.RLock()


def is_code(name: str) -> bool:
    return name.lower().endswith(".py")


def load_code(path: PathLike) -> list[type]:
    """Run a .py file, so that its algorithms and steps go by their names. Returns their classes.

    It is run again only if it has changed. If it then fails, its last good version stays.
    """
    require_path(path, "A file of code")
    file = Path(path).expanduser().resolve()
    if not is_code(file.name):
        raise BadFile(f"{path} is not a .py file.")
    try:
        source = file.read_bytes()
    except OSError as error:
        raise BadFile(f"Cannot open {path}: {error.strerror}.") from error
    return list(_load(file, source))


def unload_code(path: PathLike) -> None:
    """Free the names that a file took. Models that were trained with it go on working."""
    _files.pop(Path(path).expanduser().resolve(), None)


def loaded_files() -> list[Path]:
    return list(_files)


def loaded_kinds() -> list[type]:
    return [kind for loaded in list(_files.values()) for kind in loaded.kinds]


def source_of(thing: object) -> Path | None:
    """The user's file that an algorithm or step, or its class, came from."""
    return getattr(thing, "_source", None)


def loaded_sources() -> dict[Path, bytes]:
    return {file: loaded.source for file, loaded in list(_files.items())}


def share_sources(sources: Mapping[Path, bytes]) -> None:
    """In a worker, which may not see the files: give names the meaning that they have at home."""
    with _lock:
        for file in _files.keys() - sources.keys():
            del _files[file]
        for file, source in sources.items():
            with suppress(DigitpadError):  # this call may have no need of that file
                _load(file, source)


def _load(file: Path, source: bytes) -> list[type]:
    with _lock:
        if file in _files and _files[file].source == source:
            return _files[file].kinds
        members = _run(file, source)
        registries = [resolve_name(name) for name in _REGISTRIES]
        kinds = [kind for registry in registries for kind in registry.admit(members, file)]
        if not kinds:
            raise BadCode(
                f"{file.name} holds no algorithm or step: no subclass of Classifier, Clusterer "
                "or Step that has a name, and no scikit-learn classifier."
            )
        _files[file] = _Loaded(source, kinds)
        return kinds


def _run(file: Path, source: bytes) -> dict[str, object]:
    """What the file defines, less the classes that it only imports.

    The module is listed only while it runs, as dataclasses need. Afterwards nothing can import it,
    so cloudpickle sends its classes to workers whole.
    """
    module = ModuleType(f"digitpad_user_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    try:
        with blaming(str(file), expected=MemoryError):
            exec(compile(source, str(file), "exec", dont_inherit=True), vars(module))
    finally:
        del sys.modules[module.__name__]
    return {
        name: member
        for name, member in vars(module).items()
        if not isinstance(member, type) or member.__module__ == module.__name__
    }
