"""What an algorithm is. A new algorithm is one new file in this package."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from digitpad.core.archive import Arrays
from digitpad.core.figures import Inside
from digitpad.core.progress import Report
from digitpad.core.settings import Configurable, setting
from digitpad.features.contract import Layout, Learnt

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class Samples:
    """What a clusterer is handed. It must not change `x`."""

    x: np.ndarray  # (n, layout.width) float32
    layout: Layout
    # Idealised digits, prepared as `x` was: the mean of each digit, 0 to 9, then single forms.
    prototypes: Callable[[], np.ndarray] | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class Labelled(Samples):
    """What a classifier is handed. There are at least two classes, and each has a sample."""

    y: np.ndarray  # (n,) from 0 to classes - 1
    classes: int

    def one_hot(self) -> np.ndarray:
        return np.eye(self.classes, dtype=np.float32)[self.y]


@dataclass(frozen=True, eq=False)
class Clustering:
    learned: Arrays
    assignment: np.ndarray  # (n,) each training sample's cluster
    memberships: np.ndarray | None = None  # (n, clusters) with rows that sum to 1, if soft
    notes: tuple[str, ...] = ()  # sentences for the user, such as that the run collapsed
    # (n, clusters), where a sample excites several clusters: each is named for the digit that
    # excites it most on average, not for the commonest among its own samples.
    responses: "csr_array | None" = None
    metrics: dict[str, float] = field(default_factory=dict)  # that only the algorithm can work out

    def take(self, chosen: np.ndarray) -> Self:
        """The same clusters, with only some of the samples."""
        return replace(
            self,
            assignment=self.assignment[chosen],
            memberships=None if self.memberships is None else self.memberships[chosen],
            responses=None if self.responses is None else self.responses[chosen],
        )


@dataclass(frozen=True, eq=False)
class Case:
    """One sample, on which a model is asked to show its working."""

    x: np.ndarray  # (features,) prepared as the training samples were
    scores: np.ndarray  # (classes or clusters,) the algorithm's own scores for it
    names: Sequence[str]  # for each of those scores, the label that it stands for
    # `draw(rows, signed)` turns (n, features) into (n, height, width) pictures, whatever the steps.
    draw: Callable[[np.ndarray, bool], np.ndarray]

    def best(self, count: int) -> list[int]:
        """The places of the highest scores, the winner first."""
        return np.argsort(-self.scores, kind="stable")[:count].tolist()


@dataclass(frozen=True, kw_only=True)
class Algorithm(Configurable):
    """Settings only: what is learned is a separate dict of arrays.

    A subclass's docstring is its plain explanation in the window and in `digitpad list`.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    objective: ClassVar[str]  # what `fit` reports, as an axis label
    default_prep: ClassVar[str] = ""
    scored_at_once: ClassVar[int] = 512  # samples; more where scoring is so quick that calls count
    slow: ClassVar[bool] = False  # whether a fit takes so long that Compare should not preselect it
    storable: ClassVar[bool] = True  # False where what is learned is more than plain arrays

    def __str__(self) -> str:
        changed = ",".join(f"{name}={value}" for name, value in self.changed().items())
        return f"{self.name}:{changed}" if changed else self.name

    def check(self, layout: Layout) -> None:
        """Raise BadSetting, before any work is done, if such features cannot be used."""

    def working_memory(self, samples: int, layout: Layout) -> int:
        """About how many bytes a fit needs beside the features themselves."""
        return 4 * samples * layout.width

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        """(n, classes or clusters) log-probabilities, up to a constant in each row."""
        raise NotImplementedError

    def pictures(self, learned: Arrays) -> list[Learnt]:
        """What was learned, in the space of the features."""
        return []

    def embedding(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        """(n, any width) rows that point the same way for samples that look alike to the model."""
        return x

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        """How the model came to its scores for one sample, the most telling view first.

        It is called as the user draws, so it should take a few milliseconds.
        """
        return []


@dataclass(frozen=True, kw_only=True)
class Classifier(Algorithm):
    # Whether its fit reports `Snapshot.learned`, from which the lab draws its errors as it goes.
    snapshots: ClassVar[bool] = False

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Clusterer(Algorithm):
    """It never sees a label. Its clusters are named afterwards, in the lab."""

    soft: ClassVar[bool] = False  # whether the softmax of its scores is a real membership

    naming: str = setting(
        "majority",
        "How clusters get their digits: from the labels, or from idealised shapes with no labels.",
        choices=("majority", "prototypes"),
    )

    @property
    def cluster_count(self) -> int:
        raise NotImplementedError

    @property
    def fewest_samples(self) -> int:
        return self.cluster_count

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        raise NotImplementedError

    def read_out(self, scores: np.ndarray, names: np.ndarray, classes: int) -> np.ndarray:
        """Scores of classes from scores of named clusters: a class is as good as its best one."""
        by_class = np.full((len(scores), classes + 1), -np.inf, dtype=scores.dtype)
        named = set()
        for column, name in zip(scores.T, names.tolist(), strict=True):
            by_class[:, name] = np.maximum(by_class[:, name], column) if name in named else column
            named.add(name)
        return by_class[:, :-1]  # the spare column took the clusters with no name


@dataclass(frozen=True, kw_only=True)
class FixedClusterer(Clusterer):
    """A clusterer that is told how many clusters to find."""

    scored_at_once = 1024

    clusters: int = setting(10, "How many groups to look for.", 1, 1000)

    @property
    def cluster_count(self) -> int:
        return self.clusters
