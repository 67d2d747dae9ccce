"""From a page's symbols to its text: which marks belong to a number, and where numbers part."""

import math
import re
from collections.abc import Callable

import numpy as np

from digitpad.reading.numbers.architecture import MARKS
from digitpad.reading.numbers.layout import spaces
from digitpad.reading.numbers.lines import SURE, Page, Symbol
from digitpad.reading.numbers.result import Character, Reading

_NUMBER = re.compile(r"-?\.?[0-9](?:.*[0-9])?")
_AMONG_LETTERS = 0.5  # the most that a digit is trusted where it is part of a word


def as_character(symbol: Symbol) -> Character:
    left, top, right, bottom = symbol.box.tolist()
    box, confidence = (left, top, right, bottom), symbol.confidence
    ink = symbol.ink if symbol.text.isdigit() else None
    return Character(symbol.text, box, confidence, confidence >= SURE, ink=ink)


def assemble(page: Page, name: Callable[[Symbol], Character] = as_character) -> Reading:
    """`name` has the last word on what each digit is."""
    lines, characters, confidence = [], [], page.confidence
    for line in page.lines:
        numbers = []
        for word in _words(line):
            symbols, trust = _number_in(word)
            named = [name(each) if each.text.isdigit() else as_character(each) for each in symbols]
            # The page's confidence already counts the reader's own doubts about each symbol.
            changes = (c.confidence / s.confidence for c, s in zip(named, symbols, strict=True))
            confidence *= trust * math.prod(changes)
            characters += named
            numbers += ["".join(each.text for each in named)] if named else []
        lines += [" ".join(numbers)] if numbers else []
    confidence = min([confidence, 1.0, *(each.confidence for each in characters)])
    sure = bool(characters) and confidence >= SURE and all(each.sure for each in characters)
    return Reading("\n".join(lines), confidence, sure, tuple(characters))


def _words(line: list[Symbol]) -> list[list[Symbol]]:
    if not line:
        return []
    is_mark = np.array([symbol.text in MARKS for symbol in line])
    parted = spaces(np.array([symbol.box for symbol in line]), is_mark)
    alone = is_mark[1:-1] & parted[1:] & parted[:-1]  # as in 12 - 34
    parted[1:] &= ~alone
    parted[:-1] &= ~alone
    starts = [0, *np.flatnonzero(parted) + 1]
    return [line[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _number_in(word: list[Symbol]) -> tuple[list[Symbol], float]:
    """The symbols from the sign to the last digit, and how far they can be trusted."""
    text = "".join(symbol.text for symbol in word)
    letters, number = text.count("?"), _NUMBER.search(text)
    if number is None:
        return [], 1.0
    if letters > max(2, sum(map(str.isdigit, text))):  # a word, whose o or l is no digit
        number = _NUMBER.search(text, text.rindex("?"))
        if number is None or len(number[0]) < 2:
            return [], _AMONG_LETTERS
    start = number.start() + (text[number.start() - 1 :].startswith("?.") and number.start() > 0)
    symbols = [symbol for symbol in word[start : number.end()] if symbol.text != "?"]
    return symbols, _AMONG_LETTERS if letters else 1.0
