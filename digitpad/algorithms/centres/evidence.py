"""The centres of a soft clusterer that decided one answer."""

import numpy as np

from digitpad.algorithms.contract import Case
from digitpad.core.figures import Evidence

SHOWN = 6


def deciding_centres(
    case: Case, centres: np.ndarray, title: str, weight_label: str, note: str
) -> Evidence:
    """Those with the highest scores, each with its membership."""
    best, odds = case.best(SHOWN), np.exp(case.scores - case.scores.max())
    captions = [case.names[cluster] for cluster in best]
    pictures, shares = case.draw(centres[best], False), odds[best] / odds.sum()
    return Evidence(title, pictures, captions, shares, weight_label, ".0%", note=note)
