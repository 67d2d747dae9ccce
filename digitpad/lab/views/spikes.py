"""The spikes with which a spiking network answers one digit."""

import numpy as np

from digitpad.algorithms.spiking import Spiking
from digitpad.core.figures import Plot, Series
from digitpad.lab.views.outcome import cluster_name
from digitpad.model.model import Model

_TIME = "Time (ms)"


def spike_raster(model: Model, grid: np.ndarray) -> Plot | None:
    """The neurons' spikes, a series for each digit that they are named for, the busiest first.

    None unless the model is a spiking network. `grid` is already framed for the model.
    """
    if (rasters := _rasters(model, grid)) is None:
        return None
    times, neurons = rasters[1].T
    names = np.array([cluster_name(model, int(neuron)) for neuron in neurons], dtype=str)
    found, counts = np.unique(names, return_counts=True)
    series = [
        Series(str(name), neurons[names == name], times[names == name])
        for name in found[np.argsort(-counts, kind="stable")]
    ]
    return Plot("Spikes", _TIME, "Neuron", series, joined=False)


def input_raster(model: Model, grid: np.ndarray) -> Plot | None:
    """The spikes that the pixels fire, in the same showing as `spike_raster`."""
    if (rasters := _rasters(model, grid)) is None:
        return None
    times, inputs = rasters[0].T
    return Plot("Input spikes", _TIME, "Input", [Series("Input", inputs, times)], joined=False)


def _rasters(model: Model, grid: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    if not isinstance(model.algorithm, Spiking):
        return None
    x = model.preparation.apply(np.asarray(grid, dtype=np.float32)[None])
    return model.algorithm.raster(model.learned, x[0])
