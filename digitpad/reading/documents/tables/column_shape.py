"""What a column's numbers have in common, and the choice among readings that follows from it.

Each count of decimals is a hypothesis about the column, and so is "any count". Under each, the
values gather about one size, or for "any count" about one for each count. Every hypothesis has
a say as far as it explains the readings.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from typing import NamedTuple

import numpy as np
import scipy

from digitpad.reading.documents.field_type import SURE, FieldType
from digitpad.reading.numbers.notation import is_ambiguous, number_in
from digitpad.reading.numbers.result import Alternative, Number

_NEGLIGIBLE = 0.002
FEWEST = 4  # numbers that show a shape
# The likelihood of a reading, beside one that has the column's shape.
_FEWER_DECIMALS, _STRAY_MARK, _MISFIT, _NO_NUMBER = 0.08, 0.005, 0.02, 0.3
_OTHER_MARK = 0.5  # a raised point is apt to be read as a dash or a colon
_PLAIN = 0.97  # the probability of a reading that shows no trace of a mark
# The share of marks that are missed, in a doubtful reading and in a plain one, with its prior:
# for a clear hand, a faint one, and one that leaves its marks out.
_UNSEEN_MARKS = {(0.1, 0.035): 1.0, (0.5, 0.17): 0.3, (0.5, 0.5): 0.04}
_UNLISTED, _MISREAD = 0.25, 0.004
_ODD = 0.06  # a reading that is less likely than this is the odd one out
_ANOTHER_KIND = 0.1  # the odds against each further size in one column
_TEMPER = 0.45  # the hypotheses are rough, so the evidence between them counts for less
_LEAST_SPREAD = 0.3  # of the logarithm of the values


@dataclass(frozen=True)
class Shaped:
    numbers: list[Number]
    fits: list[float]  # how well each goes with the others, from 0 to 1
    type: FieldType | None
    evidence: float = 0.0  # the log-likelihood of the readings, under the best hypothesis


class _Option(NamedTuple):
    """What the writer may have meant by one reading."""

    text: str
    value: float | None
    probability: float  # of the reading
    likelihood: float


class _Habit(NamedTuple):
    """One hypothesis about how a column is written."""

    decimals: int | None  # None is any count, as often as each is `seen`
    unseen: tuple[float, float]  # a key of _UNSEEN_MARKS
    mark: str
    thousands: bool  # what the mark in 25.441 is for
    seen: Counter[int]


def shaped(numbers: Sequence[Number], any_size: Collection[int] = ()) -> Shaped:
    """Each number, given the others. Those at the indices `any_size`, as totals, may be larger."""
    readings = [
        [one for one in each.alternatives if one.probability > _NEGLIGIBLE]
        or [Alternative(each.text, each.confidence)]
        for each in numbers
    ]
    texts = [each.text for each in numbers if number_in(each.text, False) is not None]
    if len(texts) < FEWEST or 2 * len(texts) < sum(bool(each.text) for each in numbers):
        return Shaped(list(numbers), [1.0] * len(numbers), None)
    # Only a text such as 0.125 shows that three digits after a mark are decimals.
    thousands = not any(_decimals(text, True) == 3 for text in texts)
    mark = "," if sum("," in text for text in texts) > sum("." in text for text in texts) else "."
    seen = Counter(_decimals(text, thousands) for text in texts)
    hypotheses: list[tuple[int | None, tuple[float, float]]] = [(0, (0, 0)), (None, (0, 0))]
    hinted: dict[int, float] = defaultdict(float)
    for reading in chain(*readings):
        hinted[_decimals(reading.text, thousands)] += reading.probability
    likely = [count for count, weight in hinted.items() if count and weight > len(texts) / 16]
    hypotheses += product(likely, _UNSEEN_MARKS)
    explained, evidence = [], []
    for decimals, unseen in hypotheses:
        habit = _Habit(decimals, unseen, mark, thousands, seen)
        options = [list(_options(each, habit)) for each in readings]
        options, sizes = (_sized_by_kind if decimals is None else _sized)(options, any_size)
        fits = [_fit(each) + _MISREAD for each in options]
        prior = 0.3 if decimals is None else _UNSEEN_MARKS.get(unseen, 1)
        if unseen[0] == unseen[1] > 0:  # only sizes that then lie very close can show that habit
            sizes += min(sizes + len(texts) * math.log(_LEAST_SPREAD), 0)
        evidence.append(math.log(prior) + np.log(fits).sum() + sizes)
        explained.append(options)
    beliefs = scipy.special.softmax(evidence)
    best = int(beliefs.argmax())
    decimals = hypotheses[best][0]
    agreed = sum(p for p, (d, _) in zip(beliefs, hypotheses, strict=True) if d == decimals) > 0.9
    learnt = agreed and decimals is not None and not all(map(is_ambiguous, texts))
    kind = FieldType(decimals=decimals) if learnt else FieldType()
    usual = float(np.median([_fit(each) for each in explained[best]]))
    beliefs = scipy.special.softmax(np.multiply(evidence, _TEMPER))
    chosen = [
        _chosen(number, [options[index] for options in explained], beliefs, usual, kind)
        for index, number in enumerate(numbers)
    ]
    fits = [min(_fit(each) / usual, 1.0) for each in explained[best]]
    return Shaped(chosen, fits, kind if learnt else None, max(evidence))


def _decimals(text: str, thousands: bool) -> int:
    found = re.search("[.,]([0-9]*)$", text)
    grouped = thousands and (is_ambiguous(text) or re.search(r"([.,])[0-9]{3}\1[0-9]{3}$", text))
    return len(found[1]) if found and not grouped else 0


def _options(readings: Sequence[Alternative], habit: _Habit) -> Iterator[_Option]:
    """A mark may be restored or dropped. No digit ever changes."""
    decimals, unseen, mark, thousands, seen = habit
    for reading in readings:
        text, own = reading.text, _decimals(reading.text, thousands)
        if number_in(text, thousands) is None:
            meant = {text: _MISFIT if text else _NO_NUMBER}
            if decimals and (
                found := re.fullmatch(f"(-?[0-9]+)[-:/.,]+([0-9]{{{decimals}}})", text)
            ):
                meant[found[1] + mark + found[2]] = _OTHER_MARK
        elif decimals is None:
            meant = {text: (seen[own] + 0.3) / (seen.total() + 3)}
        elif own == decimals:
            meant = {text: 1 - unseen[0]}
        else:
            is_zero = not text.strip("0.,")
            meant = {text: 0.5 if is_zero else _FEWER_DECIMALS if own < decimals else _MISFIT}
            digits = re.sub("[.,]", "", text)
            if not decimals:
                meant[digits] = _STRAY_MARK
            elif len(digits.lstrip("-")) >= decimals and not is_zero:
                marked = digits[:-decimals] + mark + digits[-decimals:]
                bare = 0.3 if len(digits.lstrip("-")) == decimals == 1 else 1
                missed = unseen[reading.probability > _PLAIN]
                meant[marked] = _STRAY_MARK if own else missed * bare
        for each, likelihood in meant.items():
            yield _Option(each, number_in(each, thousands), reading.probability, likelihood)


def _sized(
    options: list[list[_Option]], any_size: Collection[int]
) -> tuple[list[list[_Option]], float]:
    """With each likelihood lowered as far as its size or sign is unusual.

    The second result is the log of the density that the sizes get from lying close together.
    """
    weighed, spread = options, 1.0
    for _ in range(2):
        best = [max(each, key=lambda o: o.probability * o.likelihood).value for each in weighed]
        values = {i: value for i, value in enumerate(best) if value and i not in any_size}
        if len(values) < FEWEST - 1:
            break
        logs = np.log(np.abs(list(values.values())))
        middle = float(np.median(logs))
        spread = max(1.1 * float(np.quantile(np.abs(logs - middle), 0.7)), _LEAST_SPREAD)
        kinds = Counter(map(_kind, values.values()))
        without = {kind: kinds - Counter([kind]) for kind in kinds}
        weighed = []
        for index, each in enumerate(options):
            others = without[_kind(values[index])] if index in values else kinds
            weighed.append(
                [
                    o._replace(likelihood=o.likelihood * _usual(o.value, middle, spread, others))
                    if o.value and index not in any_size
                    else o
                    for o in each
                ]
            )
    return weighed, -math.log(spread) * sum(each[0].value is not None for each in options)


def _sized_by_kind(
    options: list[list[_Option]], any_size: Collection[int]
) -> tuple[list[list[_Option]], float]:
    """The same, for a column that may list unlike things, each with its own decimals and size."""
    kinds = defaultdict(list)
    for index, each in enumerate(options):
        kinds[_decimals(each[0].text, False)].append(index)
    together = _sized(options, any_size)
    if len(kinds) == 1:
        return together
    apart, density = list(options), math.log(_ANOTHER_KIND) * (len(kinds) - 1)
    for indices in kinds.values():
        larger = {at for at, index in enumerate(indices) if index in any_size}
        weighed, own = _sized([options[index] for index in indices], larger)
        density += own
        for index, each in zip(indices, weighed, strict=True):
            apart[index] = each
    ways = together, (apart, density)
    return max(ways, key=lambda way: way[1] + sum(math.log(_fit(o) + _MISREAD) for o in way[0]))


def _kind(value: float) -> tuple[bool, int]:
    """Its sign, and how many digits stand before its mark."""
    return value < 0, max(math.floor(math.log10(abs(value))) + 1, 0)


def _usual(value: float, middle: float, spread: float, others: Counter[tuple[bool, int]]) -> float:
    negative, length = _kind(value)
    away = (math.log(abs(value)) - middle) / spread
    # Measurements come close to 0 more often than they come to a hundred times their usual size.
    size = (1 + away**2 / (4 if away > 0 else 8)) ** -2
    alike = sum(count * 0.08 ** abs(digits - length) for (_, digits), count in others.items())
    signs = sum(count for (sign, _), count in others.items() if sign == negative)
    size = min(size, 2.5 * (alike + 0.3) / (others.total() + 0.3))
    return max(size, 0.006) * min(1, 0.1 + 4 * signs / max(others.total(), 1))


def _fit(options: Sequence[_Option]) -> float:
    return sum(each.probability * each.likelihood for each in options)


def _chosen(
    number: Number,
    explained: list[list[_Option]],
    beliefs: np.ndarray,
    usual: float,
    kind: FieldType,
) -> Number:
    shares: dict[float | str, float] = defaultdict(float)
    best: dict[float | str, tuple[float, _Option]] = {}
    listed = sum(each.probability for each in number.alternatives) or number.confidence
    unlisted = max(1 - listed, 0) * _UNLISTED * usual
    for options, belief in zip(explained, beliefs.tolist(), strict=True):
        for each in options:
            share = belief * each.probability * each.likelihood / (_fit(options) + unlisted + 1e-12)
            meaning = each.text if each.value is None else each.value
            shares[meaning] += share
            best[meaning] = max(best.get(meaning, (-1.0, each)), (share, each), key=lambda b: b[0])
    order = sorted(shares, key=lambda meaning: -shares[meaning])
    ranked = [Alternative(best[meaning][1].text, shares[meaning]) for meaning in order]
    ranked[1:] = [each for each in ranked[1:] if each.probability > _NEGLIGIBLE]
    option, belief = best[order[0]][1], ranked[0].probability
    digits = re.sub("[.,]", "", option.text)
    unmarked = [each for each in number.alternatives if re.sub("[.,]", "", each.text) == digits]
    same = kind.meaning(option.text) == kind.meaning(number.text)
    trusted = any(kind.may_trust(number, each.text) or each.probability > 0.5 for each in unmarked)
    trusted &= number.sure or number.confidence < 0.995
    sure = (number.sure and same and belief > 0.9) or (trusted and belief >= SURE)
    return kind.settled(number, ranked, sure and option.likelihood > _ODD * usual)
