"""How well the spiking network and spectral clustering learn, and what prototype names cost.

python -m tests.benchmarks.without_labels spiking [--neurons N...] [--prep P...] [--data D...]
python -m tests.benchmarks.without_labels spectral [--data D...] [--limit N] [--seeds S]
python -m tests.benchmarks.without_labels prototypes [--data D...]
"""

import argparse
import time
from dataclasses import replace
from itertools import product

import numpy as np

from digitpad.algorithms.registry import make_algorithm
from digitpad.lab.naming import name_clusters, nearest_prototypes
from digitpad.lab.training.trainer import clustering_metrics, fit, planned_steps
from tests.benchmarks.speed import load, memory_watch

HEADINGS = [
    "Algorithm",
    "Preparation",
    "Data",
    "Seed",
    "Matched",
    "Labels",
    "Prototypes",
    "s",
    "MB",
]


def row(algorithm, prep, data, seed):
    """One fit, named in both ways and scored on the test part. Seconds are the processor's."""
    start = time.process_time()
    with memory_watch() as growth:
        model, clustering = fit(algorithm, planned_steps(algorithm, prep, data), data, seed)
    seconds = time.process_time() - start
    matched = clustering_metrics(data, clustering)["matched_accuracy"]
    accuracies = ["", ""]
    if data.test is not None:
        scores = model.raw_scores(data.test.images)
        unlabelled = name_clusters(algorithm, clustering, replace(data, labels=None))
        for column, (classes, names) in enumerate(
            [(model.classes, model.cluster_names), unlabelled]
        ):
            answers = classes[algorithm.read_out(scores, names, len(classes)).argmax(axis=1)]
            accuracies[column] = f"{np.mean(answers == data.test.labels):.2%}"
    shown = f"{matched:.2%}" if algorithm.cluster_count == 10 else ""
    cost = f"{seconds:.1f}", f"{max(growth) / 1e6:.0f}"
    return [
        algorithm,
        str(model.preparation) or "none",
        data.title,
        seed,
        shown,
        *accuracies,
        *cost,
    ]


def prototypes_alone(data):
    """The share that the nearest prototype gets right, with no clustering at all."""
    for title, part in {"training part": data, "test part": data.test}.items():
        if part is not None:
            right = nearest_prototypes(part.images, data.framing) == part.labels
            print(data.title, title, f"{right.mean():.2%}", sep=" | ")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("algorithm", choices=["spiking", "spectral", "prototypes"])
    parser.add_argument("--neurons", type=int, nargs="+", default=[400])
    parser.add_argument("--prep", nargs="+", default=[None])
    parser.add_argument("--data", nargs="+", default=["mnist"])
    parser.add_argument("--limit", type=int)
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    if options.algorithm == "prototypes":
        for name in options.data:
            prototypes_alone(load(name).limited(options.limit))
        return
    algorithms = [make_algorithm("spectral")]
    if options.algorithm == "spiking":
        algorithms = [make_algorithm("spiking", {"neurons": count}) for count in options.neurons]
    print(*HEADINGS, sep=" | ")
    for name in options.data:
        data = load(name).limited(options.limit)
        for algorithm, prep, seed in product(algorithms, options.prep, range(options.seeds)):
            print(*row(algorithm, prep, data, seed), sep=" | ", flush=True)


if __name__ == "__main__":
    main()
