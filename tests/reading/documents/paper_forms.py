"""Generated forms: a random layout, filled in by a hand, then scanned or photographed."""

import io
import json
from dataclasses import dataclass, field

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.reading.handwriting import DIGITS, NOT_DIGITS, line, redrawn

STYLES = "box", "line", "dotted", "joined", "apart", "comb", "shaded", "out of"
_BOXED = "joined", "apart", "comb"
_WORDS = (
    "total votes cast spoilt ballots station district meter reading stock count weight batch "
    "student number marks section depth rainfall signed checked returned issued unused paid"
)
_STAR = [*NOT_DIGITS["X"], line((75, -10), (75, 210))]


def plain_hand(digit, rng):
    return redrawn(DIGITS[digit], rng)


@dataclass
class Slot:
    name: str
    box: tuple  # pixels
    style: str
    places: int  # digits that it has room for
    type: dict


@dataclass
class Layout:
    """A printed form of about 130 dots to the inch."""

    size: tuple = (1080, 1520)
    slots: list = field(default_factory=list)
    checks: list = field(default_factory=list)
    rule: int = 2

    def __post_init__(self):
        self.image = Image.new("L", self.size, 255)
        self.pen = ImageDraw.Draw(self.image)

    def text(self, at, words, size=22, anchor="lm"):
        self.pen.text(at, words, 20, ImageFont.load_default(size), anchor)

    def add(self, name, box, style="box", places=3, **type):
        left, top, right, bottom = box
        step, pen, rule = (right - left) / places, self.pen, self.rule
        if style == "shaded":
            pen.rectangle(box, 222)
        if style in ("box", "joined", "out of"):
            pen.rectangle(box, outline=30, width=rule)
        if style == "out of":
            self.text((right - 6, bottom - 8), "/ 20", 18, "rs")
        if style in ("line", "comb"):
            pen.line([(left, bottom), (right, bottom)], 30, rule)
        if style == "dotted":
            for x in range(left, right, 7):
                pen.rectangle((x, bottom - 1, x + 1, bottom), 30)
        for x in left + step * np.arange(places + 1):
            if style in ("joined", "comb"):
                start = top if style == "joined" else bottom - (bottom - top) // 3
                pen.line([(x, start), (x, bottom)], 30, rule)
            if style == "apart" and x < right - 1:
                pen.rectangle((x + 4, top, x + step - 4, bottom), outline=30, width=rule)
        self.slots.append(Slot(name, box, style, places, type))

    def save(self, path, picture, name="picture.png", rng=None):
        """With `rng`, the fields are drawn as loosely as a user would."""
        picture.save(path.with_name(name))
        fields = []
        for slot in self.slots:
            loose = rng.uniform(-0.06, 0.14, 4) * (slot.box[3] - slot.box[1]) if rng else 0
            box = (slot.box + loose * np.array([-1, -1, 1, 1])) / np.tile(self.size, 2)
            fields.append({"name": slot.name, "box": box.round(4).tolist(), **slot.type})
        form = {"kind": "form", "format": 1, "picture": name, "fields": fields}
        path.write_text(json.dumps(form | {"checks": self.checks}))
        return path


def random_layout(seed, styles=STYLES, rows=7, words=None):
    """Layouts of one `seed` have the same rules; `words` is the seed of what is printed."""
    rng, wording = np.random.default_rng(seed), np.random.default_rng([seed, words or 0, 1])
    layout = Layout([(1080, 1520), (1520, 1080)][rng.random() < 0.25], rule=int(rng.integers(1, 4)))
    width, height = layout.size

    def phrase(count):
        return " ".join(wording.choice(_WORDS.split(), count)).capitalize()

    layout.text((width / 2, 80), phrase(3), 40, "mm")
    layout.text((70, 140), phrase(9), 18)
    layout.text((70, height - 60), phrase(6), 18)
    if rng.random() < 0.5:
        layout.pen.rectangle((40, 36, width - 40, height - 36), outline=30, width=3)
    high, top = int(rng.integers(40, 64)), 190
    pitch, style = high + int(rng.integers(14, 44)), rng.choice(styles)
    left = int(rng.integers(360, width - 480))
    for row in range(min(rows, (height - 480) // pitch)):
        style = rng.choice(styles) if rng.random() < 0.3 else style
        places, type = 3, {"decimals": 0}
        if row == 0:
            places, type = 6, {"digits": 6}
        elif style == "out of":
            places, type = 2, {"decimals": 0, "min": 0, "max": 20}
        elif style not in _BOXED and rng.random() < 0.25:
            type = {"decimals": 1, "min": 0, "max": 100}
        wide = int(high * (0.9 * places + (style not in _BOXED) + (style == "out of") * 0.5))
        layout.text((70, top + high / 2), phrase(2))
        layout.add(f"f{row}", (left, top, left + wide, top + high), style, places, **type)
        top += pitch
    columns, top = int(rng.integers(4, 9)), top + 20
    step = min((width - 160) // columns, int(high * 1.9))
    for column in range(columns):
        x, is_sum = 80 + column * step, column == columns - 1
        layout.pen.rectangle((x, top, x + step, top + 36), outline=30, width=layout.rule)
        layout.text((x + step / 2, top + 18), "Sum" if is_sum else f"Q{column + 1}", 18, "mm")
        box, name = (x, top + 36, x + step, top + 36 + high), "sum" if is_sum else f"q{column + 1}"
        layout.add(name, box, "box", 2, decimals=0, min=0, max=99 if is_sum else 10)
    layout.checks.append(" + ".join(f"q{column}" for column in range(1, columns)) + " = sum")
    return layout


def random_answers(layout, rng):
    """One writer in eight gets the sum wrong."""
    answers = {}
    for slot in layout.slots:
        if "digits" in slot.type:
            text = "".join(map(str, rng.integers(0, 10, slot.places)))
        elif slot.type.get("decimals"):
            text = f"{rng.uniform(0, 99):.1f}"
        else:
            text = str(rng.integers(0, slot.type.get("max", 10 ** rng.integers(1, 4) - 1) + 1))
        answers[slot.name] = "" if rng.random() < 0.15 else text
    marks = [int(text or 0) for name, text in answers.items() if name[0] == "q"]
    return answers | {"sum": str(sum(marks) + (rng.random() < 1 / 8) * rng.integers(1, 4))}


def filled(layout, answers, rng, hand=plain_hand, filler=None, untidy=1.0):
    """`filler` goes in the unused boxes: "", "0", "X" or "*"; by default any of them."""
    mask = np.zeros(layout.size[::-1], np.uint8)
    filler = rng.choice(["", "", "0", "X", "X", "*"]) if filler is None else filler
    tallness, pen = rng.uniform(0.5, 0.8), int(rng.integers(2, 4))
    for slot in layout.slots:
        text, (left, top, right, bottom) = answers.get(slot.name, ""), slot.box
        high, is_boxed = (bottom - top) * tallness, slot.style in _BOXED
        if is_boxed and text:
            text = text.rjust(slot.places, filler or " ")
        shapes = [_shape(character, high, rng, hand) for character in text]
        widths = np.array([np.concatenate(each)[:, 0].max() if each else 0 for each in shapes])
        if is_boxed:
            step = (right - left) / slot.places
            squeeze = np.minimum(0.8 * step / np.maximum(widths, 1), 1)
            lefts = left + step * (np.arange(len(text)) + 0.5) - widths * squeeze / 2
            lefts += rng.normal(0, 0.06 * step * untidy, len(text))
        else:
            room = right - left - (44 if slot.style == "out of" else 0)
            steps = widths + high * rng.uniform(0.12, 0.3)
            squeeze = np.full(len(text), min(0.92 * room / max(steps.sum(), 1), 1))
            steps *= squeeze
            lefts = left + 3 + rng.uniform(0.1, 0.9) * (room - steps.sum()) + steps.cumsum() - steps
        y = (top + bottom - high) / 2
        if slot.style in ("line", "dotted"):
            y = bottom - high - 3
        y += rng.normal(0, 0.07 * (bottom - top) * untidy)
        for strokes, x, across in zip(shapes, lefts, squeeze, strict=True):
            paths = [((each * (across, 1) + (x, y)) * 16).astype(np.int32) for each in strokes]
            cv2.polylines(mask, paths, False, 255, pen - (high < 34), cv2.LINE_AA, 4)
    shade = 1 - mask / 255 * rng.uniform(0.45, 0.9)
    return Image.fromarray((np.asarray(layout.image) * shade).astype(np.uint8))


def _shape(character, high, rng, hand):
    if character == " ":
        return []
    if character == ".":
        return [line((0, 0.97), (0.04, 1), (0, 1.02), (0, 0.97)) * high]
    marks = {"X": NOT_DIGITS["X"], "*": _STAR}
    strokes = redrawn(marks[character], rng) if character in marks else hand(int(character), rng)
    points = np.concatenate(strokes)
    zoom = high * rng.uniform(0.9, 1.08) / max(np.ptp(points[:, 1]), 0.8 * np.ptp(points[:, 0]))
    return [(stroke - points.min(axis=0)) * zoom for stroke in strokes]


def captured(page, rng, photo=True, turn=0, zoom=None, shadow=0.3):
    """A skewed scan; or a slanted photo of a curled sheet on a desk, partly in shadow."""
    zoom = zoom or rng.uniform(0.7, 1.3)
    size = np.array(page.size, np.float32)
    corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
    angle = np.radians(rng.normal(0, 6 if photo else 1))
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    frame = (size * zoom * (1.25 if photo else 1)).astype(int)
    moved = (corners - size / 2 + rng.normal(0, 30 if photo else 3, (4, 2))) @ rotation * zoom
    back = cv2.getPerspectiveTransform((moved + frame / 2).astype(np.float32), corners)
    grid = np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in frame)))
    places = cv2.perspectiveTransform(grid, back)

    def smooth(*shape):
        noise = rng.normal(0, 1, shape).astype(np.float32)
        return cv2.resize(noise, frame.tolist(), interpolation=cv2.INTER_CUBIC)

    places += smooth(4, 3, 2) * (3.5 if photo else 0.5)
    paper = cv2.GaussianBlur(np.asarray(page), (0, 0), max(0.45 / zoom, rng.uniform(0.4, 1.1)))
    grey = cv2.remap(paper, places, None, cv2.INTER_LINEAR, borderValue=90 if photo else 255)
    light = 0.8 - shadow * np.clip(smooth(3, 3) * 4, 0, 1) if photo else 0.97
    grey = grey * np.float32(light) + rng.standard_normal(grey.shape, np.float32) * 3
    stored = io.BytesIO()
    Image.fromarray(grey.clip(0, 255).astype(np.uint8)).save(stored, "JPEG", quality=70)
    return Image.open(stored).rotate(turn, expand=True)
