"""Stopping a user's own code that never reports, such as an endless loop."""

import ctypes
import sys
import traceback

from digitpad.core.progress import Cancelled

_USERS = "digitpad_user_"  # how `load_code` names their modules
_UNSAFE = "digitpad.", "importlib"  # a half-made import or file would be left behind


def interrupt_user_code(thread: int) -> None:
    """Raise Cancelled in a thread, if it is in a user's file or in a library called from one."""
    if top := sys._current_frames().get(thread):
        modules = (str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(top))
        innermost = next((name for name in modules if name.startswith((_USERS, *_UNSAFE))), "")
        if innermost.startswith(_USERS):
            raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in(ctypes.c_ulong(thread), ctypes.py_object(Cancelled))
