"""The contract suite: what every algorithm and step must do, ours and the user's alike.

A check's docstring is the promise that `digitpad check` prints. If it is broken, `Breach` says how.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from digitpad.algorithms.contract import Case, Clusterer
from digitpad.core.errors import BadSetting, DigitpadError
from digitpad.core.progress import Cancelled, Progress
from digitpad.core.settings import Value
from digitpad.data.catalogue import load_dataset
from digitpad.data.dataset import Dataset
from digitpad.features.chain import Preparation, stored_steps
from digitpad.features.contract import Step
from digitpad.lab.training.trainer import train
from digitpad.lab.views.outcome import learned_pictures
from digitpad.model.model import Model


class Breach(Exception):
    """How a promise was broken, and what to do about it."""


@dataclass
class Subject:
    """An algorithm's or a step's class, with small digits to try it on."""

    kind: Any
    settings: dict[str, Value] = field(default_factory=dict)

    @cached_property
    def digits(self) -> Dataset:
        return load_dataset("optdigits").limited(300)

    @cached_property
    def unseen(self) -> Dataset:
        assert self.digits.test is not None
        return self.digits.test.take(slice(200))

    @cached_property
    def odd_images(self) -> np.ndarray:
        """Some digits, then blank paper and solid ink."""
        blank = np.zeros_like(self.unseen.images[:1])
        return np.concatenate([self.unseen.images[:8], blank, blank + 1])

    @cached_property
    def model(self) -> Model:
        return self.fitted(self.digits, calibrate=True)

    def fitted(self, data: Dataset, calibrate: bool = False, **options: Any) -> Model:
        algorithm = self.kind.configured(self.settings)
        return train(algorithm, data, seed=1, calibrate=calibrate, **options)

    @cached_property
    def preparation(self) -> Preparation:
        return self.prepared(self.digits.images[:100].copy())

    def prepared(self, images: np.ndarray) -> Preparation:
        step = self.kind.configured(self.settings)
        return Preparation.fit([step], images, np.random.default_rng(1))[0]


Check = Callable[[Subject], None]


def checks_of(kind: type) -> tuple[Check, ...]:
    return _OF_STEPS if issubclass(kind, Step) else _OF_ALGORITHMS


def verdicts(kind: type) -> Iterator[tuple[str, str | None]]:
    """Each promise, with how it was broken or None."""
    subject = Subject(kind)
    for check in checks_of(kind):
        try:
            check(subject)
            yield str(check.__doc__), None
        except (Breach, DigitpadError) as error:
            yield str(check.__doc__), str(error)
        except Exception as error:  # our code choked on something that the subject gave it
            yield str(check.__doc__), f"{type(error).__name__}: {error}"


def explains_itself(subject: Subject) -> None:
    """It explains itself and its settings."""
    kind = subject.kind
    text = kind.explanation()
    written = text.endswith(".") and not text.startswith(f"{kind.__name__}(")
    _require(written, "Give the class a docstring of whole sentences: the window shows it.")
    if not issubclass(kind, Step):
        _require(kind.title and kind.objective, "Give the class a title and an objective.")
    for each in kind.settings():
        _require(each.help.endswith("."), f"The help of '{each.name}' needs a full stop.")


def refuses_bad_settings(subject: Subject) -> None:
    """Bad settings are refused by name."""
    tries: list[tuple[str, object]] = [("no_such_setting", 1)]
    for each in subject.kind.settings():
        outside = [] if each.low is None else [each.low - 1, abs(each.high) * 2 + 1]
        tries += [(each.name, value) for value in ["nonsense", float("nan"), [1], *outside]]
    for name, value in tries:
        try:
            subject.kind.configured({name: value})
        except BadSetting as error:
            _require(name in str(error), f"The refusal of {name}={value} does not name it.")
        else:
            raise Breach(f"{name}={value} was accepted.")


def learns(subject: Subject) -> None:
    """It learns to read digits that it has not seen."""
    accuracy = np.mean(subject.model.predict(subject.unseen.images) == subject.unseen.labels)
    least = 0.4 if issubclass(subject.kind, Clusterer) else 0.75
    _require(accuracy > least, f"From 300 digits it reads {accuracy:.0%}, not over {least:.0%}.")


def gives_probabilities(subject: Subject) -> None:
    """Its scores make probabilities, even for a blank or a black picture."""
    found = subject.model.probabilities(subject.odd_images)
    proper = (found >= 0).all() and np.allclose(found.sum(axis=1), 1, atol=1e-4)
    _require(found.shape == (10, 10) and proper, "Each row of scores needs a finite highest value.")


def answers_each_alone(subject: Subject) -> None:
    """An answer does not depend on the other pictures that are asked about."""
    _require_independent(subject.model.probabilities, subject.unseen.images[:8], 1e-2)


def repeats_itself(subject: Subject) -> None:
    """The same seed gives the same model, and the samples are left as they were."""
    data = subject.digits.limited(100)
    lent = replace(data, images=data.images.copy())
    first = subject.fitted(lent)
    _require(np.array_equal(lent.images, data.images), "fit changes data.x; work on a copy.")
    second = subject.fitted(lent)
    if subject.kind.storable:
        _require_same(first.learned, second.learned)
    _require_same(*({"scores": m.probabilities(subject.odd_images)} for m in (first, second)))


def can_be_cancelled(subject: Subject) -> None:
    """It reports its progress, so that it can be cancelled."""

    def watch(progress: Progress) -> None:
        _require(0 <= progress.done <= 1, "report takes a share from 0 to 1.")
        if progress.stage == "Training" and progress.done < 1:
            raise Cancelled

    try:
        subject.fitted(subject.digits, watch=watch)
    except Cancelled:
        return
    raise Breach("Call report(done) in fit, with a share from 0 to 1, and let its errors pass.")


def survives_saving(subject: Subject) -> None:
    """A model that can be saved gives the same answers when it is opened again."""
    if not subject.kind.storable:
        return
    model = subject.model
    with TemporaryDirectory() as folder:
        model.save(Path(folder, "model.npz"))
        loaded = Model.load(Path(folder, "model.npz"))
    same = loaded.algorithm == model.algorithm and loaded.results.metrics == model.results.metrics
    now, before = (each.probabilities(subject.odd_images) for each in (loaded, model))
    same = same and np.array_equal(now, before)
    _require(same, "Keep all that is learned in the dict from fit.")


def can_be_shown(subject: Subject) -> None:
    """What it learned, and how it decides, can be shown."""
    model = subject.model
    for grid in learned_pictures(model):
        drawable = grid.images.ndim == 3 and np.isfinite(grid.images).all()
        _require(drawable, f"'{grid.title}' needs rows of finite features.")
        _require(len(grid.captions) in (0, len(grid.images)), "Give each picture one caption.")
    _require(np.isfinite(model.results.curve).all(), "The reported objective is not finite.")
    images = subject.odd_images[-3:]
    for x, scores in zip(model.preparation.apply(images), model.raw_scores(images), strict=True):
        case = Case(x, scores, list(map(str, range(len(scores)))), model.preparation.draw)
        for figure in model.algorithm.inside(model.learned, case):
            _require(getattr(figure, "title", ""), "inside must give a list of titled figures.")


def bears_duplicates(subject: Subject) -> None:
    """It can be trained on copies and on blank pictures."""
    data = subject.digits.limited(10).take(np.tile(np.arange(10), 6))
    data.images[::10] = 0
    found = subject.fitted(data).probabilities(data.images[:10])
    _require(np.isfinite(found).all(), "It gives NaN; look for a division by a variance of 0.")


def describes_its_output(subject: Subject) -> None:
    """Its features are what output() says, even for a blank or a black picture."""
    preparation = subject.preparation
    x, layout = preparation.apply(subject.odd_images.copy()), preparation.layout
    _require(x.shape[1] == layout.width and np.isfinite(x).all(), "Its features are not finite.")
    in_range = layout.signed or (x.min() >= 0 and x.max() <= 1 + 1e-5)
    _require(in_range, "Keep the features from 0 to 1, or have output() give a signed Layout.")
    _require(preparation.draw(x, layout.signed).ndim == 3, "Its features cannot be drawn.")


def prepares_each_alone(subject: Subject) -> None:
    """A picture's features do not depend on the other pictures."""
    _require_independent(subject.preparation.apply, subject.unseen.images[:8].copy(), 1e-4)


def prepares_alike(subject: Subject) -> None:
    """The same seed gives the same step, and the samples are left as they were."""
    images = subject.digits.images[:100]
    lent = images.copy()
    again = subject.prepared(lent)
    _require(np.array_equal(lent, images), "It changes x; return a new array.")
    _require_same(*({"features": each.apply(lent)} for each in (again, subject.preparation)))


def can_be_typed(subject: Subject) -> None:
    """It is the same step when it is written out and read again."""
    steps = subject.preparation.steps
    _require(stored_steps(str(steps[0])) == steps, f"'{steps[0]}' reads as another step.")


def _require_independent(
    function: Callable[[np.ndarray], np.ndarray], images: np.ndarray, tolerance: float
) -> None:
    alone = np.concatenate([function(image[None].copy()) for image in images])
    _require(
        np.allclose(alone, function(images), rtol=0, atol=tolerance),
        "Treat each row of x on its own; take any mean or scale in fit.",
    )


def _require_same(first: dict[str, Any], second: dict[str, Any]) -> None:
    same = first.keys() == second.keys() and all(np.array_equal(first[k], second[k]) for k in first)
    _require(same, "Two runs differ; take every random number from the rng that fit is given.")


def _require(holds: object, advice: str) -> None:
    if not holds:
        raise Breach(advice)


_OF_ALGORITHMS = (
    explains_itself,
    refuses_bad_settings,
    learns,
    gives_probabilities,
    answers_each_alone,
    repeats_itself,
    can_be_cancelled,
    survives_saving,
    can_be_shown,
    bears_duplicates,
)
_OF_STEPS = (
    explains_itself,
    refuses_bad_settings,
    describes_its_output,
    prepares_each_alone,
    prepares_alike,
    can_be_typed,
)
