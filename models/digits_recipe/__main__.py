"""Make the training grids, fit a `cnn` to them, and save it as the shipped model."""

import zlib
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

import digitpad
from digitpad.data.dataset import Dataset
from digitpad.model.store import BUILT_IN
from models.digits_recipe import sources
from models.digits_recipe.finishing import polished, with_confidence, with_originals
from models.digits_recipe.sources import FRAMING
from models.handwriting.drawings import drawings

SETTINGS = {"filters": 32, "depth": 2, "hidden": 128, "distortion": 0.6, "rate": 0.03}
THOUSANDS = {  # of grids for the long fit, and how many of those the last pass sees again
    sources.pen_digit: (130, 80),
    sources.written_digit: (60, 20),
    sources.mnist_line: (65, 20),
    sources.mnist_digit: (35, 20),
    sources.semeion_digit: (4, 2),
    sources.other_mark: (65, 22),
    sources.foreign_letter: (25, 6),
}


def thousand(source: sources.Source, index: int, cache: Path | None) -> tuple[np.ndarray, ...]:
    name = f"{source.__name__}-{index}"
    if cache and (cache / f"{name}.npz").exists():
        with np.load(cache / f"{name}.npz") as saved:
            return saved["grids"], saved["labels"]
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    grids, labels = map(np.array, zip(*(source(rng) for _ in range(1000)), strict=True))
    if cache:
        cache.mkdir(parents=True, exist_ok=True)
        np.savez_compressed(cache / f"{name}.npz", grids=grids, labels=labels)
    return grids, labels


def training_data(last_pass: bool, share: float, cache: Path | None) -> Dataset:
    mnist = sources.mnist("mnist16").limited(round(share * 60_000))
    parts = [(mnist.images.astype(bool), mnist.labels)]
    if last_pass:
        strokes, labels, _ = zip(*drawings("pendigits-train"), strict=True)
        grids = np.array([FRAMING.strokes(drawing).grid for drawing in strokes], dtype=bool)
        parts = 2 * parts + 3 * [(grids, np.array(labels))]
    for source, thousands in THOUSANDS.items():
        count = max(round(share * thousands[last_pass]), 1)
        parts += [thousand(source, index, cache) for index in range(count)]
    images, labels = map(np.concatenate, zip(*parts, strict=True))
    return Dataset("mnist16", images.astype(np.float32), labels, FRAMING)


def main(
    out: Path = Path("models/digits.npz"),
    epochs: int = 4,
    share: Annotated[float, typer.Option(help="Use this share of the grids, to try it.")] = 1.0,
    cache: Annotated[Path | None, typer.Option(help="A folder to keep the grids in.")] = None,
) -> None:
    data = training_data(False, share, cache)
    model = digitpad.train("cnn", data, calibrate=False, epochs=epochs, **SETTINGS)
    model = with_confidence(with_originals(polished(model, training_data(True, share, cache))))
    replace(model, name=BUILT_IN).save(out)


if __name__ == "__main__":
    typer.run(main)
