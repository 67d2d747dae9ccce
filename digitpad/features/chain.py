"""Steps in order: parsed from `--prep`, checked, fitted, and stored with a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from digitpad.core.archive import Arrays
from digitpad.core.discovery import Registry, split_name
from digitpad.core.progress import Report, silent
from digitpad.core.threads import blocks, share_out, single_threaded_blas
from digitpad.core.user_code import is_code
from digitpad.core.user_errors import require_array, require_arrays
from digitpad.features.contract import Layout, Step

_AMERICAN = {"binarize": "binarise", "center": "centre", "center-weight": "centre-weight"}
_BLOCK = 1024  # samples at a time: temporaries stay small, and cancelling stays quick


def _check_output(
    step: Step, output: object, learned: Arrays, x: np.ndarray, given: Layout
) -> None:
    require_array(output, (len(x), step.output(given).width), "samples, output(given).width")


def _check_learned(step: Step, learned: object, *given: object) -> None:
    require_arrays(learned)


STEPS = Registry(
    "preparation step",
    Step,
    package="digitpad.features",
    entry_group="digitpad.steps",
    checks={"fit": _check_learned, "apply": _check_output},
)


def step_types() -> dict[str, type[Step]]:
    return STEPS.types()


def parse_steps(text: str) -> tuple[Step, ...]:
    """Steps from text such as "binarise:130,centre,mine.py". Empty text or "none" gives none."""
    return _parsed(text, STEPS.named)


def stored_steps(text: str) -> tuple[Step, ...]:
    """The steps that a model file names. No file of code is ever opened for them."""
    return _parsed(text, STEPS.needed)


def _parsed(text: str, find: Callable[[str], type[Step]]) -> tuple[Step, ...]:
    steps = []
    for part in text.split(","):
        name, value = split_name(part)
        name = name if is_code(name) else name.lower()
        if name in ("", "none"):
            continue
        steps.append(find(_AMERICAN.get(name, name)).parsed("".join(value.lower().split())))
    return tuple(steps)


def layouts(steps: Sequence[Step], shape: tuple[int, int]) -> list[Layout]:
    """The features before each step and after the last. Refuses a chain that cannot work."""
    chain = [Layout(shape[0] * shape[1], shape)]
    for step in steps:
        chain.append(step.output(chain[-1]))
    return chain


@dataclass(frozen=True, eq=False)
class Preparation:
    """Steps, with what each learned from the training samples."""

    shape: tuple[int, int]
    steps: tuple[Step, ...] = ()
    learned: tuple[Arrays, ...] = ()

    def __str__(self) -> str:
        return ",".join(map(str, self.steps))

    @classmethod
    def fit(
        cls,
        steps: Sequence[Step],
        images: np.ndarray,
        rng: np.random.Generator,
        report: Report = silent,
    ) -> tuple[Self, np.ndarray]:
        """The fitted chain, and the features of the images that it was fitted on."""
        shape = images.shape[1], images.shape[2]
        x, learned = images.reshape(len(images), -1), []
        with single_threaded_blas():  # as within a model's fit, so that both learn the same
            for step, given in zip(steps, layouts(steps, shape), strict=False):
                learned.append(step.fit(x, given, rng, report))
                x = _applied(step, learned[-1], x, given, report)
        return cls(shape, tuple(steps), tuple(learned)), x

    @property
    def layout(self) -> Layout:
        return layouts(self.steps, self.shape)[-1]

    def links(self) -> list[tuple[Step, Arrays, Layout]]:
        """Each step with what it learned and what it is given."""
        return list(zip(self.steps, self.learned, layouts(self.steps, self.shape), strict=False))

    def first(self, count: int) -> "Preparation":
        return Preparation(self.shape, self.steps[:count], self.learned[:count])

    def apply(self, images: np.ndarray, report: Report = silent) -> np.ndarray:
        x = images.reshape(len(images), self.shape[0] * self.shape[1])
        for step, learned, given in self.links() if self.steps else ():
            x = _applied(step, learned, x, given, report)
        return x

    def as_images(self, rows: np.ndarray, signed: bool = False) -> np.ndarray | None:
        """Rows of features as (n, rows, columns) pictures; None if a step cannot be undone."""
        for step, learned, given in reversed(self.links()):
            restored = step.restore(learned, rows, given, signed)
            if restored is None:
                return None
            rows = restored
        return rows.reshape(len(rows), *self.shape)

    def draw(self, rows: np.ndarray, signed: bool = False) -> np.ndarray:
        """(n, height, width) pictures of rows of features, as near to pixels as the steps allow."""
        for step, learned, given in reversed(self.links()):
            restored = step.restore(learned, rows, given, signed)
            if restored is None:
                drawn = step.draw(learned, rows, signed)
                return _as_squares(rows) if drawn is None else drawn
            rows = restored
        return (rows if signed else np.clip(rows, 0, 1)).reshape(len(rows), *self.shape)


def _as_squares(rows: np.ndarray) -> np.ndarray:
    side = int(np.ceil(np.sqrt(rows.shape[1])))
    padded = np.pad(rows, [(0, 0), (0, side * side - rows.shape[1])])
    return padded.reshape(-1, side, side) / (np.abs(padded).max(initial=0) or 1)


def _applied(
    step: Step, learned: Arrays, x: np.ndarray, given: Layout, report: Report
) -> np.ndarray:
    if 0 < len(x) <= _BLOCK:
        report(0)
        return np.ascontiguousarray(step.apply(learned, x, given), np.float32)
    out, reached = np.empty((len(x), step.output(given).width), dtype=np.float32), 0

    def apply(block: slice) -> None:
        nonlocal reached
        out[block] = step.apply(learned, x[block], given)
        reached = max(reached, block.stop)

    if len(x):
        share_out(apply, blocks(len(x), _BLOCK), lambda: report(reached / len(x)))
    return out
