"""A multilayer perceptron, trained on cross-entropy by back-propagation.

Each layer computes a = f(a' W + b) from the one before, and the last leaves out f to give the
scores. Back-propagation (Rumelhart, Hinton and Williams 1986) starts from the loss's gradient for
the scores, d, and goes back a layer at a time: the gradient for W is a'^T d, and d becomes
(d W^T) f'. Each step does that for one batch of samples, and moves every weight downhill.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from digitpad.algorithms.contract import Case, Classifier, Labelled
from digitpad.algorithms.network.layers import channel_sums, cross_entropy
from digitpad.algorithms.network.optimisers import Adam
from digitpad.algorithms.network.schedule import LossCurve, batches, rate_share
from digitpad.core.archive import Arrays
from digitpad.core.figures import Evidence, Inside, Layer, Layers
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, share_out, totals
from digitpad.features.contract import Layout, Learnt

_EPOCHS, _FEWEST_STEPS = 10, 120
_LARGEST = 1000  # weight: a run that diverges must still end in numbers
_NARROWEST = 0.1  # of the usual range: a feature that barely varies is stretched no further
_WORTH_SHARING = 6_000_000  # multiplications in a forward pass, from which two cores are quicker
_SHOWN_FILTERS, _DECIDING = 100, 6

Weights = tuple[np.ndarray, np.ndarray]  # a layer's (inputs, units) weights, and (units,) biases


@dataclass(frozen=True, kw_only=True)
class Mlp(Classifier):
    """A layer of hidden units, each of which looks for one pattern in the whole image, and a last
    layer that weighs what they found.

    Back-propagation tells every weight which way to move. With plain descent and a high rate,
    it overshoots and never settles.
    """

    name = "mlp"
    title = "Neural network"
    objective = "Cross-entropy"
    slow = snapshots = True

    hidden: int = setting(128, "Units in each hidden layer.", 1, 2048)
    layers: int = setting(1, "Hidden layers.", 1, 4)
    activation: str = setting(
        "relu", "What a unit does with its sum.", choices=("relu", "sigmoid", "tanh")
    )
    epochs: int | str = setting(
        "auto", "Passes over the data; auto is 10, or more for very few digits.", 1, 1000, ("auto",)
    )
    descent: str = setting(
        "adam",
        "Adam sizes each weight's steps, and slows down at the end; plain descent does neither.",
        choices=("adam", "plain"),
    )
    rate: float = setting(0.02, "The size of the largest steps downhill.", 1e-5, 1000.0)
    batch: int = setting(256, "Digits looked at for each step.", 1, 1024)
    decay: float = setting(0.05, "How hard Adam pulls each weight towards zero.", 0.0, 100.0)
    noise: float = setting(0.0, "Random change to each training digit; 0 is none.", 0.0, 3.0)
    scaling: str = setting(
        "range",
        "Whether training sees each feature centred and divided by its range, or as it is.",
        choices=("range", "none"),
    )

    def working_memory(self, samples: int, layout: Layout) -> int:
        weights = self.hidden * (layout.width + (self.layers - 1) * self.hidden)
        return samples * (4 * layout.width + 16) + 24 * weights

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        report(0)
        inputs = _Inputs(data.x, self.scaling == "range", report)
        layers = [
            (rng.standard_normal((ins, outs), np.float32) / ins**0.5, np.zeros(outs, np.float32))
            for ins, outs in pairwise(
                [inputs.x.shape[1], *[self.hidden] * self.layers, data.classes]
            )
        ]
        parameters = [array for layer in layers for array in layer]
        adam = Adam(parameters, min(self.decay, 0.5 / self.rate))
        size = min(self.batch, len(data.y))
        steps = self.steps(len(data.y), size)
        curve = LossCurve(report, steps, lambda: _stored(layers, inputs))
        halves = 1 + (size * sum(array.size for array in parameters) > _WORTH_SHARING)
        parts = list(zip(blocks(size, -(-size // halves)), rng.spawn(halves), strict=False))

        def learn(task: tuple[np.ndarray, np.random.Generator]) -> list:
            rows, generator = task
            x = inputs.x[rows]
            if self.noise:
                x += self.noise * generator.standard_normal(x.shape, np.float32)
            return self.backpropagate(layers, x, data.y[rows], len(rows) / size)

        for step, chosen in enumerate(batches(len(data.y), size, steps, rng)):
            tasks = [(chosen[part], generator) for part, generator in parts]
            loss, *gradients = totals(learn, tasks, curve.tick)
            if self.descent == "adam":
                adam.step(gradients, self.rate * rate_share(step / steps))
            else:
                for parameter, gradient in zip(parameters, gradients, strict=True):
                    np.clip(parameter - self.rate * gradient, -_LARGEST, _LARGEST, out=parameter)
            curve.add(step, loss)
        return _stored(layers, inputs)

    def forward(self, layers: Sequence[Weights], x: np.ndarray) -> list[np.ndarray]:
        """The input, each hidden layer's output, and the scores."""
        outputs = [x]
        for index, (weights, bias) in enumerate(layers):
            sums = outputs[-1] @ weights
            sums += bias
            outputs.append(self._activated(sums) if index < self.layers else sums)
        return outputs

    def backpropagate(
        self, layers: Sequence[Weights], x: np.ndarray, y: np.ndarray, share: float = 1.0
    ) -> list:
        """`share` of the mean loss, then its gradient for each layer's weights and biases."""
        *inputs, scores = self.forward(layers, x)
        loss, d_sums = cross_entropy(np.asfortranarray(scores), y)
        d_sums *= share
        gradients: list[np.ndarray] = []
        for index in reversed(range(len(layers))):
            gradients[:0] = inputs[index].T @ d_sums, channel_sums(d_sums)
            if index:
                d_sums = d_sums @ layers[index][0].T
                d_sums *= self._slope(inputs[index])
        return [share * loss, *gradients]

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return self.forward(self._layers(learned), x)[-1]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        first, second = learned["weights0"], learned["weights1"]
        sway = np.linalg.norm(first, axis=0) * np.linalg.norm(second, axis=1)
        filters = first[:, np.argsort(-sway)[:_SHOWN_FILTERS]]
        return [Learnt("First-layer filters, strongest first", filters.T, (), signed=True)]

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        layers = self._layers(learned)
        _, *hidden, scores = (out[0] for out in self.forward(layers, case.x[None]))
        answer, rival = case.best(2)
        # How much of the answer's lead passes through each unit of the first hidden layer.
        d_outputs = layers[-1][0][:, answer] - layers[-1][0][:, rival]
        for (weights, _), outputs in zip(layers[-2:0:-1], hidden[:0:-1], strict=True):
            d_outputs = weights @ (d_outputs * self._slope(outputs))
        votes = hidden[0] * d_outputs
        deciding = np.argsort(-np.abs(votes), kind="stable")[:_DECIDING]
        shown = [Layer(f"Hidden {i}", outputs) for i, outputs in enumerate(hidden, 1)]
        patterns = case.draw(learned["weights0"].T, True)
        shown[0] = replace(shown[0], weights=patterns)
        return [
            Layers(
                "Layers",
                case.draw(case.x[None], False)[0],
                [*shown, Layer("Scores", scores, captions=case.names)],
                "Each hidden unit looks for one pattern, and the scores weigh what they found.",
            ),
            Evidence(
                "Deciding units",
                patterns[deciding],
                [f"Unit {unit + 1}" for unit in deciding],
                votes[deciding],
                f"Pull for {case.names[answer]} over {case.names[rival]}",
                "+.1f",
                signed=True,
                note="The patterns that the most influential hidden units look for.",
            ),
        ]

    def _layers(self, learned: Arrays) -> list[Weights]:
        return [(learned[f"weights{i}"], learned[f"bias{i}"]) for i in range(self.layers + 1)]

    def _activated(self, sums: np.ndarray) -> np.ndarray:
        if self.activation == "relu":
            return np.maximum(sums, np.zeros(sums.shape[1], sums.dtype), out=sums)
        if self.activation == "tanh":
            return np.tanh(sums, out=sums)
        return (1 + np.tanh(sums / 2)) / 2  # the sigmoid, in a form that cannot overflow

    def _slope(self, outputs: np.ndarray) -> np.ndarray:
        """The activation's derivative, from its value."""
        if self.activation == "relu":
            return outputs > 0
        return 1 - outputs * outputs if self.activation == "tanh" else outputs * (1 - outputs)

    def steps(self, samples: int, batch: int) -> int:
        if isinstance(self.epochs, int):
            return -(-self.epochs * samples // batch)
        return max(_EPOCHS * samples // batch, _FEWEST_STEPS)


class _Inputs:
    """The features as training sees them: (x - mean) * scale, less any that never vary."""

    def __init__(self, x: np.ndarray, scaled: bool, report: Report) -> None:
        self.x, self.width, self.used = x, x.shape[1], np.arange(x.shape[1])
        self.mean, self.scale = np.zeros(self.width, np.float32), np.ones(self.width, np.float32)
        if not scaled or not (ranges := np.ptp(x, axis=0)).any():
            return
        report(0)
        self.used = np.flatnonzero(ranges)
        self.mean, ranges = channel_sums(x)[self.used] / len(x), ranges[self.used]
        self.scale = 1 / np.maximum(ranges, _NARROWEST * np.median(ranges))
        self.x = np.empty((len(x), len(self.used)), np.float32)

        def fill(rows: slice) -> None:
            np.multiply(x[rows].take(self.used, axis=1) - self.mean, self.scale, out=self.x[rows])

        share_out(fill, blocks(len(x), 256), lambda: report(0))


def _stored(layers: Sequence[Weights], inputs: _Inputs) -> Arrays:
    """The scaling goes into the first layer, so that the network takes the features as they are."""
    learned = {}
    for index, layer in enumerate(layers):
        learned[f"weights{index}"], learned[f"bias{index}"] = layer
    weights = np.zeros((inputs.width, len(layers[0][1])), np.float32)
    weights[inputs.used] = layers[0][0] * inputs.scale[:, None]
    return learned | {
        "weights0": weights,
        "bias0": layers[0][1] - inputs.mean @ weights[inputs.used],
    }
