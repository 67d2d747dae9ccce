"""A classifier whose score for a class is a weighted sum of the features, plus a bias."""

from dataclasses import dataclass

import numpy as np

from digitpad.algorithms.contract import Case, Classifier
from digitpad.core.archive import Arrays
from digitpad.core.figures import ImageGrid, Inside
from digitpad.features.contract import Layout, Learnt

WIDEST_INVERTED = 1200  # features, up to which descent inverts their second moments outright


@dataclass(frozen=True, kw_only=True)
class LinearClassifier(Classifier):
    """It learns "weights" (classes, features) and "bias" (classes,)."""

    scored_at_once = 2500

    def working_memory(self, samples: int, layout: Layout) -> int:
        inverted = min(layout.width, WIDEST_INVERTED)
        return (12 * min(samples, 4096) + 1000) * layout.width + 48 * inverted**2

    def scores(self, learned: Arrays, x: np.ndarray) -> np.ndarray:
        return x @ learned["weights"].T + learned["bias"]

    def pictures(self, learned: Arrays) -> list[Learnt]:
        return [Learnt("Weight maps", learned["weights"], signed=True)]

    def inside(self, learned: Arrays, case: Case) -> list[Inside]:
        return [ink_times_weights(case.x, learned["weights"], case)]


def ink_times_weights(ink: np.ndarray, weights: np.ndarray, case: Case) -> ImageGrid:
    """For the two best classes, their rows of the weights, and what the ink meets of them."""
    best = case.best(2)
    votes, maps = ink * weights[best], case.draw(weights[best], True)
    # Signed features are directions, not amounts of ink, so those are multiplied as pixels.
    met = maps * case.draw(ink[None], False) if ink.min() < 0 else case.draw(votes, True)
    captions = []
    for place, total in zip(best, votes.sum(axis=1), strict=True):
        captions += [f"Weights for {case.names[place]}", f"Ink × weights: {total:+.1f}"]
    return ImageGrid(
        "Ink × weights",
        np.stack([maps, met], axis=1).reshape(-1, *maps.shape[1:]),
        captions,
        signed=True,
        columns=2,
        note="A class's score adds up its weights wherever there is ink, plus a fixed bias.",
    )


def unpacked(parameters: np.ndarray, origin: np.ndarray) -> Arrays:
    """From (classes, features + 1), with the bias last, for features measured from the origin."""
    weights = parameters[:, :-1].copy()
    return {"weights": weights, "bias": parameters[:, -1] - weights @ origin}
