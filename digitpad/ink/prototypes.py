"""Idealised digits, as lines and arcs. No figure here was fitted to anybody's handwriting."""

from functools import lru_cache

import numpy as np

from digitpad.ink.framing import Framing
from digitpad.ink.shapes import shape

# In the notation of `shapes`. Each digit is 10 high.
_WRITTEN = (
    (  # 0: oval, round, narrow
        "0;5;3.3;5;0;360",
        "0;5;4.5;5;0;360",
        "0;5;2.3;5;0;360",
    ),
    (  # 1: bare, with a flag, with a flag and a foot, with a long flag
        "0;0, 0;10",
        "-2;2, 0;0, 0;10",
        "-2;2, 0;0, 0;10 / -2.5;10, 2.5;10",
        "-4.5;5, 0;0, 0;10",
    ),
    (  # 2: printed, like a z, with a loop
        "3;2.7;2.8;2.7;160;-35, 0;10, 7;10",
        "2.5;1.5;3;1.5;130;-25, 0.5;9.5, 3;10, 9;9",
        "3;5;3;5;125;-90, 2.3;8.2;2.3;1.8;270;60, 8.5;9.7",
    ),
    (  # 3: two bowls, shallow bowls, a flat top
        "3;2.3;2.7;2.3;150;-100, 3;7.3;3.2;2.7;100;-150",
        "2;2.2;3.5;2.2;115;-90, 2;7.2;4.3;2.8;90;-120",
        "0.5;0, 6;0, 3;7;3.2;3;100;-150",
    ),
    (  # 4: closed, open, like a cup, with a slanting arm
        "5;10, 5;0, 0;6.5, 7;6.5",
        "0.7;0, 0;5.3, 7;5.3 / 5.3;0, 5.3;10",
        "0.3;0, 2.5;3.5;2.7;2;180;340 / 5.5;0, 5.2;10",
        "3;0, 0;5.8, 7;5.3 / 5.3;2, 5.3;10",
    ),
    (  # 5: printed, with a long cap, like an s
        "6;0, 1;0, 2.8;6.8;3.2;3.2;130;-150",
        "8;0, 1.5;0.7, 2.5;7.3;3;2.7;115;-160",
        "4;2.3;3.2;2.3;50;240, 2.7;7.5;3;2.5;60;-140",
    ),
    (  # 6: printed, with a straight back, with a small loop
        "4;6;4;6;65;190 / 3;7;3;3;0;360",
        "3;0, 3;7.3;3;2.7;160;520",
        "4;6;4;6;110;180, 3;6;3;4;180;270 / 4;7.7;2.3;2.3;0;360",
    ),
    (  # 7: plain, with a hook, with a bar, with an upright stem
        "0;0, 6.5;0, 2.5;10",
        "0;2.5, 0.3;0, 6;0, 4;10",
        "0;0, 6;0, 3;10 / 1.5;5.3, 7.5;5.3",
        "0;0.7, 4;1.5;1.7;1.5;90;0, 5;10",
    ),
    (  # 8: two rings, crossed, heavy at the top
        "0;2.3;2.4;2.3;0;360 / 0;7.3;2.9;2.7;0;360",
        "0;2;2.6;2;-35;215, 0;8;2.4;2;35;-215, 2.1;3.1",
        "0;2;3.2;2;-35;215, 0;8.2;1.7;1.8;35;-215, 2.6;3.1",
    ),
    (  # 9: with a stem, printed, with a leaning loop
        "2.7;2.5;2.7;2.5;0;360 / 5.4;1.5, 5.2;10",
        "3;2.8;3;2.8;0;360 / 2.5;4;3.5;6;10;-120",
        "3.5;2.5;2;2.5;0;130, 2;4;2;1.3;150;300, 5.5;2.5, 5.5;10",
    ),
)
FORMS = tuple(tuple(map(shape, forms)) for forms in _WRITTEN)

_WIDTHS = (1.0, 0.75, 1.25)
_SLANTS = (0.15, 0.0, 0.35)  # to the right, for each unit of height


@lru_cache(maxsize=8)
def prototype_images(framing: Framing) -> tuple[np.ndarray, np.ndarray]:
    """Every form at each width and slant, as a dataset would frame it, and the digit of each.

    Each width and slant has all the forms before the next begins.
    """
    drawn = [
        (framing.strokes([stroke @ [[width, 0], [-slant, 1]] for stroke in form]).grid, digit)
        for width, slant in zip(_WIDTHS, _SLANTS, strict=True)
        for digit, forms in enumerate(FORMS)
        for form in forms
    ]
    grids, digits = zip(*drawn, strict=True)
    return np.array(grids, dtype=np.float32), np.array(digits)
