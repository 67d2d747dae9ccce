"""Centres of mass, and moving ink by whole pixels. All of it works on stacks of images."""

import numpy as np


def centres_of_mass(images: np.ndarray) -> np.ndarray:
    """(n, 2) row and column; the middle of the grid for a blank image."""
    centres = []
    for profile in (images.sum(axis=2), images.sum(axis=1)):
        mass, positions = profile.sum(axis=1), np.arange(profile.shape[1])
        middle = np.full(len(images), positions.mean())
        centres.append(np.divide(profile @ positions, mass, out=middle, where=mass > 0))
    return np.column_stack(centres)


def ink_bounds(inked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last row and column that are True, each (n, 2); a blank spans the grid."""
    used: list[np.ndarray] = [np.any(inked, axis=axis) for axis in (2, 1)]
    first = [line.argmax(axis=1) for line in used]
    last = [line.shape[1] - 1 - line[:, ::-1].argmax(axis=1) for line in used]
    return np.column_stack(first), np.column_stack(last)


def centring_shifts(images: np.ndarray, target: np.ndarray) -> np.ndarray:
    """(n, 2) whole-pixel moves towards `target`, limited so that no ink leaves the grid."""
    wanted = np.rint(target - centres_of_mass(images)).astype(np.intp)
    first, last = ink_bounds(images > 0)
    return np.clip(wanted, -first, np.array(images.shape[1:]) - 1 - last)


def shifted(images: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """The images moved by shifts that keep their ink on the grid."""
    moved = images.copy()
    for shift in np.unique(shifts[shifts.any(axis=1)], axis=0):
        chosen = (shifts == shift).all(axis=1)
        moved[chosen] = np.roll(images[chosen], shift, axis=(1, 2))
    return moved
