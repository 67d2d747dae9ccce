"""Any scikit-learn classifier as an algorithm. scikit-learn is imported only when one is given."""

import inspect
import re
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, make_dataclass
from numbers import Integral, Real
from threading import Thread
from typing import Any, ClassVar

import numpy as np

from digitpad.algorithms.contract import Algorithm, Classifier, Labelled
from digitpad.core.archive import Arrays
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Report
from digitpad.core.settings import Value, setting

_WORDS = {"none": None, "true": True, "false": False}
_NOT_SETTINGS = {"random_state", "n_jobs", "verbose", "warm_start"}
_LARGEST = 1_000_000  # of a number that the estimator does not bound
_UNLIKELY = 1e-4  # added to each probability, since a forest says 0 of what is merely rare


def is_estimator(thing: object) -> bool:
    return not isinstance(thing, type) and hasattr(thing, "fit") and hasattr(thing, "get_params")


def as_algorithm(estimator: Any) -> Algorithm:
    """It is named as ours are, by what differs from the defaults: random-forest:max_depth=5."""
    from sklearn.base import clone

    if hasattr(estimator, "digitpad_algorithm"):  # made by digitpad.estimator
        return estimator.digitpad_algorithm()
    given = wrap(estimator)().values()
    usual = {
        key: parameter.default
        for key, parameter in inspect.signature(type(estimator)).parameters.items()
        if key in given and parameter.default is not parameter.empty
    }
    try:
        return wrap(clone(estimator).set_params(**usual)).configured({k: given[k] for k in usual})
    except BadSetting:  # a value that no form could offer, such as a share where counts are usual
        return wrap(estimator)()


def wrap(estimator: Any, name: str | None = None) -> type[Classifier]:
    """An algorithm whose settings are the estimator's parameters, with their present values."""
    from sklearn.base import clone, is_classifier

    kind = type(estimator).__name__
    if not hasattr(estimator, "__sklearn_tags__") or not is_classifier(estimator):
        raise BadSetting(f"{kind} is not a scikit-learn classifier, so it cannot be trained here.")
    short = kind.removesuffix("Classifier") or kind
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", short)
    parameters, fields = estimator.get_params(), []
    for path, value in parameters.items():
        owner, _, key = path.rpartition("__")
        if path.isidentifier() and key not in _NOT_SETTINGS and path not in dir(Wrapped):
            declared = _declared(parameters[owner] if owner else estimator, key, value)
            fields += [(path, Value, declared)] if declared else []
    namespace = {
        "__doc__": f"scikit-learn's {kind}. It lasts until digitpad closes, and is never saved.",
        "__module__": __name__,
        "name": name or words.lower().replace(" ", "-"),
        "title": f"{name or words} (scikit-learn)",
        "template": clone(estimator),
    }
    return make_dataclass(
        kind, fields, bases=(Wrapped,), namespace=namespace, frozen=True, kw_only=True, eq=False
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Wrapped(Classifier):
    """What it learns is the fitted estimator, which only a pickle could store."""

    template: ClassVar[Any] = None
    objective = "None: scikit-learn does not report one"
    scored_at_once = 4096
    storable = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Wrapped) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple:
        """For worker processes, which cannot import a class that was made on the spot."""
        return _rebuilt, (self.template, self.name, self.values())

    def _identity(self) -> tuple[str, str]:
        return str(self), repr(self.template)

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        from sklearn.base import clone

        estimator = clone(self.template)
        changed = {key: _WORDS.get(str(value), value) for key, value in self.changed().items()}
        seeds = {
            key: int(rng.integers(2**31))
            for key, value in estimator.get_params().items()
            if key.endswith("random_state") and value is None
        }
        fitted = np.empty(1, object)
        fitted[0] = estimator.set_params(**changed, **seeds)
        x = data.x.copy()  # an estimator may be told to work in place
        try:
            _cancellably(lambda: estimator.fit(x, data.y), report)
        except ValueError as error:
            raise BadSetting(f"scikit-learn could not fit {self}: {error}") from error
        return {"estimator": fitted, "classes": np.array(data.classes)}

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        estimator, classes, x = learned["estimator"][0], int(learned["classes"]), x.copy()
        if hasattr(estimator, "predict_proba"):
            return np.log(estimator.predict_proba(x) + _UNLIKELY)
        by_pairs = "ovo" in map(str, estimator.get_params().values())
        if hasattr(estimator, "decision_function") and not by_pairs:
            margins = estimator.decision_function(x)
            return margins if margins.ndim == 2 else np.column_stack([-margins, margins]) / 2
        return np.log(np.eye(classes)[estimator.predict(x)] + _UNLIKELY)


def _rebuilt(template: Any, name: str, values: dict[str, Value]) -> Classifier:
    return wrap(template, name).configured(values)


def _declared(owner: Any, key: str, value: Any) -> Any:
    """A parameter as a setting, or None if it is neither a number nor a word.

    scikit-learn's own estimators state what each parameter allows. Of others, only the value tells.
    """
    stated = getattr(owner, "_parameter_constraints", {}).get(key)
    rules = stated if isinstance(stated, list) else []
    words = {word for rule in rules for word in getattr(rule, "options", ())}
    words |= {"none"} if None in rules else set()
    words |= {"true", "false"} if isinstance(value, bool) else set()
    choices = tuple(sorted(word for word in words if isinstance(word, str) and word.islower()))
    ranges = [(rule.type, rule.left, rule.right) for rule in rules if hasattr(rule, "left")]
    if isinstance(value, Real) and not isinstance(value, bool) and np.isfinite(float(value)):
        ranges = [each for each in ranges if isinstance(value, each[0])]
        ranges = ranges or [(type(value), None, None)]
    elif (value := str(value).lower()) not in choices or (len(choices) < 2 and not ranges):
        return None
    help = f"The parameter {key} of {type(owner).__name__}."
    if not ranges:
        return setting(value, help, choices=choices)
    kind, low, high = ranges[0]
    number = int if issubclass(kind, Integral) else float
    ends = [low or 0, _LARGEST if high is None or np.isinf(high) else high]
    ends = [max(end, -_LARGEST) for end in ends] + ([] if value in choices else [value])
    return setting(value, help, number(min(ends)), number(max(ends)), choices)


def _cancellably(work: Callable[[], object], report: Report) -> None:
    """scikit-learn cannot be interrupted, so a cancel leaves its thread to finish unheeded."""
    outcome: Future = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    report(0)
    Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=0.05).done:
        report(0)
    outcome.result()
