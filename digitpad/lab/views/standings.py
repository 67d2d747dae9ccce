"""A comparison as tables, plots and a verdict in words."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from digitpad.core.figures import Bars, Cell, Plot, Series, Table
from digitpad.lab.evaluation.comparison import Row, Standings
from digitpad.lab.evaluation.cross_validation import SIGNIFICANT, Outcomes, paired_p_value
from digitpad.lab.evaluation.metrics import count_table

Named = Mapping[str, Outcomes]

CLUSTER_METRICS = {
    "purity": "Purity",
    "miscategorisation": "Miscategorisation",
    "cluster_accuracy": "Cluster accuracy",
    "matched_accuracy": "Matched accuracy",
    "silhouette": "Silhouette",
    "sse": "SSE",
}


def classes_of(standings: Standings) -> np.ndarray:
    assert standings.data.labels is not None
    return np.unique(standings.data.labels)


def by_name(rows: list[Row]) -> dict[str, Outcomes]:
    return {row.name: row.outcomes for row in rows}


def scoring_text(standings: Standings, like: Row) -> str:
    """How the rows of this one's kind were scored."""
    runs = len(standings.comparison.seeds(like.algorithm))
    if like.predicted is None:
        return f"{runs} runs" if runs > 1 else "one run"
    if like.writers:
        return f"each of {len(like.writers):,} writers held out"
    return f"{runs} × " * (runs > 1) + f"{standings.folds} folds"


def classifier_table(standings: Standings) -> Table:
    """One row for each of `standings.classifiers`."""
    rows: list[list[Cell]] = []
    for row in standings.classifiers:
        outcomes = row.outcomes
        rows.append(
            [
                row.name,
                outcomes.mean("error"),
                outcomes.median("error"),
                outcomes.sd("error"),
                outcomes.mean("training_error"),
                *best_and_worst(outcomes, classes_of(standings)),
                outcomes.seconds,
                outcomes.seconds / (standings.naive_bayes_seconds or np.nan),
            ]
        )
    errors = ["Error", "Median", "SD", "Training error"]
    columns = ["Classifier", *errors, "Best digit", "Worst digit", "Seconds", "× naive Bayes"]
    return Table("Classifiers", columns, rows, ["", *[".2%"] * len(errors), "", "", ".4f", ",.1f"])


def writer_errors(standings: Standings) -> Table:
    """A row for each writer, and a column for each classifier. The comparison was by writer."""
    assert standings.data.writers is not None
    classifiers, counts = standings.classifiers, Counter(standings.data.writers.tolist())
    rows: list[list[Cell]] = [
        [writer, counts[writer], *(row.writers[writer] for row in classifiers)]
        for writer in classifiers[0].writers
    ]
    columns = ["Writer", "Samples", *(row.name for row in classifiers)]
    return Table("Error of each writer", columns, rows, ["", ",", *[".1%"] * len(classifiers)])


def training_and_held_out(named: Named) -> Bars:
    series = [
        Series(
            title,
            [100 * each.mean(metric) for each in named.values()],
            spread=[100 * each.sd(metric) for each in named.values()],
        )
        for title, metric in (("Training", "training_error"), ("Held out", "error"))
    ]
    return Bars("Overfitting", "", "Error (%)", list(named), series)


def best_and_worst(outcomes: Outcomes, classes: np.ndarray) -> list[str]:
    errors, _ = outcomes.class_errors()
    return [f"{classes[each]} ({errors[each]:.1%})" for each in (errors.argmin(), errors.argmax())]


def clusterer_table(standings: Standings) -> Table:
    """One row for each of `standings.clusterers`: means, and the SD of the first measure."""
    metrics = list(CLUSTER_METRICS) if standings.data.labels is not None else ["sse", "silhouette"]
    rows: list[list[Cell]] = []
    for row in standings.clusterers:
        first, *others = (row.outcomes.mean(metric) for metric in metrics)
        spread = row.outcomes.median(metrics[0]), row.outcomes.sd(metrics[0])
        rows.append([row.name, first, *spread, *others, row.outcomes.seconds])
    titles = [CLUSTER_METRICS[metric] for metric in metrics]
    formats = [{"sse": ",.0f", "silhouette": ".3f"}.get(metric, ".1%") for metric in metrics]
    return Table(
        "Clusterers",
        ["Clusterer", titles[0], "Median", "SD", *titles[1:], "Seconds"],
        rows,
        ["", formats[0], formats[0], *formats, ".3f"],
    )


def error_against_time(named: Named) -> Plot:
    series = [
        Series(name, [100 * each.mean("error")], [each.seconds], [100 * each.sd("error")])
        for name, each in named.items()
    ]
    return Plot("Error against time", "Seconds to fit", "Error (%)", series, False, len(named) > 1)


def quality_against_time(named: Named) -> Plot:
    """Of clusterers, by a measure that more clusters do not improve by themselves."""
    labelled = next(iter(named.values())).has("matched_accuracy")
    metric, scale, unit = ("matched_accuracy", 100, " (%)") if labelled else ("silhouette", 1, "")
    series = [
        Series(name, [scale * each.mean(metric)], [each.seconds], [scale * each.sd(metric)])
        for name, each in named.items()
    ]
    title = CLUSTER_METRICS[metric]
    return Plot(
        f"{title} against time", "Seconds to fit", title + unit, series, False, len(named) > 1
    )


def class_errors(named: Named, classes: np.ndarray) -> Bars:
    series = []
    for name, outcomes in named.items():
        errors, spread = outcomes.class_errors()
        series.append(Series(name, 100 * errors, spread=100 * spread))
    return Bars("Error on each digit", "Digit", "Error (%)", list(map(str, classes)), series)


def confusion(standings: Standings, row: Row) -> np.ndarray:
    """True class by predicted class, with each sample counted once."""
    assert standings.data.labels is not None and row.predicted is not None
    classes = classes_of(standings)
    truth, predicted = (
        np.searchsorted(classes, each) for each in (standings.data.labels, row.predicted)
    )
    return count_table(truth, predicted, (len(classes), len(classes)))


def verdict(named: Named, folds: int) -> str:
    """Whether the best classifier's lead over the next is real; "" for fewer than two."""
    if len(named) < 2:
        return ""
    winner, second = sorted(named, key=lambda name: named[name].mean("error"))[:2]
    lead = named[second].values("error") - named[winner].values("error")
    if abs(lead.mean()) < 1e-12:
        return f"{winner} and {second} tie for the lowest error."
    p = paired_p_value(lead, overlap=1 / (folds - 1))
    meaning = "The lead is real" if p < SIGNIFICANT else "That could be chance"
    return (
        f"{winner} has the lowest error, {100 * lead.mean():.2f} points below {second}. "
        f"{meaning} ({p_text(p)}, by a paired t-test corrected for overlapping folds)."
    )


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
