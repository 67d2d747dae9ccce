"""What lies under and around the writing, and what a camera or a scanner makes of it all.

Pictures here are the share of light that is reflected; `unit` is a digit's height in pixels.
"""

import math
from functools import cache
from random import Random

import cv2
import numpy as np

Shape = tuple[int, int]

_NOISE_SIDE = 3072  # longer than any scene


@cache
def _white_noise() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((_NOISE_SIDE, _NOISE_SIDE), np.float32)


def noise(shape: Shape, grain: float, random: Random, long: float = 1.0) -> np.ndarray:
    """Of deviation about 1, in blobs `grain` pixels high and `long` times as wide."""
    rows, columns = math.ceil(shape[0] / grain) + 1, math.ceil(shape[1] / (grain * long)) + 1
    top, left = random.randrange(_NOISE_SIDE - rows), random.randrange(_NOISE_SIDE - columns)
    patch = _white_noise()[top : top + rows, left : left + columns]
    if grain == long == 1:
        return patch[:-1, :-1]
    return cv2.resize(patch, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _ramp(shape: Shape, angle: float, point: tuple[float, float]) -> np.ndarray:
    """The signed distance from a line through `point`, whose normal is at `angle`."""
    down, across = (np.arange(side, dtype=np.float32) for side in shape)
    return (across - point[0]) * math.cos(angle) + (down[:, None] - point[1]) * math.sin(angle)


def _anywhere(shape: Shape, random: Random) -> tuple[float, float]:
    return random.uniform(0, shape[1]), random.uniform(0, shape[0])


def security_pattern(shape: Shape, unit: float, random: Random) -> np.ndarray:
    """From 0 to 1: the waves, meshes and dots printed on cheques."""
    uniform, pattern = random.uniform, np.zeros(shape, np.float32)
    period, dotted = max(2.2, unit * uniform(0.07, 0.3)), random.random() < 0.25
    for family in range(2 if dotted else random.choice([1, 1, 2, 3])):
        angle = math.pi / 2 + (
            family * math.pi / 2 if dotted else random.gauss(0, 0.15 + 0.6 * family)
        )
        phase = _ramp(shape, angle, _anywhere(shape, random))
        if not dotted:
            along = _ramp(shape, angle + math.pi / 2, _anywhere(shape, random))
            phase += np.sin(along / (unit * uniform(0.1, 0.6))) * (unit * uniform(0, 0.08))
            phase += noise(shape, unit * uniform(1.5, 4), random) * (unit * uniform(0, 0.35))
        lines = 0.5 + 0.5 * np.cos(phase * (2 * math.pi / period))
        if dotted:
            pattern = pattern * lines if family else lines
        else:
            pattern = np.maximum(pattern, lines ** int(min(1 + period / 2, 4)) * uniform(0.5, 1))
    return 1 - pattern if dotted and random.random() < 0.5 else pattern


def rule(
    layer: np.ndarray,
    start: np.ndarray,
    end: np.ndarray,
    width: float,
    random: Random,
    dotted: bool = False,
) -> None:
    """A printed line on a uint8 layer, dotted at times."""
    shade = int(255 * min(width, 1) * random.uniform(0.7, 1))
    paths = np.array([[start, end]])
    if dotted or random.random() < 0.1:
        count = int(np.hypot(*(end - start)) / (max(width, 1) * random.uniform(2.5, 8))) + 2
        starts = np.linspace(start, end, count)
        paths = np.stack([starts, starts + (end - start) / count * random.uniform(0.05, 0.5)], 1)
    cv2.polylines(
        layer, np.int32(paths * 16), False, shade, max(1, round(width - 0.5)), cv2.LINE_AA, 4
    )


def ruling(layer: np.ndarray, unit: float, baseline: float, tilt: float, random: Random) -> None:
    """Ruled or squared paper."""
    rows, columns = layer.shape
    squared = random.random() < 0.45
    step = max(5, unit * (random.uniform(0.5, 1.8) if squared else random.uniform(1.05, 2.6)))
    if random.random() < 0.4:
        baseline = random.uniform(0, rows)
    shade = int(255 * min(1, unit * random.uniform(0.02, 0.05)))
    ys = np.arange(baseline % step - 2 * step, rows + 2 * step, step)
    lines = [[(0, y - tilt * columns / 2), (columns, y + tilt * columns / 2)] for y in ys]
    if squared:
        xs = np.arange(random.uniform(-step, 0), columns + step, step)
        lines += [[(x + tilt * rows / 2, 0), (x - tilt * rows / 2, rows)] for x in xs]
    width = max(1, int(unit * random.uniform(0.01, 0.04)))
    cv2.polylines(layer, np.int32(np.array(lines) * 16), False, shade, width, cv2.LINE_AA, 4)


def beyond_the_page(
    page: np.ndarray, written: np.ndarray, side: int, unit: float, random: Random
) -> None:
    """A scan's black margin or the table under the sheet, on one side of the `written` box."""
    shape = page.shape
    room = [written[0], written[1], shape[1] - written[2], shape[0] - written[3]][side]
    point = (written[:2] + written[2:]) / 2
    distance = 0.1 * unit + max(room, 0) * random.random() ** 1.5
    point[side % 2] = written[side] + (distance if side > 1 else -distance)
    outside = _ramp(shape, (side + 2) * math.pi / 2 + random.gauss(0, 0.025), tuple(point.tolist()))
    outside += noise(shape, random.uniform(2, 20), random) * random.choice([0, 0.3, 0.04 * unit])
    cover = np.clip(outside / random.choice([1, 1, 2, 0.3 * unit]), 0, 1)
    if random.random() < 0.25:  # a band, such as a book's gutter or the edges of its leaves
        cover *= outside < random.uniform(0.1, 1) * unit + 2
    ground = np.float32(random.uniform(0, 0.2))
    if random.random() < 0.5:
        grain, long = random.uniform(2, 25), math.exp(random.gauss(0, 1.2))
        texture = noise(shape, grain, random, max(long, 1 / grain)) + noise(shape, 2, random) / 3
        if random.random() < 0.4:
            texture = np.tanh(3 * np.sin(texture * 2))
        ground = random.uniform(0.1, 1.1) * (1 + random.uniform(0.03, 0.3) * texture)
    page += cover * (ground - page)


def blot(page: np.ndarray, written: np.ndarray, unit: float, random: Random) -> None:
    """A punched hole, a stain or a fingertip, clear of the `written` box."""
    place = np.array(_anywhere(page.shape, random))
    clearance = np.maximum(written[:2] - place, place - written[2:]).max()
    radius = min(clearance / 1.6, unit * math.exp(random.gauss(-0.8, 0.9)))
    if radius > 1:
        across, down = (_ramp(page.shape, a, tuple(place.tolist())) for a in (0, math.pi / 2))
        distance = np.hypot(across * random.uniform(0.6, 1.6), down) / radius
        distance += noise(page.shape, max(2, radius / 2), random) * random.uniform(0, 0.25)
        page *= 1 - np.clip((1 - distance) * random.uniform(1, 8), 0, 1) * random.uniform(0.1, 0.9)


def lit(page: np.ndarray, unit: float, contrast: float, random: Random) -> np.ndarray:
    """Under uneven light, with shadows, creases and stains."""
    shape, size = page.shape, max(*page.shape, 3 * unit)
    light = 1 + noise(shape, size * random.uniform(0.3, 1), random) * random.uniform(0, 0.1)
    if random.random() < 0.2:
        edge = _ramp(shape, random.uniform(0, 6.3), _anywhere(shape, random))
        edge += noise(shape, size / 3, random) * (size * random.uniform(0, 0.06))
        softness = math.exp(random.uniform(0, math.log(size / 4)))
        light *= 1 - random.uniform(0.15, 0.65) * np.clip(edge / softness, 0, 1)
    if random.random() < 0.12:
        for _ in range(random.randint(1, 5)):
            crease = _ramp(shape, random.uniform(0, 6.3), _anywhere(shape, random))
            crease += noise(shape, size / 5, random) * (size * 0.015)
            fading = np.exp(-np.abs(crease) / (size * random.uniform(0.01, 0.15)))
            patchy = noise(shape, size / 3, random)
            light *= 1 + np.clip(crease, -1, 1) * fading * patchy * random.uniform(0.02, 0.1)
    if random.random() < 0.2:
        light *= 1 + noise(shape, random.uniform(2, 4 + unit), random) * random.uniform(0, 0.04)
    return page * (1 + (light - 1) * min(1, random.choice([1, 1, 3]) * contrast))


def photographed(page: np.ndarray, unit: float, contrast: float, random: Random) -> np.ndarray:
    """uint8, after blur, noise and compression that leave the writing legible."""
    if random.random() < 0.55:
        blur = 0.3 + unit * random.choice([0.01, 0.025, 0.045]) * random.random()
        page = cv2.GaussianBlur(page, (0, 0), blur, sigmaY=blur * random.uniform(0.7, 1.3))
    if random.random() < 0.12:  # a phone's sharpening
        page = page + (page - cv2.GaussianBlur(page, (0, 0), 1.5)) * random.uniform(0.3, 1.2)
    grain = noise(page.shape, random.choice([1, 1, 1.5, 2.2]), random)
    page = page + grain * (contrast * 0.09 * random.random() ** 2 + random.uniform(0, 0.006))
    grey = np.uint8(np.clip(page * random.uniform(110, 270), 0, 255))
    if random.random() < 0.45:
        quality = random.randint(30 if contrast > 0.25 else 65, 95)
        grey = cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, quality])[1], 0)
    return grey
