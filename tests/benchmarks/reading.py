"""The number reader against RapidOCR: python -m tests.benchmarks.reading [PART]...

The parts are pictures, drawings, speed and memory. They need the reference data, and speed needs
`pip install rapidocr onnxruntime`. Memory is measured on Linux and macOS.
"""

import csv
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from timeit import timeit

import numpy as np

import digitpad
from tests.reading.written import photo, register
from tests.reference import drawings, reference

SETS = {
    "cheques": 0.87,
    "pages": 12 / 14,
    "phone-digits": 1,
    "paper-digits": 0.97,
    "paint-digits": 0.99,
}
TIMED = 20  # pictures of each set


def labelled(name):
    folder = reference(f"pictures/{name}")
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        return [(folder / row["file"], row["text"]) for row in csv.DictReader(file)]


def digits(text):
    return re.sub(r"[^0-9]", "", text)


def outcomes(cases):
    """Arrays of whether each reading had the right digits, and whether it was sure."""
    readings = [(digitpad.read(source), text) for source, text in cases]
    return np.array([(digits(r.text) == digits(text), r.sure) for r, text in readings]).T


def summary(right, sure):
    wrong = (sure & ~right).sum()
    return (
        f"{right.sum()}/{len(right)} = {right.mean():.1%} exact, {sure.mean():.1%} sure, "
        f"of which {wrong} = {wrong / max(sure.sum(), 1):.1%} wrong"
    )


def pictures():
    results = {name: outcomes(labelled(name)) for name in SETS}
    for name, (right, sure) in results.items():
        even, odd = (f"{half.sum()}/{len(half)}" for half in (right[::2], right[1::2]))
        print(f"{name} (goal {SETS[name]:.0%}): {summary(right, sure)}; even {even}, odd {odd}")
    print("all:", summary(*np.hstack(list(results.values()))))
    rng = np.random.default_rng(0)
    numbers = map(str, rng.integers(1, 400, 50))
    cases = [(register(text, seed=seed), text) for seed, text in enumerate(numbers)]
    print("generated registers:", summary(*outcomes(cases)))


def composed(records, count, seed=0):
    """Numbers of 2 to 6 digits in one writer's strokes. A fifth of neighbours overlap."""
    rng, writers = np.random.default_rng(seed), defaultdict(list)
    for record in records:
        writers[record["writer"]].append(record)
    for writer in rng.choice(list(writers), count):
        strokes, text, x = [], "", 0.0
        for record in rng.choice(writers[writer], rng.integers(2, 7)):
            points = np.concatenate(record["strokes"])
            scale = rng.uniform(0.9, 1.1) / np.ptp(points, axis=0).max()
            shift = x, rng.normal(0, 0.05)
            strokes += [
                (stroke - points.min(axis=0)) * scale + shift for stroke in record["strokes"]
            ]
            gap = rng.uniform(-0.06, 0) if rng.random() < 0.2 else rng.uniform(0.05, 0.4)
            x += np.ptp(points[:, 0]) * scale + gap
            text += str(record["label"])
        yield strokes, text


def drawn_numbers():
    records = drawings("pendigits-test")
    cases, start = list(composed(records, 1000)), time.perf_counter()
    readings = [(digitpad.read(strokes), text) for strokes, text in cases]
    spent = (time.perf_counter() - start) / len(cases)
    right, sure = np.array([(reading.text == text, reading.sure) for reading, text in readings]).T
    print(f"pendigits-test numbers: {summary(right, sure)}; {spent * 1000:.1f} ms each")
    split = sum(digitpad.read(record["strokes"]).guess is None for record in records)
    print(f"single digits that were taken for more: {split} of {len(records)}")


def rapid_ocr():
    """With the models inside its package named so that it fetches none."""
    import rapidocr

    folder = Path(rapidocr.__file__).with_name("models")
    parts = ("Det", "Cls", "Rec")
    paths = {f"{part}.model_path": str(next(folder.glob(f"*_{part.lower()}_*"))) for part in parts}
    settings = {
        "Global.log_level": "error",
        "EngineConfig.onnxruntime.intra_op_num_threads": os.cpu_count(),
    }
    return rapidocr.RapidOCR(params=paths | settings)


def seconds(work, paths, **options):
    """For each path, the better of two times."""
    times = [timeit(partial(work, path, **options), number=1) for path in paths * 2]
    return np.reshape(times, (2, -1)).min(axis=0)


def speed():
    """RapidOCR reads a line, its faster mode, wherever a picture holds just one."""
    peer = rapid_ocr()
    for name in SETS:
        cases, mode = labelled(name), {"use_det": name == "pages", "use_cls": False}
        paths = [str(path) for path, _ in cases[:: max(1, len(cases) // TIMED)]]
        # Each in a block of its own, since the other's threads spin for a while after it.
        ours, theirs = seconds(digitpad.read, paths), seconds(peer, paths, **mode)
        print(
            f"{name}: {ours.mean() * 1000:.1f} ms against {theirs.mean() * 1000:.1f} ms, "
            f"{theirs.sum() / ours.sum():.1f}x; the worst picture {(theirs / ours).min():.1f}x"
        )


def peak_megabytes(*paths):
    """Of `digitpad read`, started from a small process: a child inherits its parent's peak."""
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, sys.executable, "-m", "digitpad", "read", *paths]
    return int(subprocess.check_output(command)) / (1e6 if sys.platform == "darwin" else 1e3)


def memory():
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (
            ("photo.jpg", "4096\n2517"),
            ("photo.png", "4096\n2517"),
            ("dot.jpg", "."),
        ):
            photo(text).resize((4000, 3000)).save(Path(folder, name), compress_level=1)
            print(f"12 megapixels, {name}: {peak_megabytes(Path(folder, name)):.0f} MB")
    cheques = [path for path, _ in labelled("cheques")] * 5
    for count in (100, 1000):
        print(f"a batch of {count}: {peak_megabytes(*cheques[:count]):.0f} MB")


if __name__ == "__main__":
    PARTS = {"pictures": pictures, "drawings": drawn_numbers, "speed": speed, "memory": memory}
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home  # no lessons
        for part in sys.argv[1:] or PARTS:
            PARTS[part]()
