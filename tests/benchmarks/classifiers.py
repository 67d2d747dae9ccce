"""The figures of docs/classifiers.md: python -m tests.benchmarks.classifiers PART [ALGORITHM...]

The part `canvas` needs the reference data.
"""

import argparse
import time
import tracemalloc

import numpy as np

import digitpad
from tests.reference import drawings, reference

CLASSIFIERS = ["naive-bayes", "lda", "softmax", "lasso", "linear-svm", "svm", "mlp"]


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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["mnist", "canvas"])
    parser.add_argument("algorithms", nargs="*", default=CLASSIFIERS)
    options = parser.parse_args()
    {"mnist": mnist, "canvas": canvas}[options.part](options.algorithms)
