"""The spiking network in Brian2, compiled to C++, from the published equations.

python brian_network.py IN.npz OUT.npz

It needs only Brian2, so that it can run in an environment of its own. IN holds `weights`, `theta`
and either `rates` (digits, inputs) per ms, to be timed, or fixed spikes as `steps` and `inputs`,
to be recorded. Normalising and showing a digit again are left out, which favours Brian2.
"""

import sys
import tempfile

import brian2 as b
import numpy as np
from brian2 import ms

SHOWN = 350 * ms
CONDUCTANCES = """
dge/dt = -ge / (1*ms) : 1
dgi/dt = -gi / (2*ms) : 1
"""
# A trace for each neuron, faded by hand, is several times as fast as a trace in each synapse.
EXCITATORY = """
dv/dt = (-65 - v + ge * (0 - v) + gi * (-100 - v)) / (100*ms) : 1 (unless refractory)
theta : 1
post1 : 1
post2 : 1
fired : second
"""
INHIBITORY = "dv/dt = (-60 - v + ge * (0 - v) + gi * (-85 - v)) / (10*ms) : 1 (unless refractory)"


def network(given):
    sources, neurons = given["weights"].shape
    if "rates" in given:
        names = {"rates": b.TimedArray(given["rates"] / ms, dt=SHOWN)}
        firing = "rand() < rates(t, i) * dt"
    else:
        table = np.zeros((700, sources))
        table[given["steps"], given["inputs"]] = 1
        names, firing = {"table": b.TimedArray(table, dt=0.5 * ms)}, "table(t, i) > 0"
    inputs = b.NeuronGroup(
        sources, "fired : second", threshold=firing, reset="fired = t", namespace=names
    )
    inputs.resetter["spike"].when = "after_thresholds"  # before the synapses read it
    inputs.run_regularly("fired = -1000*second", dt=SHOWN)

    excitatory = b.NeuronGroup(
        neurons,
        EXCITATORY + CONDUCTANCES,
        threshold="v > -52 + theta - 20 and t - fired > 49.9*ms",
        reset="v = -65; theta += 0.05; post1 = 1; post2 = 1; fired = t",
        refractory=5 * ms,
        method="euler",
    )
    excitatory.theta = given["theta"]
    excitatory.run_regularly("post1 *= exp(-dt / (20*ms)); post2 *= exp(-dt / (40*ms))")
    excitatory.run_regularly(
        "v = -65; ge = 0; gi = 0; post1 = 0; post2 = 0; fired = -1000*second", dt=SHOWN
    )
    inhibitory = b.NeuronGroup(
        neurons,
        INHIBITORY + CONDUCTANCES,
        threshold="v > -40",
        reset="v = -45",
        refractory=2 * ms,
        method="euler",
    )
    inhibitory.run_regularly("v = -60; ge = 0", dt=SHOWN)

    plastic = b.Synapses(
        inputs,
        excitatory,
        "w : 1",
        on_pre="ge_post += w; w = clip(w - 0.0001 * post1_post, 0, 1)",
        on_post="w = clip(w + 0.01 * exp((fired_pre - t) / (20*ms)) * post2_post, 0, 1)",
    )
    plastic.connect()
    plastic.w = given["weights"].ravel()
    to_partner = b.Synapses(excitatory, inhibitory, on_pre="ge_post += 10.4")
    to_partner.connect(j="i")
    to_others = b.Synapses(inhibitory, excitatory, on_pre="gi_post += 17")
    to_others.connect("i != j")
    parts = inputs, excitatory, inhibitory, plastic, to_partner, to_others
    return b.Network(*parts), excitatory, plastic


def main(source, target):
    given = dict(np.load(source))
    with tempfile.TemporaryDirectory() as folder:
        b.set_device("cpp_standalone", directory=folder)
        b.prefs.devices.cpp_standalone.extra_make_args_unix = ["-j2"]
        b.defaultclock.dt = 0.5 * ms
        whole, excitatory, plastic = network(given)
        spikes = b.SpikeMonitor(excitatory)
        potentials = b.StateMonitor(excitatory, "v", record="rates" not in given, when="end")
        whole.add(spikes, potentials)
        whole.run(SHOWN * len(given.get("rates", [0])))
        results = {
            "seconds": b.device._last_run_time,  # of the simulation alone
            "spikes": np.column_stack([np.rint(spikes.t / (0.5 * ms)), spikes.i]).astype(int),
        }
        if "rates" not in given:
            results |= {
                "potentials": potentials.v.T.astype(np.float32),
                "weights_after": plastic.w[:].reshape(given["weights"].shape),
                "theta_after": excitatory.theta[:],
            }
        np.savez_compressed(target, version=b.__version__, **results)


if __name__ == "__main__":
    main(*sys.argv[1:])
