"""Every algorithm by name: those in this package, in installed ones, and in the user's files."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from digitpad.algorithms.contract import Algorithm, Clusterer, Clustering
from digitpad.algorithms.wrapped import is_estimator, wrap
from digitpad.core.archive import Arrays
from digitpad.core.discovery import Registry
from digitpad.core.discovery import split_name as split_name
from digitpad.core.errors import BadSetting
from digitpad.core.user_errors import WrongResult, require_array, require_arrays
from digitpad.features.chain import STEPS


def algorithm_types() -> dict[str, type[Algorithm]]:
    return ALGORITHMS.types()


def refused_packages() -> list[str]:
    """A sentence for each installed algorithm or step that would not load."""
    return ALGORITHMS.refused_packages() + STEPS.refused_packages()


def make_algorithm(text: str, settings: Mapping[str, object] | None = None) -> Algorithm:
    """From a name or a .py file, which may carry settings: "kmeans:init=random,restarts=0"."""
    name, own = split_name(text)
    values = {**parse_assignments(filter(None, own.split(","))), **(settings or {})}
    return ALGORITHMS.named(name).configured(values)


def stored_algorithm(name: str, settings: Mapping[str, object]) -> Algorithm:
    """The algorithm that a model file names. No file of code is ever opened for it."""
    return ALGORITHMS.needed(name).configured(settings)


def parse_assignments(texts: Iterable[str]) -> dict[str, str]:
    values = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not equals:
            raise BadSetting(f"A setting is written as KEY=VALUE, not '{text}'.")
        values[key.strip()] = value
    return values


def _check_fit(algorithm: Algorithm, result: Any, data: Any, *others: object) -> None:
    if not isinstance(algorithm, Clusterer):
        learned, columns = result, data.classes
    elif isinstance(result, Clustering):
        learned, columns = result.learned, algorithm.cluster_count
        require_array(result.assignment, (len(data.x),), "samples,")
        if (
            result.assignment.dtype.kind != "i"
            or not np.isin(result.assignment, range(columns)).all()
        ):
            raise WrongResult(f"must assign each sample a whole number from 0 to {columns - 1}")
    else:
        raise WrongResult("must give a Clustering(learned, assignment)")
    if algorithm.storable:
        require_arrays(learned)
    if (found := algorithm.scores(learned, data.x[:2]).shape[1]) != columns:
        raise WrongResult(
            f"had {columns} classes or clusters, but scores then gives {found} columns"
        )


def _check_scores(algorithm: Algorithm, scores: object, learned: Arrays, x: np.ndarray) -> None:
    require_array(scores, (len(x), None), "samples, classes or clusters")


def _adopted(member: object, variable: str) -> type[Algorithm] | None:
    """A scikit-learn classifier goes by the name of the variable that holds it."""
    if not (is_estimator(member) and hasattr(member, "__sklearn_tags__")):
        return None
    from sklearn.base import is_classifier

    return wrap(member, variable.lower()) if is_classifier(member) else None


ALGORITHMS = Registry(
    "algorithm",
    Algorithm,
    package="digitpad.algorithms",
    entry_group="digitpad.algorithms",
    checks={"fit": _check_fit, "scores": _check_scores},
    adopt=_adopted,
)
