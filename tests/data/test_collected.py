import shutil
from pathlib import Path

import numpy as np
import pytest

from digitpad import load_dataset
from digitpad.core.errors import BadData, BadFile, BadSetting
from digitpad.data import collected
from digitpad.data.catalogue import collection_named, deletion, export_strokes, listings
from tests.data.saving import DRAWINGS

STROKES = [strokes for _, strokes in DRAWINGS]


def test_labels_as_they_are_typed():
    assert collected.parse_labels("0-2, a–c + - 07 + ten") == (*"012abc+-7", "ten")
    for text in ("", "? 1"):
        with pytest.raises(BadSetting):
            collected.parse_labels(text)


def test_drawings_are_a_dataset_at_once_and_their_export_is_the_same(tmp_path):
    signs = collected.create("signs", ["+", "−"], listings())
    with pytest.raises(BadData, match="Nothing has been drawn"):
        load_dataset("signs")
    for strokes, label, writer in zip(STROKES, "+−7", ["Zoë", "Zoë", "Bo"], strict=True):
        collected.add_drawing(signs, strokes, label, writer)
    assert export_strokes("signs", tmp_path / "a.jsonl") == 3
    here, there = load_dataset("signs"), load_dataset(tmp_path / "a.jsonl")
    assert np.array_equal(here.images, there.images) and here.drawn and there.drawn
    assert here.labels.tolist() == there.labels.tolist() == list("+−7")
    assert here.writers.tolist() == there.writers.tolist() == ["Zoë", "Zoë", "Bo"]


def test_a_damaged_drawing_costs_no_other_and_a_name_is_taken_once():
    signs = collected.create("signs", ["+"], listings())
    first, _ = (collected.add_drawing(signs, strokes, "+") for strokes in STROKES[:2])
    first.path.write_text("{")
    assert len(load_dataset("signs")) == 1 and first.path.name in str(collected.drawings(signs)[1])
    with pytest.raises(BadSetting, match="already"):
        collected.create("signs", ["+"], listings())
    deletion("signs")()
    assert collection_named("signs") is None
    with pytest.raises(BadFile, match="deleted"):
        collected.add_drawing(signs, STROKES[0], "+")


def test_the_first_format_of_a_collection_and_its_drawings_opens(home):
    fixture = Path(__file__).parents[1] / "fixtures" / "collection-format-1"
    shutil.copytree(fixture, home / "collected" / "any")
    signs = collection_named("signs")
    (plus, seven), damaged = collected.drawings(signs)
    assert signs.labels == ("+", "−", "7") and not damaged
    assert (plus.label, plus.writer, seven.label, seven.writer) == ("+", "Zoë", "7", "")
    assert seven.strokes[0].tolist() == [[0, 0], [60, 0], [20, 100]] and len(plus.strokes) == 2
    assert load_dataset("signs").labels.tolist() == ["+", "7"]
