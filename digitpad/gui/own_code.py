"""The user's own .py files in the window: opened, remembered, and run again when they are saved."""

from pathlib import Path

from PySide6.QtCore import QObject

from digitpad.core.errors import DigitpadError
from digitpad.core.progress import Watch
from digitpad.core.user_code import load_code, unload_code
from digitpad.gui.jobs import explain
from digitpad.gui.state import AppState, FileVersion, file_version

_KEY = "own-code"


class OwnCode(QObject):
    """A file with an error stays open, so that saving the correction is enough."""

    def __init__(self, state: AppState) -> None:
        """Make it before the models load: some may need these algorithms."""
        super().__init__(state)
        self._state = state
        self._versions: dict[Path, FileVersion] = {}
        self._running: Path | None = None
        for name in state.recall(_KEY, list[str]()):
            self._load(Path(str(name)), quietly=True)
        state.looking.timeout.connect(self._reload_saved)

    @property
    def files(self) -> list[Path]:
        return list(self._versions)

    def open(self, path: Path) -> None:
        self._load(path.resolve())
        self._remember()

    def close(self, path: Path) -> None:
        def closed(_: object) -> None:
            self._state.code_changed.emit()
            self._state.tell(f"Closed {path.name}.")

        self._stop_running(path)
        del self._versions[path]
        self._remember()
        self._state.files.add(lambda watch: unload_code(path), closed)

    def _remember(self) -> None:
        self._state.remember(_KEY, list(map(str, self._versions)))

    def _reload_saved(self) -> None:
        for path, version in list(self._versions.items()):
            if file_version(path) not in (version, None):  # an editor may remove it for a moment
                self._load(path)

    def _load(self, path: Path, quietly: bool = False) -> None:
        def load(watch: Watch) -> list[type] | str:
            self._running = path
            try:
                return load_code(path)
            except DigitpadError as error:
                return explain(error)
            finally:
                self._running = None

        def loaded(kinds: list[type] | str) -> None:
            if isinstance(kinds, str):
                self._state.complain(kinds)
                return
            self._state.code_changed.emit()
            if not quietly:
                names = ", ".join(getattr(kind, "name", "") for kind in kinds)
                self._state.tell(f"{path.name} is ready on Train and Compare: {names}.")
                self._state.retry_models()

        self._stop_running(path)
        self._versions[path] = file_version(path)
        self._state.files.add(load, loaded)

    def _stop_running(self, path: Path) -> None:
        if self._running == path:  # that version may never end
            self._state.files.skip()
