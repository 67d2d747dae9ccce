"""Time every algorithm and step beside its peers, and print the tables of docs/performance.md.

python -m tests.benchmarks.speed [ROW...] [--data semeion usps mnist] [--limit N] [--seeds S]
python -m tests.benchmarks.speed [ROW...] --scaling
"""

import argparse
import time
import tracemalloc
import warnings
from contextlib import contextmanager
from dataclasses import astuple, dataclass, replace
from statistics import geometric_mean, mean, median
from threading import Event, Thread

import numpy as np
import psutil

import digitpad
from tests.benchmarks.peers import RACES
from tests.reference import reference

TITLES = {"mnist": "MNIST", "semeion": "Semeion", "usps": "USPS"}
HEADINGS = {
    "Row": "---",
    "Fastest peer": "---",
    "Ours (s)": "--:",
    "Fit": "--:",
    "Predict": "--:",
    "Quality: ours, the peer's": "---",
    "MB: ours, the peer's": "--:",
}
MOST_SEEDS, ROW_SECONDS = 7, 3  # for each 5,000 digits: a row then takes no new seed


@dataclass
class Timing:
    fit: float
    predict: float | None
    quality: float
    megabytes: float

    @classmethod
    def over(cls, seeds):
        fits, predictions, qualities, peaks = zip(*map(astuple, seeds), strict=True)
        predict = predictions[0] and median(predictions)
        return cls(median(fits), predict, mean(qualities), max(peaks))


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


def measure(side, race, data, seed, clock):
    time.sleep(0.2)  # the other side's idle threads spin for a moment
    with memory_watch() as growth:
        seconds, fitted = timed(clock, side, data, seed)
    predictions = []
    while fitted.predict and sum(predictions) < 0.03:
        taken, fitted.answers = timed(clock, fitted.predict, data.test.images)
        predictions.append(taken)
    predict = median(predictions) if predictions else None
    seconds += predict if race.with_predicting else 0
    return Timing(seconds, predict, float(race.quality(fitted, data)), max(growth) / 1e6)


def run_race(race, data, seeds, clock):
    """Our timing, and each peer's by its label. The sides take turns, on the same seeds."""
    sides, warm_up = {None: race.ours, **race.peers}, data.limited(300)
    for side in sides.values():
        if predict := side(warm_up, 0).predict:
            predict(warm_up.images)
    timings, started = {label: [] for label in sides}, time.perf_counter()
    for seed in range(seeds or MOST_SEEDS):
        part = data if data.test is not None else data.split(0.1, seed)
        if race.beforehand:
            race.beforehand(part)
        for label, side in sides.items():
            timings[label].append(measure(side, race, part, seed, clock))
        if not seeds and time.perf_counter() - started > ROW_SECONDS * max(1, len(data) / 5000):
            break
    found = {label: Timing.over(each) for label, each in timings.items()}
    return found.pop(None), found


def print_row(cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_headings(headings):
    print_row(headings)
    print(f"|{'|'.join(headings.values())}|")


def ratio_text(ratio, goal):
    return f"{ratio:.1f}×" if round(ratio, 1) >= goal else f"**{ratio:.1f}×**"


def print_race(name, data, seeds, clock):
    """Returns how many times as fast as the fastest peer we fit."""
    race, title = RACES[name], f"`{name}`"
    if race.most_samples and len(data) > race.most_samples:
        data, title = data.limited(race.most_samples), f"{title} ({race.most_samples:,})"
    ours, peers = run_race(race, data, seeds, clock)
    label, peer = min(peers.items(), key=lambda each: each[1].fit)
    predictions = [each.predict / ours.predict for each in peers.values() if each.predict]
    qualities = (f"{t.quality:,.{4 if t.quality < 100 else 0}f}" for t in (ours, peer))
    cells = [
        title + (", with predicting" if race.with_predicting else ""),
        label,
        f"{ours.fit:.3g}",
        ratio_text(peer.fit / ours.fit, race.goal),
        ratio_text(min(predictions), 1) if predictions else "",
        f"{race.quality.__name__.replace('_', ' ')} {', '.join(qualities)}",
        f"{ours.megabytes:.0f}, {peer.megabytes:.0f}",
    ]
    print_row(cells + [race.differs] * bool(race.differs))
    return peer.fit / ours.fit


def print_tables(rows, title, data, seeds, clock):
    print(f"## {title}, {len(data):,} digits\n")
    if same := [name for name in rows if not RACES[name].differs]:
        print_headings(HEADINGS)
        ratios = [print_race(name, data, seeds, clock) for name in same]
        print(
            f"\nThese {len(same)} rows do the same work as an outside peer. Their fits are "
            f"{geometric_mean(ratios):.1f}× as fast in the geometric mean.\n"
        )
    if apart := [name for name in rows if RACES[name].differs]:
        print("These rows count towards no mean:\n")
        print_headings(HEADINGS | {"What differs": "---"})
        for name in apart:
            print_race(name, data, seeds, clock)
        print()


def print_scaling(rows, data, clock):
    """Our side alone. Memory is traced in a fit of its own, since tracing slows it."""
    parts = data.limited(len(data) // 10), data
    print(f"## From {len(parts[0]):,} digits to {len(data):,}\n")
    print_headings({"Row": "---", "Seconds": "--:", "Times as long": "--:", "Peak MB": "--:"})
    for name in rows:
        race, seconds, peaks = RACES[name], [], []
        race.ours(data.limited(300), 0)
        for part in parts:
            if race.beforehand:
                race.beforehand(part)
            tracemalloc.start()
            race.ours(part, 0)
            peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
            tracemalloc.stop()
            seconds.append(timed(clock, race.ours, part, 0)[0])
        both = "{:.3g}, {:.3g}".format(*seconds), "{:.0f}, {:.0f}".format(*peaks)
        print_row([f"`{name}`", both[0], f"{seconds[1] / seconds[0]:.1f}", both[1]])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=", ".join(RACES))
    parser.add_argument("--data", nargs="+", default=["mnist"])
    parser.add_argument("--limit", type=int, help="of the training digits, and of the test digits")
    parser.add_argument("--seeds", type=int, help=f"by default up to {MOST_SEEDS}, as time allows")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not idle")
    parser.add_argument("--scaling", action="store_true", help="a tenth of MNIST, then all of it")
    options = parser.parse_args()
    rows = options.rows or list(RACES)
    if unknown := set(rows) - set(RACES):
        parser.error(f"there is no row called {', '.join(sorted(unknown))}")
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    clock = time.process_time if options.cpu_time else time.perf_counter
    if options.scaling:
        print_scaling(rows, load("mnist"), clock)
        return
    for source in options.data:
        data = load(source).limited(options.limit)
        if data.test is not None:
            data = replace(data, test=data.test.take(slice(options.limit)))
        print_tables(rows, TITLES.get(source, source), data, options.seeds, clock)


if __name__ == "__main__":
    main()
