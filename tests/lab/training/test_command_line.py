import re
import shlex
import sys
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from digitpad.lab.training.command_line import command_line

WORDS = st.lists(st.text("a \\\"'%&|<^(,$é", max_size=6), max_size=3)


def on(system, *words, **options):
    with patch.object(sys, "platform", system):
        return command_line(*words, **options)


def through_cmd(line):
    """Outside quotation marks, a caret protects the next character and some others act."""
    pieces = line.split('"')
    assert "%" not in "".join(pieces[1::2])
    assert not set(re.sub(r"\^.", "", "".join(pieces[::2]))) & set("%&|<>()")
    pieces[::2] = [re.sub(r"\^(.)", r"\1", piece) for piece in pieces[::2]]
    return '"'.join(pieces)


def as_a_windows_program_splits(line):
    words, quoted = [""], False
    while line:
        if found := re.match(r'(\\*)"', line):
            pairs, escaped = divmod(len(found[1]), 2)
            line = line[found.end() :]
            twice = quoted and not escaped and line.startswith('"')
            words[-1] += "\\" * pairs + '"' * (escaped or twice)
            line, quoted = line[twice:], quoted if escaped or twice else not quoted
        elif line[0] == " " and not quoted:
            words, line = [*words, ""], line[1:]
        else:
            words[-1], line = words[-1] + line[0], line[1:]
    return words


@settings(max_examples=200, derandomize=True, deadline=None)
@given(WORDS)
def test_any_word_reaches_the_program_as_it_is(words):
    assert shlex.split(on("linux", *words))[1:] == words
    assert as_a_windows_program_splits(through_cmd(on("win32", *words)))[1:] == words


@pytest.mark.parametrize(
    ("system", "path", "expected"),
    [
        ("darwin", "/My data/a.csv", "--data '/My data/a.csv' --prep deskew,pca:9"),
        ("win32", r"C:\My data\a.csv", r'--data "C:\My data\a.csv" --prep "deskew,pca:9"'),
    ],
)
def test_options(system, path, expected):
    options = {"limit": None, "set": ["a=1", "b=2"], "seed": 0, "quick": True, "json": False}
    line = on(system, "train", data=path, prep="deskew,pca:9", **options)
    assert line == f"digitpad train {expected} --set a=1 --set b=2 --seed 0 --quick"
