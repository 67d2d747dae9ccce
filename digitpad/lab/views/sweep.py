"""A sweep as plots, a table and a sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from digitpad.core.figures import Bars, Cell, Plot, Series, Table
from digitpad.lab.evaluation.candidate import as_candidate
from digitpad.lab.evaluation.cross_validation import Outcomes
from digitpad.lab.evaluation.sweep import Swept
from digitpad.model.record import metric_format

_TITLES = {
    "training_error": "Training error",
    "error": "Held-out error",
    "sse": "SSE",
    "silhouette": "Silhouette",
    "bic": "BIC",
    "purity": "Purity",
    "matched_accuracy": "Matched accuracy",
}
_PLOTS = {  # the metrics that share each axis
    "Error": ("training_error", "error"),
    "SSE": ("sse",),
    "Silhouette": ("silhouette",),
    "BIC": ("bic",),
    "Agreement with the labels": ("purity", "matched_accuracy"),
}
_WIDE = 30  # times the least value, from which the axis is logarithmic
_NOTICEABLE = 0.005  # the least rise in error that is given a name


def curve(name: str, points: Mapping[Any, Outcomes], metric: str) -> Series:
    """A metric and its SD against what was varied. A share is in per cent."""
    return _series(name, list(points), list(points.values()), metric)


def _series(name: str, places: Sequence[Any], outcomes: Sequence[Outcomes], metric: str) -> Series:
    scale = 100 if _is_share(metric) else 1
    means = [scale * each.mean(metric) for each in outcomes]
    return Series(name, means, places, [scale * each.sd(metric) for each in outcomes])


def _is_share(metric: str) -> bool:
    return metric_format(metric).endswith("%")


def plots(swept: Swept) -> list[Plot | Bars]:
    """Bars where a value is a word. Point i of a line is always row i."""
    places: Any = swept.places
    outcomes, asked = [row.outcomes for row in swept.rows], swept.sweep
    figures: list[Plot | Bars] = []
    marked = {} if swept.over_samples or len(places) < 2 else {"Error": (swept.best, "best")}
    if swept.elbow is not None:
        marked["SSE"] = swept.elbow, "elbow"
    for axis, metrics in _PLOTS.items():
        if not outcomes[0].has(metrics[0]):
            continue
        series = [_series(_TITLES[metric], places, outcomes, metric) for metric in metrics]
        title, y_label = f"{axis} against {asked.over}", axis + " (%)" * _is_share(metrics[0])
        if any(isinstance(value, str) for value in asked.values):
            bars = [replace(each, x=()) for each in series]
            figures.append(Bars(title, asked.over, y_label, list(map(str, places)), bars))
            continue
        in_order = places in (sorted(places), sorted(places, reverse=True))
        wide = 0 < min(map(float, asked.values)) * _WIDE <= max(map(float, asked.values))
        wide &= swept.elbow is None  # a logarithmic axis would straighten it
        marks = [(places[marked[axis][0]], marked[axis][1])] if axis in marked else []
        figures.append(Plot(title, asked.over, y_label, series, in_order, wide, marks=marks))
    return figures


def table(swept: Swept) -> Table:
    metrics = [metric for metric in _TITLES if swept.rows[0].outcomes.has(metric)]
    rows: list[list[Cell]] = []
    for place, row in zip(swept.places, swept.rows, strict=True):
        pairs = [(row.outcomes.mean(metric), row.outcomes.sd(metric)) for metric in metrics]
        rows.append([place, *(cell for pair in pairs for cell in pair), row.outcomes.seconds])
    columns = [title for metric in metrics for title in (_TITLES[metric], "SD")]
    formats = [metric_format(metric) for metric in metrics for _ in range(2)]
    return Table(
        subject(swept), [swept.sweep.over, *columns, "Seconds"], rows, ["g", *formats, ".3f"]
    )


def subject(swept: Swept) -> str:
    asked, data = swept.sweep, swept.standings.data
    prep = f" after {asked.prep}" if asked.prep else ""
    return f"{as_candidate(asked.algorithm)}{prep} on {len(data):,} samples of {data.title}"


def verdict(swept: Swept) -> str:
    if not swept.rows[0].outcomes.has("error"):
        return _of_clusters(swept)
    training, held_out = (
        np.array([row.outcomes.mean(metric) for row in swept.rows])
        for metric in ("training_error", "error")
    )
    return (_of_samples if swept.over_samples else _of_setting)(swept, training, held_out)


def _of_setting(swept: Swept, training: np.ndarray, held_out: np.ndarray) -> str:
    """A value that is clearly worse than the best underfits if its training error rose as well."""
    best, outcomes = swept.best, swept.rows[swept.best].outcomes
    rise, gap = held_out - held_out[best], held_out - training
    worse = rise > max(outcomes.sd("error") / len(outcomes.each) ** 0.5, _NOTICEABLE)
    under = worse & (training - training[best] > rise / 2)
    over, places = worse & ~under, np.array(swept.places)
    if places.dtype.kind in "if" and under.any():  # on the way to underfitting is not overfitting
        ends = places[[best, *np.flatnonzero(under)]]
        over &= (places < ends.min()) | (places > ends.max()) | (training < training[best])
    parts = [
        f"It does best at {_at(swept, [best])}, with {held_out[best]:.1%} held-out error and "
        f"{training[best]:.1%} training error"
    ]
    if under.any():
        parts.append(f"it underfits at {_at(swept, under)}, where both errors rise")
    if over.any():
        parts.append(
            f"it overfits at {_at(swept, over)}, where the held-out error rises much further "
            "than the training error"
        )
    elif gap.max() > max(training[gap.argmax()], _NOTICEABLE):
        parts.append(
            f"it overfits most at {_at(swept, [gap.argmax()])}, where the two errors are "
            f"{100 * gap.max():.1f} points apart"
        )
    elif not under.any():
        parts.append("no value clearly underfits or overfits")
    return "; ".join(parts) + "."


def _of_samples(swept: Swept, training: np.ndarray, held_out: np.ndarray) -> str:
    counts = np.array(swept.places)
    ends = list(dict.fromkeys([counts.argmin(), counts.argmax()]))
    errors = "; ".join(
        f"from {counts[end]:,} samples it errs on {training[end]:.1%} of those and "
        f"{held_out[end]:.1%} of held-out ones"
        for end in ends
    )
    own, gap = training[ends[-1]], held_out[ends[-1]] - training[ends[-1]]
    sentences = [f"{errors.capitalize()}."]
    if gap > max(own / 2, _NOTICEABLE):
        sentences.append("That gap shows that it overfits, and more samples should help.")
    if own > max(gap / 2, _NOTICEABLE):
        sentences.append("That training error shows that it underfits, which no samples will cure.")
    return " ".join(sentences)


def _of_clusters(swept: Swept) -> str:
    parts = []
    if (elbow := swept.elbow) is not None:
        parts.append(f"the SSE has its elbow at {_at(swept, [elbow])}")
    for metric, wording, choose in (
        ("silhouette", "the silhouette is highest", np.argmax),
        ("bic", "BIC is lowest", np.argmin),
        ("matched_accuracy", "the clusters match the labels best", np.argmax),
    ):
        if swept.rows[0].outcomes.has(metric):
            place = choose([row.outcomes.mean(metric) for row in swept.rows])
            parts.append(f"{wording} at {_at(swept, [place])}")
    return "T" + "; ".join(parts)[1:] + "."


def _at(swept: Swept, chosen: Any) -> str:
    every = np.array(swept.places, object)
    places = every[chosen]
    if len(places) > 2 and not any(isinstance(each, str) for each in every):
        low, high = places.min(), places.max()
        if np.count_nonzero((low <= every) & (every <= high)) == len(places):
            return f"{swept.sweep.over}={low:g} to {high:g}"
    words = [each if isinstance(each, str) else f"{each:g}" for each in places]
    return f"{swept.sweep.over}={' and '.join(filter(None, [', '.join(words[:-1]), words[-1]]))}"
