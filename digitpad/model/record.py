"""What a model remembers of the run that made it."""

import zlib
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from digitpad.core.display import Displayed
from digitpad.core.figures import Figure, ImageGrid, Plot, Series, Table
from digitpad.data.dataset import Dataset
from digitpad.model.calibration import Acceptance
from digitpad.model.grids import looks_framed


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
    labels: int | None = None  # their checksum, before any limit or split; None in format 1
    looks_framed: bool = True  # False where its own images belie their framing or look inverted
    transposed: bool = False  # whether its file or array held the images on their side

    @classmethod
    def of(cls, data: Dataset, seed: int) -> Self:
        labels, usual = _checksum(data.labels), looks_framed(data.images, data.framing)
        origin = cls(data.name, data.fingerprint(), len(data), seed)
        return replace(origin, labels=labels, looks_framed=usual, transposed=data.transposed)

    def is_from(self, data: Dataset) -> bool:
        """Whether a dataset is the one that was trained on, so that it splits in the same way."""
        same_labels = self.labels in (None, _checksum(data.labels))
        return same_labels and data.fingerprint() == self.fingerprint


@dataclass(frozen=True, eq=False)
class ErrorCurves:
    """A network's errors at some moments of its training. The test part has no share in them."""

    done: np.ndarray  # from 0 to 1
    training: np.ndarray
    validation: np.ndarray

    def plot(self) -> Plot:
        series = [
            Series(name, 100 * errors, 100 * self.done)
            for name, errors in (("Training", self.training), ("Validation", self.validation))
        ]
        return Plot("Error while training", "Training done (%)", "Error (%)", series)


@dataclass(frozen=True, eq=False)
class Results(Displayed):
    seconds: float  # of preparing and fitting
    curve: np.ndarray  # the objective at each step
    frames: tuple[Frame, ...] = ()  # a clusterer's replay; the last is the result
    metrics: dict[str, float] = field(default_factory=dict)
    confusion: np.ndarray | None = None  # held-out samples: true class by predicted class
    notes: tuple[str, ...] = ()
    acceptance: Acceptance | None = None  # of held-out samples
    error_curves: ErrorCurves | None = None
    left_out: int = 0  # samples that were not scored, because the model was fitted to them

    def figures(
        self, title: str = "Scores", classes: np.ndarray | None = None
    ) -> list[Figure | str]:
        measured = {**self.metrics, "seconds": self.seconds}
        formats = list(map(metric_format, measured))
        shown: list[Figure | str] = [Table(title, list(measured), [[*measured.values()]], formats)]
        shown += self.notes
        if self.confusion is not None and classes is not None:
            names = list(map(str, classes))
            rows = [[name, *row] for name, row in zip(names, self.confusion.tolist(), strict=True)]
            shown.append(Table("Held-out samples, by answer", ["True label", *names], rows))
        if self.error_curves:
            shown.append(self.error_curves.plot())
        if self.frames:
            shown.append(ImageGrid("Cluster means", self.frames[-1].means / 255))
        return shown


def metric_format(metric: str) -> str:
    """All but these are shares."""
    return {"sse": ",.0f", "bic": ",.0f", "silhouette": ".3f", "seconds": ".3f"}.get(metric, ".2%")


def as_trained(data: Dataset, origin: Origin) -> Dataset:
    """A model's own dataset, limited and split as it was for training."""
    data = data.limited(origin.limit, origin.seed)
    return data.split(origin.held_out, origin.seed) if origin.held_out else data


def _checksum(labels: np.ndarray | None) -> int:
    return 0 if labels is None else zlib.crc32(labels.tobytes())
