"""A convolutional network, trained on cross-entropy by back-propagation.

Three stages of convolutions, each stage pooled once, lead to a dense layer and to the scores. Every
hidden layer is relu(batch_norm(max_pool(convolve(x))) + bias). Each step distorts a batch,
back-propagates its loss, and moves the kernels by Muon and all else by Adam. Once trained, each
batch normalisation is folded into its layer's kernel and bias, which leaves `forward` below.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from digitpad.algorithms.contract import Case, Classifier, Labelled
from digitpad.algorithms.network.augmentation import distorted
from digitpad.algorithms.network.blocks import Block, as_input
from digitpad.algorithms.network.layers import Pool, convolve, max_pool, relu
from digitpad.algorithms.network.optimisers import Adam, Muon
from digitpad.algorithms.network.schedule import LossCurve, batches, rate_share
from digitpad.algorithms.network.stack import Gradients, Network
from digitpad.core.archive import Arrays
from digitpad.core.figures import Inside, Layer, Layers, ReceptiveField
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, share_out
from digitpad.features.contract import Layout, Learnt

_PLAIN_SHARE = 0.25  # of each batch is left undistorted, as the digits to be read will be
_OUTPUT_RATE = 0.2  # Adam's rate, for the biases and the last layer, as a share of Muon's
_SCORED_PIXELS = 1 << 14  # at a time, so that the layers' outputs stay in the cache


@dataclass(frozen=True, kw_only=True)
class Cnn(Classifier):
    """Slides small filters over the image, then filters over what those found, and so on.

    A stroke is recognised wherever it lies. Each digit is shown a little differently every time,
    so the network learns shapes rather than pixels. The built-in model is one of these.
    """

    name = "cnn"
    title = "Convolutional network"
    objective = "Cross-entropy"
    slow = snapshots = True

    epochs: int | str = setting(
        "auto", "Passes over the data; auto makes more for less data.", 1, 1000, ("auto",)
    )
    filters: int = setting(16, "Filters in the first stage; each later one doubles them.", 1, 64)
    depth: int = setting(1, "Convolutions in each of the second and third stages.", 1, 3)
    hidden: int = setting(64, "Units in the dense layer before the scores.", 2, 512)
    distortion: float = setting(1.0, "How far training digits are warped; 0 is never.", 0.0, 3.0)
    rate: float = setting(0.05, "The size of the largest steps downhill.", 1e-4, 1.0)
    batch: int = setting(128, "Digits looked at for each step.", 8, 512)
    ghost_batch: int = setting(
        64, "The most digits of a batch that are normalised together, on one core.", 8, 512
    )

    def check(self, layout: Layout) -> None:
        layout.grid(self.name)

    def working_memory(self, samples: int, layout: Layout) -> int:
        return 16 * samples + 40 * self.batch * self.filters * self.depth * layout.width

    def fit(self, data: Labelled, rng: np.random.Generator, report: Report) -> Arrays:
        report(0)
        layers = self.blocks(data.layout.grid(self.name), rng)
        return self.descend(Network(layers, data.classes, rng), data, rng, report)

    def descend(
        self, network: Network, data: Labelled, rng: np.random.Generator, report: Report
    ) -> Arrays:
        """Train a network, new or not."""
        shape, n = data.layout.grid(self.name), len(data.y)
        sample = data.x[:: max(1, n // 500)]
        binary = bool(((sample == 0) | (sample == 1)).all())
        muon = Muon([block.kernel for block in network.blocks])
        adam = Adam([network.weights, network.bias, *(block.bias for block in network.blocks)])
        size = min(self.batch, n)
        steps = -(-self.passes(n) * n // size)
        curve = LossCurve(report, steps, lambda: {"shape": np.array(shape), **network.learned()})
        parts = blocks(size, self.ghost_batch)
        generators = rng.spawn(len(parts))

        def learn(task: tuple[np.ndarray, np.random.Generator]) -> Gradients:
            rows, generator = task
            images = data.x[rows].reshape(len(rows), *shape)
            if self.distortion:
                varied = slice(int(_PLAIN_SHARE * len(rows)), None)
                images[varied] = distorted(images[varied], self.distortion, binary, generator)
            return network.backpropagate(images, data.y[rows], curve.tick)

        for step, chosen in enumerate(batches(n, size, steps, rng)):
            tasks = [(chosen[part], each) for part, each in zip(parts, generators, strict=True)]
            gradients = Gradients.mean(share_out(learn, tasks, curve.tick))
            rate = self.rate * rate_share(step / steps)
            muon.step(gradients.kernels, rate)
            adam.step(gradients.others, _OUTPUT_RATE * rate)
            network.remember(gradients.statistics)
            curve.add(step, gradients.loss)
        return {"shape": np.array(shape), **network.learned()}

    def blocks(self, shape: tuple[int, int], rng: np.random.Generator) -> list[Block]:
        """The untrained layers for images of this shape."""
        down, across = (_pooling(side) for side in shape)
        plan: list[tuple[int, int, Pool]] = [(5, self.filters, (down[0], across[0]))]
        for stage in (1, 2):
            plan += [(3, self.filters << stage, (1, 1))] * (self.depth - 1)
            plan += [(3, self.filters << stage, (down[stage], across[stage]))]
        made: list[Block] = []
        (rows, columns), channels = shape, 1
        for side, filters, pool in [*plan, (1, self.hidden, (1, 1))]:
            inputs = channels if side > 1 else rows * columns * channels
            kernel = rng.standard_normal((side, side, inputs, filters), dtype=np.float32)
            made.append(Block(kernel / (side * inputs**0.5), pool, first=not made))
            rows, columns, channels = rows // pool[0], columns // pool[1], filters
        return made

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return self.features(learned, x) @ learned["weights"] + learned["bias"]

    def embedding(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        """The last convolutions: they see strokes and their places, but not yet ten digits."""
        return self.features(learned, x, before=1)

    def features(self, learned: Arrays, x: np.ndarray, before: int = 0) -> np.ndarray:
        """(n, units) outputs of the last hidden layer, or of the one so many layers before it."""
        images, last = x.reshape(len(x), *learned["shape"]), len(learned["pools"]) - before - 1
        parts = (images[rows] for rows in blocks(len(x), _SCORED_PIXELS // x.shape[1]))
        outputs = np.concatenate(
            [next(islice(forward(learned, part), last, None)) for part in parts]
        )
        return outputs.reshape(len(x), np.prod(outputs.shape[1:]))

    def pictures(self, learned: Arrays) -> list[Learnt]:
        filters = learned["kernel0"][:, :, 0].transpose(2, 0, 1)
        return [Learnt("First-layer filters", filters, captions=(), signed=True)]

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        image, layers = case.x.reshape(learned["shape"]), []
        size, stride, start = np.ones(2, int), np.ones(2, int), np.zeros(2, int)
        for index, out in enumerate(forward(learned, image[None])):
            side, pool = len(learned[f"kernel{index}"]), learned["pools"][index]
            if side == 1:
                layers.append(Layer("Dense", out.ravel()))
                continue
            # A filter reaches side // 2 units each way, and pooling then joins neighbours.
            size, start = size + (side + pool - 2) * stride, start - side // 2 * stride
            stride = stride * pool
            field = ReceptiveField(*(tuple(each.tolist()) for each in (size, stride, start)))
            layers.append(Layer(f"Conv {index + 1}", out[0].transpose(2, 0, 1), field))
        note = "Each map shows where one filter found its pattern. Later ones see more of the ink."
        scores = Layer("Scores", case.scores, captions=case.names)
        return [Layers("Layers", image, [*layers, scores], note)]

    def passes(self, samples: int) -> int:
        if isinstance(self.epochs, int):
            return self.epochs
        return int(np.clip(round(800 / samples**0.5), 1, 100))  # 21 for 1,500; 3 for 60,000


def forward(learned: Arrays, images: np.ndarray) -> Iterator[np.ndarray]:
    """Each hidden layer's (n, rows, columns, filters) output, in a trained network."""
    out = images[..., None]
    for index, pool in enumerate(learned["pools"].tolist()):
        kernel, bias = learned[f"kernel{index}"], learned[f"bias{index}"]
        out = relu(max_pool(convolve(as_input(out, kernel), kernel), tuple(pool)) + bias)
        yield out


def _pooling(side: int) -> tuple[int, int, int]:
    """What each stage divides a side by, so that two or three pixels of it are left."""
    halvings = max(side.bit_length() - 2, 0)
    return 1 << max(halvings - 2, 0), 1 + (halvings >= 2), 1 + (halvings >= 1)
