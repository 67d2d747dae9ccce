"""digitpad's algorithms as scikit-learn estimators. Importing this module imports scikit-learn."""

import math
from dataclasses import replace
from functools import cache
from inspect import Parameter, Signature
from numbers import Integral
from typing import Any, ClassVar, Self, cast

import numpy as np
import scipy
from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from digitpad.algorithms.contract import Algorithm, Classifier, Labelled, Samples
from digitpad.core.errors import BadData, BadSetting, unknown_name
from digitpad.core.progress import silent
from digitpad.core.threads import blocks, share_out, single_threaded_blas
from digitpad.features.chain import Preparation, parse_steps
from digitpad.features.contract import Layout

_COMMON: dict[str, Any] = {"prep": "", "shape": None, "random_state": 0}
_NEEDS_LABELS = {"naming"}  # a setting of the lab's, which names clusters after the fit


def estimator_for(algorithm: Algorithm, **parameters: Any) -> "Estimator":
    values = {key: value for key, value in algorithm.changed().items() if key not in _NEEDS_LABELS}
    made = _estimator_type(cast(Any, type(algorithm)))(**values)
    for key in parameters:
        if key not in made.get_params() and key != "n_clusters":
            raise unknown_name("parameter", key, made.get_params())
    made.set_params(**parameters).digitpad_algorithm()  # refuses a bad value now, not in a search
    return made


class Estimator(BaseEstimator):
    """Its parameters are the algorithm's settings, and three more.

    `random_state` is the seed, and `prep` names preparation steps. `shape` says that each row of X
    is a picture, from 0 to 1, of so many rows and columns. Where pixels are needed and it is None,
    the pictures are square, or else a single row.
    """

    kind: ClassVar[Any]
    prep: str
    shape: tuple[int, int] | None
    random_state: Any

    def __reduce__(self) -> tuple:
        """Its class was made on the spot, so it is pickled as the algorithm that it came from."""
        return estimator_for, (self.kind(),), self.__getstate__()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = not _takes(self.kind(), Layout(784, (28, 28), signed=True))
        return tags

    def digitpad_algorithm(self) -> Any:
        """The algorithm with the present settings, which are checked here."""
        values = self.get_params()
        return self.kind.configured({key: values[key] for key in values if key not in _COMMON})

    def _start(self, x: np.ndarray) -> tuple[np.ndarray, Layout, np.random.Generator]:
        """Settle the algorithm and fit the preparation. Returns what the algorithm's fit needs."""
        self.algorithm_, width, signed = self.digitpad_algorithm(), x.shape[1], bool(x.min() < 0)
        if signed and self.__sklearn_tags__().input_tags.positive_only:
            raise BadData(f"Negative values in data passed to {self.kind.name}, which takes none.")
        rng = np.random.default_rng(_seed(self.random_state))
        steps, side = parse_steps(self.prep), math.isqrt(width)
        shape = self.shape or ((side, side) if side**2 == width else (1, width))
        if len(shape) != 2 or math.prod(shape) != width:
            raise BadData(f"X has {width} features, which is not a picture of shape {shape}.")
        self.preparation_, x = Preparation.fit(steps, x.reshape(-1, *shape), rng)
        layout, plain = self.preparation_.layout, Layout(width, None, signed, "plain features")
        if not steps:
            as_pixels = self.shape or not _takes(self.algorithm_, plain)
            layout = replace(plain, shape=layout.shape) if as_pixels else plain
        self.algorithm_.check(layout)
        return x, layout, rng

    def _scores(self, X: Any, precision: type = np.float32) -> np.ndarray:
        check_is_fitted(self, "learned_")
        x = validate_data(self, X, reset=False, dtype=np.float32, order="C")

        def score(rows: slice) -> np.ndarray:
            features: np.ndarray = self.preparation_.apply(x[rows]).astype(precision)
            return self.algorithm_.scores(self.learned_, features)

        return np.concatenate(share_out(score, blocks(len(x), self.kind.scored_at_once)))


class ClassifierEstimator(ClassifierMixin, Estimator):
    def fit(self, X: Any, y: Any) -> Self:
        x, y = validate_data(self, X, y, dtype=np.float32, order="C", force_writeable=True)
        check_classification_targets(y)
        classes, y = np.unique(y, return_inverse=True)
        if len(classes) < 2:
            raise BadData(f"{self.kind.name} needs at least two classes, but y has one class.")
        with single_threaded_blas():
            x, layout, rng = self._start(x)
            self.learned_ = self.algorithm_.fit(Labelled(x, layout, y, len(classes)), rng, silent)
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> np.ndarray:
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The algorithm's own probabilities, which no held-out samples have calibrated.

        They are worked out in float64: in float32, their last digits depend on the other rows.
        """
        return scipy.special.softmax(self._scores(X, np.float64), axis=1)


class ClusterEstimator(ClusterMixin, Estimator):
    def fit(self, X: Any, y: Any = None) -> Self:
        x = validate_data(self, X, dtype=np.float32, order="C", force_writeable=True)
        with single_threaded_blas():
            x, layout, rng = self._start(x)
            if len(x) < (fewest := self.algorithm_.fewest_samples):
                raise BadData(f"n_samples={len(x)} is too few for {fewest} clusters.")
            clustering = self.algorithm_.fit(Samples(x, layout), rng, silent)
        self.learned_, self.labels_ = clustering.learned, clustering.assignment.astype(np.int64)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._scores(X).argmax(axis=1)


class FixedClusterEstimator(ClusterEstimator):
    """scikit-learn's tools know the number of clusters as `n_clusters`, so that works as well."""

    clusters: int

    @property
    def n_clusters(self) -> int:
        return self.clusters

    @n_clusters.setter
    def n_clusters(self, count: int) -> None:
        self.clusters = count

    def set_params(self, **params: Any) -> Self:
        self.clusters = params.pop("n_clusters", self.clusters)
        return super().set_params(**params)


@cache
def _estimator_type(kind: type[Algorithm]) -> type[Estimator]:
    """scikit-learn reads an estimator's parameters from the signature of its `__init__`."""
    defaults = {
        each.name: each.default for each in kind.settings() if each.name not in _NEEDS_LABELS
    }
    defaults |= _COMMON
    parameters = [Parameter(k, Parameter.KEYWORD_ONLY, default=v) for k, v in defaults.items()]
    signature = Signature([Parameter("self", Parameter.POSITIONAL_OR_KEYWORD), *parameters])

    def __init__(self: Estimator, **values: Any) -> None:
        signature.bind(self, **values)
        self.__dict__.update(defaults | values)

    __init__.__signature__ = signature  # type: ignore[attr-defined]
    base: type = FixedClusterEstimator if "clusters" in defaults else ClusterEstimator
    base = ClassifierEstimator if issubclass(kind, Classifier) else base
    members = {"kind": kind, "__init__": __init__, "__doc__": kind.__doc__, "__module__": __name__}
    return type(kind.__name__, (base,), members)


def _seed(random_state: Any) -> int:
    """A whole number is the seed itself, as in `digitpad.train`."""
    generator = check_random_state(random_state)
    return int(random_state if isinstance(random_state, Integral) else generator.randint(2**31))


def _takes(algorithm: Algorithm, layout: Layout) -> bool:
    try:
        algorithm.check(layout)
    except BadSetting:
        return False
    return True
