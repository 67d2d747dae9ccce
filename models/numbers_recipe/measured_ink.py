"""Real ink that the networks never learn from, in two halves: one to tune on, one to measure."""

import csv
import re
from collections.abc import Callable
from pathlib import Path

from PIL import Image

from models.handwriting.drawings import REFERENCE
from models.numbers_recipe.real_ink import crops

Case = tuple[Path | Image.Image, str]

_TUNING_PAGES = {"FRAN_0025_0149", "FRAN_0025_0293"}
_FOLDERS = {"clinic": "cells/clinic", "weather": "cells/weather"}


def value(text: str) -> float | None:
    try:
        return float(text.replace(",", ".").replace(":", "."))
    except ValueError:
        return None


def digits(text: str) -> str:
    return re.sub("[^0-9]", "", text)


def answer_in(source: str) -> Callable[[str], object]:
    """What of a text must be right. The labels of `pictures` have no marks."""
    return value if source in (*_FOLDERS, "ledger-numbers", "ledger-words") else digits


def cases(source: str, tuning: bool) -> list[Case]:
    """The even files are for tuning; of the ledgers, two of the pages that were held out."""
    if source.startswith("ledger"):
        return [
            (crop.image, crop.text)
            for crop in crops(source, held_out=True)
            if (crop.writer in _TUNING_PAGES) == tuning
            and (value(crop.text) is not None if "numbers" in source else not digits(crop.text))
        ]
    folder = REFERENCE / _FOLDERS.get(source, f"pictures/{source}")
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        labelled = [(folder / row["file"], row["text"]) for row in csv.DictReader(file)]
    return labelled[0 if tuning else 1 :: 2]
