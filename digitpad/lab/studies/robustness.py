"""Spoiling test digits in four ways, to see what a model's answers depend on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from digitpad.algorithms.contract import Algorithm
from digitpad.core.progress import Watch, stage_report
from digitpad.data.dataset import Dataset
from digitpad.features.contract import Step
from digitpad.lab.evaluation.cross_validation import Outcome
from digitpad.lab.training.trainer import fit
from digitpad.model.model import Model
from digitpad.model.store import built_in_model

DIGITS = 300  # drawn afresh from the test part in each repeat


def shift(image: np.ndarray, percent: int, rng: np.random.Generator) -> np.ndarray:
    angle = rng.uniform(0, 2 * np.pi)
    move = percent / 100 * len(image) * np.array([np.sin(angle), np.cos(angle)])
    return scipy.ndimage.shift(image, move, order=1, mode="grid-constant")


def rotate(image: np.ndarray, degrees: int, rng: np.random.Generator) -> np.ndarray:
    turn = degrees * rng.choice([-1, 1])
    return scipy.ndimage.rotate(image, turn, reshape=False, order=1, mode="grid-constant")


def widen(image: np.ndarray, percent: int, rng: np.random.Generator) -> np.ndarray:
    """Strokes wider or thinner by a share of the image, worked on a finer grid."""
    rows, columns = image.shape
    fine = np.kron(image, np.ones((4, 4), np.float32))
    change = scipy.ndimage.maximum_filter if percent > 0 else scipy.ndimage.minimum_filter
    fine = change(fine, 1 + round(abs(percent) / 100 * len(fine)), mode="constant")
    return fine.reshape(rows, 4, columns, 4).mean(axis=(1, 3))


def speckle(image: np.ndarray, percent: int, rng: np.random.Generator) -> np.ndarray:
    return np.where(rng.random(image.shape) < percent / 100, 1 - image, image)


@dataclass(frozen=True)
class Distortion:
    name: str
    axis: str
    apply: Callable[[np.ndarray, int, np.random.Generator], np.ndarray]
    levels: tuple[int, ...]


DISTORTIONS = (
    Distortion("shift", "Shift (% of the image)", shift, (0, 5, 10, 15)),
    Distortion("rotation", "Rotation (degrees)", rotate, (0, 15, 30, 45)),
    Distortion("pen width", "Change of pen width (% of the image)", widen, (-5, 0, 5, 10)),
    Distortion("noise", "Pixels flipped (%)", speckle, (0, 2, 5, 10)),
)


def fitted_and_distorted(
    algorithm: Algorithm, steps: Sequence[Step], data: Dataset, seed: int, watch: Watch
) -> list[Outcome]:
    model, _ = fit(algorithm, steps, data, seed, watch)
    return [_accuracies(model, lambda images: images, data, seed, watch)]


def shipped_and_distorted(
    algorithm: Algorithm, steps: Sequence[Step], data: Dataset, seed: int, watch: Watch
) -> list[Outcome]:
    """The shipped model as the app uses it: it crops and centres whatever it is shown."""
    model = built_in_model()
    return [_accuracies(model, model.framing.reframe, data, seed, watch)]


def _accuracies(
    model: Model,
    frame: Callable[[np.ndarray], np.ndarray],
    data: Dataset,
    seed: int,
    watch: Watch,
) -> Outcome:
    assert data.test is not None
    test = data.test.take(data.test.stratified_order(seed)[:DIGITS])
    metrics, report = {}, stage_report(watch, "Scoring")
    for distortion in DISTORTIONS:
        for level in distortion.levels:
            rng = np.random.default_rng(seed)
            images = np.array([distortion.apply(image, level, rng) for image in test.images])
            answers = model.answers_to(frame(np.clip(images, 0, 1)), report)
            metrics[f"{distortion.name}:{level}"] = float(np.mean(answers == test.labels))
    return Outcome(model.results.seconds, metrics)
