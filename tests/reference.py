"""Public data that is not ours to bundle. docs/data.md says where the originals are."""

import json
import os
from pathlib import Path

import pytest

_DEFAULT = Path(__file__).resolve().parents[2] / "shared" / "data" / "reference"


def reference(relative):
    """The path of a reference file; a test that asks for a missing one is skipped."""
    path = Path(os.environ.get("DIGITPAD_REFERENCE_DATA", _DEFAULT)) / relative
    if not path.exists():
        pytest.skip(f"{relative} is not in $DIGITPAD_REFERENCE_DATA")
    return path


def drawings(name):
    """The records of strokes/NAME.jsonl: dicts of label, writer and strokes."""
    with reference(f"strokes/{name}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
