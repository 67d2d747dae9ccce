"""A dataset's digits and labels, as figures and sentences."""

from dataclasses import dataclass

import numpy as np

from digitpad.core.figures import ImageGrid
from digitpad.data.dataset import Dataset

_MOST_LISTED = 12


@dataclass(frozen=True, eq=False)
class Explained:
    figure: ImageGrid
    note: str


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
    return ImageGrid(title, part.images, captions_of(part))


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


def captions_of(data: Dataset) -> list[str]:
    if data.labels is None:
        return []
    labels, which = np.unique(data.labels, return_inverse=True)
    return labels.astype(str).astype(object)[which].tolist()
