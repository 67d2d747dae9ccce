"""A text in one writer's hand: its slant, spacing, sizes and joins."""

import math
import re
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from digitpad.reading.numbers.networks import LETTERS, PRINT, SIGN, SPOILT
from models.numbers_recipe.glyphs import Glyph, Glyphs

SOURCES = {
    "mnist lines": 20,
    "mnist outlines": 7,
    "swiss lines": 10,
    "swiss outlines": 4,
    "pen": 15,
    "forms": 25,
    "font lines": 12,
    "font outlines": 6,
    "print": 2,
}
_LINES = ["mnist lines", "swiss lines", "pen", "forms", "font lines"]
_MEANINGS = {"_": "-", "·": ".", "@": LETTERS, '"': LETTERS, "~": "", "'": ""}
_PIECE = re.compile(r"\{.*?\}|\[.*?\]|<.*?>|\^[0-9]+|.")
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


def extent(marks: list[Mark]) -> np.ndarray:
    points = np.concatenate([mark.glyph.points for mark in marks])
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def shifted(marks: list[Mark], shift: np.ndarray | tuple[float, float]) -> list[Mark]:
    return [mark.moved(np.eye(2), shift) for mark in marks]


def line(*points: tuple[float, float] | np.ndarray) -> Glyph:
    return Glyph(np.array(points, np.float32), (len(points),))


class Writer:
    """Writes with digits about 1 high, from x = 0."""

    def __init__(self, glyphs: Glyphs, random: Random) -> None:
        self.glyphs, self.random = glyphs, random
        self.source = self._any_source()
        self.alphabet = random.choice(glyphs[self.source])
        lettering = random.choices(
            ["font lines", "font outlines", "forms", "pen letters"], [5, 3, 1, 3]
        )[0]
        self.letters = self.alphabet if "font" in self.source else random.choice(glyphs[lettering])
        self.mixed = random.choice([0, 0, 0.3, 0.8]) * (self.source in _LINES)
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
        self.tucks = random.random() < 0.3  # a decimal mark gets no room of its own
        if self.source == "print":
            self.slant, self.untidy, self.joins, self.joins_zeros = 0, 0.05, 0, False
            self.width, self.gap, self.sizes, self.habits = 1, 0.12, {}, {}
            self.tucks = False

    def crowd(self) -> None:
        """Write as in a cell that is too small: narrow, leaning and close."""
        uniform = self.random.uniform
        self.width, self.gap = uniform(0.55, 1.0), uniform(-0.1, 0.14)
        self.slant, self.tucks = uniform(0, 0.5), uniform(0, 1) < 0.7

    def write(self, text: str) -> list[Mark]:
        """`texts.line_text` gives the notation."""
        shear = np.array([[1, 0], [-self.slant, 1]])
        upright = self._upright(text)
        return [m if m.symbol == PRINT else m.moved(shear, (self.slant, 0)) for m in upright]

    def _upright(self, text: str) -> list[Mark]:
        random, marks, x, y = self.random, [], 0.0, 0.0
        growth, previous = random.gauss(-0.01, 0.025) * self.untidy, None
        for index, piece in enumerate(_PIECE.findall(text)):
            if piece == " ":
                x, previous = x + random.uniform(0.4, 1.1), None
                continue
            y += random.gauss(0, 0.025 * self.untidy)
            if len(piece) > 1:
                group = self._group(piece[0], piece[1:].rstrip("}]>"))
                left, _, right, _ = extent(group)
                gap = random.uniform(0.08, 0.3) + (piece[0] == "{") * max(self.slant, 0)
                marks += shifted(group, (x + gap - left, y))
                x, previous = x + gap + right - left, None
                continue
            mark = self._character(piece, max(0.6, 1 + growth * index))
            left, _, right, _ = mark.box
            gap = self.gap + random.gauss(0, 0.03 + 0.15 * abs(self.gap)) * self.untidy
            if piece.isalpha():
                gap = min(gap, 0.1)
            if self.tucks and piece in ".," and previous and text[-1] != piece:
                middle = x + random.uniform(-0.03, 0.12) - (left + right) / 2
                marks.append(mark.moved(np.eye(2), (middle, y + random.uniform(0, 0.15))))
                x, previous = x + random.uniform(0.05, 0.25), None
                continue
            if right - left < 0.3 or (previous and np.ptp(previous.box[::2]) < 0.3):
                gap = max(gap, random.uniform(0.07, 0.2))  # or a 1 would vanish in its neighbour
            mark = mark.moved(np.eye(2), (x + gap - left, y))
            x += gap + right - left
            if previous and previous.symbol.isdigit() and piece.isdigit():
                marks += self._join(previous, mark)
            marks.append(previous := mark)
        return marks

    def _group(self, kind: str, text: str) -> list[Mark]:
        uniform = self.random.uniform
        if kind == "{":
            return self._printed(text)
        if kind == "[":
            return self._struck_out(self._upright(text))
        if kind == "^":
            size, top = uniform(0.42, 0.7), uniform(-0.25, 0.05)
            return [mark.moved(size * np.eye(2), (0, top)) for mark in self._upright(text)]
        size, bar = uniform(0.45, 0.7), arc((-0.3, 0.5), (0, uniform(0.45, 0.55)), (0.3, 0.48))
        parts = [Mark("", bar)]
        for digit, top in zip(text, (0.38 - size, 0.62), strict=True):
            mark = self._character(digit, 1).moved(size * np.eye(2), (0, top))
            parts.append(mark.moved(np.eye(2), (-mark.box[::2].mean(), 0)))
        return [replace(mark, symbol=SPOILT) for mark in parts]

    def _printed(self, text: str) -> list[Mark]:
        random, marks, x = self.random, [], 0.0
        face, size = random.choice(self.glyphs["print"]), random.uniform(0.4, 1.05)
        scale = size * np.diag([random.choice([1, 1, random.uniform(0.6, 1)]), 1])
        top = (1 - size) * random.choice([1, 1, 0.5]) + random.gauss(0, 0.06)
        for character in text:
            if character in face:
                marks.append(Mark(PRINT, face[character][0]).moved(scale, (x, top)))
            x = (marks[-1].box[2] if character in face else x + 0.3 * size) + 0.1 * size
        return marks

    def _struck_out(self, marks: list[Mark]) -> list[Mark]:
        random, uniform = self.random, self.random.uniform
        left, _, right, _ = extent(marks) + np.array([-1, 0, 1, 0]) * uniform(0.05, 0.35)
        kind, middle = random.random(), (left + right) / 2
        if kind < 0.6:
            rise = random.gauss(-0.05, 0.15) if len(marks) > 1 else random.choice([-0.4, 0.3])
            heights = random.choice([[0.5], [0.5], [0.38, 0.62], [0.3, 0.5, 0.7]])
            heights = heights if len(marks) > 1 else [0.38, 0.62]  # or it would be a barred digit
            lines = [
                arc((left, y - rise), (middle, y + random.gauss(0, 0.04)), (right, y + rise))
                for y in np.add(heights, random.gauss(0, 0.06))
            ]
        elif kind < 0.75:
            lines = [
                line((left, y), (right, 1 - y)) for y in (uniform(-0.1, 0.1), uniform(0.9, 1.1))
            ]
        else:
            count = random.randint(6, 16)
            along, across = np.linspace(0, 1, count), np.arange(count) % 2 * uniform(0.7, 1)
            xs, ys = (along, across) if kind < 0.9 else (across, along)
            lines = [line(*zip(left + xs * (right - left), ys, strict=True))]
        marks = [*marks, *(Mark("", each, uniform(0.9, 1.3)) for each in lines)]
        return [replace(mark, symbol=SPOILT) for mark in marks]

    def _any_source(self) -> str:
        sources = [source for source in SOURCES if source in self.glyphs]
        return self.random.choices(sources, [SOURCES[source] for source in sources])[0]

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
        plain = character.isdigit() or character in ".,-/:"
        symbol = character if plain else LETTERS if character.isalpha() else SIGN
        symbol = _MEANINGS.get(character, symbol)
        if character in ".·,'-_=~/:":
            weight = random.uniform(0.7, 1.7) if character in ".·:" else 1
            return Mark(symbol, self._punctuation(character), weight)
        if character == "●":
            turns = np.linspace(0, 1, 60)
            spiral = turns * np.exp(1j * turns * random.uniform(25, 45)) * random.uniform(0.25, 0.5)
            return Mark(symbol, line(*zip(spiral.real, spiral.imag + 0.5, strict=True)), 1.6)
        glyph = self._glyph(character)
        height, top = self.sizes.get(character, (1, 0))
        if character in "()":
            height = random.uniform(1.05, 1.6)
            top = (1 - height) / 2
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
        if character == "@":
            alphabet = self.glyphs["doodles"][0]
        elif not character.isalnum() and (character in "()" or random.random() < 0.6):
            alphabet = {}
        elif character.isdigit() and random.random() < self.mixed:
            sources = [source for source in _LINES if source in self.glyphs]
            alphabet = random.choice(self.glyphs[random.choice(sources)])
        ways = alphabet.get(character) or random.choice(self.glyphs["forms"]).get(character)
        self.habits[character] = random.choice(ways or self.glyphs["forms"][0]["n"])
        return self.habits[character]

    def _punctuation(self, character: str) -> Glyph:
        uniform = self.random.uniform
        if character in ".·:":
            y = uniform(0.82, 1.08) if uniform(0, 1) < 0.88 else uniform(0.5, 0.85)
            y = uniform(0.1, 0.6) if character == "·" else y
            end = uniform(0, 0.09), y + uniform(-0.05, 0.05)
            low = arc((0, y), (uniform(0, 0.06), y + uniform(-0.04, 0.04)), end)
            return low if character != ":" else _together(low, (0, -uniform(0.3, 0.5)))
        if character in ",'":
            y = uniform(0.72, 1.02) if character == "," else uniform(-0.25, 0)
            if character == "," and uniform(0, 1) < 0.25:  # long, and curved like a bracket
                y, length = y - uniform(0, 0.2), uniform(0.4, 0.8)
                end = uniform(-0.25, 0), y + length
                return arc((0.08, y), (uniform(0, 0.25), y + length / 2), end)
            return arc(
                (0.08, y),
                (uniform(0.02, 0.15), y + 0.15),
                (uniform(-0.08, 0.06), y + uniform(0.2, 0.52)),
            )
        if character == "/":
            width, top, bottom = uniform(0.35, 0.95), uniform(-0.3, -0.03), uniform(1.08, 1.35)
            return arc((width, top), (width * uniform(0.4, 0.6), 0.5), (0, bottom))
        length = uniform(0.8, 2) if character == "_" else uniform(0.17, 0.7)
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
