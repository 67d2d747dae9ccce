"""A small network with a fixed input, on which the simulation is compared with Brian2."""

from pathlib import Path

import numpy as np

from digitpad.algorithms.compiled import spikes

RECORDING = Path(__file__).parent / "fixtures" / "brian2.npz"
PUBLISHED = spikes.Rule(potentiation=0.01, depression=0.0001, theta_plus=0.05)


def fixed_input():
    rng = np.random.default_rng(0)
    steps, inputs = np.nonzero(rng.random((spikes.STEPS, 40)) < rng.uniform(0, 0.06, 40))
    weights = rng.random((40, 6), dtype=np.float32)
    return {"steps": steps, "inputs": inputs, "weights": weights, "theta": rng.uniform(20, 24, 6)}


def simulated(given, rule=PUBLISHED):
    weights, theta = given["weights"].copy(), given["theta"].copy()
    inputs = given["inputs"].astype(np.int32)
    begins = np.searchsorted(given["steps"], np.arange(spikes.STEPS + 2)).astype(np.int32)
    potentials = np.empty((spikes.STEPS, len(theta)), np.float32)
    fired = spikes.simulate(inputs, begins, weights, theta, rule, potentials)
    return {
        "spikes": fired,
        "potentials": potentials,
        "weights_after": weights,
        "theta_after": theta,
    }
