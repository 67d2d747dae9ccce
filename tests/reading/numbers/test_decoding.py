from collections import defaultdict
from itertools import groupby, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.reading.numbers import decoding
from digitpad.reading.numbers.networks import SYMBOLS


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_agrees_with_summing_every_path(seed, monkeypatch):
    monkeypatch.setattr(decoding, "_BEAM", 1000)
    monkeypatch.setattr(decoding, "_FLOOR", 0)
    probabilities = np.zeros((6, len(SYMBOLS)))
    probabilities[:, :3] = np.random.default_rng(seed).dirichlet([3, 3, 3], 6)
    expected = defaultdict(float)
    for path in product(range(3), repeat=6):
        text = "".join(SYMBOLS[symbol] for symbol, _ in groupby(path) if symbol)
        expected[text] += probabilities[range(6), path].prod()
    found = {text: p for text, p, _ in decoding.beam_search(probabilities) if p}
    assert found == pytest.approx(expected)


@given(st.lists(st.integers(0, len(SYMBOLS) - 1), max_size=30))
def test_a_certain_path_gives_its_symbols_and_where_they_start(path):
    text, probability, frames = decoding.beam_search(np.eye(len(SYMBOLS))[path])[0]
    starts = [i for i, symbol in enumerate(path) if symbol and path[i - 1 : i] != [symbol]]
    assert (text, probability, frames) == ("".join(SYMBOLS[path[i]] for i in starts), 1, starts)
