"""Writing on paper: the ink, and the rules, boxes and specks that go with it."""

import math
from random import Random

import cv2
import numpy as np

from models.numbers_recipe import paper
from models.numbers_recipe.writing import Mark, arc, extent


def turned(marks: list[Mark], unit: float, tilt: float) -> list[Mark]:
    linear = unit * np.array([[math.cos(tilt), math.sin(tilt)], [-math.sin(tilt), math.cos(tilt)]])
    return [mark.moved(linear, (0, 0)) for mark in marks]


class Scene:
    """A picture in the making, whose digits are about `unit` pixels high."""

    def __init__(
        self, shape: paper.Shape, unit: float, tilt: float, random: Random, kind: str = ""
    ) -> None:
        self.shape, self.unit, self.tilt, self.random = shape, unit, tilt, random
        kinds = ["screen", "paper", "cheque", "register"]
        self.kind = kind or random.choices(kinds, [17, 33, 38, 12])[0]
        self.pen = min(0.19, 0.068 * math.exp(random.gauss(0, 0.42)))
        if self.kind == "cell":
            self.pen = random.uniform(0.05, 0.15)
        self.zoom = min(4, math.ceil(80 / unit))  # ink is drawn larger, then reduced
        self.ink = np.zeros((shape[0] * self.zoom, shape[1] * self.zoom), np.uint8)
        self.printed = np.zeros(shape, np.uint8)
        self.nib = np.zeros(2)
        if random.random() < (0.6 if self.kind == "register" else 0.15):
            self.nib = np.array([random.uniform(0.5, 1), random.uniform(-0.6, 0.6)]) * self.pen

    def write(self, marks: list[Mark], size: float = 1.0) -> np.ndarray:
        """Draw marks that are in pixels, and return their boxes."""
        unit, pen = self.unit * size, self.pen * (0.5 if self.nib.any() else 1)
        boxes = []
        for mark in marks:
            points, ends = (mark.glyph.points * self.zoom - 0.5) * 16, mark.glyph.ends
            width = pen * mark.weight * unit * self.zoom
            if mark.glyph.filled:
                paths = np.split(np.int32(points), ends[:-1])
                cv2.fillPoly(self.ink, paths, 255, cv2.LINE_8, 4)
                boxes.append(mark.box)
                continue
            shade = int(255 * min(1, 0.3 + 0.7 * width) * min(1, 0.3 + mark.weight))
            for along in (-0.5, 0, 0.5) if self.nib.any() else (0,):
                moved = np.int32(points + self.nib * (along * unit * self.zoom * 16))
                paths = np.split(moved, ends[:-1])
                cv2.polylines(self.ink, paths, False, shade, max(1, round(width - 0.4)), 8, 4)
            boxes.append(mark.box + np.array([-1, -1, 1, 1]) * self.pen * unit / 2)
        return np.array(boxes).reshape(-1, 4)

    def decorate(self, marks: list[Mark]) -> None:
        """Underline a line of writing, or put it in a field of a form or a column of a table."""
        random, unit, uniform = self.random, self.unit, self.random.uniform
        level = turned(marks, 1, -self.tilt)
        left, top, right, bottom = extent(level)
        cos, sin = math.cos(self.tilt), math.sin(self.tilt)
        back = np.array([[cos, sin], [-sin, cos]])
        width, far = max(0.6, unit * uniform(0.02, 0.08)), 2.0 * max(self.shape)

        def rule(*corners: float) -> None:
            start, end = np.reshape(corners, (2, 2)) @ back
            paper.rule(self.printed, start, end, width, random)

        busy = {"screen": 0.15, "paper": 0.5, "cheque": 1, "register": 1.5, "cell": 0.2}[self.kind]
        alone = len(marks) == 1  # a 1 with a stroke close under it is a 1 on a foot
        if random.random() < (0.5 if self.kind == "register" else 0.06):
            y = bottom + unit * uniform(0.1 if alone else -0.08, 0.4)
            for _ in range(random.choice([1, 1, 1, 2])):
                start = left - unit * uniform(-0.1, 0.6), y + unit * uniform(-0.05, 0.15)
                end = right + unit * uniform(-0.1, 0.7), y + unit * uniform(-0.18, 0.06)
                line = arc(start, ((left + right) / 2, y + unit * uniform(-0.1, 0.15)), end)
                self.write([Mark("", line, uniform(0.6, 1.2)).moved(back, (0, 0))])
                y += unit * uniform(0.12, 0.25)
        if random.random() < 0.3 * busy:
            y = bottom + unit * uniform(-0.3, 0.35)
            rule(left - far, y, right + far, y + far * random.gauss(0, 0.004))
        if random.random() < 0.2 * busy:
            y = top - unit * uniform(-0.2, 0.5)
            rule(left - far, y, right + far, y)
        for edge, outwards in ((left, -1), (right, 1)):
            if random.random() < (0.55 if self.kind == "register" else 0.06 * busy):
                x = edge + outwards * unit * (
                    uniform(-0.15, 1) if random.random() < 0.6 else uniform(1, 4)
                )
                for _ in range(random.choice([1, 1, 2])):
                    rule(x, top - far, x, bottom + far)
                    x += outwards * max(2.5, unit * uniform(0.1, 0.35))
        if random.random() < 0.1 * busy:  # a stray stroke, or the tail of writing nearby
            x, down = uniform(left - unit, right + unit), random.choice([-1, 1])
            y = (bottom if down > 0 else top) + down * unit * uniform(-0.1, 0.3)
            ends = [
                (x + unit * random.gauss(0, 0.5), y + down * unit * uniform(0, 0.35)) for _ in "ab"
            ]
            self.write([Mark("", arc((x, y), *ends), uniform(0.5, 1.1)).moved(back, (0, 0))])
        if random.random() < 0.08:
            x0, x1 = left - unit * uniform(0.12, 1.2), right + unit * uniform(0.12, 2)
            y0, y1 = top - unit * uniform(0.12, 0.6), bottom + unit * uniform(0.08, 0.6)
            rule(x0, y0, x1, y0), rule(x0, y1, x1, y1)
            walls, boxes = [x0, x1], np.array([mark.box for mark in level])
            if (boxes[1:, 0] - boxes[:-1, 2] > 0.2 * unit).all() and random.random() < 0.7:
                walls += list((boxes[1:, 0] + boxes[:-1, 2]) / 2)
            for x in walls:
                rule(x, y0, x, y1)

    def rule_cell(self) -> None:
        """Rules along the picture's edges, as where one cell has been cut from a table."""
        random, (height, width) = self.random, self.shape
        for across, length, other in ((True, height, width), (False, width, height)):
            thickness = max(0.7, self.unit * random.uniform(0.02, 0.1 if across else 0.16))
            dotted = random.random() < (0.4 if across else 0.05)
            for edge, inwards in ((0, 1), (length, -1)):
                if random.random() < 0.8:
                    place = edge + inwards * self.unit * random.uniform(0, 0.25)
                    ends = np.array([[0, place], [other, place + random.gauss(0, 0.01 * other)]])
                    start, end = ends if across else ends[:, ::-1]
                    paper.rule(self.printed, start, end, thickness, random, dotted)

    def developed(self, written: np.ndarray) -> np.ndarray:
        """The finished grey picture, with nothing hidden inside the `written` box."""
        random, shape, unit, uniform = self.random, self.shape, self.unit, self.random.uniform
        ink = self._flowed()
        if self.kind == "screen":
            ink = np.maximum(ink, self.printed / np.float32(255))
            if random.random() < 0.2 and self.pen * unit > 1.8:
                ink = ink > 0.45
            return np.uint8(255 - ink * random.choice([255, 255, uniform(60, 255)]))
        strength = (
            uniform(0.4, 0.95)
            if random.random() < (0.6 if self.kind == "cell" else 0.78)
            else uniform(0.12, 0.4)
        )
        coverage = min(1, self.pen * unit / 1.3)
        strength = min(0.95, max(strength, 0.09 / coverage))
        contrast, printing = strength * coverage, strength * uniform(0.3, 1.4)
        if self.kind == "cell" and random.random() < 0.5:  # black rules about a faint pencil
            printing = uniform(0.5, 0.95)
        page = 1 - self.printed * np.float32(min(0.95, printing) / 255)
        if self.kind == "cheque":
            page *= 1 - paper.security_pattern(shape, unit, random) * contrast * uniform(0.1, 0.62)
        elif random.random() < (0.08 if self.kind == "cell" else 0.28):
            lines = np.zeros(shape, np.uint8)
            paper.ruling(lines, unit, written[3], self.tilt, random)
            page *= 1 - lines * np.float32(strength * uniform(0.12, 0.8) / 255)
        if random.random() < 0.15:  # writing on the other side shows through
            back = np.roll(ink[:, ::-1], [random.randrange(side) for side in shape], (0, 1))
            page *= 1 - cv2.GaussianBlur(back, (0, 0), 0.5 + unit * uniform(0.02, 0.06)) * (
                strength * uniform(0.05, 0.25)
            )
        page *= 1 - ink * strength
        if random.random() < (0.6 if self.kind == "register" else 0.15):
            for side in random.sample(range(4), random.choice([1, 1, 2, 4]), counts=[3, 1, 2, 1]):
                paper.beyond_the_page(page, written, side, unit, random)
        for _ in range(random.choice([0, 0, 0, 0, 0, 1, 3])):
            paper.blot(page, written, unit, random)
        grey = paper.photographed(paper.lit(page, unit, contrast, random), unit, contrast, random)
        if self.kind == "cell" and unit < 22:  # one small part of a photo of the whole page
            grey = cv2.GaussianBlur(grey, (0, 0), unit * uniform(0.02, 0.06))
        if self.kind != "cheque" and contrast > 0.5 and random.random() < 0.05:  # a fax
            grey = np.uint8(grey > cv2.blur(grey, (41, 41)) * (1 - contrast / 3)) * np.uint8(255)
        return grey

    def _flowed(self) -> np.ndarray:
        """The ink from 0 to 1, with specks, and as uneven as a real pen or pencil leaves it."""
        random, shape, unit = self.random, self.shape, self.unit
        if random.random() < 0.25:
            for _ in range(random.randint(1, 2 + min(30, int(shape[0] * shape[1] / unit**2)))):
                place = tuple(random.randrange(side) for side in self.ink.shape[::-1])
                radius = int(self.zoom * min(2.2, 0.14 * unit) * random.random() ** 2)
                cv2.circle(self.ink, place, radius, random.randint(80, 255), -1)
        ink = cv2.resize(self.ink, shape[::-1], interpolation=cv2.INTER_AREA) / np.float32(255)
        if self.kind == "screen":
            return ink
        pressure = paper.noise(shape, max(2, unit * random.uniform(0.15, 0.8)), random)
        ink *= np.clip(0.9 + pressure * random.uniform(0.03, 0.28), 0.2, 1.05)
        if random.random() < (
            0.55 if self.kind == "cell" else 0.2
        ):  # a pencil, or a pen that skips
            grain = paper.noise(shape, max(1, unit * random.uniform(0.02, 0.1)), random)
            ink *= np.clip(0.9 + grain * random.uniform(0.1, 0.45), 0, 1)
        return ink
