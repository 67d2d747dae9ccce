"""Compiled loops. Import them inside the function that needs them: numba is slow to load."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from digitpad.core.loading import begin_load, end_load

begin_load()
import numba  # noqa: E402
from numba.core import caching, event  # noqa: E402

end_load()


def jit(signature: str | None = None, **options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit`, free of the GIL, and cached wherever that is possible."""

    def compiled(function: Callable[..., Any]) -> Any:
        loop: Any = numba.njit(nogil=True, **options)(function)
        with suppress(RuntimeError):  # no folder can be written, so each process compiles
            loop._cache = _ForgivingCache(function)
        if signature:
            loop.compile(signature)
            loop.disable_compile()
        return loop

    return compiled


class _ForgivingCache(caching.FunctionCache):
    """numba's own cache stops the program at a file that a crash left empty, or a full disk."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


class _Loads(event.Listener):
    """numba holds its compiler's lock while it compiles a loop, or reads one from its cache."""

    def on_start(self, _: event.Event) -> None:
        begin_load()

    def on_end(self, _: event.Event) -> None:
        end_load()


event.register("numba:compiler_lock", _Loads())
