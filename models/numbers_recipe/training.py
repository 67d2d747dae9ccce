"""Fitting a network for a given time, while other processes make its samples."""

import multiprocessing
import time
import traceback
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from multiprocessing.queues import Queue
from random import Random

import cv2
import numpy as np
import torch

from models.numbers_recipe.networks import Batch, Network, finder_losses, reader_losses
from models.numbers_recipe.samples import PAGE_SHAPES, Glyphs, Sample, page_sample, strip_sample

_CHUNK = 32  # samples that a worker hands over at once
_KEPT = 1280 * _CHUNK  # samples of each shape
_SHOWINGS = 2.5  # of each sample on a CPU, where making one costs about as much as learning it
_BATCH = {"cuda": {"reader": 512, "finder": 96}, "cpu": {"reader": 24, "finder": 8}}
_WARM_UP = 100  # steps
_REPORTS = 12


class Recent:
    """The latest samples of one shape. They are made more slowly than a GPU learns from them."""

    def __init__(self, first: Sample, device: str) -> None:
        self.added, self.device = 0, device
        self.arrays = {
            name: torch.from_numpy(array).new_empty((_KEPT, *array.shape[1:]), device=device)
            for name, array in first.items()
        }

    def add(self, chunk: Sample) -> None:
        start = self.added % _KEPT
        for name, array in chunk.items():
            self.arrays[name][start : start + _CHUNK] = torch.from_numpy(array)
        self.added += _CHUNK

    def batch(self, size: int) -> Batch:
        """From the newer half, or the first samples would be shown far more than the last."""
        ages = torch.randint(min(self.added // 2 + 16, _KEPT), (size,), device=self.device)
        chosen = (self.added - 1 - ages) % _KEPT
        return {name: array[chosen] for name, array in self.arrays.items()}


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
                kernel.mul_(1 - 0.1 * group["lr"])
                kernel.sub_(x.view(kernel.shape), alpha=0.2 * group["lr"] * max(x.shape) ** 0.5)


def _make_samples(name: str, glyphs: Glyphs, seed: str, queue: Queue) -> None:
    cv2.setNumThreads(0)
    random, waiting = Random(seed), defaultdict(list)
    while True:
        try:
            if name == "reader":
                sample = strip_sample(glyphs, random)
            else:
                sample = page_sample(glyphs, random.choice(PAGE_SHAPES), random)
        except Exception:  # one freak scene in millions must not leave the fit waiting for ever
            traceback.print_exc(-1)
            continue
        alike = waiting[sample["x"].shape]
        alike.append(sample)
        if len(alike) == _CHUNK:
            queue.put({key: np.stack([each[key] for each in alike]) for key in sample})
            alike.clear()


def _batches(queue: Queue, size: int, device: str) -> Iterator[tuple[Batch, int]]:
    """Batches, and how many samples have been made."""
    recent: dict[tuple[int, ...], Recent] = {}
    random, made = Random(0), 0
    for step in count():
        needed = size * (20 + (step / _SHOWINGS if device == "cpu" else 0))
        while made < needed or (device == "cuda" and not queue.empty()):
            chunk = queue.get()
            shape, made = chunk["x"].shape, made + _CHUNK
            if shape not in recent:
                recent[shape] = Recent(chunk, device)
            recent[shape].add(chunk)
        kinds = list(recent.values())
        yield random.choices(kinds, [kind.added for kind in kinds])[0].batch(size), made


def fit(
    name: str,
    network: Network,
    glyphs: Glyphs,
    minutes: float,
    workers: int,
    rate: float,
    seed: int,
) -> Iterator[str]:
    """Yields news now and then, and at the end."""
    queue = multiprocessing.Queue(8 * workers)
    for worker in range(workers):
        job = name, glyphs, f"{name} {seed} {worker}", queue
        multiprocessing.Process(target=_make_samples, args=job, daemon=True).start()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high" if device == "cuda" else "highest")
    torch.set_flush_denormal(True)
    network.to(device, memory_format=torch.channels_last).train()
    kernels = [layer[0].weight for key, layer in network.layers.items() if key != "out"]
    others = [p for p in network.parameters() if all(p is not kernel for kernel in kernels)]
    optimisers = Muon(kernels, {}), torch.optim.Adam(others, betas=(0.9, 0.98))
    losses_of = reader_losses if name == "reader" else finder_losses
    clock = time.monotonic if device == "cuda" else time.process_time  # whatever else is running
    start, history, reports = clock(), [], 0
    for step, (batch, made) in enumerate(_batches(queue, _BATCH[device][name], device), 1):
        done = (clock() - start) / (60 * minutes)
        # Batches of one shape have statistics of their own: end on those that reading will use.
        network.train(done < 0.4)
        losses = losses_of(network, batch)
        network.zero_grad()
        losses.sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        for optimiser in optimisers:
            share = min(1, step / _WARM_UP) * max(0, min(1, 1.3 * (1 - done)))
            optimiser.param_groups[0]["lr"] = rate * share
            optimiser.step()
        history.append(losses.detach())
        if int(done * _REPORTS) > reports or done >= 1:
            means = torch.stack(history).mean(0).numpy(force=True).round(3)
            yield f"{done:.0%}: step {step}, {made} samples, losses {means}"
            history, reports = [], reports + 1
        if done >= 1:
            return
