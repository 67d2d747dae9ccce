"""Telling a photographed sheet from what it lies on."""

import cv2
import numpy as np

from digitpad.reading.documents.rules import bar

_SHRINK = 4
_EDGE = 0.1  # the least change of brightness at a sheet's edge


def without_desk(dark: np.ndarray, grey: np.ndarray) -> np.ndarray:
    """The darkness, less what lies outside the surfaces that are written on."""
    size = max(1, grey.shape[1] // _SHRINK), max(1, len(grey) // _SHRINK)
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    ground = cv2.morphologyEx(cv2.medianBlur(small, 3), cv2.MORPH_CLOSE, bar(9, 9))
    coarse = _coarse(small)
    labels = _surfaces(ground, coarse)
    if labels.max() < 2:
        return dark
    ink = cv2.multiply(
        cv2.resize(dark, size, interpolation=cv2.INTER_NEAREST), ground, scale=1 / 255
    )
    areas = np.maximum(np.bincount(labels.ravel()), 1)
    inked, shades, coarseness = (
        np.bincount(labels.ravel(), each.ravel()) / areas
        for each in (ink > 0.2 * np.quantile(ink, 0.997) + 8, ground, coarse)
    )
    sheet = 1 + int((inked * areas)[1:].argmax())
    is_coarser = coarseness > coarseness[sheet] + 0.5
    is_other = is_coarser | (np.abs(shades - shades[sheet]) > _EDGE * shades[sheet])
    is_desk = is_other & (inked < np.where(is_coarser, 0.35, 0.15) * inked[sheet])
    # Paper whose edge is lost in a shadow is one surface with the desk, but has ink on it.
    strong = np.bincount(labels[ink > 0.5 * np.quantile(ink, 0.997)], minlength=len(areas))
    is_desk &= strong < np.where(is_coarser, 0.15, 0.02) * strong[1:].sum()
    is_desk &= is_coarser | (inked * areas < 0.06 * (inked * areas)[1:].sum())
    is_desk[0] = False
    if areas[is_desk].sum() < 0.02 * labels.size:
        return dark
    is_paper = ~is_desk & (areas > 0.01 * labels.size)
    is_paper[0], is_paper[sheet] = False, True
    paper = np.zeros_like(small)
    cv2.fillConvexPoly(paper, cv2.convexHull(cv2.findNonZero(is_paper[labels].view(np.uint8))), 1)
    return dark * cv2.resize(paper, dark.shape[::-1], interpolation=cv2.INTER_NEAREST)


def _coarse(small: np.ndarray) -> np.ndarray:
    """1 where there is grain all over, as in cloth or wood."""
    grain = cv2.medianBlur(cv2.absdiff(small, cv2.medianBlur(small, 9)), 11)
    coarse = (grain > 1.5 * np.quantile(grain, 0.1) + 1).view(np.uint8)
    return cv2.morphologyEx(coarse, cv2.MORPH_OPEN, bar(15, 15))


def _surfaces(ground: np.ndarray, coarse: np.ndarray) -> np.ndarray:
    """A label for each surface of one shade and grain, and 0 at their edges."""
    step, slope = (cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, bar(n, n)) for n in (3, 9))
    edges = (step > _EDGE * ground + 2) & (step > 0.45 * slope)  # a shadow's edge is gradual
    edges = cv2.dilate(edges | cv2.morphologyEx(coarse, cv2.MORPH_GRADIENT, bar(3, 3)), bar(3, 3))
    return cv2.connectedComponents(1 - edges, connectivity=4)[1]
