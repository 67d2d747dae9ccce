"""Real numbers and words, cut from registers. They have a text, but no box for each character."""

import csv
import io
import re
import zipfile
from collections import Counter
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np
from PIL import Image

from digitpad.ink.pictures import Picture
from digitpad.reading.numbers.finder import LIKELY, Region, find_characters
from digitpad.reading.numbers.layout import arrange
from digitpad.reading.numbers.networks import LETTERS
from models.handwriting.drawings import REFERENCE, is_held_out

# A small share: trained on one archive alone, the reader forgets every other kind of paper.
SHARES = {"ledger-numbers": 0.07, "ledger-words": 0.02, "swiss-digits": 0.015}


@dataclass(frozen=True, eq=False)
class Crop:
    image: Image.Image
    text: str
    writer: str


@cache
def crops(source: str, held_out: bool = False) -> list[Crop]:
    with zipfile.ZipFile(REFERENCE / "ink" / f"{source}.zip") as archive:
        return [
            Crop(Image.open(archive.open(row["file"])).convert("L"), row["text"], row["writer"])
            for row in csv.DictReader(io.TextIOWrapper(archive.open("labels.csv"), "utf-8"))
            if is_held_out(source, row["writer"]) == held_out
        ]


def real_line(source: str, random: Random) -> tuple[Image.Image, np.ndarray, str]:
    """A picture, the boxes that the finder gives its main line, and its symbols."""
    while True:
        crop = random.choices(crops(source), cum_weights=_cumulative_weights(source))[0]
        boxes, is_word = _main_line(crop), source == "ledger-words"
        digits = len(re.findall("[0-9]", crop.text))
        if len(boxes) and (not digits if is_word else len(boxes) >= digits - 1):
            return crop.image, boxes, LETTERS if is_word else crop.text.replace(" ", "")


@cache
def _cumulative_weights(source: str) -> list[float]:
    """The commonest texts, such as a fixed fee, are shown less often than they occur."""
    counts = Counter((crop.text, crop.writer) for crop in crops(source))
    return np.cumsum([counts[crop.text, crop.writer] ** -0.6 for crop in crops(source)]).tolist()


@cache
def _main_line(crop: Crop) -> np.ndarray:
    found = find_characters(Region(Picture(crop.image)))
    if not len(found.boxes):
        return found.boxes
    lines = [found.take(np.concatenate(line)) for line in arrange(found.boxes)]
    line = max(lines, key=lambda each: each.scores @ each.heights)
    return line.boxes if line.scores.max() >= LIKELY else line.boxes[:0]
