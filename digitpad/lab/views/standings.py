"""A comparison as tables, plots and a verdict in words."""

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
    "sse": "SSE",
}


def classes_of(standings: Standings) -> np.ndarray:
    assert standings.data.labels is not None
    return np.unique(standings.data.labels)


def by_name(rows: list[Row]) -> dict[str, Outcomes]:
    return {str(row.algorithm): row.outcomes for row in rows}


def classifier_table(standings: Standings) -> Table:
    """One row for each of `standings.classifiers`."""
    rows: list[list[Cell]] = []
    for row in standings.classifiers:
        outcomes = row.outcomes
        rows.append(
            [
                str(row.algorithm),
                outcomes.mean("error"),
                outcomes.median("error"),
                outcomes.sd("error"),
                *best_and_worst(outcomes, classes_of(standings)),
                outcomes.seconds,
                outcomes.seconds / (standings.naive_bayes_seconds or np.nan),
            ]
        )
    columns = ["Classifier", "Error", "Median", "SD", "Best digit", "Worst digit", "Seconds"]
    formats = ["", ".2%", ".2%", ".2%", "", "", ".4f", ",.1f"]
    return Table("Classifiers", [*columns, "× naive Bayes"], rows, formats)


def best_and_worst(outcomes: Outcomes, classes: np.ndarray) -> list[str]:
    errors, _ = outcomes.class_errors()
    return [f"{classes[each]} ({errors[each]:.1%})" for each in (errors.argmin(), errors.argmax())]


def clusterer_table(standings: Standings) -> Table:
    """One row for each of `standings.clusterers`: means, and the SD of the first measure."""
    metrics = list(CLUSTER_METRICS) if standings.data.labels is not None else ["sse"]
    rows: list[list[Cell]] = []
    for row in standings.clusterers:
        first, *others = (row.outcomes.mean(metric) for metric in metrics)
        spread = row.outcomes.median(metrics[0]), row.outcomes.sd(metrics[0])
        rows.append([str(row.algorithm), first, *spread, *others, row.outcomes.seconds])
    titles = [CLUSTER_METRICS[metric] for metric in metrics]
    formats = [",.0f" if metric == "sse" else ".1%" for metric in metrics]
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
    return Plot("Error against time", "Seconds to fit", "Error (%)", series, False, log_x=True)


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
