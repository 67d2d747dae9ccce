"""What the pages share: the models, the jobs, remembered choices and a way to reach each other."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from digitpad.core.errors import BadFile, DigitpadError
from digitpad.core.folders import home
from digitpad.core.progress import Progress, Watch
from digitpad.gui.jobs import Jobs, Lane
from digitpad.ink.framing import Framing
from digitpad.ink.strokes import Strokes
from digitpad.model import store
from digitpad.model.model import Model
from digitpad.reading.digit.canvas_ink import Digit

Value = TypeVar("Value")
FileVersion = tuple[int, int] | None

_LOOK_MS = 700  # between looks for files that another program has saved


def file_version(path: Path) -> FileVersion:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@dataclass(eq=False)
class Kept:
    """A model's place in the list. It stays the same object when the model is renamed."""

    model: Model
    path: Path | None = None  # None: built in, or it could not be saved
    built_in: bool = False
    version: FileVersion = None  # of its file, as this window last read or wrote it

    @property
    def name(self) -> str:
        return store.BUILT_IN if self.built_in else self.model.name

    @property
    def subject(self) -> str:
        """The model in words, with its settings and steps, to go under a slide's title."""
        model = self.model
        if self.built_in:
            return "The built-in convolutional network"
        settings = ", ".join(f"{key}={value}" for key, value in model.algorithm.changed().items())
        parts = [
            "" if model.name.startswith(model.algorithm.name) else f"{model.name}:",
            model.algorithm.title,
            settings and f"({settings})",
            f"after {', '.join(map(str, steps))}," if (steps := model.preparation.steps) else "",
            f"on {model.origin.samples:,} samples of {Path(model.origin.data).name}",
        ]
        return " ".join(filter(None, parts))


class AppState(QObject):
    models_changed = Signal()
    current_changed = Signal()  # another model, or a new version of the same one
    datasets_changed = Signal()  # emit it after adding, changing or deleting a dataset
    code_changed = Signal()  # a user's file of algorithms or steps was opened, saved or closed
    code_requested = Signal()  # emit it to have the user asked for such a file
    message = Signal(str, bool)  # the text, and whether it is an error
    page_requested = Signal(str)
    digit_opened = Signal(object)
    dataset_requested = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.complain)
        self.models: list[Kept] = []
        self.current: Kept | None = None
        self.drawing: Strokes = []  # the last digit that was drawn
        self.files = Lane(self.jobs)  # in order, so that a rename never brings back a deleted file
        self._refused: set[Path] = set()  # model files that would not open, and have been named
        self.looking = QTimer(self, interval=_LOOK_MS)
        self.looking.timeout.connect(self._follow_model_files)
        self._settings = QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat, self)

    def tell(self, text: str) -> None:
        self.message.emit(text, False)

    def complain(self, text: str) -> None:
        self.message.emit(text, True)

    def name_damaged(self, errors: Sequence[DigitpadError]) -> None:
        if errors:
            self.complain(" ".join(map(str, errors)))

    def attempt(self, action: Callable[[], Value]) -> Value | None:
        """Its result, or None once the user has been told why it was refused."""
        try:
            return action()
        except DigitpadError as error:
            self.complain(str(error))
            return None

    def save_with(self, save: Callable[[Path], object], path: Path) -> bool:
        """Save a file at once, and say how that went."""
        try:
            save(path)
        except DigitpadError as error:
            self.complain(str(error))
            return False
        self.tell(f"Saved {path}.")
        return True

    def train_on(self, source: str) -> None:
        """Show the Train page with this dataset chosen."""
        self.show_page("Train")
        self.dataset_requested.emit(source)

    def show_page(self, title: str) -> None:
        self.page_requested.emit(title)

    def open_digit(
        self, image: np.ndarray, caption: str = "", framing: Framing | None = None
    ) -> None:
        """Show a digit in Draw's stages, with every model's answer."""
        self.show_page("Draw")
        self.digit_opened.emit(Digit(np.array(image, dtype=np.float32), caption, framing))

    def remember(self, key: str, value: Any) -> None:
        """Keep a JSON value for the next start."""
        self._settings.setValue(key, json.dumps(value))

    def remember_under(self, group: str, **values: Any) -> None:
        for key, value in values.items():
            self.remember(f"{group}/{key}", value)

    def recall(self, key: str, default: Value) -> Value:
        try:
            value = json.loads(str(self._settings.value(key)))
        except ValueError:
            return default
        return value if isinstance(value, type(default)) else default

    def close(self) -> None:
        self.looking.stop()
        self.jobs.stop()
        self._settings.sync()

    def load_models(self) -> None:
        """The built-in model at once, and the user's as they load or another program adds them."""
        if model := self.attempt(store.built_in_model):
            self._list(Kept(model, built_in=True))
        self._follow_model_files()
        self.looking.start()

    def choose(self, kept: Kept | None) -> None:
        if kept is not self.current:
            self.current = kept
            self.current_changed.emit()

    def keep(self, model: Model) -> None:
        """Save a new model, list it and make it the current one."""

        def save(watch: Watch) -> tuple[Kept, DigitpadError | None]:
            try:
                path, named = store.store(model)
            except DigitpadError as error:
                return Kept(model), error
            return Kept(named, path, version=file_version(path)), None

        def saved(outcome: tuple[Kept, DigitpadError | None]) -> None:
            kept, error = outcome
            self._list(kept)
            self.choose(kept)
            if isinstance(error, BadFile):
                self.complain(f"{error} The model works until you quit; export it to keep it.")
            elif error:  # a scikit-learn model, which no file can hold
                self.tell("This kind of model is never saved; it works until you quit.")

        self.files.add(save, saved)

    def update(self, kept: Kept, model: Model) -> None:
        """Put a changed model, such as one with a cluster renamed, in the place of the old."""

        def save(watch: Watch) -> None:
            if kept.path and kept in self.models:
                kept.model.save(kept.path)
                kept.version = file_version(kept.path)

        self._swap(kept, model)
        self.files.add(save)

    def rename(self, kept: Kept, name: str) -> None:
        def rename(path: Path, watch: Watch) -> Model:
            model, kept.version = store.rename(path, name), file_version(path)
            return model

        def renamed(model: Model) -> None:
            self._swap(kept, replace(kept.model, name=model.name))

        if kept.path:
            self.files.add(partial(rename, kept.path), renamed)
        elif name.strip():
            self._swap(kept, replace(kept.model, name=name.strip()))

    def export(self, kept: Kept, path: Path) -> None:
        self.files.add(lambda watch: kept.model.save(path), lambda _: self.tell(f"Saved {path}."))

    def delete(self, kept: Kept) -> None:
        path = kept.path
        self.files.add(
            lambda watch: store.delete(path) if path else None, lambda _: self._unlist(kept)
        )

    def retry_models(self) -> None:
        """Open again, and without a word, those that may have lacked the user's own algorithm."""
        if refused := sorted(self._refused - {kept.path for kept in self.models}):
            self.files.add(partial(_load_stored, refused), news=self._list_loaded)

    def _follow_model_files(self) -> None:
        """Another program may add, change or delete them."""
        if self.files.busy and self.looking.isActive():  # a file of ours may not be listed yet
            return
        known = set(self._refused)
        for kept in self.models:
            if kept.path and (version := file_version(kept.path)) is None:
                self._unlist(kept)
            elif kept.path and version == kept.version:
                known.add(kept.path)
        if new := [path for path in sorted((home() / "models").glob("*.npz")) if path not in known]:
            self.files.add(partial(_load_stored, new), self._refuse, self._list_loaded)

    def _refuse(self, errors: dict[Path, DigitpadError]) -> None:
        self._refused.update(errors)
        self.name_damaged(list(errors.values()))

    def _swap(self, kept: Kept, model: Model) -> None:
        kept.model = model
        self.models_changed.emit()
        if kept is self.current:
            self.current_changed.emit()

    def _list(self, *added: Kept) -> None:
        self.models = [*self.models, *added]
        self.models_changed.emit()
        if self.current is None:
            self.choose(self.models[0])

    def _unlist(self, kept: Kept) -> None:
        self.models = [other for other in self.models if other is not kept]
        if self.current is kept:
            self.choose(self.models[0] if self.models else None)
        self.models_changed.emit()

    def _list_loaded(self, news: list[Progress]) -> None:
        loaded = {
            each.partial.path: each.partial for each in news if isinstance(each.partial, Kept)
        }
        for kept in self.models:
            if changed := loaded.pop(kept.path, None):
                kept.version = changed.version
                self._swap(kept, changed.model)
        if loaded:
            self._list(*loaded.values())


def _load_stored(paths: list[Path], watch: Watch) -> dict[Path, DigitpadError]:
    errors = {}
    for index, path in enumerate(paths):
        version = file_version(path)
        try:
            kept = Kept(Model.load(path), path, version=version)
        except DigitpadError as error:
            errors[path] = error
        else:
            watch(Progress("Loading models", index / len(paths), partial=kept))
    return errors
