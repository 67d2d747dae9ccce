"""Synthetic drawings: written forms with their points moved at random, scribbles and blobs."""

from functools import cache
from pathlib import Path

import numpy as np

from digitpad.ink.shapes import curve, shape
from digitpad.ink.strokes import Strokes


@cache
def read_forms(name: str) -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    lines = Path(__file__).with_name(f"{name}_forms.txt").read_text(encoding="utf-8").splitlines()
    for line in lines:
        character, _, rest = line.partition(" ")
        if rest[:1].isdigit():
            forms.setdefault(character, []).extend(rest.split("|"))
    return forms


def written(form: str, width: float, rng: np.random.Generator) -> Strokes:
    """A form, `width` times as wide as its grid. Strokes that share a point still meet there."""
    wobble = rng.uniform(0.1, 0.42)
    moves = rng.normal(0, wobble, (10, 10, 2))
    strokes = shape(form, lambda points: points + moves[tuple(points.astype(int).T)])
    return [(stroke + rng.normal(0, wobble / 2, 2)) * (width, 1) for stroke in strokes]


def scribble(rng: np.random.Generator) -> Strokes:
    kind, count = rng.integers(5), rng.integers(7, 20)
    if kind == 0:  # a tangle
        return [curve(rng.random((count, 2)))]
    if kind == 1:  # crossing lines
        return list(rng.random((rng.integers(4, 9), rng.integers(2, 4), 2)))
    if kind == 2:  # hatching, dense enough at times to fill its shape
        along = np.linspace(0, 1, count * rng.integers(1, 4))
        across = (-1) ** np.arange(len(along)) * np.sin(np.pi * along) ** rng.random() / 2
        points = np.column_stack([along, across]) + rng.normal(0, 0.04, (len(along), 2))
    elif kind == 3:  # a spiral, or a blob filled from its middle
        turns = np.linspace(0, 1, 240)
        circling = turns * np.exp(2j * np.pi * turns * rng.uniform(2.5, 12))
        points = np.column_stack([circling.real, circling.imag])
    else:  # a row of loops or waves
        along = np.linspace(0, 1, 120)
        looping = along * rng.uniform(2, 5) + np.exp(2j * np.pi * along * rng.uniform(3.5, 7))
        points = np.column_stack([looping.real, looping.imag])
    angle = rng.uniform(0, np.pi)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return [points * (1, rng.uniform(0.55, 1.4)) @ turn]


def side_by_side(left: Strokes, right: Strokes, rng: np.random.Generator) -> Strokes:
    """Two drawings of about one size as a number, which is not one digit."""
    gap = np.concatenate(left)[:, 0].max() - np.concatenate(right)[:, 0].min()
    move = gap + rng.uniform(0.15, 0.5), rng.normal(0, 0.06)
    return [*left, *(stroke + move for stroke in right)]
