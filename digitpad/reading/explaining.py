"""Why a model gave its answer: its working, the cells that mattered, and similar digits."""

from itertools import product

import numpy as np
import scipy

from digitpad.algorithms.contract import Case
from digitpad.core.errors import BadData
from digitpad.core.figures import ImageGrid, Inside
from digitpad.core.progress import Watch, stage_report, unwatched
from digitpad.data.catalogue import load_dataset
from digitpad.data.dataset import Dataset
from digitpad.model.model import NOT_A_DIGIT, Model
from digitpad.model.record import as_trained
from digitpad.reading.digit.lesson_memory import embedding
from digitpad.reading.digit.recogniser import Guess, Recogniser

_PLACES = 15  # along each side, at most, where a patch is changed
_SHORTLIST = 150


def inside(guess: Guess, model: Model) -> list[Inside]:
    """The algorithm's own figures of its work on this ink, the most telling first."""
    x = model.preparation.apply(_grid(guess)[None])
    labels = ["none" if label == NOT_A_DIGIT else str(label) for label in model.classes]
    if model.cluster_names is not None:
        labels = [[*labels, "?"][name] for name in model.cluster_names]
    scores = model.algorithm.scores(model.learned, x)
    case = Case(x[0], scores[0], labels, model.preparation.draw)
    return model.algorithm.inside(model.learned, case)


def important_cells(guess: Guess, model: Model, watch: Watch = unwatched) -> ImageGrid:
    """One signed picture from -1 to 1, made by swapping ink and paper in one patch at a time.

    A cell is positive where, as it stands, it speaks for the answer; negative, against.
    """
    grid = _grid(guess)
    spans = [_spans(side) for side in grid.shape]
    patches = np.array([np.outer(down, across) for down, across in product(*spans)])
    changed = np.concatenate([grid[None], np.where(patches, 1 - grid, grid)])
    scores = model.scores(changed, stage_report(watch, "Explaining"))
    if memory := Recogniser.of(model).memory:
        scores = memory.rescored(memory.likeness(changed), scores)
    answer = ~model.is_answer if guess.digit is None else model.classes == guess.digit
    # Odds, unlike a probability close to 1, still move when the evidence does.
    scores = np.maximum(model.calibration.scale * scores.astype(np.float64), -1e9)
    rivals = np.logaddexp.reduce(scores[:, ~answer], axis=1, initial=-1e9)
    support = scores[:, answer][:, 0] - rivals
    effects = np.tensordot(support[0] - support[1:], patches, 1) / patches.sum(axis=0)
    effects /= np.abs(effects).max() or 1
    return ImageGrid("Cells that mattered most", effects[None], signed=True)


def similar_digits(guess: Guess, model: Model, count: int = 8) -> ImageGrid:
    """The nearest of the model's training digits and lessons, captioned with their labels.

    Raises a DigitpadError if its dataset can no longer be loaded as it was.
    """
    grid, data = _grid(guess), _training_digits(model)
    pixels = data.images.reshape(len(data), -1)
    blurred = scipy.ndimage.gaussian_filter(grid, max(grid.shape) / 24).ravel()
    overlap = pixels @ blurred / np.sqrt(np.einsum("ij,ij->i", pixels, pixels) + 1e-9)
    near = data.take(np.argsort(-overlap)[:_SHORTLIST])
    images, embeddings = near.images, embedding(model, near.images)
    captions = [""] * len(near) if near.labels is None else list(map(str, near.labels))
    if taught := Recogniser.of(model).memory:
        images = np.concatenate([images, taught.grids])
        embeddings = np.concatenate([embeddings, taught.embeddings])
        captions += [f"{label}, taught" for label in taught.labels]
    nearest = np.argsort(-embeddings @ embedding(model, grid[None])[0])[:count]
    return ImageGrid("Most similar digits", images[nearest], [captions[index] for index in nearest])


def _grid(guess: Guess) -> np.ndarray:
    if guess.stages is None:
        raise BadData("There is no ink to explain.")
    return guess.stages.grid


def _spans(side: int) -> np.ndarray:
    """(places, side): overlapping runs of cells, each about an eighth of the side."""
    length = -(-side // 8)
    starts = np.unique(np.linspace(0, side - length, _PLACES).round())[:, None]
    return (np.arange(side) >= starts) & (np.arange(side) < starts + length)


def _training_digits(model: Model) -> Dataset:
    data = load_dataset(model.origin.data)
    if model.origin.is_from(data):
        return as_trained(data, model.origin)
    if data.framing.shape != model.framing.shape:
        raise BadData(f"{data.title} has changed since the model was trained on it.")
    return data
