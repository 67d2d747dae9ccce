"""How a type and a sum choose among readings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.reading.documents.field_type import FieldType
from digitpad.reading.documents.sums import LIKELY, Term, settle_sum
from digitpad.reading.numbers.result import Alternative, Number

CLASS = FieldType(digits=4, choices=("0042", "1307", "5555"))


def read(likely):
    ranked = tuple(Alternative(*each) for each in likely.items())
    text, belief = ranked[0].text, ranked[0].probability
    return Number(text, None, belief, belief > 0.98, (0, 0, 1, 1), ranked)


def summed(*numbers):
    terms = [Term(1, read(each)) for each in numbers[:-1]] + [Term(-1, read(numbers[-1]))]
    return [(number.text, number.sure) for number in settle_sum(terms)]


@pytest.mark.parametrize(
    ("kind", "likely", "wanted"),
    [
        (FieldType(0, 0, 10), {"17": 0.6, "7": 0.39}, ("7", 7, False)),
        (FieldType(0, 0, 10), {"7": 0.8, "17": 0.2}, ("7", 7, True)),
        (FieldType(0, 0, 10), {"12": 0.999}, ("12", 12, False)),
        (FieldType(1, 0, 100), {"280": 0.999}, ("28.0", 28, False)),
        (FieldType(0), {"25.441": 0.999}, ("25.441", 25441, True)),
        (FieldType(3), {"25,441": 0.999}, ("25,441", 25.441, True)),
        (FieldType(digits=4), {"0042": 0.999}, ("0042", None, True)),
        (FieldType(digits=4), {"042": 0.999}, ("042", None, False)),
        (CLASS, {"1307": 0.7, "1301": 0.3}, ("1307", None, True)),
        (CLASS, {"1301": 0.7}, ("1307", None, False)),
        (CLASS, {"1301": 0.999}, ("1301", None, False)),
    ],
)
def test_a_type_chooses_and_a_misfit_is_never_sure(kind, likely, wanted):
    number = kind.choose(read(likely))
    assert (number.text, number.value, number.sure) == wanted


def test_typing_is_held_to_the_type():
    kind = FieldType(1, 0, 100)
    assert [kind.may_begin(text) for text in ("19,", "19o", "19..", "-", "1.25")] == [1, 0, 0, 0, 0]
    assert kind.problem("101") == "101 is over 100." and kind.fits("") and kind.fits("4,5")


def test_a_sum_chooses_and_confirms():
    assert summed({"21": 0.6, "27": 0.4}, {"5": 0.9, "3": 0.1}, {"32": 0.999}) == [
        ("27", True),
        ("5", True),
        ("32", True),
    ]


def test_a_sum_that_the_writer_got_wrong_stays_wrong():
    texts, sure = zip(*summed({"21": 0.97, "27": 0.02}, {"5": 0.999}, {"32": 0.999}), strict=True)
    assert texts == ("21", "5", "32") and not sure[0]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9), st.floats(0.5, 1)), min_size=2))
def test_a_sum_never_invents(readings):
    numbers = [{str(other): 1 - p, str(best): p} for best, other, p in readings[:8]]
    numbers = [dict(sorted(each.items(), key=lambda each: -each[1])) for each in numbers]
    texts = [text for text, _ in summed(*numbers)]
    assert all(likely[text] >= LIKELY for text, likely in zip(texts, numbers, strict=True))
    if texts != [next(iter(each)) for each in numbers]:
        assert sum(map(int, texts[:-1])) == int(texts[-1])
