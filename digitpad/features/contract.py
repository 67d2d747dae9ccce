"""What a preparation step is. A new step is one new file in this package."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from digitpad.core.archive import Arrays
from digitpad.core.errors import BadSetting
from digitpad.core.progress import Report
from digitpad.core.settings import Configurable


@dataclass(frozen=True)
class Layout:
    """What the columns of a feature matrix are."""

    width: int
    shape: tuple[int, int] | None = None  # rows and columns, while the features are still pixels
    signed: bool = False  # whether they can be negative; if not, they run from 0 to 1
    made_by: str = ""  # the step that ended the pixels, to name in a refusal

    def grid(self, user: str) -> tuple[int, int]:
        """The shape, for a step or algorithm that cannot work without one."""
        if self.shape is None:
            raise BadSetting(f"{user} works on pixels, so it cannot come after {self.made_by}.")
        return self.shape

    def require_unsigned(self, user: str, reason: str) -> None:
        if self.signed:
            raise BadSetting(
                f"{user} cannot come after {self.made_by}: {reason}, "
                f"and {self.made_by} makes negative features."
            )


@dataclass(frozen=True)
class Learnt:
    """Rows in some feature space that are worth seeing as pictures."""

    title: str
    rows: np.ndarray  # (pictures, features); or (pictures, height, width) to show as they are
    captions: tuple[str, ...] | None = None  # None: one row for each class or cluster, in order
    signed: bool = False  # weights or directions about zero, rather than amounts of ink


@dataclass(frozen=True, kw_only=True)
class Step(Configurable):
    """`name:value` sets a step's first setting, and `name:value:key=value` any other as well.

    Its docstring is shown to users. Features are (n, layout.width) float32, and are never
    changed in place.
    """

    name: ClassVar[str]

    def __str__(self) -> str:
        values, changed = list(self.values().items()), self.changed()
        others = [f"{key}={value}" for key, value in values[1:] if key in changed]
        return ":".join([self.name, *(f"{value}" for _, value in values[:1]), *others])

    @classmethod
    def parsed(cls, arguments: str) -> Self:
        """From the text after `name:`, such as "80" or "80:samples=all"."""
        names, values = [declared.name for declared in cls.settings()], {}
        for place, argument in enumerate(filter(None, arguments.split(":"))):
            key, equals, value = argument.rpartition("=")
            if not equals and place >= len(names):
                takes = f"at most {len(names)}" if names else "no value"
                raise BadSetting(
                    f"The step '{cls.name}' takes {takes}, but was given '{arguments}'."
                )
            values[key if equals else names[place]] = value
        return cls.configured(values)

    def output(self, given: Layout) -> Layout:
        """What the step makes of such features. Raises BadSetting if it cannot take them."""
        given.grid(self.name)
        return given

    def working_memory(self, samples: int, given: Layout) -> int:
        """About how many bytes a fit needs beside the features that go in and come out."""
        return 0

    def fit(self, x: np.ndarray, given: Layout, rng: np.random.Generator, report: Report) -> Arrays:
        return {}

    def apply(self, learned: Arrays, x: np.ndarray, given: Layout) -> np.ndarray:
        """Transform a block of samples, each on its own."""
        raise NotImplementedError

    def restore(
        self, learned: Arrays, rows: np.ndarray, given: Layout, signed: bool
    ) -> np.ndarray | None:
        """Output rows as the input would show them, or None where that has no meaning."""
        return rows

    def draw(self, learned: Arrays, rows: np.ndarray, signed: bool) -> np.ndarray | None:
        """(n, height, width) pictures of output rows that `restore` cannot turn back into pixels.

        They run from 0 to 1, or from -1 to 1 if the rows are signed.
        """
        return None

    def pictures(self, learned: Arrays) -> list[Learnt]:
        """What the step learned, in the space of its input."""
        return []


def at_most(samples: int | str, x: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """What a step's `samples` setting leaves of x: so many rows at random, or "all"."""
    if isinstance(samples, str) or len(x) <= samples:
        return x
    return x[rng.choice(len(x), samples, replace=False)]
