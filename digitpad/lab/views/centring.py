"""What centring does to a dataset, as figures and a verdict in words."""

import math
from dataclasses import dataclass

import numpy as np

from digitpad.core.figures import ImageGrid, Plot, Series
from digitpad.data.dataset import Dataset
from digitpad.features.centre import Centre
from digitpad.features.chain import Preparation
from digitpad.ink.centring import centres_of_mass, shifted
from digitpad.lab.views.samples import Explained, label_counts

_CENTRING_PIXELS = 3_000_000
_POINTS = 400  # of each cloud of centres
_MOST_MEANS = 100


@dataclass(frozen=True, eq=False)
class Centring:
    centres: Plot
    means: list[Explained]  # off centre, as stored, and centred
    verdict: str


def centring(data: Dataset) -> Centring:
    """Most datasets come centred, so the digits are also shown as a canvas would deliver them."""
    rows, columns = data.framing.shape
    sample = data.limited(max(200, min(4000, _CENTRING_PIXELS // (rows * columns))))
    margin = np.array([math.ceil(rows / 5), math.ceil(columns / 5)])
    moves = np.random.default_rng(0).integers(-margin, margin + 1, (len(sample), 2))
    astray = shifted(np.pad(sample.images, [(0, 0), *((side, side) for side in margin)]), moves)
    centred = _centred(sample.images)
    moved = np.mean((centred != sample.images).any(axis=(1, 2)))
    cases = [
        (
            "Off centre",
            astray,
            f"Each digit is moved by up to {margin.max()} pixels, as on a canvas.",
        ),
        ("Before centring", sample.images, "The digits as this dataset has them."),
        ("After centring", centred, f"Centring moves {moved:.0%} of this dataset's digits."),
    ]
    series, means = [], []
    for name, images, note in cases:
        offsets = centres_of_mass(images) - np.array(images.shape[1:]) // 2
        shown = offsets[:: math.ceil(len(offsets) / _POINTS)]
        series.append(Series(name, -shown[:, 0], shown[:, 1]))
        note += f" Centres lie {np.hypot(*offsets.T).mean():.1f} pixels from the middle on average."
        means.append(Explained(_mean_images(f"{name}: mean images", images, sample.labels), note))
    axes = "Pixels right of the middle", "Pixels above the middle"
    centres = Plot("Centres of mass", *axes, series, joined=False)
    return Centring(centres, means, _verdict(sample, astray, centred))


def _verdict(sample: Dataset, astray: np.ndarray, centred: np.ndarray) -> str:
    why = (
        "A model compares pixel with pixel, so a digit in another place is another pattern: "
        "the mean images blur."
    )
    if sample.labels is None or not 1 < len(label_counts(sample)) <= len(sample) / 4:
        return why
    off, restored, before, after = (
        _nearest_mean_accuracy(images, sample.labels)
        for images in (astray, _centred(astray), sample.images, centred)
    )
    return (
        f"{why} Off centre, the nearest mean image names {off:.0%} of new digits rightly, and "
        f"centring them brings that to {restored:.0%}. On the dataset as it is, it names "
        f"{before:.0%} before centring and {after:.0%} after."
    )


def _nearest_mean_accuracy(images: np.ndarray, labels: np.ndarray) -> float:
    """Every other sample of each label makes the means, and the rest are matched to them."""
    order = np.argsort(labels, kind="stable")
    known, new = order[::2], order[1::2]
    classes, means = _means(images[known], labels[known])
    means, x = means.reshape(len(means), -1), images[new].reshape(len(new), -1)
    nearest = ((means**2).sum(axis=1) - 2 * x @ means.T).argmin(axis=1)
    return float(np.mean(classes[nearest] == labels[new]))


def _means(images: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    classes = np.unique(labels)
    return classes, np.array([images[labels == label].mean(axis=0) for label in classes])


def _mean_images(title: str, images: np.ndarray, labels: np.ndarray | None) -> ImageGrid:
    classes, means = _means(images, np.full(len(images), "all") if labels is None else labels)
    return ImageGrid(title, means[:_MOST_MEANS], classes[:_MOST_MEANS].astype(str).tolist())


def _centred(images: np.ndarray) -> np.ndarray:
    shape = images.shape[1], images.shape[2]
    return Preparation(shape, (Centre(),), ({},)).apply(images).reshape(images.shape)
