"""Our algorithms for scikit-learn, which is an extra. The other way is algorithms/wrapped.py."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from digitpad.algorithms.contract import Algorithm
from digitpad.algorithms.registry import make_algorithm
from digitpad.core.errors import BadSetting, DigitpadError

if TYPE_CHECKING:
    from digitpad.model.bridge.estimators import Estimator


def estimator(algorithm: str | Algorithm | type[Algorithm], **parameters: Any) -> "Estimator":
    """An algorithm as a scikit-learn classifier or clusterer, for any feature matrix.

    The parameters are its settings, and `random_state`, `prep` and `shape`.
    """
    if find_spec("sklearn") is None:
        raise DigitpadError("This needs scikit-learn: pip install 'digitpad[sklearn]'.")
    from digitpad.model.bridge.estimators import estimator_for

    if isinstance(algorithm, str):
        algorithm = make_algorithm(algorithm)
    elif isinstance(algorithm, type) and issubclass(algorithm, Algorithm):
        algorithm = algorithm()
    if not isinstance(algorithm, Algorithm):
        raise BadSetting(f"An estimator is made from a name or an Algorithm, not {algorithm!r}.")
    return estimator_for(algorithm, **parameters)
