"""Turning a model's scores into a confidence, so that 90% means nine in ten."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

SURE_ERROR = 0.01  # the most that a model may have got wrong, of the held-out answers called sure
NEVER = 2.0  # a threshold that no confidence reaches

_LEAST_SURE = 0.9
_SCALES = np.geomspace(0.01, 300, 90)  # times the reciprocal of the typical winning margin
_DOUBTS = np.concatenate([[0], np.geomspace(1e-4, 0.95, 24)])
_CURVE_POINTS = 200


@dataclass(frozen=True)
class Calibration:
    """p = (1 - doubt) softmax(scale * scores) + doubt / classes, which keeps the classes' order.

    The scale is Guo and others' temperature. The doubt covers errors that no score warns of.
    """

    scale: float = 1.0
    doubt: float = 0.0
    sure: float = NEVER  # the least confidence that is called sure
    samples: int = 0  # how many it was fitted to; with none, the scores are taken as they are
    drawn: bool = False  # whether those samples were drawings

    @classmethod
    def fit(cls, scores: np.ndarray, answers: np.ndarray, right: np.ndarray) -> Self:
        """From held-out scores, the column that each row answered with, and whether rightly."""
        scores = scores.astype(np.float64)
        gaps = scores - scores.max(axis=1, keepdims=True)
        margins = -np.sort(gaps, axis=1)[:, -2:][:, 0]
        margins = margins[np.isfinite(margins) & (margins > 0)]
        scales = _SCALES / (np.median(margins) if len(margins) else 1)
        answered = gaps[np.arange(len(gaps)), answers]
        # As Platt does: a run of right answers is no proof that the next is certain.
        targets = right * (right.sum() + 1) / (right.sum() + 2)
        losses = []
        for scale in scales:
            softmax = np.exp(scale * answered) / np.exp(scale * gaps).sum(axis=1)
            p = np.outer(1 - _DOUBTS, softmax) + _DOUBTS[:, None] / scores.shape[1]
            p = np.clip(p, 1e-12, 1 - 1e-12)
            losses.append(-np.log(p) @ targets - np.log1p(-p) @ (1 - targets))
        row, column = np.unravel_index(np.argmin(losses), (len(scales), len(_DOUBTS)))
        scale, doubt = float(scales[row]), float(_DOUBTS[column])
        confidence = cls(scale, doubt).confidence(scores, answers)
        return cls(scale, doubt, _sure_threshold(confidence, right), len(scores))

    def probabilities(self, scores: np.ndarray) -> np.ndarray:
        softmax = scipy.special.softmax(self.scale * scores.astype(np.float64), axis=1)
        return (1 - self.doubt) * softmax + self.doubt / scores.shape[1]

    def confidence(self, scores: np.ndarray, answers: np.ndarray) -> np.ndarray:
        """The probability of the column that each row answered with."""
        return self.probabilities(scores)[np.arange(len(scores)), answers]


@dataclass(frozen=True, eq=False)
class Acceptance:
    """The error among held-out answers, as more are accepted from the most confident down."""

    shares: np.ndarray
    errors: np.ndarray
    sure_share: float
    sure_error: float  # 0 where none is sure

    @classmethod
    def of(cls, confidence: np.ndarray, right: np.ndarray, sure: float) -> Self:
        _, accepted, wrong = _running_errors(confidence, right)
        wanted = np.linspace(0, len(right), _CURVE_POINTS + 1)[1:]
        shown = np.unique(np.searchsorted(accepted, wanted))
        called = confidence >= sure
        return cls(
            accepted[shown] / len(right),
            wrong[shown] / accepted[shown],
            float(called.mean()),
            float((called & ~right).sum() / max(called.sum(), 1)),
        )


def _sure_threshold(confidence: np.ndarray, right: np.ndarray) -> float:
    levels, accepted, wrong = _running_errors(confidence, right)
    safe = (levels >= _LEAST_SURE) & (wrong + 0.5 <= SURE_ERROR * accepted)
    return float(levels[safe].min(initial=NEVER))


def _running_errors(confidence: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each distinct confidence, falling, with how many answers reach it and how many are wrong."""
    negated, level = np.unique(-confidence, return_inverse=True)
    return -negated, np.bincount(level).cumsum(), np.bincount(level, ~right).cumsum()
