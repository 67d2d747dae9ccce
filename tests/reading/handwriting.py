"""Drawings for tests, made of arcs and lines on a canvas some 200 pixels high."""

from itertools import pairwise

import numpy as np

from digitpad.ink.shapes import shape
from digitpad.ink.strokes import trace


def line(*corners):
    return np.concatenate([np.linspace(start, end, 20) for start, end in pairwise(corners)])


def arc(x, y, across, down, start, end):
    """Degrees run clockwise from the right."""
    angles = np.radians(np.linspace(start, end, 60))
    return np.column_stack([x + across * np.cos(angles), y + down * np.sin(angles)])


def joined(*pieces):
    return np.concatenate(pieces)


def drawn(form):
    return [trace([stroke], 4) for stroke in shape(form)]


_WRITTEN = [
    "60;100;60;100;-270;95",
    "64;0 58;200",
    "60;50;55;50;-190;-390, 100;85, 0;200, 130;200",
    "55;48;55;48;-210;-450, 55;148;62;52;-270;-510",
    "25;0, 5;115, 135;115 / 100;10 98;200",
    "120;0, 25;0, 15;95, 55;138;62;62;-230;-500",
    "100;140;100;140;-270;-180, 57;145;57;55;-180;170",
    "0;0, 130;0, 45;200",
    "60;45;48;45;-90;-450 / 60;145;58;55;-270;-630",
    "60;50;55;50;0;360, 115;40, 105;200",
]
DIGITS = dict(enumerate(map(drawn, _WRITTEN)))
FORMS = {
    "hooked 1": (1, drawn("10;75, 75;0, 72;200")),
    "1 with a foot": (1, drawn("20;45, 65;0, 65;200 / 15;200 115;200")),
    "barred 7": (7, drawn(f"{_WRITTEN[7]} / 30;105 135;100")),
    "open 4": (4, DIGITS[4]),
    "closed 4": (4, drawn("100;200, 100;0, 0;135, 140;135")),
    "5 with a loose top": (5, drawn("25;15, 15;95, 55;138;62;62;-230;-500 / 48;5 135;-5")),
    "slashed 0": (0, drawn(f"{_WRITTEN[0]} / 118;5 2;195")),
}
NOT_DIGITS = {
    "X": [line((0, 0), (150, 200)), line((150, 0), (0, 200))],
    "A": [line((0, 200), (75, 0), (150, 200)), line((30, 125), (120, 125))],
    "E": [line((120, 0), (0, 0), (0, 200), (120, 200)), line((0, 100), (95, 100))],
    "K": [line((0, 0), (0, 200)), line((120, 0), (5, 105), (130, 200))],
    "W": [line((0, 0), (50, 200), (100, 60), (150, 200), (200, 0))],
    "n": [
        line((0, 0), (0, 150)),
        joined(arc(55, 55, 55, 50, 180, 360), line((110, 55), (110, 150))),
    ],
    "dash": [line((0, 0), (200, 4))],
    "scribble": [line(*np.random.default_rng(0).uniform(0, 200, (16, 2)))],
    "zigzag": [line(*((25 * step, 150 * (step % 2)) for step in range(9)))],
    "blob": [joined(*(arc(0, 0, radius, radius, 0, 360) for radius in range(2, 60, 3)))],
    "filled box": [line(*((120 * (step % 2), 4 * step) for step in range(45)))],
}


def moved(strokes, scale=1.0, by=(0, 0)):
    return [stroke * scale + by for stroke in strokes]


def redrawn(strokes, rng):
    """The same form as its writer might draw it another time."""
    linear = np.eye(2) + rng.normal(0, 0.06, (2, 2))
    bend = rng.normal(0, 0.0003, (2, 2))
    return [stroke @ linear + (stroke - 80) ** 2 @ bend + rng.normal(0, 3, 2) for stroke in strokes]
