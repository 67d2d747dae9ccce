"""From a file or folder to a Dataset: read it, scale it, turn it upright, measure its framing."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from digitpad.core.errors import BadData
from digitpad.core.progress import Watch, stage_report, unwatched
from digitpad.data.dataset import Dataset
from digitpad.data.formats import idx
from digitpad.data.formats.containers import read_parts
from digitpad.data.formats.contract import Part
from digitpad.data.limits import check_size
from digitpad.data.options import AUTO, ImportOptions
from digitpad.data.pixels import (
    UPRIGHT_FROM,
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

    def account(self) -> str:
        """One sentence on how the file was read."""
        part, told = self.parts[0], []
        if part.framing is None:
            told.append(self.polarity.replace("-", " "))
        if self.orientation != "upright":
            told.append(f"stored {self.orientation.replace('-', ' ')}")
        return f"Read as {'; '.join([part.found, *told])}."


def import_file(path: Path, options: ImportOptions, watch: Watch = unwatched) -> Imported:
    return interpret(path, read_parts(path, options, stage_report(watch, "Reading")), options)


def interpret(path: Path, parts: Sequence[Part], options: ImportOptions) -> Imported:
    """Only `polarity` and `orientation` can change without reading the parts again."""
    name, (train, *tests) = str(path), parts
    if not len(train.pixels):
        raise BadData(f"{name} has no samples.")
    # Kaggle's test.csv has no labels, and so can score nothing.
    tests = [
        part
        for part in tests
        if len(part.pixels) and (part.labels is None) == (train.labels is None)
    ]
    if tests and tests[0].pixels.shape[1:] != train.pixels.shape[1:]:
        raise BadData(f"The training and test images in {name} differ in size.")
    used, shape = [train, *tests], (train.pixels.shape[1], train.pixels.shape[2])
    check_size(name, sum(len(part.pixels) for part in used), shape, stored_bytes=0)

    levels = _levels(name, used)
    polarity = "light-on-dark" if train.framing else options.polarity
    if polarity == AUTO:
        dark = is_dark_on_light(levels.scale(sample_of(train.pixels)))
        polarity = "dark-on-light" if dark else "light-on-dark"
    levels = levels.inverted() if polarity == "dark-on-light" else levels
    orientation = options.orientation
    if orientation == AUTO:
        orientation = "transposed" if _is_transposed(path, train, levels) else "upright"

    images = [exact_images(UPRIGHT_FROM[orientation](part.pixels), levels) for part in used]
    labels = [None if options.label_column == "none" else part.labels for part in used]
    if any(each is not None and each.dtype.kind == "U" for each in labels):
        labels = [np.asarray(each, str) for each in labels]
    framing = train.framing or measure_framing(images[0])
    source = options.source(path.resolve())
    test = Dataset(source, images[1], labels[1], framing) if tests else None
    data = Dataset(source, images[0], labels[0], framing, test)
    return Imported(data, parts, polarity, orientation)


def _levels(name: str, parts: Sequence[Part]) -> Levels:
    """One range for both parts. A single wild value would otherwise dim every image."""
    highs, lows = (
        np.concatenate([extreme(part.pixels, axis=(1, 2)) for part in parts]).astype(float)
        for extreme in (np.max, np.min)
    )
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
    return tall < 0.9 and (is_idx or tallness(ones) < 0.6)
