"""Example drawings, each a little different, for anyone without a steady hand or a pointer."""

import numpy as np

# Control points as x, y in a box 100 high. A point that is given twice is a corner.
_SHAPES = {
    0: ["40,0 8,8 -4,55 12,102 48,102 66,50 56,4 30,0"],
    1: ["10,26 26,14 38,0 38,0 35,50 33,100"],
    2: ["4,24 16,-2 56,-2 62,36 24,72 0,100 0,100 34,96 66,99"],
    3: ["6,12 30,-4 62,8 54,40 24,47 24,47 62,50 66,90 28,104 0,88"],
    4: ["22,0 14,34 0,62 0,62 36,62 68,60", "52,18 50,60 48,100"],
    5: ["14,2 11,24 8,46 8,46 38,32 68,56 58,96 20,104 0,88", "14,2 40,1 64,0"],
    6: ["54,0 20,12 -2,60 10,104 54,102 66,64 36,46 4,70"],
    7: ["0,4 34,3 66,0 66,0 40,46 24,100"],
    8: ["58,14 36,-4 4,8 10,38 58,60 62,96 26,104 -2,86 14,58 52,36 58,14"],
    9: ["60,16 40,-4 4,6 0,46 36,52 60,16 60,16 58,60 46,100"],
}


def example(digit: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Strokes in the canvas's measure, at some size, slant and place."""
    size, slant, width = rng.uniform((0.5, -0.25, 0.9), (0.72, 0.05, 1.15))
    transform = np.array([[width, 0], [slant, 1]]) * size / 100
    place = rng.uniform((-0.25, -0.06), (0.25, 0.06))
    return tuple((_rounded(stroke) - (32, 50)) @ transform + place for stroke in _SHAPES[digit])


def _rounded(stroke: str) -> np.ndarray:
    """Chaikin's corner cutting."""
    points = np.array([point.split(",") for point in stroke.split()], dtype=float)
    for _ in range(3):
        cut = np.stack([3 * points[:-1] + points[1:], points[:-1] + 3 * points[1:]], axis=1) / 4
        points = np.concatenate([points[:1], cut.reshape(-1, 2), points[-1:]])
    return points
