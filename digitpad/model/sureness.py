"""When an answer to the user's own ink may be called sure.

A model's threshold is measured on held-out samples of its dataset. A pen or a camera gives other
ink, on which a model of scanned digits is often confidently wrong. So a digit needs a second
opinion, from the shipped model, which was calibrated on pen strokes.
"""

from dataclasses import dataclass

import numpy as np

from digitpad.model.model import Model
from digitpad.model.store import built_in_model

_DIGITS = set("0123456789")


@dataclass(frozen=True)
class Sureness:
    sure: bool
    threshold: float | None  # the least confidence that could be sure; None if none could
    reason: str  # one sentence for the user


def sureness(
    model: Model, label: int | str, confidence: float, ink: np.ndarray, drawn: bool
) -> Sureness:
    """Of a model's answer to some ink, which is high on a ground of 0, and drawn or pictured."""
    threshold = model.calibration.sure
    if threshold > 1:
        return Sureness(False, None, "Never sure: no confidence was safe on held-out samples.")
    passes, rule = confidence >= threshold, f"Sure from {threshold:.1%}"
    if model.knows_non_digits:
        return Sureness(passes, threshold, f"{rule}.")
    if set(model.classes.astype(str).tolist()) <= _DIGITS:
        sure = passes and _shipped_model_is_sure(int(label), ink)
        return Sureness(
            sure, threshold, f"{rule}, if the built-in model is sure of the same digit."
        )
    if drawn and model.calibration.drawn:
        return Sureness(passes, threshold, f"{rule}.")
    kind = "drawings" if drawn else "photos"
    return Sureness(False, None, f"Never sure of {kind}: the model was not tested on any.")


def _shipped_model_is_sure(digit: int, ink: np.ndarray) -> bool:
    shipped = built_in_model()
    scores = shipped.scores(shipped.framing.picture(ink).grid[None])
    probability = shipped.calibration.probabilities(scores)[0, shipped.classes == digit]
    return bool(probability.item() >= shipped.calibration.sure)
