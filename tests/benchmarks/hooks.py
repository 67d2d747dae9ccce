"""Fits and tries digitpad/reading/digit/hooks.py: python -m tests.benchmarks.hooks

It takes the 1s and 7s of pendigits-train and uji, less the crossbars of the 7s. Each is also
turned, slanted and stretched, as other writers and other tablets would have it.
"""

from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

from digitpad.reading.digit import recogniser
from digitpad.reading.digit.hooks import as_corner
from tests.reference import drawings

COPIES = 10


def in_another_hand(stroke, rng):
    turn, slant, stretch = rng.normal(0, (np.radians(7), 0.15, 0.2))
    turning = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    return stroke @ np.array([[np.exp(stretch), 0], [slant, 1]]) @ turning


def with_level_hook(stroke, rng):
    """A hooked 1 with its hook swung up about the apex, until it climbs by 0 to 25 degrees."""
    path, apex = stroke @ (1, -1j), np.argmax(stroke @ (1, -1))
    swing = np.exp(1j * (np.radians(rng.uniform(0, 25)) - as_corner(stroke).climb))
    path[:apex] = path[apex] + (path[:apex] - path[apex]) * swing
    return np.column_stack([path.real, -path.imag])


def sure_sevens(strokes):
    return np.mean([recogniser.recognise([stroke]).verdict == "7" for stroke in strokes])


def main():
    rng, records = np.random.default_rng(0), drawings("pendigits-train") + drawings("uji")
    found = [
        (str(r["label"]), np.array(r["strokes"][0], float), len(r["strokes"])) for r in records
    ]
    fitted = [(label, first) for label, first, n in found if label == "7" or (label, n) == ("1", 1)]
    copies = [(label, as_corner(in_another_hand(s, rng))) for label, s in fitted * COPIES]
    is_one, shapes = zip(*((label == "1", c[:2]) for label, c in copies if c), strict=True)
    fit = LogisticRegression(C=1e4, class_weight="balanced", max_iter=1000).fit(shapes, is_one)
    print(f"{len(shapes):,} shapes, {fit.score(shapes, is_one):.1%} told apart")
    print("Climb and arch", fit.coef_[0].round(1), "bias", fit.intercept_.round(1))

    ones = [with_level_hook(s, rng) for label, s in fitted if label == "1" and as_corner(s)]
    sevens = [stroke for label, stroke, count in found if (label, count) == ("7", 1)]
    for name, strokes in ("1s with a level hook", ones), ("uncrossed 7s", sevens):
        with patch.object(recogniser, "hook_log_odds", lambda strokes: -np.inf):
            alone = sure_sevens(strokes)
        print(f"{len(strokes)} {name}: {sure_sevens(strokes):.0%} sure 7s; {alone:.0%} by the grid")


if __name__ == "__main__":
    main()
