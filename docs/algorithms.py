"""Regenerate algorithms.md from the algorithms' and steps' own declarations."""

from pathlib import Path

from digitpad.algorithms.contract import Classifier, Clusterer
from digitpad.algorithms.registry import algorithm_types
from digitpad.features.chain import step_types

INTRODUCTION = """\
# Algorithms and settings

`python docs/algorithms.py` writes this page from the code, and `digitpad list` prints the same.
The methods and their figures are in [Clusterers](clusterers.md), [Classifiers](classifiers.md) and
[Learning without labels](without-labels.md).

Give a setting as `--set KEY=VALUE`, or after the name, as in `kmeans:init=random,restarts=0`. Steps
are chained with commas and take their value after a colon, as in `--prep binarise:130,centre`.
"""


def entry(kind: type) -> str:
    lines = [f"### `{kind.name}`", "", kind.explanation(), ""]
    if prep := getattr(kind, "default_prep", ""):
        lines += [f"Unless told otherwise, it prepares with `{prep}`.", ""]
    if kind.settings():
        lines += ["| Setting | Default | Allowed | Meaning |", "|---|---|---|---|"]
        lines += [f"| `{s.name}` | {s.default} | {s.allowed} | {s.help} |" for s in kind.settings()]
        lines.append("")
    return "\n".join(lines)


def page() -> str:
    algorithms = algorithm_types().values()
    groups = {
        "Clusterers": [kind for kind in algorithms if issubclass(kind, Clusterer)],
        "Classifiers": [kind for kind in algorithms if issubclass(kind, Classifier)],
        "Preparation steps": list(step_types().values()),
    }
    parts = [INTRODUCTION]
    for title, kinds in groups.items():
        parts += [f"## {title}\n", *map(entry, kinds)]
    return "\n".join(parts)


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
