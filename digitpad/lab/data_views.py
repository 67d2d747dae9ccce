"""A dataset as figures: its digits, what each preparation step does, and what centring does."""

import math
from dataclasses import dataclass

import numpy as np

from digitpad.core.memory import require_memory
from digitpad.core.progress import Watch, stage_report, unwatched
from digitpad.data.dataset import Dataset
from digitpad.features.centre import Centre
from digitpad.features.chain import Preparation, layouts, parse_steps
from digitpad.ink.centring import centres_of_mass, shifted
from digitpad.lab.figures import ImageGrid, Plot, Series
from digitpad.lab.memory import preparing_memory

_EXAMPLES = 10
_FITTED_ON = 2000  # samples, so that a step is shown within moments
_CENTRING_PIXELS = 3_000_000
_POINTS = 400  # of each cloud of centres
_MOST_MEANS = 100
_MOST_LISTED = 12


@dataclass(frozen=True, eq=False)
class Explained:
    figure: ImageGrid
    note: str


@dataclass(frozen=True, eq=False)
class Centring:
    centres: Plot
    means: list[Explained]  # off centre, as stored, and centred
    verdict: str


def label_counts(data: Dataset) -> dict[str, int]:
    if data.labels is None:
        return {}
    labels, counts = np.unique(data.labels, return_counts=True)
    return dict(zip(map(str, labels.tolist()), counts.tolist(), strict=True))


def label_counts_text(data: Dataset) -> str:
    counts = label_counts(data)
    if not counts:
        return "With no labels, it can be clustered but trains no classifier."
    fewest, most = min(counts.values()), max(counts.values())
    names = ", ".join(list(counts)[:_MOST_LISTED])
    more = f" and {len(counts) - _MOST_LISTED} more" if len(counts) > _MOST_LISTED else ""
    each = f"{most:,}" if fewest == most else f"{fewest:,} to {most:,}"
    return f"Labels: {names}{more}, with {each} of each."


def members(data: Dataset, label: str | None) -> np.ndarray:
    """The places in the dataset of the samples with a label, or of all."""
    if label is None or data.labels is None:
        return np.arange(len(data))
    labels, which = np.unique(data.labels, return_inverse=True)
    return np.flatnonzero((labels.astype(str) == label)[which])


def digits(data: Dataset, chosen: np.ndarray, title: str) -> ImageGrid:
    whole = np.array_equal(chosen, np.arange(len(data)))
    part = data if whole else data.take(chosen)  # a copy of them all could be gigabytes
    return ImageGrid(title, part.images, _captions(part))


def first_digits(data: Dataset, count: int) -> ImageGrid:
    """The first samples; but where the file is sorted by label, the first of each label."""
    places, title = np.arange(min(count, len(data))), "The first digits"
    if data.labels is not None:
        classes, which = np.unique(data.labels, return_inverse=True)
        runs = 1 + np.count_nonzero(np.diff(which[places]))
        if runs < len(places) / 2 and len(np.unique(which[places])) < len(classes):
            each = max(1, count // len(classes))
            firsts = [
                np.flatnonzero(which == index)[:each] for index in range(len(classes))[:count]
            ]
            places, title = np.concatenate(firsts), "The first digits of each label"
    return digits(data, places, title)


def examples(data: Dataset, label: str | None, seed: int) -> np.ndarray:
    """The places of a few samples: of one label, or of as many labels as there is room for."""
    order = np.random.default_rng(seed).permutation(members(data, label))
    if label is None and data.labels is not None:
        firsts = order[np.unique(data.labels[order], return_index=True)[1]][:_EXAMPLES]
        order = np.concatenate([firsts, order[~np.isin(order, firsts)]])
    return order[:_EXAMPLES]


def fitted_preparation(data: Dataset, prep: str, watch: Watch = unwatched) -> Preparation:
    steps, sample = parse_steps(prep), data.limited(_FITTED_ON)
    chain = layouts(steps, data.framing.shape)
    require_memory(preparing_memory(steps, chain, len(sample)), f"Showing {prep}")
    report = stage_report(watch, "Fitting the steps")
    return Preparation.fit(steps, sample.images, np.random.default_rng(0), report)[0]


def preparation_stages(preparation: Preparation, shown: Dataset) -> list[Explained]:
    """The same digits before the first step, and after each."""
    captions, images = _captions(shown), shown.images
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
        else:
            pictures, signed = _as_squares(features), layout.signed
            note += f" Its {layout.width:,} numbers are no longer pixels; each cell is one of them."
        grid = ImageGrid(f"After step {count}: {step}", pictures, captions, signed)
        stages.append(Explained(grid, note))
    return stages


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


def _as_squares(features: np.ndarray) -> np.ndarray:
    side = math.ceil(math.sqrt(features.shape[1]))
    padded = np.pad(features, ((0, 0), (0, side**2 - features.shape[1])))
    return padded.reshape(-1, side, side) / (np.abs(padded).max() or 1)


def _captions(data: Dataset) -> list[str]:
    if data.labels is None:
        return []
    labels, which = np.unique(data.labels, return_inverse=True)
    return labels.astype(str).astype(object)[which].tolist()
