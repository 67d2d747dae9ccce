"""Telling a photographed sheet from what it lies on."""

import cv2
import numpy as np

from digitpad.reading.documents.rules import bar

_SHRINK = 4
_EDGE = 0.1  # the least change of brightness at a sheet's edge; a shadow's is more gradual


def without_desk(dark: np.ndarray, grey: np.ndarray) -> np.ndarray:
    """The darkness, less each surface at the picture's edge that has next to no ink."""
    size = max(1, grey.shape[1] // _SHRINK), max(1, len(grey) // _SHRINK)
    labels, coarse = _surfaces(cv2.resize(grey, size, interpolation=cv2.INTER_AREA))
    if labels.max() < 2:
        return dark
    ink = cv2.resize(dark, size, interpolation=cv2.INTER_NEAREST)
    areas = np.maximum(np.bincount(labels.ravel()), 1)
    inked = np.bincount(labels[ink > 0.25 * np.quantile(ink, 0.997) + 10], minlength=len(areas))
    is_coarse = np.bincount(labels[coarse], minlength=len(areas)) > areas / 2
    sheet = 1 + int(inked[1:].argmax())
    is_desk = inked / areas < np.where(is_coarse, 0.35, 0.08) * inked[sheet] / areas[sheet]
    is_outer = np.zeros(len(areas), bool)
    is_outer[np.concatenate([labels[[0, -1]].ravel(), labels[:, [0, -1]].ravel()])] = True
    is_desk &= is_outer & (areas > 0.005 * labels.size)
    is_desk[0] = False
    desk = cv2.morphologyEx(is_desk[labels].view(np.uint8), cv2.MORPH_CLOSE, bar(7, 7))
    desk = cv2.dilate(desk, bar(9, 9))
    return dark * (1 - cv2.resize(desk, dark.shape[::-1], interpolation=cv2.INTER_NEAREST))


def _surfaces(small: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A label for each surface of one shade and grain, 0 at their edges; and where it is coarse."""
    ground = cv2.morphologyEx(cv2.medianBlur(small, 3), cv2.MORPH_CLOSE, bar(9, 9))
    edges = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, bar(3, 3)) > _EDGE * ground + 2
    grain = cv2.medianBlur(cv2.absdiff(small, cv2.medianBlur(small, 9)), 11)
    coarse = (grain > 1.5 * np.quantile(grain, 0.1) + 1).view(np.uint8)
    coarse = cv2.morphologyEx(coarse, cv2.MORPH_OPEN, bar(15, 15))
    edges = cv2.dilate(edges | cv2.morphologyEx(coarse, cv2.MORPH_GRADIENT, bar(3, 3)), bar(3, 3))
    return cv2.connectedComponents(1 - edges, connectivity=4)[1], coarse > 0
