"""Compiled loops. Import them inside the function that needs them: numba is slow to load."""

from digitpad.core.loading import begin_load, end_load

begin_load()
from numba.core import event  # noqa: E402

end_load()


class _Loads(event.Listener):
    """numba holds its compiler's lock while it compiles a loop, or reads one from its cache."""

    def on_start(self, _: event.Event) -> None:
        begin_load()

    def on_end(self, _: event.Event) -> None:
        end_load()


event.register("numba:compiler_lock", _Loads())
