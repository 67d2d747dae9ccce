"""The kinds of ink that trouble a reader, in any hand. None uses the training generator."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tests.reading.handwriting import DIGITS, drawn, moved, redrawn
from tests.reading.written import HEIGHT, MARKS, grainy, ink, on_paper

SIGNS = MARKS | {
    "·": drawn("0;100;4;4;0;360"),
    "(": drawn("45;-25 0;100 45;225"),
    ")": drawn("0;-25 45;100 0;225"),
    "=": drawn("0;75 110;72 / 0;130 110;128"),
    "%": drawn("25;45;25;30;0;360 / 140;0 10;200 / 125;160;25;30;0;360"),
    "$": drawn("110;35 55;15 10;55 60;100 105;145 55;185 0;165 / 58;-20 52;220"),
    "X": drawn("0;10 130;190 / 125;5 5;195"),
    "*": drawn("60;30 60;170 / 0;65 120;135 / 120;65 0;135"),
}


@dataclass
class Hand:
    """`forms` has some drawings of each digit, 200 high."""

    rng: np.random.Generator
    forms: dict | None = None

    def digits(self, fewest, most=None):
        count = self.rng.integers(fewest, (most or fewest) + 1)
        return str(self.rng.integers(10 ** (count - 1), 10**count))

    def character(self, character):
        if not character.isdigit():
            return [stroke + self.rng.normal(0, 3, 2) for stroke in SIGNS[character]]
        if self.forms is None:
            return redrawn(DIGITS[int(character)], self.rng)
        ways = self.forms[int(character)]
        return ways[self.rng.integers(len(ways))]

    def write(self, text, x=0.0):
        strokes, gap = [], self.rng.uniform(25, 55)
        for character in text:
            if character == " ":
                x += 130
                continue
            own = self.character(character)
            across = np.concatenate(own)[:, 0]
            strokes += moved(own, by=(x - across.min(), 0))
            x += np.ptp(across) + gap
        return strokes

    def paper(self, strokes, room=(2.5, 1.2)):
        """The picture, the pixel of the strokes' origin, and pixels for each of their units."""
        height = self.rng.uniform(34, 56)
        scale, points = height / HEIGHT, np.concatenate(strokes)
        at = np.multiply(room, height) - points.min(axis=0) * scale
        size = (points.max(axis=0) * scale + at + np.multiply(room, height)).astype(int)
        mask = ink(strokes, height, self.rng.uniform(0.05, 0.09), tuple(size.tolist()), at)
        return on_paper(mask, "#223", "#f2f1ee"), at, scale

    def picture(self, strokes):
        return grainy(self.paper(strokes)[0])


def right_of(strokes):
    return np.concatenate(strokes)[:, 0].max()


def written(pattern, answer, fewest=1, most=3):
    """A kind that is only a text, such as "-.{}"."""

    def kind(hand):
        number = hand.digits(fewest, most)
        return hand.picture(hand.write(pattern.format(number))), answer.format(number)

    return kind


def circled(hand):
    strokes = hand.write(text := hand.digits(1, 2))
    half = right_of(strokes) / 2
    return hand.picture(strokes + drawn(f"{half};100;{max(half + 85, 160)};175;0;360")), text


def beside_print(words, before):
    def kind(hand):
        strokes = hand.write(text := hand.digits(2, 5))
        page, at, scale = hand.paper(strokes, (7, 1.2))
        font = ImageFont.load_default(scale * HEIGHT * hand.rng.uniform(0.6, 1))
        x = -hand.rng.uniform(80, 250) if before else right_of(strokes) + hand.rng.uniform(40, 120)
        place, anchor = at + np.array([x, HEIGHT]) * scale, "rs" if before else "ls"
        ImageDraw.Draw(page).text(tuple(place), hand.rng.choice(words), "black", font, anchor)
        return grainy(page), text

    return kind


def boxed(fillers, apart, fewest=2, most=4):
    def kind(hand):
        text = hand.digits(fewest, most) if most else ""
        cells = (
            hand.rng.choice(list(fillers)) * int(hand.rng.integers(1, 3) + 3 * (not most)) + text
        )
        width, strokes, frames = hand.rng.uniform(215, 270), [], []
        for place, character in enumerate(cells):
            left = place * (width + apart)
            frames.append([left, -55, left + width, 255])
            if own := hand.write(character):
                strokes += moved(own, by=(left + (width - right_of(own)) / 2, 0))
        corners = [np.reshape(frames[at], (2, 2))[[at]] for at in (0, -1)]
        page, at, scale = hand.paper(strokes + corners, (1, 0.8))
        for frame in frames:
            box = np.array(frame) * scale + np.tile(at, 2)
            ImageDraw.Draw(page).rectangle(box.tolist(), None, "#222", 2)
        return grainy(page), text

    return kind


def page_of(hand):
    lines = [hand.digits(3, 6) for _ in range(3)]
    strokes = [
        s for row, text in enumerate(lines) for s in moved(hand.write(text), by=(0, 380 * row))
    ]
    return hand.picture(strokes), "\n".join(lines)


def turned(*degrees):
    def kind(hand):
        page, text = page_of(hand)
        angle = hand.rng.choice(degrees)
        return page.rotate(angle, Image.Resampling.BICUBIC, True, fillcolor="#f2f1ee"), text

    return kind


def heading(hand):
    large, small, page = hand.digits(3), hand.digits(4), Image.new("L", (1240, 1750))
    page.paste(ink(hand.write(large), 260), (100, 40))
    page.paste(ink(hand.write(small), 30), tuple(hand.rng.integers((100, 800), (900, 1500))))
    return grainy(on_paper(page, "#223", "#f2f1ee")), f"{large}\n{small}"


def two_cells(hand):
    first, second = hand.digits(2), hand.digits(2)
    strokes = hand.write(first)
    wall = right_of(strokes) + 50
    page, at, scale = hand.paper(strokes + hand.write(second, wall + 50), (1, 2))
    x = at[0] + wall * scale
    ImageDraw.Draw(page).line([(x, 0), (x, page.height)], "#222", 2)
    return grainy(page), f"{first} {second}"


def struck_out(replaced):
    def kind(hand):
        strokes, text = hand.write(hand.digits(2, 4)), hand.digits(2, 3) * replaced
        end, rise = right_of(strokes) + 35, hand.rng.uniform(-10, 50)
        for y in ([100], [75, 125])[hand.rng.integers(2)]:
            strokes += drawn(f"-35;{y + rise} {end};{y - rise}")
        return hand.picture(strokes + hand.write(text, end + hand.rng.uniform(120, 300))), text

    return kind


def raised_cents(hand):
    strokes, cents = hand.write(whole := hand.digits(1, 3)), hand.digits(2)
    strokes += moved(hand.write(cents), 0.52, (right_of(strokes) + 25, -15))
    return hand.picture(strokes), f"{whole}.{cents}"


def fraction(hand):
    strokes = hand.write(whole := hand.digits(1, 2))
    x = right_of(strokes) + 45
    strokes += moved(hand.write("1"), 0.5, (x + 30, -25)) + drawn(f"{x};100 {x + 100};98")
    return hand.picture(strokes + moved(hand.write("2"), 0.5, (x + 15, 125))), f"{whole}.5"


def raised_point(hand):
    whole, part = hand.digits(1), hand.digits(2)
    return hand.picture(hand.write(f"{whole}·{part}")), f"{whole}.{part}"


def distant_minus(hand):
    text = hand.digits(1, 3)
    strokes = hand.write("-") + hand.write(text, 85 + hand.rng.uniform(120, 380))
    return hand.picture(strokes), f"-{text}"


def on_canvas(pattern, answer, fewest=1, most=3):
    def kind(hand):
        numbers = hand.digits(fewest, most), hand.digits(1, 2), hand.digits(2)
        return hand.write(pattern.format(*numbers)), answer.format(*numbers)

    return kind


READ = {
    "upside down": turned(180),
    "on its side": turned(90, 270),
    "tilted": turned(-30, -22, -15, 15, 22, 30),
    "circled": circled,
    "printed label": beside_print(["Total:", "Weight (g)", "No.", "Score", "Age"], True),
    "printed unit": beside_print(["g", "kg", "cm", "ml", "mm", "%"], False),
    "joined boxes": boxed(" ", 0),
    "boxes apart": boxed(" ", 50),
    "boxes with fillers": boxed("X*", 25),
    "empty boxes": boxed(" ", 50, 0, 0),
    "leading point": written(".{}", ".{}"),
    "raised point": raised_point,
    "large heading": heading,
    "two cells": two_cells,
    "drawn .5": on_canvas(".{}", ".{}", 1, 2),
    "drawn -.5": on_canvas("-.{}", "-.{}", 1, 2),
    "drawn 50%": on_canvas("{}%", "{}", 1, 2),
    "drawn 7=7": on_canvas("{}={}", "{} {}", 1, 2),
    "drawn $350": on_canvas("${}", "{}"),
    "drawn (202)": on_canvas("({})", "{}"),
    "drawn 4/27/92": on_canvas("{}/{}/{}", "{}/{}/{}", 1, 2),
}
READ_OR_UNSURE = {
    "struck out and replaced": struck_out(True),
    "struck out": struck_out(False),
    "raised cents": raised_cents,
    "fraction": fraction,
    "brackets": written("({})", "{}", 2, 4),
    "distant minus": distant_minus,
}
