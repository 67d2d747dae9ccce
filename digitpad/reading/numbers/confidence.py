"""From the readers' own probabilities to the chance that a number on real paper is right.

The weights are a logistic regression, which `python -m models.numbers_recipe.calibration` fits.
"""

import math

import numpy as np
import scipy

from digitpad.reading.numbers.opinions import Opinion

SURE = 0.93

ALONE = (0.56, 0.89)
TOGETHER = (0.41, 0.74, 0.12, 0.05)

_LIMIT = 1e-4  # of a probability: the beam search keeps nothing less likely


def evidence(text: str, chosen: Opinion, *readers: Opinion) -> list[float]:
    """A constant, then the text's log-odds in the final opinion and in each that it came from."""
    chances = (min(max(each.get(text, 0), _LIMIT), 1 - _LIMIT) for each in (chosen, *readers))
    return [1.0, *(math.log(chance / (1 - chance)) for chance in chances)]


def calibrated(signs: list[float]) -> float:
    return float(scipy.special.expit(np.dot(signs, ALONE if len(signs) == 2 else TOGETHER)))
