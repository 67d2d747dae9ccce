"""The figures of docs/classifiers.md: python -m tests.benchmarks.classifiers PART [ALGORITHM...]

The part `canvas` needs the reference data, and `sprint` needs PyTorch.
"""

import argparse
import time
import tracemalloc
from functools import partial

import numpy as np

import digitpad
from tests.reference import drawings, reference

CLASSIFIERS = ["naive-bayes", "lda", "softmax", "lasso", "linear-svm", "svm", "knn", "mlp", "cnn"]
SHOWN = [15_000, 20_000, 30_000, 40_000, 50_000, 60_000, 90_000, 120_000, 180_000]  # digits


def mnist(names):
    """Test error, the most memory that training held, and the longest wait for a cancel."""
    data = digitpad.load_dataset("mnist")
    for name in names:
        digitpad.train(name, data.limited(300), calibrate=False)  # loads any compiled loops
        reports = []
        tracemalloc.start()
        model = digitpad.train(
            name, data, watch=lambda _, at=reports: at.append(time.thread_time())
        )
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        error = np.mean(model.predict(data.test.images) != data.test.labels)
        print(
            f"{name}: error {error:.4f}, {peak / 1e6:.0f} MB beside the dataset, "
            f"at most {1000 * np.diff(reports).max():.0f} ms between reports",
            flush=True,
        )


def canvas(names):
    """The share of drawn digits that a model reads, by the dataset that it was trained on."""
    records = drawings("pendigits-test")
    for source in ("mnist16", "mnist", reference("semeion.data"), "optdigits"):
        data = digitpad.load_dataset(source).limited(10_000)
        for name in names:
            model = digitpad.train(name, data)
            right = [digitpad.recognise(r["strokes"], model).digit == r["label"] for r in records]
            print(f"{name}, {data.title}: {np.mean(right):.1%}", flush=True)


def sprint(_):
    """Time to 99.3% on MNIST: each recipe's shortest run to reach it, in the median of three."""
    from tests.benchmarks.torch_peers import torch_cnn

    data = digitpad.load_dataset("mnist")
    recipes = {
        "digitpad": lambda part, seed, passes: digitpad.train(
            "cnn", part, seed=seed, calibrate=False, epochs=passes
        ),
        "PyTorch with Adam": torch_cnn,
        "PyTorch with Muon": partial(torch_cnn, muon=True),
    }
    for name, recipe in recipes.items():
        recipe(data.limited(300), 0, 1)
        for shown in SHOWN:
            passes, runs = -(-shown // len(data)), []
            part = data.limited(shown // passes)
            for seed in range(3):
                started = time.perf_counter()
                model = recipe(part, seed, passes)
                seconds = time.perf_counter() - started
                runs.append((seconds, np.mean(model.predict(data.test.images) == data.test.labels)))
            seconds, accuracy = np.median(runs, axis=0)
            print(f"{name}: {shown:,} digits shown, {seconds:.1f} s, {accuracy:.2%}", flush=True)
            if accuracy >= 0.993:
                break


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["mnist", "canvas", "sprint"])
    parser.add_argument("algorithms", nargs="*", default=CLASSIFIERS)
    options = parser.parse_args()
    {"mnist": mnist, "canvas": canvas, "sprint": sprint}[options.part](options.algorithms)
