"""Time every algorithm and step beside its peers, in one run.

python -m tests.benchmarks.speed [ROW...] [--data semeion mnist usps] [--limit N] [--seeds S]
"""

import argparse
import time
import warnings
from contextlib import contextmanager
from dataclasses import dataclass, replace
from statistics import geometric_mean, mean, median
from threading import Event, Thread

import numpy as np
import psutil

import digitpad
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=", ".join(RACES))
    parser.add_argument("--data", nargs="+", default=["semeion", "mnist"])
    parser.add_argument("--limit", type=int)
    parser.add_argument("--seeds", type=int, help="by default 10, 3 or 1, as the data grows")
    parser.add_argument("--without", nargs="+", default=[], metavar="PEER", help="peers to skip")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not idle")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    clock = time.process_time if options.cpu_time else time.perf_counter
    for source in options.data:
        data = load(source).limited(options.limit)
        print(f"\n{source}, {len(data):,} samples\n")
        print_row(HEADINGS)
        print_row(["---"] * len(HEADINGS))
        ratios = [run_race(name, data, options, clock) for name in options.rows or RACES]
        print(f"\nAgainst the fastest peers: {geometric_mean(ratios):.1f}× in the geometric mean")


if __name__ == "__main__":
    main()
