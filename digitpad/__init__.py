"""Read handwritten digits, and watch a machine learn to.

The names below load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from digitpad.core.errors import DigitpadError as DigitpadError
    from digitpad.data.catalogue import load_dataset as load_dataset
    from digitpad.data.export import export_dataset as export_dataset
    from digitpad.data.lessons import teach as teach
    from digitpad.lab.training.trainer import train as train
    from digitpad.model.store import load_model as load_model
    from digitpad.reading.digit.recogniser import recognise as recognise
    from digitpad.reading.digit.recogniser import recognize as recognize
    from digitpad.reading.read import read as read

__version__ = "0.2.0"

_MODULES = {
    "DigitpadError": "core.errors",
    "export_dataset": "data.export",
    "load_dataset": "data.catalogue",
    "load_model": "model.store",
    "read": "reading.read",
    "recognise": "reading.digit.recogniser",
    "recognize": "reading.digit.recogniser",
    "teach": "data.lessons",
    "train": "lab.training.trainer",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'digitpad' has no attribute {name!r}")
    return getattr(import_module(f"digitpad.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
