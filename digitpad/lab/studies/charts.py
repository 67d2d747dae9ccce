"""Figures that several studies draw. Every mean comes with its standard deviation."""

from collections.abc import Mapping

import numpy as np

from digitpad.core.figures import Bars, ImageGrid, Series
from digitpad.lab.evaluation.cross_validation import Outcomes
from digitpad.lab.views.sweep import curve


def level(name: str, outcomes: Outcomes, metric: str, along: Series) -> Series:
    """One result drawn as a flat line, to hold a sweep against."""
    return curve(name, dict.fromkeys((int(along.x[0]), int(along.x[-1])), outcomes), metric)


def bar_series(name: str, named: Mapping[str, Outcomes], metric: str) -> Series:
    means = [100 * each.mean(metric) for each in named.values()]
    return Series(name, means, spread=[100 * each.sd(metric) for each in named.values()])


def bars(title: str, y_label: str, named: Mapping[str, Outcomes], metric: str) -> Bars:
    return Bars(title, "Method", y_label, list(named), [bar_series("digitpad", named, metric)])


def mean_images(title: str, outcomes: Outcomes) -> ImageGrid:
    """The first run's cluster means, in the order of their commonest digits."""
    arrays = outcomes.each[0].arrays
    order = np.argsort(arrays["table"].argmax(axis=1), kind="stable")
    captions = [
        f"{arrays['classes'][counts.argmax()]}\n{counts.max() / counts.sum():.0%} pure"
        for counts in arrays["table"][order]
    ]
    return ImageGrid(title, arrays["means"][order], captions)
