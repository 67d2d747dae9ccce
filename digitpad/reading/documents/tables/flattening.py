"""Undoing a photo's slant, perspective and curl, so that its rules run level and upright."""

from dataclasses import dataclass

import cv2
import numpy as np
import scipy

_STEP = 32  # pixels between the points at which the map is worked out
_CHORD = 20  # pixels of a rule that give one measurement of its slope
_NODES = 7  # each way, of the surface that is fitted to the slopes
_STEEPEST = 0.4


@dataclass(frozen=True)
class Flattening:
    """Where each point of the flat page lies in the picture."""

    mesh: np.ndarray  # (rows, columns, 2), at every _STEP pixels of the flat page

    def flat(self, dark: np.ndarray) -> np.ndarray:
        rows, columns = (np.array(self.mesh.shape[:2]) - 1) * _STEP
        x, y = dense(self.mesh, np.arange(columns) / _STEP, np.arange(rows) / _STEP)
        return cv2.remap(dark, x, y, cv2.INTER_LINEAR)

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        return mesh_points(self.mesh, points[..., 0] / _STEP, points[..., 1] / _STEP)


def mesh_points(mesh: np.ndarray, across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """The points at these fractional columns and rows of a mesh, pair by pair."""
    planes, where = np.moveaxis(mesh, -1, 0), [down, across]
    placed = [scipy.ndimage.map_coordinates(p, where, order=1, mode="nearest") for p in planes]
    return np.stack(placed, axis=-1)


def dense(mesh: np.ndarray, across: np.ndarray, down: np.ndarray) -> list[np.ndarray]:
    """The x and the y wherever one of these fractional columns of a mesh meets one of the rows."""
    rows, columns = _shares(down, len(mesh)), _shares(across, mesh.shape[1])
    return [rows @ np.float32(plane) @ columns.T for plane in np.moveaxis(mesh, -1, 0)]


def flattening(dark: np.ndarray) -> Flattening:
    """From a page's darkness. With no rules to follow, the page is only turned."""
    turn, size = _turn(dark.shape, _slant(dark))
    turned = cv2.warpAffine(dark, turn, size)
    rows = _courses(_chords(turned), size)
    columns = _courses(_chords(cv2.transpose(turned)), size[::-1])
    u, v = np.meshgrid(*(np.arange(count) for count in (len(columns), len(rows))))
    x, y = u * float(_STEP), v * float(_STEP)
    for _ in range(6):  # to where row v meets column u
        y = scipy.ndimage.map_coordinates(rows, [v, x / _STEP], order=1, mode="nearest")
        x = scipy.ndimage.map_coordinates(columns, [u, y / _STEP], order=1, mode="nearest")
    back = cv2.invertAffineTransform(turn)
    return Flattening(np.dstack([x, y]) @ back[:, :2].T + back[:, 2])


def _slant(dark: np.ndarray) -> float:
    """Degrees, within 45: rules and rows of writing each make a streak in the spectrum."""
    side = 512
    scale = side / max(dark.shape)
    strong = cv2.multiply(dark, dark, scale=1 / 255)  # ink outweighs a desk's grain
    small = np.float32(cv2.resize(strong, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA))
    small = (small - small.mean()) * np.sqrt(np.outer(*map(np.hanning, small.shape)))
    spectrum = np.abs(np.fft.fftshift(np.fft.fft2(small, (side, side)))).astype(np.float32)
    rays = cv2.warpPolar(spectrum, (side // 2, 720), (side / 2, side / 2), side / 2, 1)
    energy = (rays[:, 8:] ** 2 * np.sqrt(np.arange(8, side // 2))).sum(axis=1)
    energy = energy.reshape(4, 180).sum(axis=0)
    smooth = scipy.ndimage.gaussian_filter1d(energy, 2, mode="wrap")
    return (float(smooth.argmax()) / 2 + 45) % 90 - 45


def _turn(shape: tuple[int, ...], degrees: float) -> tuple[np.ndarray, tuple[int, int]]:
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * shape[::-1] @ turn[:, :2].T
    turn[:, 2] = -corners.min(axis=0)
    width, height = np.ceil(np.ptp(corners, axis=0)).astype(int).tolist()
    return turn, (width, height)


def _chords(dark: np.ndarray) -> np.ndarray:
    """(n, 4): x, y, slope and weight of short stretches of the long, nearly level lines."""
    thin = 4  # columns are averaged by this many
    smooth = cv2.resize(dark, (max(1, dark.shape[1] // thin), len(dark)), interpolation=3)
    smooth = cv2.GaussianBlur(smooth, (3, 7), 0.6, sigmaY=1.3)
    ridge = cv2.morphologyEx(smooth, cv2.MORPH_TOPHAT, np.ones((15, 1), np.uint8))
    crest = (smooth >= cv2.dilate(smooth, np.ones((5, 1), np.uint8))) & (ridge > 8)
    joined = cv2.dilate(crest.view(np.uint8), np.ones((2, 1), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
    widths = stats[:, cv2.CC_STAT_WIDTH] * thin
    y, x = np.nonzero(crest)
    long = widths.take(labels[y, x].astype(int)) >= 5 * _CHORD
    y, x = y[long], x[long]
    per_line = dark.shape[1] // _CHORD + 2
    keys, group, counts = np.unique(
        labels[y, x] * per_line + x * thin // _CHORD, return_inverse=True, return_counts=True
    )
    across = (x + 0.5) * dark.shape[1] / smooth.shape[1]
    xs, ys, strengths = (np.bincount(group, each) / counts for each in (across, y, ridge[y, x]))
    pairs = np.flatnonzero(np.diff(keys) == 1)
    slopes = np.diff(ys)[pairs] / np.diff(xs)[pairs]
    lengths = widths[keys[pairs] // per_line]
    weights = np.minimum(strengths[pairs] / 60, 1) ** 2 * np.minimum(lengths / 400, 1) ** 2
    chords = np.column_stack([xs[pairs] + _CHORD / 2, ys[pairs], slopes, weights])
    return chords[np.abs(slopes) < _STEEPEST]


def _courses(chords: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """(lines, points): the y of the lines that follow the chords, from the page's middle out."""
    across, down = (np.arange(0, side + _STEP, _STEP, dtype=float) for side in size)
    surface = _slopes(chords, size)

    def slope(x: float, y: np.ndarray) -> np.ndarray:
        column = surface @ _shares(np.array([x / size[0] * (_NODES - 1)]), _NODES)[0]
        return np.interp(y, np.linspace(0, size[1], _NODES), column).clip(-_STEEPEST, _STEEPEST)

    courses, middle = np.empty((len(down), len(across))), len(across) // 2
    courses[:, middle] = down
    for way, end in ((1, len(across) - 1), (-1, 0)):
        for at in range(middle, end, way):
            step = way * _STEP
            courses[:, at + way] = courses[:, at] + step * slope(
                across[at] + step / 2, courses[:, at]
            )
    return courses


def _slopes(chords: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """(_NODES, _NODES): a smooth surface, stiff at first so that stray lines are found out."""
    x, y, slopes, weights = chords.T
    across, down = (_shares(at / side * (_NODES - 1), _NODES) for at, side in zip((x, y), size))  # noqa: B905
    basis = (down[:, :, None] * across[:, None, :]).reshape(len(chords), _NODES**2)
    same = np.eye(_NODES)
    tilt, bend = (np.diff(same, order, axis=0) for order in (1, 2))
    tilt, bend = (np.kron(same, d.T @ d) + np.kron(d.T @ d, same) for d in (tilt, bend))
    loose = 0.05 * tilt + 0.002 * np.eye(_NODES**2)
    surface = np.zeros(_NODES**2)
    for stiffness, tolerance in ((300, 0.2), (300, 0.08), (100, 0.04), (10, 0.04), (1.5, 0.04)):
        trust = weights / (1 + ((slopes - basis @ surface) / tolerance) ** 2) ** 2
        weighed = basis.T * trust
        surface = np.linalg.solve(weighed @ basis + stiffness * bend + loose, weighed @ slopes)
    return surface.reshape(_NODES, _NODES)


def _shares(places: np.ndarray, nodes: int) -> np.ndarray:
    """(places, nodes): linear interpolation as a matrix, which carries on past both ends."""
    before = np.floor(places).clip(0, nodes - 2).astype(int)
    shares = np.zeros((len(places), nodes), np.float32)
    shares[np.arange(len(places)), before] = before + 1 - places
    shares[np.arange(len(places)), before + 1] = places - before
    return shares
