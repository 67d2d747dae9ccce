"""A trained model: arrays, and all that is needed to show it new ink."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from digitpad.algorithms.contract import Algorithm, Clusterer
from digitpad.algorithms.registry import stored_algorithm
from digitpad.core.archive import Arrays, occupant, read_archive, write_archive
from digitpad.core.display import Displayed
from digitpad.core.errors import BadData, BadFile, BadSetting, require_path
from digitpad.core.figures import Figure
from digitpad.core.files import PathLike
from digitpad.core.progress import Report, silent
from digitpad.core.threads import blocks, share_out, single_threaded_blas
from digitpad.features.chain import Preparation, stored_steps
from digitpad.ink.framing import Framing
from digitpad.model.calibration import Acceptance, Calibration
from digitpad.model.fitted import FittedSamples
from digitpad.model.grids import as_grids
from digitpad.model.migration import FORMAT, migrated
from digitpad.model.record import ErrorCurves, Frame, Origin, Results
from digitpad.model.validation import check_parts, require

NOT_A_DIGIT = -1
"""The label of ink that is no digit. A model may learn it, but `predict` never answers with it."""

_BLOCK_WORK = 5 * 10**9  # samples times learned numbers, between two chances to cancel


@dataclass(frozen=True, eq=False, repr=False)
class Model(Displayed):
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
    fitted: FittedSamples | None = None  # None in format 1

    def __repr__(self) -> str:
        return f"<Model {self.name}>"

    def figures(self) -> list[Figure | str]:
        return self.results.figures(self.name, self.classes)

    def predict(self, images: Any, report: Report = silent) -> np.ndarray:
        """A label for each sample of a Dataset, or of an (n, rows, columns) array."""
        return self.answers_to(self.framed(images, report), report)

    def answers_to(self, grids: np.ndarray, report: Report = silent) -> np.ndarray:
        """A label for each of some images that are already framed, taken just as they are."""
        return self.classes[self.answers(self.scores(grids, report))]

    def probabilities(self, images: Any, report: Report = silent) -> np.ndarray:
        """(n, classes), calibrated, in the order of `classes`."""
        return self.calibration.probabilities(self.scores(self.framed(images, report), report))

    @property
    def is_answer(self) -> np.ndarray:
        """For each of `classes`, whether it is other than NOT_A_DIGIT."""
        return self.classes != NOT_A_DIGIT

    @property
    def knows_non_digits(self) -> bool:
        """Whether it has learned ink that is no digit, as the shipped model has."""
        return not self.is_answer.all()

    def answers(self, scores: np.ndarray) -> np.ndarray:
        """For each row of scores, the index in `classes` of the best answer."""
        if NOT_A_DIGIT in self.classes.tolist():
            scores = np.where(self.is_answer, scores, -np.inf)
        return scores.argmax(axis=1)

    def framed(self, samples: Any, report: Report = silent) -> np.ndarray:
        """The images from 0 to 1 with ink high, redrawn if they are not framed as its own were."""
        origin = self.origin
        return as_grids(samples, self.framing, origin.looks_framed, origin.transposed, report)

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
        size = self.algorithm.scored_at_once
        size = min(size, Algorithm.scored_at_once) if self.preparation.steps else size
        held = sum(getattr(array, "size", 0) for array in self.learned.values())
        size = min(size, max(_BLOCK_WORK // max(held, 1), 32))
        with single_threaded_blas():  # its own threads stall while a core is busy
            parts = share_out(score, blocks(len(grids), size), lambda: report(reached / len(grids)))
        return np.concatenate(parts, dtype=np.float32)

    def save(self, path: PathLike) -> None:
        check_saving(self.algorithm, path)
        parts = {
            **vars(self),
            "algorithm": {"name": self.algorithm.name, "settings": self.algorithm.values()},
            "preparation": {"steps": str(self.preparation), "learned": self.preparation.learned},
            "fitted": None if self.fitted is None else self.fitted.hashes(),
        }
        write_archive(path, "model", FORMAT, parts)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """No code is run: the file only names its algorithm and steps, which must be known."""
        with read_archive(path, "model", FORMAT) as content:
            saved = migrated(content)
            framing, results = Framing(**saved["framing"]), saved["results"]
            results["frames"] = tuple(Frame(**frame) for frame in results["frames"])
            results["notes"] = tuple(results["notes"])
            for key, kind in ("acceptance", Acceptance), ("error_curves", ErrorCurves):
                results[key] = kind(**results[key]) if results[key] else None
            steps, learned = saved["preparation"]["steps"], saved["preparation"]["learned"]
            parts: dict[str, Any] = {
                **{key: saved[key] for key in ("name", "learned", "classes", "cluster_names")},
                "algorithm": stored_algorithm(
                    saved["algorithm"]["name"], saved["algorithm"]["settings"]
                ),
                "framing": framing,
                "preparation": Preparation(framing.shape, stored_steps(steps), tuple(learned)),
                "origin": Origin(**saved["origin"]),
                "results": Results(**results),
                "calibration": Calibration(**saved["calibration"]),
            }
            check_parts(**parts)
            hashes = saved["fitted"]
            require(hashes is None or (hashes.ndim == 1 and hashes.dtype == "<u8"))
            model = cls(**parts, fitted=None if hashes is None else FittedSamples(hashes))
            require(model.is_answer.any())
            return model


def check_saving(algorithm: Algorithm, path: PathLike) -> None:
    """Refuses a pickle, a name that promises another format, and another file's place."""
    if not algorithm.storable:
        raise BadSetting(
            f"A model of {algorithm.name} cannot be saved, since that would take a pickle; "
            "train it again when you need it."
        )
    require_path(path, "The file for a model")
    if (suffix := Path(path).suffix.lower()) not in (".npz", ""):
        raise BadFile(f"A model is saved as .npz, so its file cannot be called {Path(path).name}.")
    if (there := occupant(path)) == "arrays" or (there == "other" and not suffix):
        raise BadFile(f"{path} holds something that is no model; choose another file to write to.")
