"""A text in one writer's hand: its slant, spacing, sizes and joins."""

import math
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from digitpad.reading.numbers.architecture import SYMBOLS
from models.numbers_recipe.glyphs import Alphabet, Glyph

SOURCES = {
    "mnist lines": 27,
    "mnist outlines": 10,
    "pen": 14,
    "forms": 27,
    "font lines": 14,
    "font outlines": 8,
}
_LINES = ["mnist lines", "pen", "forms", "font lines"]
_ARC = np.array([[(1 - t) ** 2, 2 * t * (1 - t), t**2] for t in np.linspace(0, 1, 7)], np.float32)


@dataclass(frozen=True)
class Mark:
    symbol: str  # one of SYMBOLS, or empty for ink that is to be passed over
    glyph: Glyph
    weight: float = 1.0  # of the pen

    @property
    def box(self) -> np.ndarray:
        return np.concatenate([self.glyph.points.min(axis=0), self.glyph.points.max(axis=0)])

    def moved(self, linear: np.ndarray, shift: np.ndarray | tuple[float, float]) -> "Mark":
        points = self.glyph.points @ linear + shift
        return Mark(self.symbol, Glyph(points, self.glyph.ends, self.glyph.filled), self.weight)


def arc(*points: tuple[float, float] | np.ndarray) -> Glyph:
    """From the first point to the third, drawn towards the second."""
    return Glyph(_ARC @ np.array(points, np.float32), (len(_ARC),))


class Writer:
    """Writes with digits about 1 high, from x = 0."""

    def __init__(self, glyphs: dict[str, list[Alphabet]], random: Random) -> None:
        self.glyphs, self.random = glyphs, random
        self.source = self._any_source()
        self.alphabet = random.choice(glyphs[self.source])
        lettering = random.choices(["font lines", "font outlines", "forms"], [5, 3, 2])[0]
        self.letters = self.alphabet if "font" in self.source else random.choice(glyphs[lettering])
        self.mixed = random.choice([0, 0, 0.3, 0.8]) * ("outlines" not in self.source)
        self.habits: dict[str, Glyph] = {}
        self.slant = random.choice([random.gauss(0.02, 0.08), random.gauss(0.25, 0.22)])
        self.width = max(0.62, math.exp(random.gauss(0.03, 0.21)))
        spacing = random.choices([(-0.1, 0.06), (0.04, 0.3), (0.3, 1.2)], [30, 56, 14])[0]
        self.gap = random.uniform(*spacing)
        if random.random() < 0.25:  # a bare line, which must be learnt apart from a printed rule
            self.habits["1"] = arc((0.05, 0), (0.05 + random.gauss(0, 0.02), 0.5), (0.05, 1))
        self.untidy = random.uniform(0.2, 1.4)
        self.joins = random.choice([0, 0, 0, 0.15, 0.5]) * (self.gap < 0.35)
        self.joins_zeros = random.random() < 0.3 and self.gap < 0.35
        self.sizes = self._sizes()

    def write(self, text: str) -> list[Mark]:
        random, marks, x, y = self.random, [], 0.0, 0.0
        growth, previous = random.gauss(-0.01, 0.025) * self.untidy, None
        for index, character in enumerate(text):
            if character == " ":
                x, previous = x + random.uniform(0.4, 1.1), None
                continue
            y += random.gauss(0, 0.025 * self.untidy)
            mark = self._character(character, max(0.6, 1 + growth * index))
            left, _, right, _ = mark.box
            gap = self.gap + random.gauss(0, 0.03 + 0.15 * abs(self.gap)) * self.untidy
            if character.isalpha():
                gap = min(gap, 0.1)
            if right - left < 0.3 or (previous and np.ptp(previous.box[::2]) < 0.3):
                gap = max(gap, random.uniform(0.07, 0.2))  # or a 1 would vanish in its neighbour
            mark = mark.moved(np.eye(2), (x + gap - left, y))
            x += gap + right - left
            if previous and previous.symbol.isdigit() and character.isdigit():
                marks += self._join(previous, mark)
            marks.append(previous := mark)
        shear = np.array([[1, 0], [-self.slant, 1]])
        return [mark.moved(shear, (self.slant, 0)) for mark in marks]

    def _any_source(self) -> str:
        return self.random.choices(list(SOURCES), list(SOURCES.values()))[0]

    def _sizes(self) -> dict[str, tuple[float, float]]:
        """The height and top of each digit that this hand makes small, tall or low."""
        random, sizes = self.random, {}
        if random.random() < 0.35:
            height = random.uniform(0.45, 0.85)
            sizes["0"] = height, (1 - height) * random.choice([0, 0.5, 0.8, 1])
        if random.random() < 0.3:
            for digit in random.sample("34579", random.randint(1, 4)):
                sizes[digit] = random.uniform(1.1, 1.55), random.uniform(-0.1, 0.1)
            for digit in random.sample("1568", random.randint(0, 3)):
                height = random.uniform(1.1, 1.45)
                sizes[digit] = height, 1 - height
        return sizes

    def _character(self, character: str, size: float) -> Mark:
        random, untidy = self.random, self.untidy
        symbol = "?" if character.isalpha() and character != "x" else character
        symbol = {"_": "-"}.get(symbol, symbol if symbol in SYMBOLS else "")
        if character in ".,'-_=~/:":
            weight = random.uniform(1, 1.7) if character in ".:" else 1
            return Mark(symbol, self._punctuation(character), weight)
        glyph = self._glyph(character)
        height, top = self.sizes.get(character, (1, 0))
        size *= math.exp(random.gauss(0, 0.08 * untidy))
        width = self.width * math.exp(random.gauss(0, 0.1 * untidy)) * min(height, 1) ** 0.6
        points = glyph.points
        bends = np.array([random.gauss(0, 0.035 * untidy) for _ in range(4)])
        phases = [random.uniform(0, 6.3) for _ in range(4)]
        waves = np.sin(points[:, [1, 0, 0, 1]] * random.uniform(2.5, 5) + phases) * bends
        points = points + waves[:, :2] + waves[:, 2:] - (0, 0.5)
        turn, lean = random.gauss(0, 0.06 * untidy), random.gauss(0, 0.07 * untidy)
        linear = size * np.array([[width, turn], [lean - turn, height]])
        middle = top + height / 2 + random.gauss(0, 0.04 * untidy) + (1 - size) / 4
        mark = Mark(symbol, replace(glyph, points=points), math.exp(random.gauss(0, 0.08)))
        return mark.moved(linear, (0, middle))

    def _glyph(self, character: str) -> Glyph:
        random = self.random
        if character in self.habits and random.random() < 0.7:
            return self.habits[character]
        alphabet = self.alphabet if character.isdigit() else self.letters
        if character.isdigit() and random.random() < self.mixed:
            alphabet = random.choice(self.glyphs[random.choice(_LINES)])
        ways = alphabet.get(character) or random.choice(self.glyphs["forms"]).get(character)
        self.habits[character] = random.choice(ways or self.glyphs["forms"][0]["n"])
        return self.habits[character]

    def _punctuation(self, character: str) -> Glyph:
        uniform = self.random.uniform
        if character in ".:":
            y = uniform(0.82, 1.08) if uniform(0, 1) < 0.88 else uniform(0.5, 0.85)
            end = uniform(0, 0.09), y + uniform(-0.05, 0.05)
            low = arc((0, y), (uniform(0, 0.06), y + uniform(-0.04, 0.04)), end)
            return low if character == "." else _together(low, (0, -uniform(0.3, 0.5)))
        if character in ",'":
            y = uniform(0.8, 1) if character == "," else uniform(-0.25, 0)
            return arc(
                (0.08, y),
                (uniform(0.05, 0.15), y + 0.15),
                (uniform(-0.08, 0.06), y + uniform(0.22, 0.42)),
            )
        if character == "/":
            width, top, bottom = uniform(0.35, 0.75), uniform(-0.3, -0.03), uniform(1.08, 1.35)
            return arc((width, top), (width * uniform(0.4, 0.6), 0.5), (0, bottom))
        length = uniform(0.8, 2) if character == "_" else uniform(0.25, 0.65)
        y, rise = uniform(0.35, 0.75), uniform(-0.15, 0.06)
        if character == "~":
            wave = np.linspace(0, 1, 14)
            heights = y + uniform(0.06, 0.14) * np.sin(wave * uniform(6, 16))
            return Glyph(np.column_stack([wave * 1.5 * length, heights]), (14,))
        y += uniform(-0.4, 0.2) if character == "=" else 0
        dash = arc((0, y), (length / 2, y + uniform(-0.08, 0.06)), (length, y + rise))
        return (
            _together(dash, (uniform(-0.1, 0.1), uniform(0.14, 0.3))) if character == "=" else dash
        )

    def _join(self, first: Mark, second: Mark) -> list[Mark]:
        """The line that a pen leaves when it is not lifted between two digits."""
        random = self.random
        zeros = self.joins_zeros and second.symbol == "0" and first.symbol in "05"
        if first.glyph.filled or random.random() >= (0.85 if zeros else self.joins):
            return []
        before, after = first.glyph.points, second.glyph.points
        from_the_top = first.symbol in "058"
        exits = {"2": (1, 1), "1": (0.3, 1), "3": (0, 1), "9": (0, 1)}
        way_out = (0.6, -1) if from_the_top else exits.get(first.symbol, (1, 0.1))
        start = before[(before @ way_out).argmax()]
        end = after[(after @ ((0, -1) if second.symbol in "04689" else (-1, -1))).argmax()]
        middle = (start + end) / 2 + (0, random.uniform(-0.08, 0.16))
        return [Mark("", arc(start, middle, end), 1 if from_the_top else random.uniform(0.4, 0.9))]


def _together(glyph: Glyph, shift: tuple[float, float]) -> Glyph:
    """A stroke and a copy of it."""
    count = len(glyph.points)
    return Glyph(np.vstack([glyph.points, glyph.points + shift]), (count, 2 * count))
