"""Refusing work that would not fit in memory, before any of it is taken."""

from contextlib import suppress
from pathlib import Path

from digitpad.core.errors import TooLarge

_TRIFLE = 32 << 20  # bytes that are not worth asking the system about
_CONTAINER = Path("/sys/fs/cgroup")


def available_memory() -> int:
    """The bytes that this process can still take, within its own limit and its container's."""
    import psutil  # slow to import, and small work never needs it

    process = psutil.Process()
    used, room = process.memory_info(), [psutil.virtual_memory().available]
    if hasattr(process, "rlimit"):
        limit = process.rlimit(psutil.RLIMIT_AS)[0]
        if limit != psutil.RLIM_INFINITY:
            room.append(limit - used.vms)
    with suppress(OSError, ValueError):  # no container, or one with no limit
        room.append(int((_CONTAINER / "memory.max").read_text()) - used.rss)
    return max(0, int(min(room)))


def require_memory(needed: int, work: str, advice: str = "") -> None:
    if needed > _TRIFLE and needed > (free := available_memory()):
        raise TooLarge(
            f"{work} needs about {size_text(needed)} of memory, and only {size_text(free)} is free"
            + (f"; {advice}." if advice else ".")
        )


def size_text(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
