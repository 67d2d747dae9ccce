"""Telling, before a run starts, whether it will fit in memory."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from digitpad.algorithms.contract import Algorithm, Clusterer
from digitpad.core.memory import require_memory
from digitpad.data.dataset import Dataset
from digitpad.features.chain import layouts
from digitpad.features.contract import Layout, Step

_FLOAT = 4
_SCORED = 10_000  # held-out samples whose scores are kept in several float64 copies


def check_fits(algorithm: Algorithm, steps: Sequence[Step], data: Dataset) -> None:
    require_memory(
        memory_needed(algorithm, steps, data),
        f"Running {algorithm.name} on {len(data):,} samples",
        "use fewer samples (--limit) or smaller settings",
    )


def memory_needed(algorithm: Algorithm, steps: Sequence[Step], data: Dataset) -> int:
    """About how many bytes a run takes at its peak, beside the dataset itself."""
    samples, chain = len(data), layouts(steps, data.framing.shape)
    preparing = preparing_memory(steps, chain, samples)
    fitting = _feature_bytes(chain, samples)[-1] + algorithm.working_memory(samples, chain[-1])
    if isinstance(algorithm, Clusterer):
        return max(preparing, fitting)
    # A classifier is fitted to a copy of the images, less those held out, and scores each class.
    classes = 0 if data.labels is None else len(np.unique(data.labels))
    scores = classes * _FLOAT * (3 * samples + 8 * min(samples, _SCORED))
    return data.images.nbytes + max(preparing, fitting + scores)


def preparing_memory(steps: Sequence[Step], chain: Sequence[Layout], samples: int) -> int:
    sizes = pairwise(_feature_bytes(chain, samples))
    peaks = (
        before + after + step.working_memory(samples, given)
        for step, given, (before, after) in zip(steps, chain, sizes, strict=False)
    )
    return max(peaks, default=0)


def _feature_bytes(chain: Sequence[Layout], samples: int) -> list[int]:
    """Before any step, the features are the images themselves."""
    return [0, *(_FLOAT * samples * layout.width for layout in chain[1:])]
