"""What a model remembers of the run that made it."""

from dataclasses import dataclass, field

import numpy as np

from digitpad.data.dataset import Dataset
from digitpad.model.calibration import Acceptance


@dataclass(frozen=True, eq=False)
class Frame:
    """The clusters at one moment of a run."""

    step: int  # how many points the objective curve had by then
    means: np.ndarray  # (clusters, rows, columns) uint8, in pixel space whatever the preparation
    sizes: np.ndarray | None  # (clusters,)
    table: np.ndarray | None  # (clusters, classes) counts, where there are labels
    classes: np.ndarray | None  # the labels of the table's columns


@dataclass(frozen=True)
class Origin:
    """Enough to find a model's training samples again, and to repeat its run."""

    data: str
    fingerprint: str  # of the dataset before any limit or split
    samples: int
    seed: int
    limit: int | None = None
    held_out: float = 0.0  # the share that was set aside for want of a test part


@dataclass(frozen=True, eq=False)
class Results:
    seconds: float  # of preparing and fitting
    curve: np.ndarray  # the objective at each step
    frames: tuple[Frame, ...] = ()  # a clusterer's replay; the last is the result
    metrics: dict[str, float] = field(default_factory=dict)
    confusion: np.ndarray | None = None  # held-out samples: true class by predicted class
    notes: tuple[str, ...] = ()
    acceptance: Acceptance | None = None  # of held-out samples


def as_trained(data: Dataset, origin: Origin) -> Dataset:
    """A model's own dataset, limited and split as it was for training."""
    data = data.limited(origin.limit, origin.seed)
    return data.split(origin.held_out, origin.seed) if origin.held_out else data
