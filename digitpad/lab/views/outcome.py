"""A model's results as figures."""

import numpy as np

from digitpad.core.figures import ImageGrid, Plot, Series
from digitpad.features.chain import Preparation
from digitpad.features.contract import Learnt
from digitpad.model.model import NOT_A_DIGIT, Model
from digitpad.model.record import Frame


def label_text(label: object) -> str:
    return "not a digit" if label == NOT_A_DIGIT else str(label)


def objective_curve(objective: str, curve: np.ndarray) -> Plot:
    steps = np.arange(1, len(curve) + 1)
    return Plot("Objective", "Step", objective, [Series(objective, curve, steps)])


def cluster_means(frame: Frame, model: Model | None = None) -> ImageGrid:
    """Each mean with its digit, size and purity. A finished model's own names win."""
    captions = []
    for cluster in range(len(frame.means)):
        counts = None if frame.table is None else frame.table[cluster]
        name, lines = "?", []
        if counts is not None and frame.classes is not None and counts.any():
            name = str(frame.classes[counts.argmax()])
            lines.append(f"{counts.max() / counts.sum():.0%} pure")
        if model is not None:
            name = cluster_name(model, cluster)
        if frame.sizes is not None:
            lines.insert(0, f"{frame.sizes[cluster]:,} digits")
        captions.append("\n".join([name, *lines]))
    return ImageGrid("Cluster means", frame.means / np.float32(255), captions)


def cluster_name(model: Model, cluster: int) -> str:
    assert model.cluster_names is not None
    named = model.cluster_names[cluster]
    return "?" if named < 0 else str(model.classes[named])


def learned_pictures(model: Model) -> list[ImageGrid]:
    """What the algorithm and its preparation learned, wherever it can be shown as pixels."""
    if model.cluster_names is not None:
        outputs = [cluster_name(model, index) for index in range(len(model.cluster_names))]
    else:
        outputs = [label_text(label) for label in model.classes]
    preparation = model.preparation
    found = [(learnt, preparation) for learnt in model.algorithm.pictures(model.learned)]
    for index, (step, learned, _) in enumerate(preparation.links()):
        found += [(learnt, preparation.first(index)) for learnt in step.pictures(learned)]
    grids = [as_image_grid(learnt, before, outputs) for learnt, before in found]
    return [grid for grid in grids if grid is not None]


def as_image_grid(learnt: Learnt, before: Preparation, outputs: list[str]) -> ImageGrid | None:
    images = learnt.rows if learnt.rows.ndim == 3 else before.as_images(learnt.rows, learnt.signed)
    if images is None:
        return None
    captions = outputs if learnt.captions is None else learnt.captions
    return ImageGrid(learnt.title, images, captions, learnt.signed)
