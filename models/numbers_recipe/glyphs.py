"""Characters as lines or outlines, from scanned digits, pen drawings, written forms and fonts."""

import string
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import scipy
from PIL import Image, ImageDraw, ImageFont

import digitpad
from digitpad.ink.strokes import Strokes, trace
from models.handwriting.distortion import hurried, unit
from models.handwriting.drawings import Drawing, drawings, unlike_digits
from models.handwriting.forms import read_forms, scribble, written
from models.handwriting.thinning import centre_lines
from models.numbers_recipe.real_ink import crops

_FONT_SIZE = 72
_SHORT_LETTERS, _DESCENDING = "acemnorsuvwxz", "gpqy"
_TYPEFACES = "DejaVu", "Liberation", "courier", "eb-garamond"
_PRINTED_SIGNS = "().:/%°#€$"


@dataclass(frozen=True)
class Glyph:
    """x runs from 0; y runs from 0 at the top of a digit to 1 on the baseline."""

    points: np.ndarray
    ends: tuple[int, ...]  # where each path stops in `points`
    filled: bool = False  # the paths are outlines, not the line of a pen


Alphabet = dict[str, list[Glyph]]
Glyphs = dict[str, list[Alphabet]]
"""For each kind of source, its hands."""


def glyph(paths: Strokes, filled: bool = False, span: tuple[float, float] | None = None) -> Glyph:
    """`span` is the y of a digit's top and of the baseline; by default, the paths' own."""
    points = np.concatenate(paths).astype(np.float32)
    top, bottom = span or (points[:, 1].min(), points[:, 1].max())
    height = max(bottom - top, 0 if span else np.ptp(points[:, 0]) / 1.5, 1e-6)
    points = (points - np.float32([points[:, 0].min(), top])) / height
    return Glyph(points, tuple(np.cumsum([len(path) for path in paths]).tolist()), filled)


def load_glyphs(fonts: Path, share: float, seed: int) -> Glyphs:
    """`share` is of MNIST's training digits."""
    rng, mnist = np.random.default_rng(seed), digitpad.load_dataset("mnist")
    mnist = mnist.take(rng.permutation(len(mnist))[: int(share * len(mnist))])
    scanned = [_from_scans(list(zip(mnist.images, mnist.labels, strict=True)))]
    writers = defaultdict(list)
    for crop in crops("swiss-digits")[:: max(1, round(0.1 / share))]:
        writers[crop.writer].append((255.0 - np.asarray(crop.image), crop.text))
    swiss = [_from_scans(digits) for digits in writers.values()]
    files = sorted(each for each in fonts.rglob("*") if each.suffix in (".ttf", ".otf", ".woff"))
    faces = {file.name: _from_font(file) for file in files}
    uji = drawings("uji")
    marks = [each.strokes for each in (*drawings("doodles")[::2], *unlike_digits()[::5])]
    marks = [strokes for strokes in marks if digitpad.recognise(strokes).digit is None]
    marks += [scribble(rng) for _ in range(len(marks) // 4)]
    return {
        "mnist lines": [lines for lines, _ in scanned],
        "mnist outlines": [outlines for _, outlines in scanned],
        "swiss lines": [lines for lines, _ in swiss],
        "swiss outlines": [outlines for _, outlines in swiss],
        "pen": pen_hands([*drawings("pendigits-train"), *uji], rng),
        "pen letters": pen_hands(uji, rng),
        "forms": [_from_forms(int(share * 400) + 10, rng) for _ in range(16)],
        "font lines": [lines for lines, _ in faces.values()],
        "font outlines": [outlines for _, outlines in faces.values()],
        "print": [face[1] for name, face in faces.items() if name.startswith(_TYPEFACES)],
        "doodles": [{"@": [glyph(_evenly_spaced(strokes, 25)) for strokes in marks]}],
    }


def _from_scans(digits: list[tuple[np.ndarray, int | str]]) -> tuple[Alphabet, Alphabet]:
    lines, outlines = defaultdict(list), defaultdict(list)
    for image, label in digits:
        line, outline = _from_scan(image)
        outlines[str(label)].append(outline)
        lines[str(label)].append(line or outline)
    return dict(lines), dict(outlines)


def _from_scan(image: np.ndarray) -> tuple[Glyph | None, Glyph]:
    ink = cv2.resize(np.float32(image / image.max()), (70, 70), interpolation=cv2.INTER_CUBIC)
    if image.shape[0] > 28:  # a fine pen, whose pressure varies
        ink = np.sqrt(ink.clip(0) / ink.max()) * 1.15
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
    for character in "8" + string.digits + string.ascii_letters + _PRINTED_SIGNS:
        page = Image.new("L", (2 * _FONT_SIZE, 2 * _FONT_SIZE))
        ImageDraw.Draw(page).text((24, 96), character, 255, font, anchor="ls")
        ink = np.asarray(page) / 255
        if ink.max() > 0.5:
            span = span or tuple(np.flatnonzero(ink.max(axis=1) > 0.4)[[0, -1]])
            own = None if character.isdigit() else span
            lines[character] = [glyph(_pen_lines(ink + 0.15), span=own)]
            outlines[character] = [glyph(_outlines(ink > 0.25, 0.7), True, own)]
    return lines, outlines


def _from_forms(count: int, rng: np.random.Generator) -> Alphabet:
    forms = {key: ways for key, ways in read_forms("other").items() if key in string.ascii_letters}
    for key, ways in (*read_forms("digit").items(), *read_forms("quick").items()):
        forms[key] = [*forms.get(key, []), *ways]
    alphabet = defaultdict(list)
    for character, ways in forms.items():
        span = None if character.isdigit() else (-5 if character in _SHORT_LETTERS else 0, 9)
        for _ in range(count if character.isdigit() else 10):
            paths = written(ways[rng.integers(len(ways))], rng.uniform(0.5, 0.85), rng)
            paths = hurried(paths, rng) if character.isdigit() and rng.random() < 0.5 else paths
            alphabet[character].append(glyph(paths, span=span))
    return dict(alphabet)


def pen_hands(drawn: list[Drawing], rng: np.random.Generator) -> list[Alphabet]:
    """An alphabet for each writer, with each digit also as it would be written in a hurry."""
    hands: dict[str, Alphabet] = defaultdict(lambda: defaultdict(list))
    for strokes, label, writer in drawn:
        paths, character = _evenly_spaced(strokes, 14), str(label)
        top, bottom = np.concatenate(paths)[:, 1].min(), np.concatenate(paths)[:, 1].max()
        span = None
        if character in _SHORT_LETTERS:
            span = top - 0.6 * (bottom - top), bottom
        elif character in _DESCENDING:
            span = top - 0.35 * (bottom - top), bottom - 0.4 * (bottom - top)
        hands[writer][character].append(glyph(paths, span=span))
        if character.isdigit():
            hands[writer][character].append(glyph(hurried(paths, rng)))
    return [dict(hand) for hand in hands.values()]


def _evenly_spaced(strokes: Strokes, points: int) -> Strokes:
    return [trace([stroke], 1 / points) for stroke in unit(strokes)]
