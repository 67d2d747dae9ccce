"""What a field or a column may hold, and the choice among readings that follows from it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from digitpad.reading.numbers.notation import number_in
from digitpad.reading.numbers.result import Alternative, Number

SURE = 0.98  # the probability from which a reading that a type has settled is acted on

# How often writers do each, beside writing what the type asks for.
_MISFIT, _FEWER_DECIMALS, _UNSEEN_MARK = 0.02, 0.3, 0.2
_UNLISTED_FITS = 0.5  # the share of the readings not listed that is taken to fit
_BEYOND_DOUBT = 0.995
_LIKELY = 0.4  # what the reader alone must give a text, for the type to make it sure


@dataclass(frozen=True)
class FieldType:
    """With nothing set, any one number. A blank fits every type."""

    decimals: int | None = None  # at most; 0 is a whole number
    min: float | None = None
    max: float | None = None
    digits: int | None = None  # an identifier of exactly this length
    choices: tuple[str, ...] | None = None

    @cached_property
    def is_identifier(self) -> bool:
        """Then it is text, with its zeros, and has no value."""
        return self.digits is not None or any(
            re.match("0[0-9]", each) or number_in(each, False) is None
            for each in self.choices or ()
        )

    def value_of(self, text: str) -> float | None:
        """The decimals settle what the mark in 25.441 is for."""
        if self.is_identifier:
            return None
        return number_in(text, None if self.decimals is None else self.decimals < 3)

    def amount(self, text: str) -> float | None:
        """What it counts as in a sum: a blank is 0, and an identifier the number that it spells."""
        if not text:
            return 0.0
        return number_in(text) if self.is_identifier else self.value_of(text)

    def fits(self, text: str) -> bool:
        return self.problem(text) is None

    def problem(self, text: str) -> str | None:
        """A sentence on why the text does not fit, if it does not."""
        if not text:
            return None
        if self.digits is not None and not re.fullmatch(f"[0-9]{{{self.digits}}}", text):
            return f"{text} is not {self.digits} digits."
        if self.choices is not None and self.meaning(text) not in self._allowed:
            return f"{text} is not in the list."
        if self.is_identifier and not text.isdecimal():
            return None
        value = self.value_of(text)
        if value is None and (value := number_in(text, False)) is None:
            return None if self.is_identifier else f"{text} is not a number."
        if self.decimals is not None and round(value, self.decimals) != value:
            if not self.decimals:
                return f"{text} is not a whole number."
            return f"{text} has more than {self.decimals} decimal{'s' * (self.decimals > 1)}."
        if self.min is not None and value < self.min:
            return f"{text} is under {self.min:.15g}."
        if self.max is not None and value > self.max:
            return f"{text} is over {self.max:.15g}."
        return None

    def may_begin(self, text: str) -> bool:
        """Whether typing may go on from here."""
        if self.digits is not None:
            return re.fullmatch(f"[0-9]{{0,{self.digits}}}", text) is not None
        if self.is_identifier:
            return any(each.startswith(text) for each in self.choices or ()) or text.isdecimal()
        sign = "-?" if self.min is None or self.min < 0 else ""
        places = "*" if self.decimals is None else f"{{0,{self.decimals}}}"
        fraction = "" if self.decimals == 0 else f"([.,][0-9]{places})?"
        return re.fullmatch(f"{sign}[0-9]*{fraction}", text) is not None

    def meaning(self, text: str) -> float | str:
        """The same for 07 and 7, or for 4,5 and 4.50, unless they are identifiers."""
        value = self.value_of(text)
        return text if value is None else value

    def choose(self, number: Number) -> Number:
        """The likeliest of its alternatives, given the type. One that does not fit is not sure."""
        read = number.alternatives or (Alternative(number.text, number.confidence),)
        if any(map(str.isalpha, number.text)):  # words: the type has nothing to choose among
            return replace(number, sure=False)
        weights: dict[float | str, float] = defaultdict(float)
        texts: dict[float | str, str] = {}
        for each in read:
            for text, weight in self._spellings(each.text):
                weights[self.meaning(text)] += each.probability * weight
                texts.setdefault(self.meaning(text), text)
        unlisted = max(1 - sum(each.probability for each in read), 0) * _UNLISTED_FITS
        total = sum(weights.values()) + unlisted or 1
        ranked = [Alternative(texts[key], weight / total) for key, weight in weights.items()]
        ranked.sort(key=lambda each: -each.probability)
        best = ranked[0]
        kept = number.sure and self.meaning(best.text) == self.meaning(number.text)
        sure = (kept or best.probability >= SURE) and self.may_trust(number, best.text)
        if not number.sure and not self.fits(best.text) and (listed := self._nearest(best.text)):
            half = best.probability / 2
            ranked[:1] = Alternative(listed, half), Alternative(best.text, half)
        return self.settled(number, ranked, sure)

    def may_trust(self, number: Number, text: str) -> bool:
        """Whether what is known beside the ink is allowed to make this reading of it sure."""
        if not number.sure and number.confidence >= _BEYOND_DOUBT:
            return False  # doubted for a cause that no reading stands for, such as a strike-out
        read = number.alternatives or (Alternative(number.text, number.confidence),)
        meaning = self.meaning(text)
        seen = sum(each.probability for each in read if self.meaning(each.text) == meaning)
        return self.fits(text) and seen >= _LIKELY

    def settled(self, number: Number, ranked: list[Alternative], sure: bool) -> Number:
        """The number with the first of `ranked` as its text."""
        text = ranked[0].text
        return replace(
            number,
            text=text,
            value=self.value_of(text),
            confidence=min(ranked[0].probability, 1.0),
            sure=sure,
            alternatives=tuple(ranked),
            characters=number.characters if text == number.text else (),
        )

    @cached_property
    def _allowed(self) -> frozenset[float | str]:
        return frozenset(map(self.meaning, self.choices or ()))

    def _nearest(self, text: str) -> str | None:
        """The only one in a class list that is a digit away, for the user to confirm."""
        near = [each for each in self.choices or () if one_edit_apart(each, text)]
        return near[0] if self.is_identifier and len(near) == 1 else None

    def _spellings(self, text: str) -> Iterator[tuple[str, float]]:
        """What the writer may have meant by it, each with its weight. No digit ever changes."""
        places = len(found[1]) if (found := re.search("[.,]([0-9]*)$", text)) else 0
        if not self.fits(text):
            yield text, _MISFIT
        else:
            yield text, _FEWER_DECIMALS if text and places < (self.decimals or 0) else 1
        if self.decimals and re.fullmatch(f"-?[0-9]{{{self.decimals + 1},}}", text):
            marked = f"{text[: -self.decimals]}.{text[-self.decimals :]}"
            if self.fits(marked):
                yield marked, _UNSEEN_MARK


def one_edit_apart(one: str, other: str) -> bool:
    """By a character that is changed, lost or added."""
    short, long = sorted((one, other), key=len)
    same = next((at for at, each in enumerate(short) if each != long[at]), len(short))
    return one != other and long[same + 1 :] == short[same + (len(short) == len(long)) :]
