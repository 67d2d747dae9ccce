"""Checks such as `pdc + libre = valid`. They are parsed, and never run as code."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Self

from digitpad.core.errors import BadData
from digitpad.reading.documents.sums import holds

_RELATIONS = {"=": "=", "==": "=", "<=": "<=", "≤": "<=", ">=": ">=", "≥": ">="}
_SIGNS = {"+": 1, "-": -1, "−": -1}
_CONSTANT = r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+"


@dataclass(frozen=True)
class Check:
    """The left side less the right, as a sum of fields and a constant, against 0."""

    text: str
    weights: tuple[tuple[str, int], ...]  # each field that it names, once
    constant: float
    relation: str  # =, <= or >=

    @classmethod
    def parse(cls, text: str, names: Collection[str]) -> Self:
        """A field's name may hold spaces and signs: the longest that fits is taken."""
        named = _any_of(names)
        signs, relations = "".join(map(re.escape, _SIGNS)), "==|<=|>=|[=≤≥]"
        term = re.compile(
            rf"\s*([{signs}]?)\s*(?:({named})|({_CONSTANT}))\s*(?:({relations})|(?=[{signs}])|\Z)"
        )
        weights: dict[str, int] = {}
        constant, relation, at = 0.0, "", 0
        while True:
            if (found := term.match(text, at)) is None:
                raise BadData(f"The check '{text}' {_fault(text[at:], names)}.")
            sign = _SIGNS.get(found[1], 1) * (-1 if relation else 1)
            if found[2] is None:
                constant += sign * float(found[3])
            else:
                weights[found[2]] = weights.get(found[2], 0) + sign
            if found[4] and relation:
                raise BadData(f"The check '{text}' compares more than two sums; split it in two.")
            relation, at = relation or _RELATIONS.get(found[4], ""), found.end()
            if at == len(text) and not found[4]:
                break
        if not relation:
            raise BadData(f"The check '{text}' needs one of =, <= and >=.")
        if not weights:
            raise BadData(f"The check '{text}' names no field.")
        return cls(text, tuple(weights.items()), constant, relation)

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(name for name, _ in self.weights)

    def holds(self, values: Mapping[str, float | None]) -> bool:
        """`values` has 0 for a blank, and None for a text that is no number."""
        total = self.constant
        for name, weight in self.weights:
            if (value := values[name]) is None:
                return False
            total += weight * value
        return holds(total, self.relation)


def renamed(text: str, names: Collection[str], old: str, new: str) -> str:
    """Checks, as they are typed, after one field has taken another name."""
    return re.sub(
        rf"(?<![\w.])(?:{_any_of(names)})(?![\w.])",
        lambda found: new if found[0] == old else found[0],
        text,
    )


def _any_of(names: Collection[str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"


def _fault(rest: str, names: Collection[str]) -> str:
    word = re.split("[-+−=<>≤≥]", rest.strip().lstrip("+-−"))[0].strip()
    if not word:
        return "lacks a field or a number beside a sign"
    if re.fullmatch(r"\w+", word) and word not in names and not word.isdecimal():
        return f"names '{word}', which is not a field"
    return "may only add and subtract fields and numbers, and compare them with =, <= or >="
