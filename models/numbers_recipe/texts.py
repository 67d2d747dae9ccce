"""What is written on a line."""

import string
from random import Random

UNLIKE_DIGITS = "ACEFHKMNRUVWXYacdefkmnruvwx"

_WORDS = (
    "Total Date Room Tel No Nr Page Name Sum Amount Price Year Age Score Code Number Item kg cm "
    "Rs EUR USD and the from only paid order Street House June March Phone Class Answer Weight"
)
_BEFORE = ["$", "$", "#", "€", "£", "-", "-", "=", "(", "+", ".", "x", "_"]
_AFTER = [*".........,,--==#)_x%", ".-", ".-", ".=", "._", ",-", "/-", "/=", ".", "€", "~"]


def line_text(random: Random) -> str:
    """Beside the reader's symbols: _ is a long dash, ~ a flourish and ' a raised tick."""
    chance = random.random()
    if chance < 0.17:
        return _digits(random, 1) + ("." if random.random() < 0.08 else "")
    if chance < 0.19:
        return random.choice(UNLIKE_DIGITS)
    if chance < 0.235:
        return _word(random)
    text = _number(random)
    if random.random() < 0.09:
        text = random.choice(_BEFORE) + text
    if random.random() < 0.3:
        text += random.choice(_AFTER)
    if chance < 0.265:
        return f"{_word(random)} {text}" if random.random() < 0.7 else f"{text} {_word(random)}"
    if chance < 0.272:
        letter = random.choice(UNLIKE_DIGITS)
        return letter + text if random.random() < 0.5 else text + letter
    return f"{text} {_digits(random, random.randint(1, 3))}" if chance < 0.34 else text


def _number(random: Random) -> str:
    chance = random.random()
    if chance < 0.5:
        return _digits(random, random.choice([1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 7, 8]))
    head = _digits(random, random.choice([1, 2, 2, 3]))
    if chance < 0.65:
        return head + random.choice(["", "", ".", ".", ","]) + random.choice(["000", "00", "500"])
    if chance < 0.82:
        return head + random.choice("........,,,'") + _digits(random, 3)
    if chance < 0.9:
        return head + random.choice("..,") + _digits(random, random.randint(1, 2))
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
    letters += random.choices("acdefhkmnruvw", k=2)
    random.shuffle(letters)
    word = random.choice(_WORDS.split()) if random.random() < 0.3 else "".join(letters)
    return random.choices([word, word.capitalize(), word.upper()], [5, 3, 1])[0]
