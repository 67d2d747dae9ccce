"""The sparse autoencoder of Ng's notes, as Jiang, Pham and Xu use it (section 2.2.2).

With h = sigmoid(W1 x + b1) and y = sigmoid(W2 h + b2), L-BFGS minimises

    mean |y - x|^2 / 2 + decay (|W1|^2 + |W2|^2) / 2 + sparsity sum_j KL(target || mean h_j).

Both layers are given centred inputs. That only changes what the biases mean, and saves many steps.
"""

from dataclasses import dataclass

import numpy as np

from digitpad.core.archive import Arrays
from digitpad.core.lbfgs import Precondition, minimise
from digitpad.core.progress import Report
from digitpad.core.settings import setting
from digitpad.core.threads import Tick, blocks, no_tick, share_out, totals
from digitpad.features.contract import Layout, Learnt, Step, at_most
from digitpad.features.pca import principal_components

TARGET, DECAY, SPARSITY = 0.1, 3e-3, 3.0

_ITERATIONS = 400
_BLOCK_WORK = 250_000_000  # multiplications in one layer
_STIFF_DIRECTIONS = 50


@dataclass(frozen=True, kw_only=True)
class Autoencoder(Step):
    """Trains a small network to redraw each digit through hidden units that are mostly silent, and
    keeps those units' activity."""

    name = "autoencoder"
    hidden: int = setting(600, "How many hidden units there are.", 1, 2000)
    samples: int | str = setting(
        5000, "The most digits, drawn at random, that it learns from.", 2, 10_000_000, ("all",)
    )
    tolerance: float = setting(
        3e-3, "Stop once three steps gain less than this share of the objective.", 0.0, 0.1
    )

    def output(self, given: Layout) -> Layout:
        given.require_unsigned(self.name, "it redraws values from 0 to 1")
        return Layout(self.hidden, made_by=self.name)

    def working_memory(self, samples: int, given: Layout) -> int:
        """L-BFGS remembers many copies of both layers."""
        used = samples if isinstance(self.samples, str) else min(samples, self.samples)
        return 4 * given.width * (60 * self.hidden + 2 * used) + 4 * used * self.hidden

    def fit(self, x: np.ndarray, given: Layout, rng: np.random.Generator, report: Report) -> Arrays:
        x, reached = at_most(self.samples, x, rng), [0.0]

        def advance(done: float, objective: object = None, snapshot: object = None) -> None:
            reached[0] = done
            report(done)

        objective = Objective(x, self.hidden, lambda: report(reached[0]))
        start, precondition = objective.start(rng), objective.preconditioner()
        point = minimise(objective, start, advance, _ITERATIONS, self.tolerance, precondition)
        encoder, hidden_bias, decoder, output_bias = objective.layers(point)
        return {
            "encoder": encoder,
            "hidden_bias": hidden_bias - encoder @ objective.mean,
            "decoder": decoder,
            "output_bias": output_bias - TARGET * decoder.sum(axis=0),
        }

    def apply(self, learned: Arrays, x: np.ndarray, given: Layout) -> np.ndarray:
        return _layer(x, learned["encoder"].T, learned["hidden_bias"])

    def restore(self, learned: Arrays, rows: np.ndarray, given: Layout, signed: bool) -> np.ndarray:
        if signed:
            return rows @ learned["decoder"]
        return _layer(rows, learned["decoder"], learned["output_bias"])

    def pictures(self, learned: Arrays) -> list[Learnt]:
        filters = learned["encoder"]
        order = np.argsort(-np.vecdot(filters, filters))[:100]
        captions = tuple(f"unit {unit + 1}" for unit in order)
        return [
            Learnt("The autoencoder's strongest filters", filters[order], captions, signed=True)
        ]


class Objective:
    """The loss and its gradient, as a function of all the parameters in one vector."""

    def __init__(self, x: np.ndarray, hidden: int, tick: Tick = no_tick) -> None:
        self.mean = x.mean(axis=0)
        self._x, self._centred, self._hidden, self._tick = x, x - self.mean, hidden, tick
        self._blocks = blocks(len(x), min(512, max(128, _BLOCK_WORK // (hidden * x.shape[1]))))

    def layers(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Views of W1, b1, W2 and b2. Both matrices have a row for each hidden unit."""
        width = len(self.mean)
        weights, biases = np.split(point, [2 * self._hidden * width])
        encoder, decoder = weights.reshape(2, self._hidden, width)
        return encoder, biases[: self._hidden], decoder, biases[self._hidden :]

    def start(self, rng: np.random.Generator) -> np.ndarray:
        """Ng's random weights, with biases that meet the target and draw the mean digit."""
        width = len(self.mean)
        weights = rng.uniform(-1, 1, 2 * self._hidden * width) * np.sqrt(6 / (self._hidden + width))
        outputs = np.concatenate([np.full(self._hidden, TARGET), self.mean.clip(0.01, 0.99)])
        return np.concatenate([weights, np.log(outputs / (1 - outputs))], dtype=self._x.dtype)

    def preconditioner(self) -> Precondition:
        """Divides a gradient by a rough curvature, which saves over half of the steps.

        A weight's is the decay, plus, in the encoder, a share of the variance along each of the
        samples' principal components. The shares are those that suited 1,000 MNIST training digits.
        """
        _, stiff, variances = principal_components(self._x, min(_STIFF_DIRECTIONS, len(self.mean)))
        softened = stiff * (variances / (variances + DECAY / 0.02))[:, None]
        output_curvature = 0.1 * self._x.var(axis=0) + 1e-3

        def precondition(gradient: np.ndarray) -> np.ndarray:
            encoder, hidden_bias, _, output_bias = self.layers(step := gradient.copy())
            encoder -= (encoder @ stiff.T) @ softened
            hidden_bias *= DECAY / (SPARSITY * TARGET)
            output_bias *= DECAY / output_curvature
            return step

        return precondition

    def __call__(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        x, n = self._x, len(self._x)
        encoder, hidden_bias, decoder, output_bias = self.layers(point)

        def encode(block: slice) -> np.ndarray:
            return _layer(self._centred[block], encoder.T, hidden_bias)

        codes = share_out(encode, self._blocks, self._tick)
        active = np.clip(sum(h.sum(axis=0) for h in codes) / n, 1e-6, 1 - 1e-6)
        on, off = TARGET / active, (1 - TARGET) / (1 - active)
        divergence = np.sum(TARGET * np.log(on) + (1 - TARGET) * np.log(off))

        def backpropagate(task: tuple[slice, np.ndarray]) -> tuple[float, np.ndarray]:
            block, h = task
            centred = h - TARGET
            y = _layer(centred, decoder, output_bias)
            output_error = y - x[block]
            squares = float(np.vdot(output_error, output_error))
            output_error *= y
            output_error *= np.subtract(1, y, out=y)
            hidden_error = output_error @ decoder.T
            hidden_error += SPARSITY * (off - on)
            hidden_error *= h
            hidden_error *= np.subtract(1, h, out=h)
            gradient = np.empty_like(point)
            of_encoder, of_hidden_bias, of_decoder, of_output_bias = self.layers(gradient)
            np.matmul(hidden_error.T, self._centred[block], out=of_encoder)
            np.matmul(centred.T, output_error, out=of_decoder)
            of_hidden_bias[:], of_output_bias[:] = (
                hidden_error.sum(axis=0),
                output_error.sum(axis=0),
            )
            return squares, gradient

        tasks = list(zip(self._blocks, codes, strict=True))
        squares, gradient = totals(backpropagate, tasks, self._tick)
        gradient, weights = gradient / n, point[: 2 * encoder.size]
        gradient[: len(weights)] += DECAY * weights
        loss = squares / (2 * n) + DECAY * (weights @ weights) / 2 + SPARSITY * divergence
        return float(loss), gradient


def _layer(x: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """sigmoid(x @ weights + bias), in place, and several times as fast as scipy's expit."""
    z = x @ weights
    np.subtract(-bias, z, out=z)
    np.exp(np.minimum(z, 50, out=z), out=z)
    z += 1
    return np.reciprocal(z, out=z)
