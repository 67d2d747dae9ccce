"""The number reader against RapidOCR: python -m tests.benchmarks.reading [PART]...

The parts are paper, turned, kinds, drawings, speed, folder and memory. They need the reference
data. The parts paper, speed and folder need `pip install rapidocr`, whose copy of the second
reader they use.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from timeit import timeit

import numpy as np
from PIL import Image

import digitpad
from digitpad.ink.pictures import Picture
from digitpad.reading.numbers.reader import NumberReader
from digitpad.reading.numbers.second_reader import SecondReader
from models.numbers_recipe.measured_ink import answer_in, cases, digits
from tests.reading.kinds import READ, READ_OR_UNSURE, Hand
from tests.reading.written import HEIGHT, photo
from tests.reference import drawings

REAL = "clinic", "weather", "cheques", "ledger-numbers"
OLDER = "pages", "phone-digits", "paper-digits", "paint-digits"
TIMED = 20  # pictures of each set
EXAMPLES = 40  # of each kind
PEER = """
import os, pathlib, sys, rapidocr
find = lambda part: str(next(pathlib.Path(sys.argv[1]).glob(f"*_{part.lower()}_*")))
settings = {f"{part}.model_path": find(part) for part in ("Det", "Cls", "Rec")}
settings["EngineConfig.onnxruntime.intra_op_num_threads"] = os.cpu_count()
engine = rapidocr.RapidOCR(params=settings)
for path in sys.argv[2:]:
    print(engine(path, use_det=False, use_cls=False).txts)
"""


def rapid_models():
    return Path(find_spec("rapidocr").origin).with_name("models")


@cache
def second_reader():
    return SecondReader(next(rapid_models().glob("*_rec_*")))


def summary(right, sure):
    right, sure = np.array(right), np.array(sure)
    wrong = (sure & ~right).sum()
    return f"{right.mean():.1%}, sure of {sure.mean():.0%}, {wrong} of {sure.sum()} wrong"


def peer_text(picture, whole_page=False):
    result = rapid_ocr()(Picture(picture, "RGB").image(), use_det=whole_page, use_cls=False)
    return " ".join(result.txts or ())


def paper():
    """Of the small sets, every picture; of the others, the half that nothing was tuned to."""
    print("| Set | RapidOCR | Ours alone | With the second reader |\n|---|---|---|---|")
    readers, pooled = (NumberReader(), NumberReader(second_reader())), ([], [])
    for name in (*REAL, "ledger-words", *OLDER):
        answer, labelled = answer_in(name), cases(name, tuning=False)
        labelled += cases(name, tuning=True) if name in OLDER else []
        texts = [peer_text(picture, name == "pages") for picture, _ in labelled]
        peer = np.mean(
            [answer(got) == answer(text) for got, (_, text) in zip(texts, labelled, strict=True)]
        )
        row = [f"`{name}`, {len(labelled)}", f"{peer:.1%}"]
        for reader, pool in zip(readers, pooled, strict=True):
            readings = [(reader.read(Picture(picture)), text) for picture, text in labelled]
            if name == "ledger-words":
                results = [(not r.text, any(n.sure for n in r.numbers)) for r, _ in readings]
            else:
                results = [(answer(r.text) == answer(text), r.sure) for r, text in readings]
            pool += results if name in REAL else []
            row.append(summary(*zip(*results, strict=True)))
        print("|", " | ".join(row), "|", flush=True)
    print("| the first four | |", " | ".join(summary(*zip(*p, strict=True)) for p in pooled), "|")


def turned():
    results = []
    for path, text in cases("cheques", tuning=False)[:60]:
        for degrees in (90, 180, 270):
            reading = digitpad.read(Image.open(path).rotate(degrees, expand=True))
            results.append((digits(reading.text) == text, reading.sure))
    print(f"{len(results)} turned cheques:", summary(*zip(*results, strict=True)))


def hands(name):
    writers = defaultdict(lambda: defaultdict(list))
    for record in drawings(name):
        points = np.concatenate(record["strokes"])
        scale = HEIGHT / np.ptp(points, axis=0).max()
        scale = (min(scale, 170 / max(np.ptp(points[:, 0]), 1)), HEIGHT / np.ptp(points[:, 1]))
        strokes = [(stroke - points.min(axis=0)) * scale for stroke in record["strokes"]]
        writers[record["writer"]][record["label"]].append(strokes)
    return list(writers.values())


def kinds(writers=None, examples=EXAMPLES):
    """Without the second reader, in the hands of `pendigits-test`."""
    writers, rng = writers or hands("pendigits-test"), np.random.default_rng(0)
    for name, kind in (READ | READ_OR_UNSURE).items():
        made = [kind(Hand(rng, writers[at % len(writers)])) for at in range(examples)]
        readings = [(digitpad.read(source), text) for source, text in made]
        results = [(r.text.replace(",", ".") == text, r.sure) for r, text in readings]
        print(f"{name}:", summary(*zip(*results, strict=True)), flush=True)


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
    readings = [(digitpad.read(strokes), text) for strokes, text in composed(records, 1000)]
    results = [(reading.text == text, reading.sure) for reading, text in readings]
    print("pendigits-test numbers:", summary(*zip(*results, strict=True)))
    readings = [(digitpad.read(r["strokes"]), r["label"]) for r in drawings("unipen-numbers")]
    results = [(digits(r.text) == digits(str(text)), r.sure) for r, text in readings]
    print("unipen-numbers, odd lines:", summary(*zip(*results[1::2], strict=True)))
    print("unipen-numbers, all:", summary(*zip(*results, strict=True)))
    split = sum(digitpad.read(record["strokes"]).guess is None for record in records)
    print(f"single digits that were taken for more: {split} of {len(records)}")


@cache
def rapid_ocr():
    """With the models inside its package named so that it fetches none."""
    import rapidocr

    folder = rapid_models()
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


def read_by(reader, path):
    return reader.read(Picture(path))


def speed():
    """One picture at a time: ours on one core, and RapidOCR on all, in its line mode if it can."""
    print("| Set | RapidOCR | Ours alone | With the second reader |\n|---|---|---|---|")
    for name in ("clinic", "weather", "cheques", *OLDER):
        labelled = cases(name, tuning=False)
        paths = [str(path) for path, _ in labelled[:: max(1, len(labelled) // TIMED)]]
        # Each in a block of its own, since the other's threads spin for a while after it.
        theirs = seconds(rapid_ocr(), paths, use_det=name == "pages", use_cls=False).mean()
        time.sleep(0.3)
        readers = NumberReader(), NumberReader(second_reader())
        ours = [seconds(partial(read_by, reader), paths).mean() for reader in readers]
        times = " | ".join(f"{each * 1000:.0f} ms, {theirs / each:.1f}×" for each in ours)
        print(f"| `{name}` | {theirs * 1000:.0f} ms | {times} |", flush=True)


def folder():
    """Whole commands, their start included, on every crop of three sets. All use every core."""
    paths = [
        str(path) for name in REAL[:3] for half in (True, False) for path, _ in cases(name, half)
    ]
    folders = sorted({str(Path(path).parent) for path in paths})

    def wall(*words, home):
        start, variables = time.perf_counter(), os.environ | {"DIGITPAD_HOME": home}
        subprocess.run([sys.executable, *words], env=variables, capture_output=True, check=True)
        return time.perf_counter() - start

    with tempfile.TemporaryDirectory() as alone, tempfile.TemporaryDirectory() as both:
        copy = next(rapid_models().glob("*_rec_*"))
        wall("-m", "digitpad", "download", "reader", "--file", copy, home=both)
        theirs = wall("-c", PEER, rapid_models(), *paths, home=alone)
        print(f"{len(paths)} crops: RapidOCR {theirs:.1f} s")
        for name, home in (("alone", alone), ("with the second reader", both)):
            ours = wall("-m", "digitpad", "read", "--json", *folders, home=home)
            print(f"{name}: {ours:.1f} s, {theirs / ours:.1f} times as fast")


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
    cheques = [path for path, _ in cases("cheques", tuning=False)] * 9
    for count in (100, 1000):
        print(f"a batch of {count}: {peak_megabytes(*cheques[:count]):.0f} MB")


if __name__ == "__main__":
    PARTS = {"paper": paper, "turned": turned, "kinds": kinds, "drawings": drawn_numbers}
    PARTS |= {"speed": speed, "folder": folder, "memory": memory}
    with tempfile.TemporaryDirectory() as home:
        os.environ["DIGITPAD_HOME"] = home  # no lessons
        for part in sys.argv[1:] or PARTS:
            PARTS[part]()
