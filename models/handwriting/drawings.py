"""Real pen drawings from the reference data, and the writers who are kept back from training."""

import json
import os
from functools import cache
from pathlib import Path
from typing import NamedTuple

from digitpad.ink.strokes import Strokes, as_strokes

REFERENCE = Path(os.environ.get("DIGITPAD_REFERENCE_DATA", "../shared/data/reference"))
HELD_OUT_WRITERS = {
    "pendigits-train": {"train-05", "train-15", "train-25", "train-30"},
    "omniglot": {"19", "20"},
    "ledger-numbers": {"FRAN_0025_0149", "FRAN_0025_0183", "FRAN_0025_0293", "FRAN_0025_0434"},
}
HELD_OUT_WRITERS["ledger-words"] = HELD_OUT_WRITERS["ledger-numbers"] | {"FRAN_0025_0227"}


class Drawing(NamedTuple):
    strokes: Strokes
    label: int | str
    writer: str


def is_held_out(source: str, writer: str) -> bool:
    return writer in HELD_OUT_WRITERS.get(source, ())


@cache
def drawings(name: str, held_out: bool = False) -> list[Drawing]:
    with (REFERENCE / "strokes" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return [
            Drawing(as_strokes(record["strokes"]), record["label"], record.get("writer", ""))
            for record in map(json.loads, lines)
            if is_held_out(name, record.get("writer", "")) == held_out
        ]


@cache
def unlike_digits(held_out: bool = False) -> list[Drawing]:
    """Omniglot's letters, less those that pass for a digit."""
    listed = Path(__file__).with_name("look_alikes.txt").read_text(encoding="utf-8").splitlines()
    return [drawing for drawing in drawings("omniglot", held_out) if drawing.label not in listed]
