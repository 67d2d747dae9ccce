"""Numbers for tests, as strokes and as pictures. The reader never trained on these shapes."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from tests.reading.handwriting import DIGITS, arc, line, moved, redrawn

HEIGHT = 200  # of a digit, in the strokes' units
MARKS = {
    ".": [arc(0, 194, 4, 4, 0, 360)],
    ",": [line((18, 180), (16, 210), (0, 245))],
    "-": [line((0, 108), (85, 104))],
    "/": [line((110, -35), (0, 245))],
}


def characters(text, gap=45, seed=0):
    """The strokes of each character, white space aside."""
    rng, written = np.random.default_rng(seed), []
    for row, words in enumerate(text.split("\n")):
        x = 0
        for character in words:
            if character == " ":
                x += 260
                continue
            strokes = MARKS.get(character) or redrawn(DIGITS[int(character)], rng)
            across = np.concatenate(strokes)[:, 0]
            written.append(moved(strokes, by=(x - across.min(), 340 * row)))
            x += np.ptp(across) + gap
    return written


def strokes_of(text, **style):
    return [stroke for character in characters(text, **style) for stroke in character]


def ink(strokes, height=48, pen=0.075, size=None, at=None):
    """A mask with digits `height` pixels high, whose strokes' origin is `at` that pixel."""
    points = np.concatenate(strokes) * height / HEIGHT
    at = 0.6 * height - points.min(axis=0) if at is None else np.array(at)
    size = size or tuple(int(side) for side in points.max(axis=0) + at + 0.6 * height)
    zoom = 4 if height < 60 and max(size) < 1000 else 1
    mask = Image.new("L", (size[0] * zoom, size[1] * zoom))
    pen_on, radius = ImageDraw.Draw(mask), pen * height * zoom / 2
    for stroke in strokes:
        path = [tuple(point) for point in (stroke * height / HEIGHT + at) * zoom]
        pen_on.line(path, 255, max(1, round(2 * radius)))
        for point in path:
            pen_on.circle(point, max(radius - 0.5, 0.1), 255)
    return mask.reduce(zoom)


def on_paper(mask, colour="black", paper="white"):
    page = (
        paper.convert("RGB")
        if isinstance(paper, Image.Image)
        else Image.new("RGB", mask.size, paper)
    )
    page.paste(colour, mask=mask)
    return page


def picture(text, **style):
    return on_paper(ink(strokes_of(text), **style))


def grainy(image, deviation=3, seed=0):
    noise = np.random.default_rng(seed).normal(0, deviation, (image.height, image.width, 1))
    return Image.fromarray((np.asarray(image.convert("RGB")) + noise).clip(0, 255).astype("uint8"))


def photo(text, seed=0):
    """A tilted sheet on a table, half in shadow and a little out of focus."""
    sheet = on_paper(ink(strokes_of(text), 90, 0.06, (1000, 620), (220, 200)), "#223", "#e4e0d6")
    scene = Image.new("RGB", (1200, 900), "#6b4a2f")
    scene.paste(sheet, (130, 190))
    scene = scene.rotate(5, Image.Resampling.BILINEAR, fillcolor="#6b4a2f")
    down, across = np.mgrid[:900, :1200]
    shadow = 1 - 0.45 * np.clip((across + 0.4 * down - 720) / 60, 0, 1)
    scene = Image.fromarray((np.asarray(scene) * shadow[..., None]).astype("uint8"))
    return grainy(scene.filter(ImageFilter.GaussianBlur(1.6)), seed=seed)


def ruled(size, step, squared=False, colour="#9db4d6"):
    page = Image.new("RGB", size, "#fbfaf5")
    pen = ImageDraw.Draw(page)
    for y in range(step // 3, size[1], step):
        pen.line([(0, y), (size[0], y)], colour)
    for x in range(step // 3, size[0] * squared, step):
        pen.line([(x, 0), (x, size[1])], colour)
    return page


def register(text, size=(520, 360), seed=0):
    """A small, slanted, underlined row number between a black margin and a column's rules."""
    strokes = [stroke @ [[1, 0], [-0.35, 1]] for stroke in strokes_of(text, gap=30, seed=seed)]
    right = np.concatenate(strokes)[:, 0].max()
    strokes.append(line((-110, 262), (right + 30, 250)))
    page = Image.new("RGB", size, "#d9d2c0")
    pen = ImageDraw.Draw(page)
    pen.polygon([(0, 0), (52, 0), (58, size[1]), (0, size[1])], "#080808")
    for x in (78, 190, 195, 400):
        pen.line([(x, 0), (x + 3, size[1])], "#555", 2)
    pen.line([(60, 70), (size[0], 72)], "#555", 2)
    return grainy(on_paper(ink(strokes, 22, 0.07, size, (108, 150)), "#332b22", page), 5, seed)
