"""Diehl and Cook's spiking network, which learns by spike-timing-dependent plasticity.

Pixels fire Poisson spikes at a layer of leaky integrate-and-fire neurons. A neuron that fires
inhibits all the others, strengthens the inputs that fired just before it, and raises its own
threshold. In each step of time, which compiled/spikes.py takes:

    tau dV/dt = (E_rest - V) + g_e (E_exc - V) + g_i (E_inh - V); it fires once V > V_th + theta
    an input fires:   g_e += w,  w -= depression x post1
    a neuron fires:   w += potentiation x pre x post2,  theta += theta_plus,  the others' g_i rise

where pre, post1 and post2 are traces that a spike sets to 1, and that then fade.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import scipy

from digitpad.algorithms.contract import Case, Clusterer, Clustering, Samples
from digitpad.algorithms.moments import typical
from digitpad.core.archive import Arrays
from digitpad.core.figures import Inside, Plot, Race, Series
from digitpad.core.progress import Report, Snapshot
from digitpad.core.settings import setting
from digitpad.core.threads import blocks, share_out
from digitpad.features.contract import Layout, Learnt

if TYPE_CHECKING:
    from digitpad.algorithms.compiled.spikes import Rule

# As published, for MNIST.
FULL_INK_RATE = 255 / 8 * 2 / 1000  # spikes per ms
MNIST_INK, WEIGHT_SUM = 103, 78  # the sums of an average digit's pixels and of a neuron's weights
FIRST_THETA, THETA_PLUS = 20.0, 0.05
THETA_FADING = 500 / 1e7  # in one showing and the pause after it
POTENTIATION, DEPRESSION = 0.01, 0.0001

# Ours: the same learning in far fewer showings.
_SHOWINGS = 50  # of digits, for each neuron
_MOST_EPOCHS = 30
_HEAD_START = 15.0  # of theta: half-way to where it settles
_FIRST_PACE, _LAST_PACE, _FASTEST = 6.0, 0.9, 20.0
_EAGERNESS = 8  # how much faster again than the thresholds the weights grow
# Neurons for which theta fades as published. Fewer would fall silent, and more all answer at once.
_SUITED = 100, 400

_FRAMES = 100
_RACERS = 5
_BLOCK_WORK = 40_000  # digits times neurons: about 20 ms
_GAPS = 1 << 17


@dataclass(frozen=True, kw_only=True)
class Spiking(Clusterer):
    """Simulates nerve cells. Each pixel fires spikes, the darker the faster. The first neuron to
    answer silences the others and grows towards the digit. It never sees a label."""

    name = "spiking"
    title = "Spiking network"
    objective = "Mismatch of a digit and its neuron"
    default_prep = "deskew"
    slow = True

    neurons: int = setting(400, "How many neurons compete for the digits.", 1, 6400)
    epochs: int | str = setting(
        "auto",
        f"How many times each digit is shown; auto shows about {_SHOWINGS} for each neuron.",
        1,
        1000,
        choices=("auto",),
    )
    pace: str = setting(
        "fast",
        "fast learns eagerly at first and then slows down; the published rates need many passes "
        "over tens of thousands of digits.",
        choices=("fast", "published"),
    )

    @property
    def cluster_count(self) -> int:
        return self.neurons

    @property
    def fewest_samples(self) -> int:
        return 1

    def check(self, layout: Layout) -> None:
        layout.require_unsigned(self.name, "its features are rates of spikes")

    def working_memory(self, samples: int, layout: Layout) -> int:
        return 32 * self.neurons * layout.width + 400 * samples

    def fit(self, data: Samples, rng: np.random.Generator, report: Report) -> Clustering:
        from digitpad.algorithms.compiled.spikes import present

        x, sample = data.x, typical(data.x)
        total = max(float(sample.sum(axis=1).mean()), 1e-3)
        # Any grid gets as many input spikes as MNIST, through weights of the same size.
        ink = max(total / max(float(sample.max(axis=1).mean()), 1e-3), 1.0)
        rate = np.float32(FULL_INK_RATE * MNIST_INK / total)
        weights = rng.random((x.shape[1], self.neurons), dtype=np.float32) + np.float32(0.01)
        weights *= WEIGHT_SUM * ink / MNIST_INK / weights.sum(axis=0)
        theta = np.full(self.neurons, FIRST_THETA + _HEAD_START * (self.pace == "fast"))
        learned = {"weights": weights, "theta": theta, "rate": np.array(rate)}

        order = np.concatenate([rng.permutation(len(x)) for _ in range(self._epochs(len(x)))])
        share = len(order) / (len(order) + len(x))  # of the work; the rest is the last pass
        report(0, snapshot=lambda: Snapshot(prototypes=weights.T))
        for stretch in blocks(len(order), max(len(order) // _FRAMES, 20)):
            rule = self._rule(stretch.start, len(order), ink)
            done, mismatches = share * stretch.start / len(order), []
            for block in blocks(len(order[stretch]), self._block):
                report(done)
                digits = x[order[stretch][block]]
                starts = rng.integers(_GAPS, size=len(digits))
                counts, _ = present(digits * rate, _gaps(), starts, weights, theta, rule)
                mismatches.append(_mismatch(digits, weights[:, counts.argmax(axis=1)].T))
            report(done, float(np.mean(mismatches)), lambda: Snapshot(prototypes=weights.T))
        return self._listened(learned, x, lambda done: report(share + (1 - share) * done))

    def _listened(
        self, learned: Arrays, x: np.ndarray, report: Callable[[float], None]
    ) -> Clustering:
        """The last pass, without learning: a sample belongs to the neuron that fires most."""
        done = 0.0

        def answer(block: slice) -> tuple:
            nonlocal done
            counts, done = _answers(learned, x[block])[0], max(done, block.start / len(x))
            return counts.argmax(axis=1), scipy.sparse.csr_array(counts)

        answers = share_out(answer, blocks(len(x), self._block), lambda: report(done))
        winners, responses = zip(*answers, strict=True)
        return Clustering(
            learned, np.concatenate(winners), responses=scipy.sparse.vstack(responses, "csr")
        )

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        """Each neuron's spikes."""
        parts = share_out(lambda block: _answers(learned, x[block])[0], blocks(len(x), self._block))
        return np.concatenate(parts).astype(np.float32)

    def read_out(self, scores: np.ndarray, names: np.ndarray, classes: int) -> np.ndarray:
        """The digit whose neurons fire most on average wins."""
        members = (names[:, None] == np.arange(classes)).astype(np.float32)
        sizes = members.sum(axis=0)
        means = scores @ members / np.maximum(sizes, 1)
        shares = means / np.maximum(means.sum(axis=1, keepdims=True), 1e-9)
        return np.where(sizes > 0, np.log(shares + 0.01), -np.inf)

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return [Learnt("Receptive fields", _fields(learned["weights"]))]

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        """The very showing that gave the answer, run again with the potentials recorded."""
        from digitpad.algorithms.compiled import spikes

        weights, theta = _network(learned)
        strength = np.float32(_answers(learned, case.x[None])[1][0])
        inputs, begins = spikes.poisson_spikes(case.x * learned["rate"] * strength, _gaps(), 0)
        potentials = np.empty((spikes.STEPS, self.neurons), np.float32)
        steps, fired = spikes.simulate(inputs, begins, weights, theta, spikes.Rule(), potentials).T
        times, thresholds = np.arange(spikes.STEPS) * spikes.STEP, spikes.THRESHOLD + theta
        # Those that fired most, then those that came nearest to firing.
        racers = np.lexsort((thresholds - potentials.max(axis=0), -case.scores))[:_RACERS]
        race = Race(
            "Race",
            "Time (ms)",
            "Membrane potential (mV)",
            times,
            potentials[:, racers].T,
            thresholds[racers],
            [times[steps[fired == neuron]] for neuron in racers],
            case.draw(_fields(weights[:, racers]), False),
            [case.names[neuron] for neuron in racers],
            note="A neuron charges as the ink matches its picture. The first to fire pushes all "
            "the others down.",
        )
        names = np.array([case.names[neuron] for neuron in fired], dtype=str)
        by_name = [
            Series(name, fired[names == name], times[steps[names == name]])
            for name, _ in Counter(names.tolist()).most_common()
        ]
        given = Series("Input", inputs, np.repeat(times, np.diff(begins)[:-1]))
        return [
            race,
            Plot("Spikes", "Time (ms)", "Neuron", by_name, joined=False),
            Plot("Input spikes", "Time (ms)", "Input", [given], joined=False),
        ]

    @property
    def _block(self) -> int:
        return _BLOCK_WORK // max(self.neurons, 400)

    def _epochs(self, samples: int) -> int:
        if isinstance(self.epochs, int):
            return self.epochs
        return int(np.clip(round(_SHOWINGS * self.neurons / samples), 1, _MOST_EPOCHS))

    def _rule(self, shown: int, showings: int, ink: float) -> "Rule":
        """Learning starts fast and slows down, and is faster the fewer showings a neuron gets."""
        from digitpad.algorithms.compiled.spikes import TAU_PRE, Rule

        pace = _FIRST_PACE * (_LAST_PACE / _FIRST_PACE) ** (shown / showings)
        pace = min(pace * np.sqrt(_SHOWINGS * self.neurons / showings), _FASTEST)
        eagerness, crowding = _EAGERNESS, np.clip(self.neurons, *_SUITED) / self.neurons
        if self.pace == "published":
            pace = eagerness = crowding = 1
        sparser = ink / MNIST_INK  # fewer inputs each fire faster
        return Rule(
            potentiation=POTENTIATION * eagerness * pace,
            depression=DEPRESSION * sparser,
            tau_pre=TAU_PRE * sparser,
            theta_plus=THETA_PLUS * pace,
            theta_kept=1 - THETA_FADING * pace * crowding,
            weight_sum=WEIGHT_SUM * sparser,
        )


def _answers(learned: Arrays, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Without learning. Every digit gets the same random numbers, so its answer never varies."""
    from digitpad.algorithms.compiled.spikes import Rule, present

    # Compiled code checks no index, and these arrays may have come from a damaged file.
    if learned["weights"].shape != (x.shape[1], *learned["theta"].shape) or learned["rate"].ndim:
        raise ValueError("the weights do not fit the inputs and the neurons")
    starts = np.zeros(len(x), np.int64)
    return present(x * learned["rate"], _gaps(), starts, *_network(learned), Rule())


def _network(learned: Arrays) -> list[np.ndarray]:
    """The weights and theta. The simulation can learn, so numba wants them writable."""
    return [np.require(learned[name], requirements="W") for name in ("weights", "theta")]


@cache
def _gaps() -> np.ndarray:
    # numpy promises never to change RandomState's numbers, so a saved model keeps its answers.
    return np.random.RandomState(0).standard_exponential(_GAPS).astype(np.float32)


def _fields(weights: np.ndarray) -> np.ndarray:
    """A row for each neuron, with its strongest weight as full ink."""
    return (weights / np.maximum(weights.max(axis=0), 1e-9)).T


def _mismatch(digits: np.ndarray, fields: np.ndarray) -> float:
    """The mean of 1 - cosine."""
    lengths = np.sqrt(np.vecdot(digits, digits) * np.vecdot(fields, fields))
    return float(1 - np.mean(np.vecdot(digits, fields) / np.maximum(lengths, 1e-12)))
