"""From a file or folder to a Dataset: read it, scale it, turn it upright, measure its framing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.core.errors import BadData
from digitpad.core.progress import Watch, stage_report, unwatched
from digitpad.data.dataset import Dataset
from digitpad.data.formats import idx
from digitpad.data.formats.arrays import array_part
from digitpad.data.formats.containers import read_parts
from digitpad.data.formats.contract import Part
from digitpad.data.formats.roles import listed
from digitpad.data.labels import clean_writers
from digitpad.data.limits import check_size
from digitpad.data.options import AUTO, ImportOptions
from digitpad.data.pixels import (
    UPRIGHT_FROM,
    WIDE,
    Levels,
    exact_images,
    is_dark_on_light,
    tallness,
)
from digitpad.ink.framing_estimate import measure_framing, sample_of

_STRAY = 4  # times what nearly every image reaches: such a value is no pixel


@dataclass(frozen=True, eq=False)
class Imported:
    """A dataset, with what its file was taken to be."""

    data: Dataset
    parts: Sequence[Part]
    polarity: str
    orientation: str
    left_out: Sequence[str] = ()

    def omissions(self) -> str:
        """A sentence that names whatever is not in the dataset; "" if everything is."""
        return f"Left out of {self.data.title}: {listed(self.left_out)}." if self.left_out else ""

    def account(self) -> str:
        """How the file was read, and what was left out."""
        part, told = self.parts[0], []
        if part.framing is None:
            told.append(self.polarity.replace("-", " "))
        if self.orientation != "upright":
            told.append(f"stored {self.orientation.replace('-', ' ')}")
        return f"Read as {'; '.join([part.found, *told])}. {self.omissions()}".strip()


def import_file(path: Path, options: ImportOptions, watch: Watch = unwatched) -> Imported:
    return interpret(path, read_parts(path, options, stage_report(watch, "Reading")), options)


def dataset_of_arrays(images: Any, labels: Any = None, *, name: str = "the array") -> Dataset:
    """What loading an .npz of these would give."""
    try:
        images, labels = np.asarray(images), None if labels is None else np.atleast_1d(labels)
    except ValueError as error:
        raise BadData("The images must all be of one size.") from error
    if labels is not None and images.shape[:1] != labels.shape[:1]:
        raise BadData(f"There are {sum(images.shape[:1]):,} images but {len(labels):,} labels.")
    if labels is not None and labels.dtype.hasobject:
        labels = labels.astype(str)
    options = ImportOptions()
    parts = [array_part(name, images, labels, options)]
    return replace(interpret(Path(name), parts, options).data, name=name)


def interpret(path: Path, parts: Sequence[Part], options: ImportOptions) -> Imported:
    """Only `polarity` and `orientation` can change without reading the parts again."""
    name, (train, *tests) = str(path), parts
    if not len(train.pixels):
        raise BadData(f"{name} has no samples.")
    left_out = list(dict.fromkeys(each for part in parts for each in part.left_out))
    tests = [part for part in tests if len(part.pixels)]
    if tests and (tests[0].labels is None) != (train.labels is None):  # as Kaggle's test.csv is
        bare = "it" if tests[0].labels is None else "the training part"
        left_out.append(f"the test part (as {bare} has no labels)")
        tests = []
    if tests and tests[0].pixels.shape[1:] != train.pixels.shape[1:]:
        raise BadData(f"The training and test images in {name} differ in size.")
    used, shape = [train, *tests], (train.pixels.shape[1], train.pixels.shape[2])
    check_size(name, sum(len(part.pixels) for part in used), shape, stored_bytes=0)

    levels = _ranges(name, used)
    darks = _dark_on_light(used, levels, options)
    levels = [each.inverted() if dark else each for each, dark in zip(levels, darks, strict=True)]
    orientation = options.orientation
    if orientation == AUTO:
        orientation = "transposed" if _is_transposed(path, train, levels[0]) else "upright"

    upright = UPRIGHT_FROM[orientation]
    images = [
        exact_images(upright(part.pixels), each) for part, each in zip(used, levels, strict=True)
    ]
    labels = [None if options.label_column == "none" else part.labels for part in used]
    if any(each is not None and each.dtype.kind == "U" for each in labels):
        labels = [np.asarray(each, str) for each in labels]
    framing = train.framing or measure_framing(images[0])
    source = options.source(path.resolve())
    data, *test = (
        Dataset(
            source, pixels, named, framing, writers=clean_writers(part.writers), drawn=part.drawn
        )
        for pixels, named, part in zip(images, labels, used, strict=True)
    )
    data = replace(data, test=test[0] if test else None, transposed=orientation == "transposed")
    polarity = "dark-on-light" if darks[0] else "light-on-dark"
    return Imported(data, parts, polarity, orientation, left_out)


def _ranges(name: str, parts: Sequence[Part]) -> list[Levels]:
    """One range for both parts, unless they were saved in different ones."""
    names = [name, f"the test part of {name}"]
    own = [_levels(each, part) for each, part in zip(names, parts, strict=False)]
    spans = [each.ink - each.paper for each in own]
    if max(spans) >= 1.9 * min(spans):
        return own
    return [Levels(min(each.paper for each in own), max(each.ink for each in own))] * len(parts)


def _dark_on_light(
    parts: Sequence[Part], levels: Sequence[Levels], options: ImportOptions
) -> list[bool]:
    """For each part. The test part follows the other, unless it is clearly its negative."""
    if parts[0].framing or options.polarity != AUTO:
        return [not parts[0].framing and options.polarity == "dark-on-light"] * len(parts)
    samples = [each.scale(sample_of(part.pixels)) for part, each in zip(parts, levels, strict=True)]
    dark, usual = is_dark_on_light(samples[0]), samples[0].mean()
    nearer_inverted = (abs(each.mean() - usual) - abs(1 - each.mean() - usual) for each in samples)
    return [dark != bool(by > 0.2) for by in nearer_inverted]


def _levels(name: str, part: Part) -> Levels:
    """A single wild value would dim every image, so it is refused."""
    highs, lows = (extreme(part.pixels, axis=(1, 2)).astype(float) for extreme in (np.max, np.min))
    peaks = np.maximum(highs, -lows)
    if not (finite := peaks < 1e30).all():
        raise BadData(
            f"Sample {finite.argmin() + 1:,} of {name} has a pixel that is not a finite number."
        )
    usual = np.quantile(peaks[peaks > 0], 0.9, method="lower") if peaks.any() else 0
    if peaks.max() > max(_STRAY * usual, 1):
        raise BadData(
            f"Sample {peaks.argmax() + 1:,} of {name} has a pixel of {peaks.max():g}, "
            f"where the others reach about {usual:g}."
        )
    if lows.min() < 0 and np.mean(lows < 0) < 0.1 and -lows.min() > 0.05 * highs.max():
        raise BadData(
            f"Sample {lows.argmin() + 1:,} of {name} has a pixel of {lows.min():g}, "
            "where the others have none below 0."
        )
    return Levels.spanning(lows.min(), highs.max())


def _is_transposed(path: Path, part: Part, levels: Levels) -> bool:
    """Handwriting is taller than it is wide. EMNIST, and tables made from it, lie on their side.

    Other data may really be wide, so the shape of the ink must have a second witness: the name,
    the format, or ones that lie flat.
    """
    if part.upright:
        return False
    sample = levels.scale(sample_of(part.pixels))
    tall, is_idx = tallness(sample), part.found.startswith(idx.FOUND)
    if "emnist" in f"{path.name} {part.found}".lower():
        return tall < (1.2 if is_idx else 1)
    ones = sample[:0] if part.labels is None else sample[sample_of(part.labels).astype(str) == "1"]
    return tall < WIDE and (is_idx or tallness(ones) < 0.6)
