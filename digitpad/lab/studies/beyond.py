"""What digitpad adds to the two papers, beside their best figures."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from digitpad.algorithms.contract import Algorithm
from digitpad.core.figures import Cell, Plot, Series, Table
from digitpad.core.progress import Watch, stage_report
from digitpad.data.dataset import Dataset
from digitpad.features.contract import Step
from digitpad.lab.evaluation.cross_validation import Outcome, Outcomes
from digitpad.lab.evaluation.metrics import count_table
from digitpad.lab.evaluation.scoring import unseen_part
from digitpad.lab.studies import robustness
from digitpad.lab.studies.bench import Bench, Study
from digitpad.lab.studies.charts import bars, level
from digitpad.lab.studies.experiments import Experiment, clustering, testing
from digitpad.lab.studies.findings import Claim, Section, claim_higher, mean_and_sd
from digitpad.lab.training.trainer import fit
from digitpad.lab.views.sweep import curve
from digitpad.model.store import built_in_model

STRUCTURE = "deskew,gradients"
LABEL_COUNTS = (10, 30, 100, 300, 1000)
TEST_AXIS = "Accuracy on held-out digits (%)"


def _samples(bench: Bench) -> int:
    return bench.samples(10_000, 1000)


def _repeats(bench: Bench) -> int:
    return bench.scaled(5, 3)


def _tested(bench: Bench, algorithm: str, prep: str | None = None) -> Experiment:
    return testing(algorithm, _repeats(bench), prep, _samples(bench))


def _by_metric(name: str, outcomes: Outcomes, kind: str, values: Sequence[int]) -> Series:
    """A curve that each run measured whole, as metrics called kind:value."""
    metrics = [f"{kind}:{value}" for value in values]
    means, spread = (
        [100 * of(metric) for metric in metrics] for of in (outcomes.mean, outcomes.sd)
    )
    return Series(name, means, values, spread)


def structure(bench: Bench) -> Section:
    methods = {
        "k-means on pixels": ("kmeans", ""),
        "k-means, deskewed": ("kmeans", "deskew"),
        "k-means on gradients": ("kmeans", STRUCTURE),
        "spectral on pixels": ("spectral", ""),
        "spectral on gradients": ("spectral", None),
    }
    named = bench.run_named(
        {
            name: clustering(text, _repeats(bench), prep, _samples(bench))
            for name, (text, prep) in methods.items()
        }
    )
    metric, pixels, spectral = (
        "cluster_accuracy",
        named["k-means on pixels"],
        named["spectral on gradients"],
    )
    return Section(
        "A metric that sees structure",
        "Jiang, Pham and Xu reach about 60% by clustering, and blame the distance between raw "
        "pixels. Here the digits are straightened, and described by the directions of their "
        f"strokes; spectral clustering then follows chains of near neighbours. {_samples(bench):,} "
        "digits, with the paper's measure of accuracy.",
        [bars("Clustering, step by step", "Cluster accuracy (%)", named, metric)],
        [
            claim_higher(
                "A metric that sees structure would cluster better than pixels do.",
                named["k-means on gradients"],
                pixels,
                metric,
            ),
            claim_higher(
                "With it, spectral clustering beats k-means on pixels.", spectral, pixels, metric
            ),
        ],
    )


def naming(bench: Bench) -> Section:
    named = bench.run_named(
        {
            "k-means, named by labels": _tested(bench, "kmeans", STRUCTURE),
            "k-means, named by prototypes": _tested(bench, "kmeans:naming=prototypes", STRUCTURE),
            "k-means, started and named by prototypes": _tested(
                bench, "kmeans:naming=prototypes,init=prototypes", STRUCTURE
            ),
            "spectral, named by labels": _tested(bench, "spectral"),
            "spectral, named by prototypes": _tested(bench, "spectral:naming=prototypes"),
        }
    )
    _, plain, started, _, unlabelled = named.values()
    return Section(
        "Naming without labels",
        "Clusters are matched to idealised strokes that are written as geometry, so that no label "
        "is used at any point. Every method works on deskewed gradients.",
        [bars("Who names the clusters", TEST_AXIS, named, "accuracy")],
        [
            claim_higher(
                "Prior models of the digits would make better starts.", started, plain, "accuracy"
            ),
            Claim(
                "The 89% of the spiking network might be reached with no labels at all.",
                f"Spectral clustering with prototypes gets {mean_and_sd(unlabelled, 'accuracy')}.",
                unlabelled.mean("accuracy") >= 0.89,
            ),
        ],
    )


def shipped_on_test(
    algorithm: Algorithm, steps: Sequence[Step], data: Dataset, seed: int, watch: Watch
) -> list[Outcome]:
    """The shipped model on five separate fifths of the test part, which give it a spread."""
    assert data.test is not None
    model, outcomes = built_in_model(), []
    for fifth in np.array_split(data.test.stratified_order(seed), 5):
        test = data.test.take(fifth)
        error = float(np.mean(model.predict(test, stage_report(watch, "Scoring")) != test.labels))
        outcomes.append(Outcome(model.results.seconds, {"error": error, "accuracy": 1 - error}))
    return outcomes


def _shipped(bench: Bench) -> bool:
    """Whether the shipped model can be scored fairly: on digits that it has not learned from."""
    model, test = built_in_model(), bench.data.test
    if test is None or model.fitted is None or not set(bench.classes.tolist()) <= set(range(10)):
        return False
    test = test.limited(100)
    return len(unseen_part(model, model.fitted, test)) >= 0.95 * len(test)


def classifiers(bench: Bench) -> Section:
    experiments = {
        "Linear SVM on pixels": _tested(bench, "linear-svm"),
        "RBF SVM on pixels": _tested(bench, "svm"),
        "RBF SVM on gradients": _tested(bench, "svm", STRUCTURE),
    }
    if _shipped(bench):
        experiments["The shipped model"] = Experiment(
            shipped_on_test, "cnn", 1, samples=100, tested=True
        )
    named = bench.run_named(experiments)
    rows: list[list[Cell]] = [
        [name, each.mean("error"), each.sd("error")] for name, each in named.items()
    ]
    rows += [
        ["Jiang, Pham and Xu's SVM, on MNIST", 0.1, None],
        ["Roeger and Frezza's SVM, on Semeion", 0.066, None],
    ]
    return Section(
        "With labels",
        f"The SVMs learn from {_samples(bench):,} digits. The shipped model, scored where the "
        "dataset has a test part, is the convolutional network of the Draw page as it is: it "
        "learned from all of MNIST's training part and more, and sees only a binary 16×16 grid.",
        [
            bars("Error", "Error on held-out digits (%)", named, "error"),
            Table("Beside the papers' best", ["Method", "Error", "SD"], rows, ["", ".2%", ".2%"]),
        ],
        [
            claim_higher(
                "An SVM errs more on pixels than on features that see structure.",
                named["RBF SVM on pixels"],
                named["RBF SVM on gradients"],
                "error",
            )
        ],
    )


def named_by_few(
    algorithm: Algorithm, steps: Sequence[Step], data: Dataset, seed: int, watch: Watch
) -> list[Outcome]:
    """Cluster every sample once, then name the clusters from more and more of the labels."""
    assert data.labels is not None and data.test is not None
    model, clusters = fit(algorithm, steps, data, seed, watch)
    assert clusters is not None and model.cluster_names is not None
    found = model.raw_scores(data.test.images).argmax(axis=1)
    classes, y = np.unique(data.labels, return_inverse=True)
    shape = len(model.cluster_names), len(classes)
    order, metrics = data.stratified_order(seed), {}
    for count in LABEL_COUNTS:
        table = count_table(clusters.assignment[order[:count]], y[order[:count]], shape)[found]
        right = table.any(axis=1) & (classes[table.argmax(axis=1)] == data.test.labels)
        metrics[f"labels:{count}"] = float(right.mean())
    return [Outcome(model.results.seconds, metrics)]


def label_counts(bench: Bench) -> Section:
    available = min(_samples(bench), len(bench.with_test_part(bench.seed)))
    counts = [count for count in LABEL_COUNTS if len(bench.classes) <= count <= available]
    series = []
    for name, prep in {"SVM on pixels": "", "SVM on gradients": STRUCTURE}.items():
        points = bench.sweep(testing("svm", _repeats(bench), prep), "samples", counts)
        series.append(curve(name, points, "accuracy"))
    few, none = bench.run(
        [
            replace(_tested(bench, "spectral"), measure=named_by_few),
            _tested(bench, "spectral:naming=prototypes"),
        ]
    )
    series.append(_by_metric("spectral, named by those labels", few, "labels", counts))
    if counts:
        series.append(level("spectral, named with no labels", none, "accuracy", series[0]))
    return Section(
        "How many labels it takes",
        "The SVMs see only the labelled digits. Spectral clustering also sees the rest of the "
        f"{available:,} without their labels, and uses the labels only to name its clusters.",
        [Plot("Accuracy against labels used", "Labelled digits", TEST_AXIS, series, log_x=True)],
    )


def distortions(bench: Bench) -> Section:
    preps = {"SVM on pixels": "", "SVM on centred pixels": "centre", "SVM on gradients": STRUCTURE}
    measure = robustness.fitted_and_distorted
    experiments = {
        name: replace(_tested(bench, "svm", prep), measure=measure) for name, prep in preps.items()
    }
    if _shipped(bench):
        experiments["The shipped model"] = Experiment(
            robustness.shipped_and_distorted, "cnn", _repeats(bench), samples=100, tested=True
        )
    named = bench.run_named(experiments)
    plots = [
        Plot(
            f"Accuracy against {each.name}",
            each.axis,
            TEST_AXIS,
            [
                _by_metric(name, outcomes, each.name, each.levels)
                for name, outcomes in named.items()
            ],
        )
        for each in robustness.DISTORTIONS
    ]
    plain, centred = named["SVM on pixels"], named["SVM on centred pixels"]
    return Section(
        "Robustness",
        f"Models learn from clean digits, and each run scores them on up to {robustness.DIGITS} "
        "held-out ones, spoilt in four ways. The shipped model crops and centres whatever it is "
        "shown, so specks near the edge also change its framing.",
        plots,
        [
            claim_higher(
                "Centring helps where digits are off centre (by 15%).", centred, plain, "shift:15"
            )
        ],
    )


STUDY = Study(
    "beyond",
    "Beyond the papers",
    "Structural features, spectral clustering, naming without labels, and robustness.",
    "mnist",
    {
        "Structure": structure,
        "Naming": naming,
        "With labels": classifiers,
        "Label counts": label_counts,
        "Robustness": distortions,
    },
)
