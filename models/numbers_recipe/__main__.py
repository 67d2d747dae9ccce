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


def _restored(name: str, checkpoint: Path) -> Network:
    saved = torch.load(checkpoint, "cpu", weights_only=True)
    network = Network(name, saved["width"])
    network.load_state_dict(saved["weights"])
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
def pack(reader: Path, finder: Path, out: Path = Path("models/numbers.npz")) -> None:
    checkpoints = {"reader": reader, "finder": finder}
    networks = {name: _restored(name, path).arrays() for name, path in checkpoints.items()}
    write_archive(out, "number reader", 1, networks)


if __name__ == "__main__":
    app()
