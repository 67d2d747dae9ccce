"""Make the training grids, fit a `cnn` to them, and save it as the shipped model."""

import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import typer

import digitpad
from digitpad.data.dataset import Dataset
from digitpad.ink.framing import GRID16
from digitpad.lab.store import BUILT_IN
from models.digits_recipe import sources

SETTINGS = {"filters": 24, "depth": 1, "hidden": 128, "distortion": 0.7, "rate": 0.04}
THOUSANDS = {
    sources.pen_digit: 80,
    sources.written_digit: 60,
    sources.mnist_digit: 70,
    sources.semeion_digit: 5,
    sources.other_mark: 60,
    sources.foreign_letter: 25,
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


def training_data(share: float, cache: Path | None) -> Dataset:
    mnist = sources.mnist("mnist16")
    parts = [(mnist.images, mnist.labels)]
    for source, thousands in THOUSANDS.items():
        parts += [thousand(source, index, cache) for index in range(round(share * thousands))]
    images, labels = map(np.concatenate, zip(*parts, strict=True))
    return Dataset("mnist16", images, labels, GRID16)


def main(
    out: Path = Path("models/digits.npz"),
    epochs: int = 3,
    share: float = typer.Option(0.33, help="Make only this share of the redrawn grids."),
    cache: Path | None = None,
) -> None:
    data = training_data(share, cache)
    model = digitpad.train("cnn", data, calibrate=False, epochs=epochs, **SETTINGS)
    replace(model, name=BUILT_IN).save(out)


if __name__ == "__main__":
    typer.run(main)
