"""How large a dataset may be. Readers ask before they allocate."""

from digitpad.core.errors import BadData, TooLarge
from digitpad.core.memory import require_memory
from digitpad.ink.framing_estimate import MAX_SIDE as MAX_SIDE

MAX_SAMPLES = 1_000_000
MAX_CLASSES = 1000
MAX_LABEL_LENGTH = 64
MIN_SIDE = 3


def check_count(name: str, samples: int) -> None:
    if samples > MAX_SAMPLES:
        raise TooLarge(f"{name} has more samples than the limit of {MAX_SAMPLES:,}.")


def check_shape(name: str, shape: tuple[int, int]) -> None:
    found = f"The images in {name} are {shape[0]:,}x{shape[1]:,} pixels"
    if max(shape) > MAX_SIDE:
        raise TooLarge(f"{found}, and the limit is {MAX_SIDE} a side.")
    if min(shape) < MIN_SIDE:
        raise BadData(f"{found}, and a digit needs at least {MIN_SIDE} a side.")


def check_size(name: str, samples: int, shape: tuple[int, int], stored_bytes: int = 1) -> None:
    """A pixel is held twice for a moment: as the file stores it, and as a float."""
    check_count(name, samples)
    check_shape(name, shape)
    require_memory(samples * shape[0] * shape[1] * (stored_bytes + 4), f"Loading {name}")
