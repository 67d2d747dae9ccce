"""What is written on a line."""

import string
from random import Random

UNLIKE_DIGITS = "ACEFHKMNRUVWYacdefkmnruvw"

_WORDS = (
    "Total Date Room Tel No Nr Page Name Sum Amount Price Year Age Score Code Number Item kg cm "
    "Rs EUR USD and the from only paid order Street House June March Phone Class Answer Weight "
    "Bill sold Oil loss Solo bags lbs idem ditto nil none Sale Boss Ill also tools Goods Lois"
)
_UNITS = "g g g g g kg kg mg l ml m mm cm km s h lb oz pcs °C % € EUR pts years bags mmHg"
_BEFORE = "$$$#€£---=++._"
_AFTER = [*".........,,--==#_×%%%", ".-", ".-", ".=", "._", ",-", "/-", "/=", ".", "€", "~"]


def line_text(random: Random) -> str:
    """Digits, marks, signs and letters stand for themselves.

    _ is a long dash, ~ a flourish, ' a raised tick, " a ditto mark, ● a blob and @ a doodle.
    {print}, [struck out], ^raised digits and a <stacked fraction> are groups.
    """
    digit, number, word = _digits(random, 1), _number(random), _word(random)
    other, space = _digits(random, random.randint(1, 3)), random.choice(["", " "])
    struck = f"[{_digits(random, random.randint(1, 4))}]"
    before = random.choice(_BEFORE) * (random.random() < 0.1)
    after = random.choice(_AFTER) * (random.random() < 0.3)
    kinds = {
        digit + "." * (random.random() < 0.08): 13,
        before + number + after: 52,
        f"{number} {other}": 4,
        random.choice(UNLIKE_DIGITS): 1,
        word: 4,
        random.choice([f"{word} {number}", f"{number} {word}"]): 2,
        random.choice(['"', '"', "@", "@", "_", "×", "*", "//", "/", "-", "●"]): 2.2,
        random.choice([f"({other})", f"({number})", f"({other}) {number}"]): 3.5,
        other + random.choice("==+×*") + _digits(random, random.randint(1, 2)): 1.5,
        random.choice(["", "", "-"]) + random.choice("....,·") + other: 3,
        f"-{space}{number}": 1.5,
        f"{{{_label(random)}}} {number}": 2,
        f"{number}{space}{{{random.choice(_UNITS.split())}}}": 3.5,
        f"{{{_label(random)}}}": 1.2,
        random.choice([struck, f"{struck} {other}", f"{other} {struck}"]): 3.5,
        f"{other}^{random.choice([_digits(random, 2), _digits(random, 2), '00', '50'])}": 1.2,
        other[:2] + random.choice(["<12>", "<14>", "<34>", "^1/2", "^3/4"]): 0.6,
    }
    return random.choices(list(kinds), list(kinds.values()))[0]


def cell_text(random: Random) -> str:
    """A measurement, as registers have them."""
    head, chance = _digits(random, random.choice([1, 2, 2, 2, 3])), random.random()
    if chance < 0.08:
        return line_text(random)
    if chance < 0.12:
        return random.choice('//-_"×')
    sign = random.choices(["", "-", "+"], [90, 7, 3])[0]
    if chance < 0.42:
        return sign + head
    tail = _digits(random, random.choice([1, 1, 1, 1, 2, 2, 3]))
    return sign + head[:2] + random.choice(",,,,...·") + tail


def boxed_text(random: Random) -> str:
    """One character for each box. A space leaves its box empty."""
    digits = _digits(random, random.choice([0, 1, 1, 2, 2, 3, 3, 4]))
    filler = random.choice("     ×××*●-") * random.randint(0 if digits else 1, 3)
    return filler + digits if random.random() < 0.7 else digits + filler.replace("-", " ")


def _number(random: Random) -> str:
    chance = random.random()
    if chance < 0.5:
        return _digits(random, random.choice([1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8]))
    head = _digits(random, random.choice([1, 2, 2, 3]))
    if chance < 0.62:
        return head + random.choice(["", "", ".", ".", ","]) + random.choice(["000", "00", "500"])
    if chance < 0.75:
        return head + random.choice("........,,,'") + _digits(random, 3)
    if chance < 0.87:
        return head + random.choice("....,,·") + _digits(random, random.randint(1, 2))
    mark = random.choice("///---:.")
    parts = [_digits(random, random.choice([1, 2, 2])) for _ in range(random.choice([1, 1, 2]))]
    return mark.join([head, *parts])


def _digits(random: Random, count: int) -> str:
    digits = ""
    for _ in range(count):
        repeated = digits and random.random() < 0.07
        digits += digits[-1] if repeated else random.choice(string.digits + "1")
    return digits


def _word(random: Random) -> str:
    letters = random.choices(string.ascii_lowercase + "eilost", k=random.randint(1, 5))
    letters += random.choices("acdefhkmnruvw", k=random.randint(1, 2))
    random.shuffle(letters)
    word = random.choice(_WORDS.split()) if random.random() < 0.35 else "".join(letters)
    return random.choices([word, word.capitalize(), word.upper()], [5, 3, 1])[0]


def _label(random: Random) -> str:
    unit = f" ({random.choice(_UNITS.split())})"
    return _word(random)[-5:] + random.choice(["", "", ":", ":", ".", " #", " No.", unit])
