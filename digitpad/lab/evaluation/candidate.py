"""An algorithm with its own preparation: what one row of a comparison runs."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from digitpad.algorithms.contract import Algorithm
from digitpad.algorithms.registry import make_algorithm, split_name
from digitpad.algorithms.wrapped import as_algorithm, is_estimator
from digitpad.core.errors import BadSetting
from digitpad.features.chain import parse_steps
from digitpad.features.contract import Step

# Steps have commas of their own, so they run up to the next KEY= or to the end.
_OWN_PREP = re.compile(r"(?:^|,)\s*prep\s*=(.*?)(?=,[^,:=]*=|$)")


@dataclass(frozen=True)
class Candidate:
    algorithm: Algorithm
    prep: str | None = None  # None: what all the rows share, or else the algorithm's own
    samples: int | None = None  # the most that it may be fitted to

    def __str__(self) -> str:
        """As `as_candidate` takes it."""
        if self.prep is None:
            return str(self.algorithm)
        joint = "," if self.algorithm.changed() else ":"
        return f"{self.algorithm}{joint}prep={self.prep or 'none'}"

    def steps(self, shared: str | None = None) -> tuple[Step, ...]:
        prep = shared if self.prep is None else self.prep
        if not isinstance(prep, str | None):
            raise BadSetting(
                f"prep is one text, such as 'deskew,pca:30', not {type(prep).__name__}."
            )
        return parse_steps(self.algorithm.default_prep if prep is None else prep)

    def with_settings(self, settings: Mapping[str, object]) -> "Candidate":
        values = {**self.algorithm.values(), **settings}
        return replace(self, algorithm=self.algorithm.configured(values)) if settings else self


def as_candidate(given: object) -> Candidate:
    """From text such as "svm:kernel=linear,prep=pca:30", an Algorithm, or an estimator."""
    if isinstance(given, Candidate):
        return given
    if isinstance(given, type) and issubclass(given, Algorithm):
        return Candidate(given())
    if isinstance(given, Algorithm):
        return Candidate(given)
    if is_estimator(given):
        return Candidate(as_algorithm(given))
    if not isinstance(given, str | os.PathLike):
        raise BadSetting(
            "An algorithm is a name, a .py file, an Algorithm or a scikit-learn classifier that "
            f"has been made, as in SVC(); not {type(given).__name__}."
        )
    name, settings = split_name(os.fspath(given))
    prep = _OWN_PREP.search(settings)
    algorithm = make_algorithm(f"{name}:{_OWN_PREP.sub('', settings)}")
    return Candidate(algorithm, prep[1].strip() if prep else None)
