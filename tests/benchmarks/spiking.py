"""Time the spiking network beside compiled Brian2, and check that the two agree.

python -m tests.benchmarks.spiking [--brian-python PYTHON] [--neurons N] [--digits N] [--record]

Brian2 2.9 needs a C++ compiler and numpy below 2.3, so it may want an environment of its own.
--record renews the copy of Brian2's results that the tests compare with.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import digitpad
from digitpad.algorithms.compiled import spikes
from tests.algorithms.fixed_spikes import PUBLISHED, RECORDING, fixed_input, simulated


def brian(python, **given):
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.npz"), Path(folder, "out.npz")
        np.savez(source, **given)
        script = Path(__file__).with_name("brian_network.py")
        # Isolated, or the modules beside the script would hide others of the same name.
        subprocess.run([python, "-I", script, source, target], check=True)
        with np.load(target) as results:
            return dict(results)


def agreement(python, record):
    given = fixed_input()
    ours, theirs = simulated(given), brian(python, **given)
    same = np.array_equal(ours["spikes"], theirs["spikes"])
    print(f"Brian2 {theirs['version']}, on a fixed input:")
    print(f"  {len(ours['spikes'])} spikes, {'the same' if same else 'NOT the same'}")
    for name in ("potentials", "weights_after", "theta_after"):
        print(f"  {name}: at most {np.abs(ours[name] - theirs[name]).max():.1e} apart")
    print(
        f"  weights changed by up to {np.abs(ours['weights_after'] - given['weights']).max():.1e}"
    )
    if record:
        del theirs["seconds"]
        np.savez_compressed(RECORDING, **given, **theirs)


def speed(python, neurons, digits):
    data = digitpad.load_dataset("mnist")
    model = digitpad.train(
        "spiking", data.limited(10 * neurons), neurons=neurons, epochs=1, calibrate=False
    )
    weights, theta = model.learned["weights"], model.learned["theta"]
    rates = model.preparation.apply(data.images[-digits:]) * model.learned["rate"]
    theirs = brian(python, weights=weights, theta=theta, rates=rates)
    rng, rule = np.random.default_rng(0), PUBLISHED._replace(weight_sum=78.0)
    gaps = rng.standard_exponential(1 << 17, dtype=np.float32)
    start = time.process_time()  # as Brian2 does, on one thread
    counts, _ = spikes.present(
        rates, gaps, rng.integers(len(gaps), size=digits), weights, theta, rule
    )
    seconds = time.process_time() - start
    print(f"Learning {digits} digits with {neurons} neurons, for each digit:")
    for name, taken, fired in [
        ("digitpad", seconds, counts.sum()),
        ("Brian2", theirs["seconds"], len(theirs["spikes"])),
    ]:
        print(f"  {name}: {1000 * taken / digits:.2f} ms, {fired / digits:.1f} spikes")
    print(f"  {theirs['seconds'] / seconds:.0f}× as fast")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--brian-python", default=sys.executable)
    parser.add_argument("--neurons", type=int, default=400)
    parser.add_argument("--digits", type=int, default=300)
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    agreement(options.brian_python, options.record)
    speed(options.brian_python, options.neurons, options.digits)


if __name__ == "__main__":
    main()
