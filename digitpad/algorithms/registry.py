"""Every algorithm in this package, by name."""

from collections.abc import Iterable, Mapping
from functools import cache

from digitpad.algorithms.contract import Algorithm
from digitpad.core.discovery import named_classes
from digitpad.core.errors import BadSetting, unknown_name


@cache
def algorithm_types() -> dict[str, type[Algorithm]]:
    return named_classes("digitpad.algorithms", Algorithm)


def make_algorithm(text: str, settings: Mapping[str, object] | None = None) -> Algorithm:
    """From a name, which may carry settings of its own: "kmeans:init=random,restarts=0"."""
    name, _, own = text.strip().partition(":")
    if name not in algorithm_types():
        raise unknown_name("algorithm", name, algorithm_types())
    values = {**parse_assignments(filter(None, own.split(","))), **(settings or {})}
    return algorithm_types()[name].configured(values)


def parse_assignments(texts: Iterable[str]) -> dict[str, str]:
    values = {}
    for text in texts:
        key, equals, value = text.partition("=")
        if not equals:
            raise BadSetting(f"A setting is written as KEY=VALUE, not '{text}'.")
        values[key.strip()] = value
    return values
