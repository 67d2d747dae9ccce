"""A multilayer perceptron, trained on cross-entropy by back-propagation.

The first layer's weights are kept within the leading principal components of the features, so
training works on a few dozen numbers for each sample rather than on every pixel.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from digitpad.algorithms.contract import Classifier, Labelled
from digitpad.algorithms.moments import typical
from digitpad.algorithms.network.layers import channel_sums, cross_entropy
from digitpad.algorithms.network.optimisers import Adam, rate_share
from digitpad.core.archive import Arrays
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, share_out
from digitpad.features.contract import Layout, Learnt
from digitpad.features.pca import principal_components

_CURVE_POINTS = 200
_NOISE_ROWS = 4096
_LARGEST = 1000  # weight: a run that diverges must still end in numbers
_SHOWN_FILTERS = 100
_EVENING = 0.3  # the power of its variance that a component is divided by; 0.5 would whiten
_DECAY = 0.05
_EPOCHS, _FEWEST_STEPS = 20, 100
_SPARE_COMPONENTS = 34  # beyond one for each class

Layer = tuple[np.ndarray, np.ndarray]  # (inputs, units) weights, and (units,) biases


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
    slow = True

    hidden: int = setting(160, "Units in each hidden layer.", 1, 2048)
    layers: int = setting(1, "Hidden layers.", 1, 4)
    activation: str = setting(
        "relu", "What a unit does with its sum.", choices=("relu", "sigmoid", "tanh")
    )
    epochs: int | str = setting(
        "auto", "Passes over the data; auto is 20, or more for very few digits.", 1, 1000, ("auto",)
    )
    descent: str = setting(
        "adam",
        "Adam sizes each weight's steps, and slows down at the end; plain descent does neither.",
        choices=("adam", "plain"),
    )
    rate: float = setting(0.02, "The size of the largest steps downhill.", 1e-5, 1000.0)
    batch: int = setting(256, "Digits looked at for each step.", 1, 1024)
    noise: float = setting(0.35, "Random change to each training digit; 0 is none.", 0.0, 3.0)
    components: int | str = setting(
        "auto", "How many principal components the first layer may draw on.", 1, 4096, ("auto",)
    )

    def working_memory(self, samples: int, layout: Layout) -> int:
        inputs = self._inputs(layout.width, classes=10)
        weights = self.hidden * (inputs + (self.layers - 1) * self.hidden)
        return samples * (4 * inputs + 16) + 24 * (weights + layout.width**2)

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        projection, offset = self._projection(data, report)
        parts = blocks(len(data.y), 4096)
        x = np.concatenate(
            share_out(lambda rows: data.x[rows] @ projection + offset, parts, lambda: report(0))
        )
        layers = [
            (rng.standard_normal((ins, outs), np.float32) / ins**0.5, np.zeros(outs, np.float32))
            for ins, outs in pairwise([x.shape[1], *[self.hidden] * self.layers, data.classes])
        ]
        self._train(layers, x, data.y, rng, report)
        learned = {"projection": projection, "offset": offset}
        for index, layer in enumerate(layers):
            learned[f"weights{index}"], learned[f"bias{index}"] = layer
        return learned

    def _train(
        self,
        layers: Sequence[Layer],
        x: np.ndarray,
        y: np.ndarray,
        rng: np.random.Generator,
        report: Report,
    ) -> None:
        n, batches = len(y), -(-len(y) // self.batch)
        parameters = [array for layer in layers for array in layer]
        adam = Adam(parameters, min(_DECAY, 0.5 / self.rate))
        # Drawing fresh noise for every batch would take as long as the rest of the step.
        noise = rng.standard_normal((min(n, _NOISE_ROWS) + self.batch, x.shape[1]), np.float32)
        noise *= self.noise
        epochs, losses = self._epochs(batches), []
        shuffles = (np.array_split(rng.permutation(n), batches) for _ in range(epochs))
        steps = epochs * batches
        for step, rows in enumerate(chain.from_iterable(shuffles)):
            report(step / steps)
            start = rng.integers(len(noise) - len(rows) + 1)
            noisy = x[rows] + noise[start : start + len(rows)]
            loss, gradients = self.backpropagate(layers, noisy, y[rows])
            if self.descent == "adam":
                adam.step(gradients, self.rate * rate_share(step / steps))
            else:
                for parameter, gradient in zip(parameters, gradients, strict=True):
                    np.clip(parameter - self.rate * gradient, -_LARGEST, _LARGEST, out=parameter)
            losses.append(loss)
            if len(losses) >= steps / _CURVE_POINTS or step == steps - 1:
                report((step + 1) / steps, sum(losses) / len(losses))
                losses = []

    def forward(self, layers: Sequence[Layer], x: np.ndarray) -> list[np.ndarray]:
        """The input, each hidden layer's output, and the scores."""
        outputs = [x]
        for index, (weights, bias) in enumerate(layers):
            sums = outputs[-1] @ weights
            sums += bias
            outputs.append(self._activated(sums) if index < self.layers else sums)
        return outputs

    def backpropagate(
        self, layers: Sequence[Layer], x: np.ndarray, y: np.ndarray
    ) -> tuple[float, list[np.ndarray]]:
        """The mean loss, and its gradient for each layer's weights and biases in turn."""
        *inputs, scores = self.forward(layers, x)
        loss, d_sums = cross_entropy(np.asfortranarray(scores), y)
        gradients: list[np.ndarray] = []
        for index in reversed(range(len(layers))):
            gradients[:0] = inputs[index].T @ d_sums, channel_sums(d_sums)
            if index:
                d_sums = d_sums @ layers[index][0].T
                d_sums *= self._slope(inputs[index])
        return loss, gradients

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        layers = [(learned[f"weights{i}"], learned[f"bias{i}"]) for i in range(self.layers + 1)]
        return self.forward(layers, x @ learned["projection"] + learned["offset"])[-1]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        first, second = learned["weights0"], learned["weights1"]
        sway = np.linalg.norm(first, axis=0) * np.linalg.norm(second, axis=1)
        filters = learned["projection"] @ first[:, np.argsort(-sway)[:_SHOWN_FILTERS]]
        return [Learnt("First-layer filters, strongest first", filters.T, (), signed=True)]

    def _inputs(self, width: int, classes: int) -> int:
        wanted = classes + _SPARE_COMPONENTS if self.components == "auto" else self.components
        return min(int(wanted), width)

    def _projection(self, data: Labelled, report: Report) -> Layer:
        """To the leading components, centred, with their variances evened out around 1."""
        count = self._inputs(data.layout.width, data.classes)
        mean, components, variances = principal_components(typical(data.x), count, report)
        scales = (variances + 0.01 * variances.mean() + 1e-8) ** -_EVENING
        scales /= np.sqrt(np.mean(variances * scales**2)) + 1e-3
        projection = np.ascontiguousarray(components.T * scales, np.float32)
        return projection, -mean @ projection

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

    def _epochs(self, batches: int) -> int:
        if isinstance(self.epochs, int):
            return self.epochs
        return max(_EPOCHS, _FEWEST_STEPS // batches)
