"""Time every algorithm and step beside its peers, in one run.

python -m tests.benchmarks.speed [ROW...] [--data semeion mnist usps] [--limit N] [--seeds S]
python -m tests.benchmarks.speed [ROW...] --scaling
"""

import argparse
import sys
import time
import tracemalloc
import warnings
from contextlib import contextmanager
from dataclasses import dataclass, replace
from statistics import geometric_mean, mean, median
from threading import Event, Thread

import numpy as np
import psutil

import digitpad
from tests.benchmarks import reading, spiking
from tests.benchmarks.peers import RACES
from tests.reference import reference

HEADINGS = [
    "Row",
    "Peer",
    "Ours (s)",
    "Peer's (s)",
    "Fit",
    "Predict",
    "Measure",
    "Ours",
    "Peer's",
    "MB, ours / peer's",
]


@dataclass
class Timing:
    fit: float
    predict: float | None
    quality: float
    megabytes: float


def load(name):
    if name == "semeion":
        return digitpad.load_dataset(reference("semeion.data"))
    if name == "usps":
        train, test = (
            digitpad.load_dataset(reference(f"usps/zip.{part}.gz")) for part in ("train", "test")
        )
        return replace(train, test=test)
    return digitpad.load_dataset(name)


@contextmanager
def memory_watch():
    """A list that fills with the growth of this process, in bytes."""
    process, done = psutil.Process(), Event()
    before, growth = process.memory_info().rss, [0]

    def sample():
        while not done.wait(0.02):
            growth.append(process.memory_info().rss - before)

    thread = Thread(target=sample)
    thread.start()
    yield growth
    done.set()
    thread.join()


def timed(clock, function, *arguments):
    started = clock()
    result = function(*arguments)
    return clock() - started, result


def measure(side, race, data, seeds, clock):
    warm_up = data.limited(300)
    if predict := side(warm_up, 0).predict:
        predict(warm_up.images)
    time.sleep(0.2)  # the other side's idle threads spin for a moment
    fits, predictions, qualities, peaks = [], [], [], []
    for seed in range(seeds):
        part = data if data.test is not None else data.split(0.1, seed)
        with memory_watch() as growth:
            seconds, fitted = timed(clock, side, part, seed)
        fits.append(seconds)
        peaks.append(max(growth) / 1e6)
        if fitted.predict:
            images = part.test.images
            predictions.append(timed(clock, fitted.predict, images)[0])
            while sum(predictions) < 0.05 * (seed + 1):
                predictions.append(timed(clock, fitted.predict, images)[0])
        qualities.append(race.quality(fitted, part))
    return Timing(
        median(fits), median(predictions) if predictions else None, mean(qualities), max(peaks)
    )


def print_row(cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def run_race(name, data, options, clock):
    """Prints a row for each peer, and returns how many times as fast as the fastest we fit."""
    race = RACES[name]
    if race.most_samples and len(data) > race.most_samples:
        data, name = data.limited(race.most_samples), f"{name} ({race.most_samples:,})"
    seeds = options.seeds or (10 if len(data) < 3000 else 3 if len(data) < 10_000 else 1)
    ours, ratios = measure(race.ours, race, data, seeds, clock), []
    for label, side in race.peers.items():
        if label in options.without:
            continue
        peer = measure(side, race, data, seeds, clock)
        ratios.append(peer.fit / ours.fit)
        print_row(
            [
                name,
                label,
                *(f"{timing.fit:.3g}" for timing in (ours, peer)),
                f"{ratios[-1]:.1f}×",
                f"{peer.predict / ours.predict:.1f}×" if peer.predict else "",
                race.quality.__name__.replace("_", " "),
                *(f"{t.quality:,.{4 if t.quality < 100 else 0}f}" for t in (ours, peer)),
                f"{ours.megabytes:.0f} / {peer.megabytes:.0f}",
            ]
        )
    return min(ratios)


def scaling(rows, data, clock):
    """Our side alone. Memory is traced in a fit of its own, since tracing slows it."""
    parts = data.limited(len(data) // 10), data
    print(f"\nFrom {len(parts[0]):,} samples to {len(data):,}\n")
    print_row(["Row", "Seconds", "Times as long", "Peak MB"])
    print_row(["---"] * 4)
    for name in rows:
        side, seconds, peaks = RACES[name].ours, [], []
        side(data.limited(300), 0)
        for part in parts:
            tracemalloc.start()
            side(part, 0)
            peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
            tracemalloc.stop()
            seconds.append(timed(clock, side, part, 0)[0])
        both = "{:.3g}, {:.3g}".format(*seconds), "{:.0f}, {:.0f}".format(*peaks)
        print_row([name, both[0], f"{seconds[1] / seconds[0]:.1f}", both[1]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=", ".join([*RACES, "spiking", "read"]))
    parser.add_argument("--data", nargs="+", default=["semeion", "mnist"])
    parser.add_argument("--limit", type=int)
    parser.add_argument("--seeds", type=int, help="by default 10, 3 or 1, as the data grows")
    parser.add_argument("--without", nargs="+", default=[], metavar="PEER", help="peers to skip")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not idle")
    parser.add_argument("--scaling", action="store_true", help="a tenth of MNIST, then all of it")
    parser.add_argument("--brian-python", default=sys.executable, help="one that has Brian2")
    options = parser.parse_args()
    asked = options.rows or [*RACES, "spiking", "read"]
    rows = [name for name in asked if name not in ("spiking", "read")]
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    clock = time.process_time if options.cpu_time else time.perf_counter
    if options.scaling:
        scaling(rows, load("mnist"), clock)
        return
    for source in options.data if rows else ():
        data = load(source).limited(options.limit)
        print(f"\n{source}, {len(data):,} samples\n")
        print_row(HEADINGS)
        print_row(["---"] * len(HEADINGS))
        ratios = [run_race(name, data, options, clock) for name in rows]
        print(f"\nAgainst the fastest peers: {geometric_mean(ratios):.1f}× in the geometric mean")
    if "spiking" in asked:
        spiking.speed(options.brian_python, neurons=400, digits=200)
    if "read" in asked:
        reading.speed()


if __name__ == "__main__":
    main()
