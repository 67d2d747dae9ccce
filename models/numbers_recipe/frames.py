"""What encloses a number: a ring drawn around it, or a printed box for each digit."""

import numpy as np

from models.numbers_recipe.writing import Mark, Writer, extent, line, shifted


def circled(writer: Writer, text: str) -> list[Mark]:
    marks, random = writer.write(text), writer.random
    box = extent(marks)
    radii = (box[2:] - box[:2]) / 2 * random.uniform(1.05, 1.5) + random.uniform(0.08, 0.35)
    if radii[0] < radii[1]:
        radii[0] = radii[1] * random.uniform(0.8, 1.1)
    by_hand = random.random() < 0.6
    angles = random.uniform(0, 6.3) + np.linspace(0, 6.3 + by_hand * random.gauss(0.1, 0.4), 40)
    wobble = np.linspace(0, random.gauss(0, 0.1), 40) + np.sin(2 * angles) * random.gauss(0, 0.06)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) * (1 + by_hand * wobble[:, None])
    middle = (box[:2] + box[2:]) / 2 + (random.gauss(0, 0.06), random.gauss(0, 0.06))
    return [*marks, Mark("", line(*(middle + ring * radii)), random.uniform(0.5, 1.1))]


def boxed(writer: Writer, text: str) -> list[Mark]:
    """The boxes are joined, apart, or only the teeth of a comb."""
    random, uniform = writer.random, writer.random.uniform
    width, height, weight = uniform(0.8, 1.6), uniform(1.15, 2), uniform(0.3, 1.1)
    gap = random.choice([0, uniform(0.08, 0.45)])
    top, bottom, is_comb = (1 - height) / 2, (1 + height) / 2, random.random() < 0.1
    marks = []
    for place, character in enumerate(text):
        left = place * (width + gap)
        right = left + width
        if character != " ":
            written = writer.write(character)
            box = extent(written)
            squeeze = min(1, uniform(0.8, 1.05) * width / (box[2] - box[0] + 1e-3))
            written = [mark.moved(np.diag([squeeze, 1]), (0, 0)) for mark in written]
            off = random.gauss(0, 0.08 * width) - squeeze * box[::2].mean()
            marks += shifted(written, (left + width / 2 + off, random.gauss(0, 0.06 * height)))
        tooth = bottom - 0.35 * height if is_comb else top
        corners = [(left, tooth), (left, bottom), (right, bottom), (right, tooth), (left, tooth)]
        marks.append(Mark("", line(*corners[: 4 if is_comb else 5]), weight))
    return marks
