"""The user's models, one file each, and the shipped one."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from digitpad.core.archive import read_archive
from digitpad.core.errors import BadFile, BadSetting, require_path, unknown_name
from digitpad.core.files import PathLike, delete_file, new_archive_path
from digitpad.core.folders import bundled, home
from digitpad.data.options import exists
from digitpad.model.migration import FORMAT
from digitpad.model.model import Model

BUILT_IN = "built-in"


@dataclass(frozen=True)
class Entry:
    """A stored model, known from its header alone."""

    path: Path
    name: str
    algorithm: str
    data: str
    metrics: dict[str, float]


@cache
def built_in_model() -> Model:
    return Model.load(bundled("models/digits.npz"))


def load_model(model: PathLike = BUILT_IN) -> Model:
    """The model in a file, a stored model by its name, or "built-in"."""
    require_path(model, "A model's name or file")
    if model == BUILT_IN:
        return built_in_model()
    path = Path(model)
    if exists(str(path)) and path.is_file():
        return Model.load(path)
    stored = {entry.name: entry.path for entry in stored_models()[0]}
    if str(model) in stored:
        return Model.load(stored[str(model)])
    if path.suffix == ".npz" or len(path.parts) > 1:
        raise BadFile(f"There is no model file at {path}.")
    raise unknown_name("model", str(model), [BUILT_IN, *stored])


def as_model(model: Model | PathLike | None) -> Model:
    """What a caller gave as `model=`; None is the shipped one."""
    return model if isinstance(model, Model) else load_model(BUILT_IN if model is None else model)


def stored_models() -> tuple[list[Entry], list[BadFile]]:
    """The models, oldest first, and an error that names each file that would not open."""
    entries, damaged = [], []
    for path in sorted((home() / "models").glob("*.npz")):
        try:
            with read_archive(path, "model", FORMAT, arrays=False) as saved:
                algorithm, data = saved["algorithm"]["name"], saved["origin"]["data"]
                if not isinstance(name := saved["name"], str):
                    raise TypeError(name)
                entries.append(Entry(path, name, algorithm, data, saved["results"]["metrics"]))
        except BadFile as error:
            damaged.append(error)
    return entries, damaged


def new_model_path() -> Path:
    return new_archive_path(home() / "models")


def store(model: Model) -> tuple[Path, Model]:
    """Keep a model under a name that no other has. Returns its file and the model so named."""
    taken, name, copy = _taken_names(), model.name, 1
    while name in taken:
        copy += 1
        name = f"{model.name} ({copy})"
    path = new_model_path()
    model = replace(model, name=name)
    model.save(path)
    return path, model


def rename(path: Path, name: str) -> Model:
    model, name = Model.load(path), " ".join(name.split())
    if not name:
        raise BadSetting("A model's name cannot be empty.")
    if name != model.name and name in _taken_names():
        raise BadSetting(f"There is already a model called '{name}'.")
    model = replace(model, name=name)
    model.save(path)
    return model


def delete(path: Path) -> None:
    delete_file(path)


def _taken_names() -> set[str]:
    return {BUILT_IN, *(entry.name for entry in stored_models()[0])}
