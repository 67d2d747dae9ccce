"""Read handwritten digits, and watch a machine learn to.

The names below load on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from digitpad.algorithms.contract import Case as Case
    from digitpad.algorithms.contract import Classifier as Classifier
    from digitpad.algorithms.contract import Clusterer as Clusterer
    from digitpad.algorithms.contract import Clustering as Clustering
    from digitpad.algorithms.contract import FixedClusterer as FixedClusterer
    from digitpad.algorithms.contract import Labelled as Labelled
    from digitpad.algorithms.contract import Samples as Samples
    from digitpad.core.archive import Arrays as Arrays
    from digitpad.core.errors import BadSetting as BadSetting
    from digitpad.core.errors import DigitpadError as DigitpadError
    from digitpad.core.progress import Report as Report
    from digitpad.core.progress import Snapshot as Snapshot
    from digitpad.core.settings import setting as setting
    from digitpad.core.user_code import load_code as load_code
    from digitpad.core.user_code import unload_code as unload_code
    from digitpad.data.catalogue import load_dataset as load_dataset
    from digitpad.data.export import export_dataset as export_dataset
    from digitpad.data.lessons import teach as teach
    from digitpad.features.contract import Layout as Layout
    from digitpad.features.contract import Learnt as Learnt
    from digitpad.features.contract import Step as Step
    from digitpad.lab.notebook import compare as compare
    from digitpad.lab.notebook import evaluate as evaluate
    from digitpad.lab.notebook import sweep as sweep
    from digitpad.lab.training.trainer import train as train
    from digitpad.model.bridge import estimator as estimator
    from digitpad.model.store import load_model as load_model
    from digitpad.reading.digit.recogniser import recognise as recognise
    from digitpad.reading.digit.recogniser import recognize as recognize
    from digitpad.reading.documents.batch import read_pages as read_pages
    from digitpad.reading.read import read as read

__version__ = "0.3.0"

_MODULES = {
    "Arrays": "core.archive",
    "BadSetting": "core.errors",
    "Case": "algorithms.contract",
    "Classifier": "algorithms.contract",
    "Clusterer": "algorithms.contract",
    "Clustering": "algorithms.contract",
    "DigitpadError": "core.errors",
    "FixedClusterer": "algorithms.contract",
    "Labelled": "algorithms.contract",
    "Layout": "features.contract",
    "Learnt": "features.contract",
    "Report": "core.progress",
    "Samples": "algorithms.contract",
    "Snapshot": "core.progress",
    "Step": "features.contract",
    "compare": "lab.notebook",
    "evaluate": "lab.notebook",
    "estimator": "model.bridge",
    "export_dataset": "data.export",
    "load_code": "core.user_code",
    "load_dataset": "data.catalogue",
    "load_model": "model.store",
    "read": "reading.read",
    "read_pages": "reading.documents.batch",
    "recognise": "reading.digit.recogniser",
    "recognize": "reading.digit.recogniser",
    "setting": "core.settings",
    "sweep": "lab.notebook",
    "teach": "data.lessons",
    "train": "lab.training.trainer",
    "unload_code": "core.user_code",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'digitpad' has no attribute {name!r}")
    return getattr(import_module(f"digitpad.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
