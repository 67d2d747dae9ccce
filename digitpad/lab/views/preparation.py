"""What each preparation step does to a few digits, as figures."""

import math

import numpy as np

from digitpad.core.figures import ImageGrid
from digitpad.core.memory import require_memory
from digitpad.core.progress import Watch, stage_report, unwatched
from digitpad.data.dataset import Dataset
from digitpad.features.chain import Preparation, layouts, parse_steps
from digitpad.features.gradients import CELLS, DIRECTIONS, Gradients
from digitpad.lab.training.footprint import preparing_memory
from digitpad.lab.views.samples import Explained, captions_of, members

EXAMPLES = 10
_FITTED_ON = 2000  # samples, so that a step is shown within moments
_DASH = 9  # pixels a side, for one histogram of edge directions


def examples(data: Dataset, label: str | None, seed: int) -> np.ndarray:
    """The places of a few samples: of one label, or of as many labels as there is room for."""
    order = np.random.default_rng(seed).permutation(members(data, label))
    if label is None and data.labels is not None:
        firsts = order[np.unique(data.labels[order], return_index=True)[1]][:EXAMPLES]
        order = np.concatenate([firsts, order[~np.isin(order, firsts)]])
    return order[:EXAMPLES]


def fitted_preparation(data: Dataset, prep: str, watch: Watch = unwatched) -> Preparation:
    steps, sample = parse_steps(prep), data.limited(_FITTED_ON)
    chain = layouts(steps, data.framing.shape)
    require_memory(preparing_memory(steps, chain, len(sample)), f"Showing {prep}")
    report = stage_report(watch, "Fitting the steps")
    return Preparation.fit(steps, sample.images, np.random.default_rng(0), report)[0]


def preparation_stages(preparation: Preparation, shown: Dataset) -> list[Explained]:
    """The same digits before the first step, and after each."""
    captions, images = captions_of(shown), shown.images
    pixels = f"{images[0].size:,} pixels each. Click one to open it in Draw."
    stages = [Explained(ImageGrid("Before", images, captions), pixels)]
    for count, step in enumerate(preparation.steps, 1):
        so_far = preparation.first(count)
        features, layout, note = so_far.apply(images), so_far.layout, step.explanation()
        if layout.shape is not None:
            pictures, signed = features.reshape(-1, *layout.shape), layout.signed
        elif (restored := so_far.as_images(features)) is not None:
            pictures, signed = np.clip(restored, 0, 1), False
            note += f" Each digit is redrawn here from its {layout.width:,} numbers."
        elif (histograms := _edge_histograms(so_far, features)) is not None:
            pictures, signed = edge_pictures(histograms), False
            note += f" Its {layout.width:,} numbers are shown as dashes along each digit's edges."
        else:
            pictures, signed = _as_squares(features), layout.signed
            note += f" Its {layout.width:,} numbers are no longer pixels; each cell is one of them."
        grid = ImageGrid(f"After step {count}: {step}", pictures, captions, signed)
        stages.append(Explained(grid, note))
    return stages


def edge_pictures(histograms: np.ndarray) -> np.ndarray:
    """In each cell, a dash along the edges of each direction, as dark as they are strong."""
    angles = (np.arange(DIRECTIONS) * 2 * np.pi / DIRECTIONS)[:, None, None]
    y, x = np.mgrid[:_DASH, :_DASH] - _DASH // 2
    aside = np.abs(x * np.cos(angles) + y * np.sin(angles))  # an edge runs across its gradient
    dashes = np.clip(1.5 - aside, 0, 1) * (np.hypot(x, y) < _DASH / 2)
    strengths = np.maximum(histograms, 0).reshape(-1, DIRECTIONS, CELLS, 1, CELLS, 1) ** 4
    pictures = (strengths * dashes[:, None, :, None, :]).max(axis=1)
    pictures = pictures.reshape(-1, CELLS * _DASH, CELLS * _DASH)
    peaks = np.maximum(pictures.max(axis=(1, 2), keepdims=True), 1e-12)
    return np.minimum(1.8 * pictures / peaks, 1)


def _edge_histograms(preparation: Preparation, rows: np.ndarray) -> np.ndarray | None:
    """Features as the `gradients` step left them, if the steps after it can be undone."""
    for step, learned, given in reversed(preparation.links()):
        if isinstance(step, Gradients):
            return rows
        if (restored := step.restore(learned, rows, given, False)) is None:
            break
        rows = restored
    return None


def _as_squares(features: np.ndarray) -> np.ndarray:
    side = math.ceil(math.sqrt(features.shape[1]))
    padded = np.pad(features, ((0, 0), (0, side**2 - features.shape[1])))
    return padded.reshape(-1, side, side) / (np.abs(padded).max() or 1)
