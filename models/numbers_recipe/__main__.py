"""Fine-tune the shipped reader or finder."""

from pathlib import Path
from typing import Annotated

import cv2
import torch
import typer

from models.numbers_recipe.glyphs import load_glyphs
from models.numbers_recipe.networks import Finder, Reader
from models.numbers_recipe.training import fit


def main(
    name: Annotated[str, typer.Argument(help="reader or finder.")],
    out: Annotated[Path, typer.Argument(help="The ONNX file to write, again at each report.")],
    fonts: Annotated[Path, typer.Option(help="A folder of .ttf, .otf or .woff.")],
    minutes: Annotated[float, typer.Option(help="Of processor time.")] = 10,
    start: Annotated[Path | None, typer.Option(help="By default, the shipped file.")] = None,
    rate: float = 0.0003,
    seed: int = 0,
    share: Annotated[float, typer.Option(help="Use this share of MNIST.")] = 0.3,
    bfloat16: Annotated[bool, typer.Option(help="Faster, if the processor has it.")] = False,
) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    cv2.setNumThreads(0)
    network = {"reader": Reader, "finder": Finder}[name]()
    network.load(start or Path(f"models/{name}.onnx"))
    for news in fit(network, load_glyphs(fonts, share, seed), minutes, rate, seed, bfloat16):
        print(name, news, flush=True)
        network.export(out)


if __name__ == "__main__":
    typer.run(main)
