"""Fine-tuning a network on one core, for a given processor time."""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from random import Random

import numpy as np
import torch

from models.numbers_recipe.glyphs import Glyphs
from models.numbers_recipe.losses import Batch, finder_losses, reader_losses
from models.numbers_recipe.networks import Network, Reader
from models.numbers_recipe.pages import PAGE_SHAPES, page_sample
from models.numbers_recipe.samples import Sample, strip_sample

_SHOWINGS = 2  # of each sample, as making one costs about a third as much as learning from it
_WARM_UP = 60  # steps
_REPORTS = 10
_FROZEN = "edges", "strokes"  # a fifth of the work, and they have nothing new to learn
_PACE = {"context.4": 3, "context.5": 3, "signs_of_turning": 4}  # the layers that see furthest


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised. torch's own takes no kernels, and is slow on most CPUs."""

    @torch.no_grad()
    def step(self) -> None:
        for group in self.param_groups:
            for kernel in group["params"]:
                momentum = self.state[kernel].setdefault("momentum", torch.zeros_like(kernel))
                momentum.lerp_(kernel.grad, 0.07)
                x = kernel.grad.lerp(momentum, 0.93).flatten(1)
                x = x / (x.norm() + 1e-9)
                for _ in range(4):
                    square = x @ x.T
                    factor = torch.addmm(square, square, square, beta=-4.775, alpha=2.0315)
                    x = torch.addmm(x, factor, x, beta=3.4445)
                kernel.sub_(x.view(kernel.shape), alpha=0.2 * group["lr"] * max(x.shape) ** 0.5)


def _batches(glyphs: Glyphs, for_reader: bool, seed: int) -> Iterator[Batch]:
    """Samples of one shape. Each is shown when it is made, and again at a random later time."""
    random, size = Random(seed), 60 if for_reader else 16
    waiting: dict[tuple[int, ...], list[Sample]] = defaultdict(list)
    shown: dict[tuple[int, ...], list[Sample]] = defaultdict(list)
    while True:
        if for_reader:
            sample = strip_sample(glyphs, random)
        else:
            sample = page_sample(glyphs, random.choice(PAGE_SHAPES), random)
        shape = sample["x"].shape
        waiting[shape].append(sample)
        shown[shape].append(sample)
        if len(waiting[shape]) == size // _SHOWINGS:
            alike = waiting.pop(shape)
            alike += random.choices(shown[shape], k=size - len(alike))
            yield {key: torch.from_numpy(np.stack([each[key] for each in alike])) for key in sample}


def _in_bfloat16(network: Network, x: torch.Tensor) -> tuple[torch.Tensor, ...] | torch.Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        out = network(x)
    return tuple(each.float() for each in out) if isinstance(out, tuple) else out.float()


def fit(
    network: Network, glyphs: Glyphs, minutes: float, rate: float, seed: int, bfloat16: bool
) -> Iterator[str]:
    """Yields news now and then, and at the end."""
    torch.set_flush_denormal(True)
    network.to(memory_format=torch.channels_last)
    layers = [layer for name, layer in network.layers().items() if name not in ("out", "turn")]
    for layer in layers:
        lengths = layer.weight.detach().flatten(1).norm(dim=1)
        layer.rescale(lengths.clamp(min=float(lengths.median()) / 2).view(-1, 1, 1, 1))
    groups = []
    for name, layer in network.layers().items():
        layer.requires_grad_(name not in _FROZEN)
        if layer in layers and name not in _FROZEN:
            groups.append({"params": [layer.weight], "pace": _PACE.get(name, 1)})
    kernels = {layer.weight for layer in layers}
    others = [each for each in network.parameters() if each not in kernels]
    optimisers = Muon(groups, {}), torch.optim.Adam([{"params": others, "pace": 6}])
    for_reader = isinstance(network, Reader)
    forward = partial(_in_bfloat16, network) if bfloat16 else network
    start, history, reports = time.process_time(), [], 0
    for step, batch in enumerate(_batches(glyphs, for_reader, seed), 1):
        done = (time.process_time() - start) / (60 * minutes)
        losses = (reader_losses if for_reader else finder_losses)(forward, batch)
        network.zero_grad()
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = group["pace"] * rate * min(1, step / _WARM_UP) * max(0, 1 - done)
            optimiser.step()
        history.append(losses.detach())
        if int(done * _REPORTS) > reports:
            means = torch.stack(history).mean(0).numpy().round(3)
            yield f"{done:.0%}: step {step}, losses {means}"
            history, reports = [], reports + 1
        if done >= 1:
            return
