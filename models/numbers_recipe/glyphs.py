"""Characters as lines or outlines, from MNIST, pen drawings, written forms and fonts."""

import json
import os
import string
from collections import defaultdict
from dataclasses import dataclass
from multiprocessing.pool import Pool
from pathlib import Path

import cv2
import numpy as np
import scipy
from PIL import Image, ImageDraw, ImageFont

from digitpad.core.folders import bundled
from digitpad.ink.strokes import Strokes, as_strokes, trace
from models.digits_recipe.forms import read_forms, written
from models.digits_recipe.hands import unit
from models.digits_recipe.pictures import centre_lines

REFERENCE = Path(os.environ.get("DIGITPAD_REFERENCE_DATA", "../shared/data/reference"))
HELD_OUT_WRITERS = {"train-05", "train-15", "train-25", "train-30"}  # as for models/digits.npz

_FONT_SIZE = 72
_SHORT_LETTERS = "aemnruw"


@dataclass(frozen=True)
class Glyph:
    """x runs from 0; y runs from 0 at the top of a digit to 1 on the baseline."""

    points: np.ndarray
    ends: tuple[int, ...]  # where each path stops in `points`
    filled: bool = False  # the paths are outlines, not the line of a pen


Alphabet = dict[str, list[Glyph]]
Drawing = tuple[str, list[list[list[float]]]]  # a digit and its strokes


def glyph(paths: Strokes, filled: bool = False, span: tuple[float, float] | None = None) -> Glyph:
    """`span` is the y of a digit's top and of the baseline; by default, the paths' own."""
    points = np.concatenate(paths).astype(np.float32)
    top, bottom = span or (points[:, 1].min(), points[:, 1].max())
    height = max(bottom - top, 0 if span else np.ptp(points[:, 0]) / 1.5, 1e-6)
    points = (points - np.float32([points[:, 0].min(), top])) / height
    return Glyph(points, tuple(np.cumsum([len(path) for path in paths]).tolist()), filled)


def load_glyphs(
    fonts: Path | None, share: float, seed: int, pool: Pool
) -> dict[str, list[Alphabet]]:
    """For each kind of source, its hands. A share under 1 makes a quick trial."""
    with np.load(bundled("resources/datasets/mnist.npz")) as mnist:
        chosen = np.random.default_rng(seed).permutation(60_000)[: int(share * 60_000)]
        images, labels = mnist["x_train"][chosen], mnist["y_train"][chosen]
    lines, outlines = defaultdict(list), defaultdict(list)
    for label, (line, outline) in zip(labels, pool.map(_from_mnist, images, 200), strict=True):
        outlines[str(label)].append(outline)
        lines[str(label)].append(line or outline)
    files = sorted(fonts.rglob("*.*")) if fonts else []
    typefaces = pool.map(_from_font, [f for f in files if f.suffix in (".ttf", ".otf", ".woff")])
    forms = pool.map(_from_forms, [(16 * seed + i, int(share * 400) + 10) for i in range(16)])
    return {
        "mnist lines": [dict(lines)],
        "mnist outlines": [dict(outlines)],
        "pen": pool.map(_from_pen, [(seed, drawings) for drawings in _pen_writers()]),
        "forms": forms,
        "font lines": [line for line, _ in typefaces] or forms,
        "font outlines": [outline for _, outline in typefaces] or forms,
    }


def _from_mnist(image: np.ndarray) -> tuple[Glyph | None, Glyph]:
    ink = cv2.resize(image / np.float32(image.max()), (70, 70), interpolation=cv2.INTER_CUBIC)
    outlines = _outlines(ink > 0.5)
    bold = cv2.distanceTransform(np.uint8(ink > 0.5), cv2.DIST_L2, 3).max() > 6.5
    # A bold digit's filled loop would thin to a line.
    line = None if bold else glyph(_upright(_pen_lines(ink - 0.15)))
    return line, glyph(_upright(outlines), filled=True)


def _upright(paths: Strokes) -> Strokes:
    """With half of its slant removed, so that a line's own slant prevails."""
    (_, both), (_, down) = np.cov(np.concatenate(paths).T)
    slant = np.clip(both / (down + 1e-6), -0.8, 0.8) / 2
    return [path @ np.array([[1, 0], [-slant, 1]]) for path in paths]


def _outlines(inked: np.ndarray, smoothing: float = 1.0) -> Strokes:
    found, _ = cv2.findContours(np.uint8(inked), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    paths = []
    for contour in found:
        points = contour[:, 0].astype(np.float32)
        points = scipy.ndimage.gaussian_filter1d(points, smoothing, axis=0, mode="wrap")
        paths.append(np.vstack([points[::3], points[:1]]))
    return paths


def _pen_lines(ink: np.ndarray) -> Strokes:
    """The outline of a line one pixel wide runs along that line, there and back."""
    return _outlines(centre_lines(ink), 1.6)


def _from_font(file: Path) -> tuple[Alphabet, Alphabet]:
    font = ImageFont.truetype(file, _FONT_SIZE)
    lines, outlines, span = {}, {}, None
    for character in "8" + string.digits + string.ascii_letters:
        page = Image.new("L", (2 * _FONT_SIZE, 2 * _FONT_SIZE))
        ImageDraw.Draw(page).text((24, 96), character, 255, font, anchor="ls")
        ink = np.asarray(page) / 255
        if ink.max() > 0.5:
            span = span or tuple(np.flatnonzero(ink.max(axis=1) > 0.4)[[0, -1]])
            own = None if character.isdigit() else span
            lines[character] = [glyph(_pen_lines(ink + 0.15), span=own)]
            outlines[character] = [glyph(_outlines(ink > 0.25, 0.7), True, own)]
    return lines, outlines


def _from_forms(job: tuple[int, int]) -> Alphabet:
    seed, count = job
    rng = np.random.default_rng(seed)
    forms = {key: list(ways) for key, ways in read_forms("digit").items()}
    forms |= {key: ways for key, ways in read_forms("other").items() if key in string.ascii_letters}
    for line in Path(__file__).with_name("forms.txt").read_text(encoding="utf-8").splitlines():
        if line[2].isdigit():
            forms[line[0]] = [*forms.get(line[0], []), *line[2:].split("|")]
    alphabet = defaultdict(list)
    for character, ways in forms.items():
        span = None if character.isdigit() else (-5 if character in _SHORT_LETTERS else 0, 9)
        for _ in range(count if character.isdigit() else 10):
            paths = written(ways[rng.integers(len(ways))], rng.uniform(0.5, 0.85), rng)
            paths = _hurried(paths, rng) if character.isdigit() and rng.random() < 0.5 else paths
            alphabet[character].append(glyph(paths, span=span))
    return dict(alphabet)


def _pen_writers() -> list[list[Drawing]]:
    writers = defaultdict(list)
    with (REFERENCE / "strokes" / "pendigits-train.jsonl").open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            if record["writer"] not in HELD_OUT_WRITERS:
                writers[record["writer"]].append((str(record["label"]), record["strokes"]))
    return list(writers.values())


def _from_pen(job: tuple[int, list[Drawing]]) -> Alphabet:
    seed, drawings = job
    rng, alphabet = np.random.default_rng(seed), defaultdict(list)
    for digit, strokes in drawings:
        paths = [trace([stroke], 1 / 14) for stroke in unit(as_strokes(strokes))]
        alphabet[digit] += [glyph(paths), glyph(_hurried(paths, rng)), glyph(_hurried(paths, rng))]
    return dict(alphabet)


def _hurried(strokes: Strokes, rng: np.random.Generator) -> Strokes:
    """Corners are rounded, strokes miss each other, and the pen runs on or stops short."""
    paths, rounding = [], rng.uniform(0.1, 1.3)
    for stroke in unit(strokes):
        path = trace([stroke], 1 / 16)
        path = scipy.ndimage.gaussian_filter1d(path, rounding, axis=0, mode="nearest")
        for _ in range(2 * (len(path) > 5)):  # each end in turn
            path, chance = path[::-1], rng.random()
            if chance < 0.25:
                onwards = (path[-1] - path[-4]) * rng.uniform(0.3, 1.6) + rng.normal(0, 0.03, 2)
                path = np.vstack([path, path[-1] + onwards])
            elif chance < 0.45:
                path = path[: len(path) - rng.integers(len(path) // 12 + 1)]
        paths.append(path + rng.normal(0, 0.035, 2))
    return [np.concatenate(paths)] if rng.random() < 0.08 else paths
