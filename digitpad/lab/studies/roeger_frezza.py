"""Roeger and Frezza (2016), "Clustering and Classification of Handwritten Digits"."""

from typing import NamedTuple

import numpy as np

from digitpad.algorithms.registry import make_algorithm
from digitpad.core.figures import Bars, Cell, ImageGrid, Series, Table
from digitpad.lab.evaluation.cross_validation import Outcomes
from digitpad.lab.studies.bench import Bench, Study
from digitpad.lab.studies.charts import bar_series, mean_images
from digitpad.lab.studies.experiments import FOLDS, clustering, cross_validation
from digitpad.lab.studies.findings import Claim, Section, claim_higher, claim_near, mean_and_sd
from digitpad.lab.studies.ranking import lines_of_code, ranked
from digitpad.lab.views.standings import (
    CLUSTER_METRICS,
    best_and_worst,
    class_errors,
    error_against_time,
    verdict,
)

OVERLAP = 1 / (FOLDS - 1)


class Clusterer(NamedTuple):
    """A column of the paper's Table 1, and how we run it."""

    ours: str
    purity: float
    miscategorisation: float
    sse: float
    ease: int
    rank: int


class Classifier(NamedTuple):
    """A column of the paper's Table 2, and how we run it."""

    ours: str
    error: float
    time: float
    ease: int
    rank: int


TABLE_1 = {
    "k-means": Clusterer("kmeans:init=random,restarts=0", 0.5929, 0.3927, 66_845, 3, 3),
    "k-medians": Clusterer("kmedians:init=random,restarts=0", 0.5412, 0.4599, 67_800, 3, 4),
    "Fuzzy k-means": Clusterer("fuzzy-kmeans:init=random", 0.6045, 0.3889, 66_618, 3, 1),
    "EM, random start": Clusterer("em:init=random", 0.4982, 0.4901, 70_881, 2, 5),
    "EM from k-means": Clusterer("em:init=kmeans", 0.6211, 0.3652, 67_092, 2, 2),
    "NMF": Clusterer("nmf", 0.4307, 0.5289, 79_940, 3, 6),
}
TABLE_2 = {
    "LDA": Classifier("lda", 0.1066, 3.43, 3, 4),
    "Softmax, no penalty": Classifier("softmax:penalty=none", 0.2591, 152.71, 2, 6),
    "Lasso": Classifier("lasso", 0.0843, 124.04, 2, 2),
    "Naive Bayes": Classifier("naive-bayes", 0.1516, 1.0, 3, 5),
    "SVM": Classifier("svm", 0.0660, 12.06, 3, 1),
    "Neural network": Classifier("mlp", 0.0865, 316.51, 1, 3),
}
VARIANTS = {"Softmax, L2 penalty": "softmax", "SVM, linear kernel": "svm:kernel=linear"}


def _samples(bench: Bench) -> int:
    return bench.samples(5000, 1600)  # so that 200 folds of a large dataset stay within reach


def _clusterers(bench: Bench) -> dict[str, Outcomes]:
    runs = bench.scaled(10, 3)
    return bench.run_named(
        {name: clustering(each.ours, runs, None, _samples(bench)) for name, each in TABLE_1.items()}
    )


def _classifiers(bench: Bench) -> dict[str, Outcomes]:
    ours = {name: column.ours for name, column in TABLE_2.items()} | VARIANTS
    repeats = bench.scaled(20, 1)
    return bench.run_named(
        {name: cross_validation(text, repeats, _samples(bench)) for name, text in ours.items()}
    )


def sample_digits(bench: Bench) -> Section:
    data = bench.data
    assert data.labels is not None
    order = data.stratified_order(bench.seed)
    chosen = [order[data.labels[order] == label][0] for label in bench.classes[:30]]
    rows, columns = data.framing.shape
    used = "all" if _samples(bench) == len(data) else f"{_samples(bench):,}"
    return Section(
        "The data",
        f"{data.title} has {len(data):,} digits of {rows}×{columns} pixels, "
        f"and each run here uses {used} of them.",
        [
            ImageGrid(
                "Figure 1: sample digits", data.images[chosen], list(map(str, data.labels[chosen]))
            )
        ],
    )


def table_1(bench: Bench) -> Section:
    ours = _clusterers(bench)
    tables = [_against_paper(ours, metric) for metric in ("purity", "miscategorisation", "sse")]
    times: list[list[Cell]] = [[name, each.seconds] for name, each in ours.items()]
    paper = Series("The paper", [100 * column.purity for column in TABLE_1.values()])
    purity = Bars(
        "Purity, beside the paper's",
        "Method",
        "Purity (%)",
        list(ours),
        [bar_series("digitpad", ours, "purity"), paper],
    )
    claims = [
        claim_near(
            f"{name} has a purity of {column.purity:.1%}.",
            column.purity,
            ours[name],
            "purity",
            0.04,
        )
        for name, column in TABLE_1.items()
    ]
    claims.append(
        claim_higher(
            "EM finds purer clusters from k-means than from a random start.",
            ours["EM from k-means"],
            ours["EM, random start"],
            "purity",
        )
    )
    return Section(
        "Table 1: clustering",
        f"Ten clusters, from {len(ours['NMF'].each)} random starts. SSE is the squared distance to "
        "the clusters' means, weighted by membership where the clustering is soft.",
        [purity, *tables, Table("Run times", ["Method", "Seconds"], times, ["", ".4f"])],
        claims,
    )


def _against_paper(ours: dict[str, Outcomes], metric: str) -> Table:
    rows: list[list[Cell]] = [
        [
            name,
            getattr(TABLE_1[name], metric),
            each.mean(metric),
            each.median(metric),
            each.sd(metric),
        ]
        for name, each in ours.items()
    ]
    formats = ["", *[",.0f" if metric == "sse" else ".4f"] * 4]
    columns = ["Method", "The paper's mean", "Our mean", "Median", "SD"]
    return Table(CLUSTER_METRICS[metric], columns, rows, formats)


def cluster_means(bench: Bench) -> Section:
    ours = _clusterers(bench)
    runs = [outcome.arrays for outcome in ours["Fuzzy k-means"].each]
    found = [set(map(str, run["classes"][run["table"].argmax(axis=1)])) for run in runs]
    missed = {str(label): sum(str(label) not in each for each in found) for label in bench.classes}
    hardest = sorted(filter(missed.get, missed), key=missed.__getitem__, reverse=True)[:3]
    counts = "; ".join(f"the {label} in {missed[label]} of them" for label in hardest)
    claim = Claim(
        "Even the better methods miss digits, the 5 above all.",
        f"{len(runs)} runs of fuzzy k-means missed {counts}."
        if hardest
        else f"All {len(runs)} runs of fuzzy k-means found every digit.",
        bool(hardest) and missed.get("5") == missed[hardest[0]],
    )
    return Section(
        "What the clusters look like",
        "The mean of each cluster's digits in the first run, with its commonest digit.",
        [
            mean_images("Figure 2: means of fuzzy k-means", ours["Fuzzy k-means"]),
            mean_images("Figure 3: means of NMF", ours["NMF"]),
        ],
        [claim],
    )


def table_2(bench: Bench) -> Section:
    ours = _classifiers(bench)
    rows: list[list[Cell]] = []
    for name, each in ours.items():
        paper = TABLE_2.get(name)
        errors = [paper and paper.error, each.mean("error"), each.median("error"), each.sd("error")]
        times = [each.seconds, each.seconds / ours["Naive Bayes"].seconds, paper and paper.time]
        rows.append([name, *errors, *best_and_worst(each, bench.classes), *times])
    columns = [
        "Method",
        "The paper's error",
        "Our mean",
        "Median",
        "SD",
        "Best digit",
        "Worst digit",
    ]
    table = Table(
        "Error and training time",
        [*columns, "Seconds", "× naive Bayes", "The paper's ×"],
        rows,
        ["", ".4f", ".4f", ".4f", ".4f", "", "", ".4f", ",.1f", ",.1f"],
    )
    papers = {name: ours[name] for name in TABLE_2}
    return Section(
        "Table 2: classification",
        f"{len(ours['SVM'].each) // FOLDS} × {FOLDS}-fold cross-validation, with the same "
        "stratified folds for every method. The paper names no kernel, so the SVM has our default, "
        f"RBF; the last two rows are ours alone. {verdict(papers, FOLDS)}",
        [table, error_against_time(ours), class_errors(papers, bench.classes)],
        _classifier_claims(ours),
    )


def _classifier_claims(ours: dict[str, Outcomes]) -> list[Claim]:
    claims = [
        claim_near(f"{name} errs on {column.error:.1%}.", column.error, ours[name], "error", 0.02)
        for name, column in TABLE_2.items()
    ]
    rival = min(set(TABLE_2) - {"SVM"}, key=lambda name: (ours[name].mean("error"), name))
    svm_errors, _ = ours["SVM"].class_errors()
    plain, bayes = ours["Softmax, no penalty"], ours["Naive Bayes"]
    return [
        *claims,
        claim_higher(
            f"Every other method errs more than the SVM (the nearest is {rival}).",
            ours[rival],
            ours["SVM"],
            "error",
            OVERLAP,
        ),
        claim_higher(
            "Softmax with no penalty is the worst of all, erring more than naive Bayes.",
            plain,
            bayes,
            "error",
            OVERLAP,
        ),
        claim_higher(
            "Softmax errs more with no penalty than with the lasso's.",
            plain,
            ours["Lasso"],
            "error",
            OVERLAP,
        ),
        Claim(
            "The SVM's error is 0 on every digit.",
            f"On held-out folds it runs from {svm_errors.min():.1%} to {svm_errors.max():.1%}, "
            f"as it must with an overall error of {mean_and_sd(ours['SVM'], 'error')}.",
            not svm_errors.any(),
        ),
    ]


def ranking(bench: Bench) -> Section:
    classifiers = _classifiers(bench)
    parts = [
        _ranking("Clusterers", TABLE_1, _clusterers(bench), "purity"),
        _ranking("Classifiers", TABLE_2, classifiers, "error"),
    ]
    return Section(
        "Ranking",
        "By mean quality alone, so that a seed always gives the same order. Lines of "
        "code stand in for the paper's ease of implementation (three stars: easy). They count an "
        "algorithm's file and the helpers that it draws on, which other algorithms may share.",
        [table for table, _ in parts],
        [claim for _, claim in parts],
    )


def _ranking(
    title: str,
    paper: dict[str, Clusterer] | dict[str, Classifier],
    ours: dict[str, Outcomes],
    metric: str,
) -> tuple[Table, Claim]:
    order = ranked({name: ours[name] for name in paper}, metric)
    rows: list[list[Cell]] = []
    for rank, name in enumerate(order, 1):
        column, lines = paper[name], lines_of_code(make_algorithm(paper[name].ours))
        measured = ours[name].mean(metric), ours[name].seconds
        rows.append([name, rank, column.rank, *measured, lines, "★" * column.ease])
    columns = ["Method", "Our rank", "The paper's", metric.capitalize(), "Seconds", "Lines of code"]
    formats = ["", "d", "d", ".4f", ".4f", "d", ""]
    rho = np.corrcoef(range(len(order)), [paper[name].rank for name in order])[0, 1]
    claim = Claim(
        f"{title} rank as {'; '.join(sorted(paper, key=lambda name: paper[name].rank))}.",
        f"{'; '.join(order)}. The rank correlation is {rho:.2f}; 0.7 would count as the same.",
        bool(rho >= 0.7),
    )
    return Table(title, [*columns, "The paper's ease"], rows, formats), claim


STUDY = Study(
    "roeger-frezza",
    "Roeger and Frezza: clustering and classifying Semeion",
    "Six clusterers over 10 runs and six classifiers over 20 × 10 folds, beside the 2016 report.",
    "semeion",
    {
        "Sample digits": sample_digits,
        "Table 1": table_1,
        "Cluster means": cluster_means,
        "Table 2": table_2,
        "Ranking": ranking,
    },
)
