"""Fit the weights in `confidence.py`: python -m models.numbers_recipe.calibration.

Each source is also judged by weights that were fitted to the other sources alone, which is what
a new archive can expect. The second set of weights needs the second reader to be installed.
"""

import numpy as np
import scipy

from digitpad.ink.pictures import Picture
from digitpad.reading.numbers import second_reader_file
from digitpad.reading.numbers.confidence import SURE
from digitpad.reading.numbers.orientation import oriented
from digitpad.reading.numbers.second_reader import SecondReader
from models.numbers_recipe.measured_ink import answer_in, cases

SOURCES = "clinic", "weather", "cheques", "paper-digits", "ledger-numbers", "ledger-words"

Outcomes = list[tuple[list[float], bool]]


def outcomes(source: str, second: SecondReader | None) -> Outcomes:
    """The evidence for each picture that gave one number, and whether that was right."""
    answer, found = answer_in(source), []
    for picture, text in cases(source, tuning=True)[:220]:
        lines, _ = oriented(Picture(picture)).writing.verdicts(second)
        verdicts = [verdict for line in lines for verdict in line]
        if len(verdicts) == 1 and (not second or len(verdicts[0].evidence) > 2):
            is_right = answer(verdicts[0].text) == answer(text) and source != "ledger-words"
            found.append((verdicts[0].evidence, is_right))
    return found


def fitted(found: Outcomes) -> np.ndarray:
    """Logistic regression. No evidence for a text may count against it."""
    x, right = map(np.array, zip(*found, strict=True))

    def loss(weights: np.ndarray) -> float:
        margins = np.where(right, 1, -1) * (x @ weights)
        return np.logaddexp(0, -margins).sum() + weights[1:] @ weights[1:]

    bounds = [(None, None)] + [(0, None)] * (x.shape[1] - 1)
    return scipy.optimize.minimize(loss, np.zeros(x.shape[1]), bounds=bounds).x


def report(name: str, second: SecondReader | None) -> None:
    found = {source: outcomes(source, second) for source in SOURCES}
    for source, own in found.items():
        weights = fitted([each for other in SOURCES if other != source for each in found[other]])
        sure = [right for signs, right in own if scipy.special.expit(weights @ signs) >= SURE]
        print(f"{source}, left out: sure of {len(sure)} of {len(own)}, {sure.count(False)} wrong")
    weights = fitted([each for own in found.values() for each in own])
    print(f"{name} = {tuple(weights.round(2).tolist())}", flush=True)


if __name__ == "__main__":
    report("ALONE", None)
    if reader := second_reader_file.load():
        report("TOGETHER", reader)
