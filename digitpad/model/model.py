"""A trained model: arrays, and all that is needed to show it new ink."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from digitpad.algorithms.contract import Algorithm, Clusterer
from digitpad.algorithms.registry import make_algorithm
from digitpad.core.archive import Arrays, read_archive, write_archive
from digitpad.core.errors import BadData
from digitpad.core.files import PathLike
from digitpad.core.progress import Report, silent
from digitpad.core.threads import blocks, share_out
from digitpad.data.pixels import as_stack, scaled_pixels
from digitpad.features.chain import Preparation, parse_steps
from digitpad.ink.framing import Framing
from digitpad.model.calibration import Acceptance, Calibration
from digitpad.model.record import Frame, Origin, Results
from digitpad.model.validation import check_model

FORMAT = 1
NOT_A_DIGIT = -1
"""The label of ink that is no digit. A model may learn it, but `predict` never answers with it."""


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    name: str
    algorithm: Algorithm
    learned: Arrays
    framing: Framing
    preparation: Preparation
    classes: np.ndarray  # the labels that it answers with, sorted
    cluster_names: np.ndarray | None  # for each cluster, an index into `classes`, or -1
    origin: Origin
    results: Results
    calibration: Calibration = field(default_factory=Calibration)

    def __repr__(self) -> str:
        return f"<Model {self.name}>"

    def predict(self, images: Any, report: Report = silent) -> np.ndarray:
        """A label for each of (n, rows, columns) images, with ink high."""
        return self.classes[self.answers(self.scores(self.framed(images), report))]

    def probabilities(self, images: Any, report: Report = silent) -> np.ndarray:
        """(n, classes), calibrated, in the order of `classes`."""
        return self.calibration.probabilities(self.scores(self.framed(images), report))

    @property
    def is_answer(self) -> np.ndarray:
        """For each of `classes`, whether it is other than NOT_A_DIGIT."""
        return self.classes != NOT_A_DIGIT

    def answers(self, scores: np.ndarray) -> np.ndarray:
        """For each row of scores, the index in `classes` of the best answer."""
        if NOT_A_DIGIT in self.classes.tolist():
            scores = np.where(self.is_answer, scores, -np.inf)
        return scores.argmax(axis=1)

    def framed(self, images: Any) -> np.ndarray:
        """The images from 0 to 1, redrawn if their size is not the model's."""
        images = scaled_pixels(as_stack(images, self.framing.shape))
        return images if images.shape[1:] == self.framing.shape else self.framing.reframe(images)

    def scores(self, grids: np.ndarray, report: Report = silent) -> np.ndarray:
        """(n, classes) uncalibrated log-probabilities of images that are already framed."""
        scores = self.raw_scores(grids, report)
        if isinstance(self.algorithm, Clusterer):
            if self.cluster_names is None or max(self.cluster_names.tolist()) < 0:
                raise BadData(f"The clusters of '{self.name}' have no names to answer with.")
            return self.algorithm.read_out(scores, self.cluster_names, len(self.classes))
        return scores

    def raw_scores(self, grids: np.ndarray, report: Report = silent) -> np.ndarray:
        """The algorithm's own scores: of classes, or of clusters before they are named."""
        if not len(grids):
            outputs = self.classes if self.cluster_names is None else self.cluster_names
            return np.empty((0, len(outputs)), np.float32)
        reached = 0

        def score(block: slice) -> np.ndarray:
            nonlocal reached
            scores = self.algorithm.scores(self.learned, self.preparation.apply(grids[block]))
            reached = max(reached, block.stop)
            return scores

        # Any step may be slow, however quick the algorithm is.
        size = (Algorithm if self.preparation.steps else self.algorithm).scored_at_once
        parts = share_out(score, blocks(len(grids), size), lambda: report(reached / len(grids)))
        return np.concatenate(parts, dtype=np.float32)

    def save(self, path: PathLike) -> None:
        parts = {
            **vars(self),
            "algorithm": {"name": self.algorithm.name, "settings": self.algorithm.values()},
            "preparation": {"steps": str(self.preparation), "learned": self.preparation.learned},
        }
        write_archive(path, "model", FORMAT, parts)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with read_archive(path, "model", FORMAT) as saved:
            framing, results = Framing(**saved["framing"]), saved["results"]
            results["frames"] = tuple(Frame(**frame) for frame in results["frames"])
            results["notes"] = tuple(results["notes"])
            if results["acceptance"]:
                results["acceptance"] = Acceptance(**results["acceptance"])
            steps, learned = saved["preparation"]["steps"], saved["preparation"]["learned"]
            model = cls(
                name=saved["name"],
                algorithm=make_algorithm(
                    saved["algorithm"]["name"], saved["algorithm"]["settings"]
                ),
                learned=saved["learned"],
                framing=framing,
                preparation=Preparation(framing.shape, parse_steps(steps), tuple(learned)),
                classes=saved["classes"],
                cluster_names=saved["cluster_names"],
                origin=Origin(**saved["origin"]),
                results=Results(**results),
                calibration=Calibration(**saved["calibration"]),
            )
            check_model(model)
            return model
