"""How often a model that you train is wrong where it is sure: python -m tests.benchmarks.sureness

It needs the reference data. A number after the command takes only every so many samples.
"""

import csv
import sys

import numpy as np

import digitpad
from digitpad.reading.digit.recogniser import recognise_all
from tests.reference import drawings, reference

RUNS = [
    ("mlp", "mnist16", None),
    ("svm", "mnist16", 10_000),
    ("svm:prep=deskew,gradients", "mnist", 5000),
    ("svm", "optdigits", None),
]


def cell(answers, truths):
    """From pairs of an answer and whether it is sure."""
    wrong = np.array([str(a) != str(truth) for (a, _), truth in zip(answers, truths, strict=True)])
    sure = np.array([is_sure for _, is_sure in answers])
    return f"{wrong.mean():.1%} | {sure.mean():.0%} | {(wrong & sure).sum()} of {sure.sum():,}"


def main(stride=1):
    models = [digitpad.train(name, data, limit=limit) for name, data, limit in RUNS]
    records, folder = drawings("pendigits-test")[::stride], reference("pictures/paper-digits")
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        photos = list(csv.DictReader(file))[::stride]
    guesses = zip(*(recognise_all(record["strokes"], models) for record in records), strict=True)
    print(
        "| Model | Drawings wrong | Sure | Sure and wrong | Photos wrong | Sure | Sure and wrong |"
    )
    for model, guessed in zip(models, guesses, strict=True):
        read = [digitpad.read(folder / photo["file"], model) for photo in photos]
        drawn = cell([(g.digit, g.sure) for g in guessed], [each["label"] for each in records])
        pictured = cell([(r.text, r.sure) for r in read], [each["text"] for each in photos])
        print(f"| {model.name} | {drawn} | {pictured} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
