"""How many principal components are enough: the variance they explain, and digits rebuilt."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from digitpad.core.errors import BadData, TooLarge
from digitpad.core.figures import ImageGrid, Plot, Series
from digitpad.core.progress import Watch, stage_report, unwatched
from digitpad.data.dataset import Dataset
from digitpad.features.pca import principal_components

NEARLY_ALL = 0.99

_MOST_SAMPLES = 10_000
_MOST_PIXELS = 64 * 64  # all the components of larger images would take minutes
_RANKS = (1, 2, 5, 10, 20, 50, 100, 200)
_MOST_SHOWN = 40


@dataclass(frozen=True, eq=False)
class Components:
    """Every principal component of some digits, from most variance to least."""

    mean: np.ndarray  # (rows, columns)
    directions: np.ndarray  # (count, pixels)
    shares: np.ndarray  # (count,) of the variance, along each
    samples: int

    @classmethod
    def of(cls, data: Dataset, watch: Watch = unwatched) -> Self:
        sample = data.limited(_MOST_SAMPLES)
        x = sample.images.reshape(len(sample), -1)
        if x.shape[1] > _MOST_PIXELS:
            raise TooLarge(f"This view takes images of up to {_MOST_PIXELS:,} pixels.")
        if not np.ptp(x, axis=0).any():
            raise BadData("It takes at least two different images to have any variance.")
        count, report = min(x.shape[1], len(x) - 1), stage_report(watch, "Finding the components")
        mean, directions, variances = principal_components(x, count, report)
        shares = variances.astype(float) / variances.sum(dtype=float)
        return cls(mean.reshape(data.framing.shape), directions, shares, len(x))

    def __len__(self) -> int:
        return len(self.shares)

    def explained(self, rank: int) -> float:
        return float(self.shares[:rank].sum())

    def rank_for(self, share: float) -> int:
        """The fewest components that explain this share of the variance."""
        return min(int(np.searchsorted(self.shares.cumsum(), share)) + 1, len(self))

    def rebuilt(self, images: np.ndarray, rank: int) -> np.ndarray:
        kept = self.directions[:rank]
        along = (images - self.mean).reshape(len(images), -1) @ kept.T
        return np.clip(self.mean + (along @ kept).reshape(images.shape), 0, 1)


def variance_plot(components: Components, rank: int) -> Plot:
    """As far as the components that explain nearly all of it."""
    shares = 100 * components.shares[: components.rank_for(NEARLY_ALL)]
    ranks = np.arange(1, len(shares) + 1)
    series = [Series("Together", shares.cumsum(), ranks), Series("Each alone", shares, ranks)]
    marks = [(rank, f"{rank:,} explain {components.explained(rank):.0%}")] if rank in ranks else []
    axes, note = ("Components kept", "Variance (%)"), _variance_text(components)
    return Plot("Variance explained", *axes, series, marks=marks, note=note)


def _variance_text(components: Components) -> str:
    half, most, nearly_all = (components.rank_for(share) for share in (0.5, 0.9, NEARLY_ALL))
    return (
        f"Half of the variance takes {half:,} of the {len(components):,} components, "
        f"90% takes {most:,}, and {NEARLY_ALL:.0%} takes {nearly_all:,}."
    )


def rebuilt_digits(components: Components, images: np.ndarray, rank: int) -> ImageGrid:
    """The digits in one row, over what this many components make of them."""
    count = "1 component" if rank == 1 else f"{rank:,} components"
    title = f"Rebuilt from {count}: {components.explained(rank):.1%} of the variance"
    both = np.concatenate([images, components.rebuilt(images, rank)])
    return ImageGrid(title, both, columns=len(images))


def reconstructions(components: Components, image: np.ndarray) -> ImageGrid:
    """One digit, beside what more and more components make of it."""
    ranks = [rank for rank in _RANKS if rank < len(components)]
    images = [image, components.mean, *(components.rebuilt(image[None], each)[0] for each in ranks)]
    captions = [f"{rank}: {components.explained(rank):.0%}" for rank in ranks]
    return ImageGrid("Reconstructions", np.array(images), ["Digit", "Mean", *captions])


def component_pictures(components: Components) -> ImageGrid:
    pictures = components.directions[:_MOST_SHOWN].reshape(-1, *components.mean.shape)
    captions = [f"{at}: {share:.1%}" for at, share in enumerate(components.shares[:_MOST_SHOWN], 1)]
    return ImageGrid("Components", pictures, captions, signed=True)
