"""The connected pieces of ink that are left when the rules are gone."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from digitpad.reading.documents.rules import bar

_FAINTEST = 11  # darkness, of 255


@dataclass(frozen=True)
class Blots:
    labels: np.ndarray  # of each pixel: 0 for paper, or else 1 more than its blot's index
    boxes: np.ndarray  # (n, 4)
    areas: np.ndarray
    strengths: np.ndarray  # mean darkness
    edges: np.ndarray  # mean change of darkness from pixel to pixel

    @cached_property
    def usual_strength(self) -> float:
        weights = np.sqrt(self.areas) * (self.edges + 1)
        return weighted_median(self.strengths, weights) if len(weights) else 0.0

    @cached_property
    def is_clear(self) -> np.ndarray:
        """Not the paper's grain or its creases, nor what shows through from its other side."""
        if not len(self.boxes):
            return np.zeros(0, bool)
        sharpness = self.edges / self.strengths
        usual = weighted_median(sharpness, np.sqrt(self.areas) * (self.edges**2 + 1))
        is_crease = (sharpness < 0.55 * usual) & (self.strengths < 0.6 * self.usual_strength)
        return ~is_crease & (self.strengths > max(1.4 * _FAINTEST, 0.17 * self.usual_strength))

    def character_height(self) -> float:
        """0 where there is no writing."""
        widths, heights = sizes(self.boxes).T
        likely = self.is_clear & (heights >= 7) & (widths < 4 * heights) & (heights < 5 * widths)
        weights = heights * self.strengths
        return weighted_median(heights[likely], weights[likely]) if likely.any() else 0.0


def find_blots(ink: np.ndarray) -> Blots:
    smooth = cv2.GaussianBlur(ink, (3, 3), 0)
    # A stroke ends where it has faded to a part of its own darkness, be it pen or pencil.
    floor = np.maximum(cv2.convertScaleAbs(cv2.dilate(smooth, bar(7, 7)), alpha=0.33), _FAINTEST)
    inked = smooth > floor
    count, labels, stats, _ = cv2.connectedComponentsWithStats(inked.view(np.uint8))
    corners, sides, areas = stats[1:, :2], stats[1:, 2:4], stats[1:, 4]
    owners, change = labels[inked], cv2.morphologyEx(smooth, cv2.MORPH_GRADIENT, bar(3, 3))
    means = (np.bincount(owners, each[inked], count)[1:] / areas for each in (smooth, change))
    return Blots(labels, np.hstack([corners, corners + sides]).astype(float), areas, *means)


def sizes(boxes: np.ndarray) -> np.ndarray:
    return boxes[:, 2:] - boxes[:, :2]


def middles(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def transposed(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., [1, 0, 3, 2]]


def around(boxes: np.ndarray) -> np.ndarray:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def inside(boxes: np.ndarray, box: np.ndarray) -> np.ndarray:
    """Which of the boxes have their middles in `box`."""
    within = (box[:2] <= middles(boxes)) & (middles(boxes) < box[2:])
    return within[:, 0] & within[:, 1]


def weighted_median(values: np.ndarray, weights: np.ndarray) -> float:
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
