"""Images with their labels, and seeded ways to take part of them."""

import zlib
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Self

import numpy as np

from digitpad.core.errors import BadData, BadSetting
from digitpad.data.labels import clean_labels
from digitpad.data.options import split_source
from digitpad.data.pixels import as_stack, scaled_pixels
from digitpad.ink.framing import Framing

_GLANCE = 20  # images, which show whether pixels run past 1


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str  # what `load_dataset` takes to load it again
    images: np.ndarray  # (n, rows, columns) float32 from 0 to 1, with ink high
    labels: np.ndarray | None  # (n,) whole numbers or text; None for unlabelled data
    framing: Framing
    test: "Dataset | None" = None
    shuffled: bool = False  # whether its first samples are a fair sample of the whole
    writers: np.ndarray | None = None  # (n,) text: who wrote each sample, where that is known
    drawn: bool = False  # whether the images were made from strokes, as the canvas's are
    transposed: bool = False  # whether its file held them on their side, as EMNIST's do

    def __setstate__(self, state: dict) -> None:
        """Dask hands over unaligned arrays, which numpy multiplies slowly and rounds otherwise."""
        vars(self).update(state, images=np.require(state["images"], requirements="A"))

    def __len__(self) -> int:
        return len(self.images)

    def __repr__(self) -> str:
        rows, columns = self.framing.shape
        return f"<Dataset {self.name}: {len(self):,} images of {rows}x{columns}>"

    @property
    def title(self) -> str:
        """The name without its folders and options, where it is a path."""
        return Path(split_source(self.name)[0]).name

    def summary(self) -> str:
        rows, columns = self.framing.shape
        kind = "images" if self.labels is not None else "unlabelled images"
        tests = "" if self.test is None else f", and {len(self.test):,} to test"
        count = 0 if self.writers is None else len(set(self.writers.tolist()))
        writers = f" by {count:,} writers" if count > 1 else ""
        return f"{len(self):,} {kind} of {rows}×{columns}{writers}{tests}"

    def shared(self) -> Self:
        """The same dataset with its arrays read-only, so that every caller can be given it."""
        for array in (self.images, self.labels, self.writers):
            if array is not None:
                array.flags.writeable = False
        if self.test is not None:
            self.test.shared()
        return self

    def checked(self) -> Self:
        """With images and labels of the types above, since a caller may have put in their own."""
        images = as_stack(self.images, self.framing.shape)
        if images.shape[1:] != self.framing.shape:
            raise BadData(
                f"The images of {self.title} must be {self.framing.shape}, as its framing says, "
                f"not {images.shape[1:]}."
            )
        # A pass over every pixel would take as long as the quickest fits.
        if images.dtype != np.float32 or images[:_GLANCE].max(initial=0) > 1:
            images = scaled_pixels(images)
        labels = None if self.labels is None else np.atleast_1d(self.labels)
        if labels is not None and len(labels) != len(images):
            raise BadData(f"{self.title} has {len(images):,} images but {len(labels):,} labels.")
        if labels is not None and (labels.ndim > 1 or labels.dtype.kind not in "iuU"):
            labels = clean_labels(
                self.title, labels.astype(str) if labels.dtype.hasobject else labels
            )
        writers = None if self.writers is None else np.asarray(self.writers, str).ravel()
        if writers is not None and len(writers) != len(images):
            raise BadData(f"{self.title} has {len(images):,} images but {len(writers):,} writers.")
        return replace(self, images=images, labels=labels, writers=writers)

    def take(self, chosen: np.ndarray | slice) -> Self:
        labels = None if self.labels is None else self.labels[chosen]
        writers = None if self.writers is None else self.writers[chosen]
        return replace(self, images=self.images[chosen], labels=labels, writers=writers)

    def limited(self, limit: int | None, seed: int = 0) -> Self:
        """At most `limit` samples: the first if shuffled, or else a stratified draw."""
        if (limit := checked_limit(limit)) is None or limit >= len(self):
            return self
        if self.shuffled:
            return self.take(slice(limit))
        return self.take(np.sort(self.stratified_order(seed)[:limit]))

    def split(self, share: float, seed: int = 0) -> Self:
        """This dataset with a stratified share of its samples moved into `test`."""
        order = self.stratified_order(seed)
        kept = len(self) - round(share * len(self))
        if kept == len(self):
            raise BadData(f"{self.name} has too few samples ({len(self)}) to hold any out.")
        held_out = replace(self.take(np.sort(order[kept:])), test=None)
        return replace(self.take(np.sort(order[:kept])), test=held_out)

    def stratified_order(self, seed: int) -> np.ndarray:
        """A random order in which every stretch has about the whole's share of each label."""
        rng = np.random.default_rng(seed)
        order = rng.permutation(len(self))
        if self.labels is None:
            return order
        labels, position = self.labels[order], np.empty(len(self))
        for label in np.unique(labels):
            members = np.flatnonzero(labels == label)
            position[members] = (np.arange(len(members)) + 0.5) / len(members)
        return order[np.argsort(position, kind="stable")]

    def fingerprint(self) -> str:
        """Tells whether two datasets are the same samples, whatever they are called."""
        sample = self.images[:: max(1, len(self) // 500)]
        return f"{len(self)}-{zlib.crc32(sample.tobytes()):08x}"


def checked_limit(limit: object) -> int | None:
    if limit is None:
        return None
    if not (isinstance(limit, Real) and float(limit).is_integer() and float(limit) >= 1):
        raise BadSetting(f"The limit must be a whole number, and at least 1, not {limit!r}.")
    return int(float(limit))
