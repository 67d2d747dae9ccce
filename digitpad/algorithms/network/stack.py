"""A convolutional network while it trains: its blocks in order, and their gradients."""

from functools import reduce
from typing import NamedTuple, Self

import numpy as np

from digitpad.algorithms.network.blocks import Block
from digitpad.algorithms.network.layers import cross_entropy
from digitpad.core.archive import Arrays
from digitpad.core.threads import Tick, no_tick


class Gradients(NamedTuple):
    loss: float
    kernels: list[np.ndarray]  # of each block
    others: list[np.ndarray]  # of the last layer's weights and bias, then of each block's bias
    statistics: list[np.ndarray]  # with which each block normalised

    @classmethod
    def mean(cls, parts: list[Self]) -> Self:
        losses, *groups = zip(*parts, strict=True)
        kernels, others, statistics = (
            [reduce(np.add, each) / len(parts) for each in zip(*group, strict=True)]
            for group in groups
        )
        return cls(sum(losses) / len(parts), kernels, others, statistics)


class Network:
    """The blocks and the last, linear layer."""

    def __init__(self, blocks: list[Block], classes: int, rng: np.random.Generator) -> None:
        last = blocks[-1].bias
        self.blocks, self.bias = blocks, np.zeros(classes, last.dtype)
        self.weights = rng.normal(0, len(last) ** -0.5, (len(last), classes)).astype(last.dtype)

    def backpropagate(self, images: np.ndarray, y: np.ndarray, tick: Tick = no_tick) -> Gradients:
        out, passes = images[..., None], []
        for block in self.blocks:
            tick()
            passes.append(block.forward(out))
            out = passes[-1].out
        features = out.reshape(len(y), -1)
        loss, d_scores = cross_entropy(features @ self.weights + self.bias, y)
        d_out, d_kernels, d_biases = (d_scores @ self.weights.T).reshape(out.shape), [], []
        for block, seen in zip(self.blocks[::-1], passes[::-1], strict=True):
            tick()
            d_out, d_kernel, d_bias = block.backward(seen, d_out)
            d_kernels.append(d_kernel)
            d_biases.append(d_bias)
        others = [features.T @ d_scores, d_scores.sum(axis=0), *d_biases[::-1]]
        return Gradients(loss, d_kernels[::-1], others, [seen.statistics for seen in passes])

    def remember(self, statistics: list[np.ndarray]) -> None:
        for block, own in zip(self.blocks, statistics, strict=True):
            block.remember(own)

    def learned(self) -> Arrays:
        arrays = {"pools": np.array([block.pool for block in self.blocks])}
        for index, block in enumerate(self.blocks):
            arrays[f"kernel{index}"], arrays[f"bias{index}"] = block.folded()
        return {**arrays, "weights": self.weights, "bias": self.bias}
