"""What a sum says of its terms' readings, by Bayes' rule.

A sum may choose among readings that are already likely, confirm them, or cast doubt on them. It
never brings in a reading of its own, so a sum that the writer got wrong stays wrong.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from digitpad.reading.documents.field_type import SURE, FieldType, one_edit_apart
from digitpad.reading.numbers.result import Alternative, Number

LIKELY = 0.05  # a reading less probable than this is never chosen for a sum's sake

_SLIP = 0.01  # the odds that a writer's sum is out by some one amount
# The chance that a reading which is not listed is the very one that mends the sum.
_MENDS_BY_ONE_DIGIT, _MENDS_OTHERWISE, _MENDS_BY_LUCK = 0.1, 0.005, 0.05
_LEAST_UNLISTED = 0.003  # no reader is better than this on real paper
_BEAM_WIDTH, _MOST_READINGS = 200, 6
_ROUNDING = 1e-6
_UNLISTED = -1


class Term(NamedTuple):
    weight: int  # 1, or -1 on the other side of the sum
    number: Number
    type: FieldType = FieldType()


class _Joint(NamedTuple):
    """One reading of every term."""

    probability: float
    total: float  # of the terms that have a value
    changes: tuple[tuple[int, int], ...]  # each term not at its best, and its reading's rank
    unknown: tuple[int, ...]  # the terms that have no value


def settle_sum(terms: Sequence[Term], constant: float = 0, relation: str = "=") -> list[Number]:
    """The terms' numbers, given that they and `constant` should add up to 0, or <= or >= 0."""
    readings = [_readings(term.number) for term in terms]
    joints = _beam_search(terms, readings, constant)
    weights = [each.probability * _likelihood(each, terms, readings, relation) for each in joints]
    beyond = max(1 - sum(joint.probability for joint in joints), 0)
    beyond *= _MENDS_BY_LUCK if relation == "=" else 1
    evidence = sum(weights) + beyond

    chosen, most = {}, 0.0
    changed: list[dict[int, float]] = [{} for _ in terms]
    for joint, weight in zip(joints, weights, strict=True):
        for index, rank in joint.changes:
            changed[index][rank] = changed[index].get(rank, 0) + weight
        likely = all(_may_choose(terms[i], readings[i], rank) for i, rank in joint.changes)
        mends = likely and not joint.unknown and holds(joint.total, relation)
        if (mends or not joint.changes) and weight > most:
            chosen, most = dict(joint.changes), weight

    settled = []
    for index, (term, listed) in enumerate(zip(terms, readings, strict=True)):
        shares = {0: sum(weights) - sum(changed[index].values())} | changed[index]
        after = [
            Alternative(text, (shares.get(rank, 0) + beyond * probability) / evidence)
            for rank, (text, probability) in enumerate(listed)
        ]
        best = after.pop(chosen.get(index, 0))
        after.sort(key=lambda each: -each.probability)
        if term.number.sure:  # it stays so unless the sum speaks against it
            sure = best.probability >= min(SURE, 0.99 * listed[0][1])
        else:
            sure = best.probability >= SURE and term.type.may_trust(term.number, best.text)
        settled.append(term.type.settled(term.number, [best, *after], sure))
    return settled


def holds(total: float, relation: str = "=") -> bool:
    """Whether `total` is 0, or <= or >= 0, but for rounding."""
    too_much, too_little = total > _ROUNDING, total < -_ROUNDING
    return not ((too_much and relation != ">=") or (too_little and relation != "<="))


def _readings(number: Number) -> list[tuple[str, float]]:
    """Its own text first."""
    listed = [(each.text, each.probability) for each in number.alternatives]
    own = next((each for each in listed if each[0] == number.text), None)
    listed = [own or (number.text, number.confidence), *(each for each in listed if each != own)]
    listed = listed[:_MOST_READINGS]
    scale = min(1, (1 - _LEAST_UNLISTED) / (sum(probability for _, probability in listed) or 1))
    return [(text, probability * scale) for text, probability in listed]


def _beam_search(
    terms: Sequence[Term], readings: list[list[tuple[str, float]]], constant: float
) -> list[_Joint]:
    joints = [_Joint(1.0, constant, (), ())]
    for index, (term, listed) in enumerate(zip(terms, readings, strict=True)):
        options = [(rank, p, term.type.amount(text)) for rank, (text, p) in enumerate(listed)]
        options.append((_UNLISTED, 1 - sum(p for _, p in listed), None))
        joints = [
            _Joint(
                joint.probability * probability,
                joint.total + term.weight * (value or 0),
                (*joint.changes, (index, rank)) if rank else joint.changes,
                (*joint.unknown, index) if value is None else joint.unknown,
            )
            for joint in joints
            for rank, probability, value in options
        ]
        joints.sort(key=lambda joint: (bool(joint.changes), -joint.probability))
        del joints[_BEAM_WIDTH:]
    return joints


def _likelihood(
    joint: _Joint, terms: Sequence[Term], readings: list[list[tuple[str, float]]], relation: str
) -> float:
    if not joint.unknown:
        return 1 if holds(joint.total, relation) else _SLIP
    if relation != "=":
        return 1
    if len(joint.unknown) > 1 or not terms[joint.unknown[0]].weight:
        return _SLIP + _MENDS_BY_LUCK
    term, listed = terms[joint.unknown[0]], readings[joint.unknown[0]]
    needed = round(-joint.total / term.weight, 9) + 0.0
    amounts = [term.type.amount(text) for text, _ in listed]
    if any(each is not None and math.isclose(each, needed) for each in amounts):
        return _SLIP
    if not term.type.fits(f"{needed:.15g}"):
        return _SLIP
    near = amounts[0] is None or one_edit_apart(f"{needed:.15g}", f"{amounts[0]:.15g}")
    return _SLIP + (_MENDS_BY_ONE_DIGIT if near else _MENDS_OTHERWISE)


def _may_choose(term: Term, listed: list[tuple[str, float]], rank: int) -> bool:
    if rank == _UNLISTED or term.number.sure:
        return False
    return listed[rank][1] >= LIKELY and term.type.fits(listed[rank][0])
