"""The shipped model's figures, through `digitpad.recognise`: python -m tests.benchmarks.recogniser

It needs the reference data, and keeps its lessons in a temporary folder.
"""

import os
import tempfile
import time
from collections import defaultdict

import numpy as np

import digitpad
from digitpad.data import lessons
from digitpad.lab.training.runs import evaluate
from tests.reading.handwriting import redrawn
from tests.reference import drawings

TAUGHT = 3  # drawings of each digit


def outcomes(records):
    """Arrays of whether each guess was right, whether it was sure, and its confidence."""
    guesses = [digitpad.recognise(record["strokes"]) for record in records]
    right = [guess.digit == record["label"] for guess, record in zip(guesses, records, strict=True)]
    sure, confidence = zip(*((guess.sure, guess.confidence) for guess in guesses), strict=True)
    return np.array(right), np.array(sure), np.array(confidence)


def forget():
    while lessons.undo():
        pass


def prolific_writers(records):
    """For each writer with enough of every digit: the first few of each, and the others."""
    by_writer = defaultdict(lambda: [[] for _ in range(10)])
    for record in records:
        by_writer[record["writer"]][record["label"]].append(record)
    return [
        (
            [record for digit in digits for record in digit[:TAUGHT]],
            [record for digit in digits for record in digit[TAUGHT:]],
        )
        for digits in by_writer.values()
        if min(map(len, digits)) > TAUGHT
    ]


def teaching(writers, others):
    """Errors before and after on each writer's own digits, and the points lost on others'."""
    before, after, costs, usual = 0, 0, [], outcomes(others)[0].mean()
    for taught, rest in writers:
        before += (~outcomes(rest)[0]).sum()
        for record in taught:
            lessons.teach(record["strokes"], record["label"])
        after += (~outcomes(rest)[0]).sum()
        costs.append(100 * (usual - outcomes(others)[0].mean()))
        forget()
    return before, after, costs


def odd_forms(records, rng):
    """The share of ten fresh drawings of each form that is read as its three lessons said."""
    right = []
    for record in records:
        strokes, digit = [np.array(stroke, float) for stroke in record["strokes"]], rng.integers(10)
        points = np.concatenate(strokes)
        form = [
            200 * (stroke - points.min(axis=0)) / np.ptp(points, axis=0).max() for stroke in strokes
        ]
        for _ in range(TAUGHT):
            lessons.teach(redrawn(form, rng), digit)
        right += [digitpad.recognise(redrawn(form, rng)).digit == digit for _ in range(10)]
        forget()
    return np.mean(right)


def milliseconds(records):
    """The median and 99th percentile of the processor time from strokes to answer."""
    times = []
    for record in records:
        start = time.process_time()
        digitpad.recognise(record["strokes"])
        times.append(1000 * (time.process_time() - start))
    return np.percentile(times, [50, 99])


def main():
    pen, unipen, letters = map(drawings, ("pendigits-test", "unipen-sample", "letters"))
    print(f"MNIST test: {1 - evaluate(digitpad.load_model()).metrics['error']:.2%} right")
    for name, records in (("pendigits-test", pen), ("unipen-sample", unipen)):
        right, sure, confidence = outcomes(records)
        print(
            f"{name}: {right.mean():.2%} right; sure of {sure.mean():.2%}, "
            f"wrong on {1 - right[sure].mean():.2%} of those"
        )
        bands = np.digitize(confidence, [0.8, 0.95, 0.99])
        for band in (bands == index for index in np.unique(bands)):
            said, found = confidence[band].mean(), right[band].mean()
            print(f"  {band.sum():5} answers of confidence {said:.1%} are {found:.1%} right")
    guesses = [digitpad.recognise(record["strokes"]) for record in letters]
    sure, rejected = np.mean([(guess.sure, guess.digit is None) for guess in guesses], axis=0)
    print(f"letters: sure of {sure:.2%}; 'not a digit' for {rejected:.1%}")
    writers = prolific_writers(unipen)
    before, after, costs = teaching(writers, pen[::3])
    print(
        f"teaching {len(writers)} unipen writers: {before} errors become {after}, of "
        f"{sum(len(rest) for _, rest in writers)}; other writers lose {np.mean(costs):.2f} points, "
        f"at worst {max(costs):.2f}"
    )
    print(
        f"letters taught as digits: {odd_forms(letters[::20], np.random.default_rng(0)):.1%} right"
    )
    for count in (0, 300):
        for record in unipen[:count]:
            lessons.teach(record["strokes"], record["label"])
        median, slow = milliseconds(pen[:500])
        print(f"with {count} lessons: {median:.1f} ms an answer; 99% within {slow:.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["DIGITPAD_HOME"]:
        main()
