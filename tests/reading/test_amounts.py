import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from digitpad.reading.numbers.notation import is_ambiguous, number_in


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(-(10**11), 10**11), st.sampled_from([".2f", ",.2f", ",.0f"]), st.booleans())
def test_an_amount_is_found_in_either_convention(cents, form, continental):
    text = format(cents / 100, form)
    written = text.translate(str.maketrans(".,", ",.")) if continental else text
    assert number_in(written, thousands=True) == float(text.replace(",", ""))
    assert is_ambiguous(written) or number_in(written) == number_in(written, thousands=True)


def test_only_an_ambiguous_text_follows_the_choice():
    choices = (None, True, False)
    assert [number_in("25.441", each) for each in choices] == [None, 25441, 25.441]
    for text, number in {"0.125": 0.125, "1234,567": 1234.567, "1.234.567": 1234567}.items():
        assert {number_in(text, each) for each in choices} == {number}


@pytest.mark.parametrize("text", ["", "-", "3/4", "1.2.2024", "12 50", "1\n2", "nan", "1" * 16])
def test_anything_else_is_no_number(text):
    assert number_in(text, thousands=True) is None
