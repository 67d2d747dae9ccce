"""Fit the reader and the finder, each on its own, then pack them as the shipped model."""

from multiprocessing import Pool
from pathlib import Path
from typing import Annotated

import torch
import typer

from digitpad.core.archive import write_archive
from models.numbers_recipe.glyphs import load_glyphs
from models.numbers_recipe.networks import Network
from models.numbers_recipe.training import fit

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def _restored(name: str, *checkpoints: Path) -> Network:
    """The mean of some stages of one fit, which reads real ink better than the last alone."""
    saved = [torch.load(checkpoint, "cpu", weights_only=True) for checkpoint in checkpoints]
    network, stages = Network(name, saved[0]["width"]), [each["weights"] for each in saved]
    network.load_state_dict({key: sum(s[key] for s in stages) / len(stages) for key in stages[0]})
    return network


@app.command()
def train(
    name: Annotated[str, typer.Argument(help="reader or finder.")],
    out: Annotated[Path, typer.Argument(help="The checkpoint to write.")],
    minutes: float = 8,
    workers: Annotated[int, typer.Option(help="Processes that make samples.")] = 1,
    fonts: Annotated[Path | None, typer.Option(help="A folder of .ttf, .otf or .woff.")] = None,
    start: Annotated[Path | None, typer.Option(help="A checkpoint to go on from.")] = None,
    width: Annotated[float, typer.Option(help="The share of filters to keep.")] = 1.0,
    rate: float = 0.002,
    seed: int = 0,
    share: Annotated[float, typer.Option(help="Use only this share of MNIST.")] = 1.0,
) -> None:
    torch.manual_seed(seed)
    with Pool(workers) as pool:
        glyphs = load_glyphs(fonts, share, seed, pool)
    network = _restored(name, start) if start else Network(name, width)
    for news in fit(name, network, glyphs, minutes, workers, rate, seed):
        print(name, news, flush=True)
        torch.save({"width": network.width, "weights": network.state_dict()}, out)


@app.command()
def pack(readers: list[Path], finder: Path, out: Path = Path("models/numbers.npz")) -> None:
    checkpoints = {"reader": readers, "finder": [finder]}
    networks = {name: _restored(name, *paths).arrays() for name, paths in checkpoints.items()}
    write_archive(out, "number reader", 1, networks)


if __name__ == "__main__":
    app()
