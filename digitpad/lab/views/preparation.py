"""What each preparation step does to a few digits, as figures."""

import numpy as np

from digitpad.core.figures import ImageGrid
from digitpad.core.memory import require_memory
from digitpad.core.progress import Watch, stage_report, unwatched
from digitpad.data.dataset import Dataset
from digitpad.features.chain import Preparation, layouts, parse_steps
from digitpad.lab.training.footprint import preparing_memory
from digitpad.lab.views.samples import Explained, captions_of, members

EXAMPLES = 10
_FITTED_ON = 2000  # samples, so that a step is shown within moments


def examples(data: Dataset, label: str | None, seed: int) -> np.ndarray:
    """The places of a few samples: of one label, or of as many labels as there is room for."""
    order = np.random.default_rng(seed).permutation(members(data, label))
    if label is None and data.labels is not None:
        firsts = order[np.unique(data.labels[order], return_index=True)[1]][:EXAMPLES]
        order = np.concatenate([firsts, order[~np.isin(order, firsts)]])
    return order[:EXAMPLES]


def fitted_preparation(data: Dataset, prep: str, watch: Watch = unwatched) -> Preparation:
    steps, sample = parse_steps(prep), data.limited(_FITTED_ON)
    chain = layouts(steps, data.framing.shape)
    require_memory(preparing_memory(steps, chain, len(sample)), f"Showing {prep}")
    report = stage_report(watch, "Fitting the steps")
    return Preparation.fit(steps, sample.images, np.random.default_rng(0), report)[0]


def preparation_stages(preparation: Preparation, shown: Dataset) -> list[Explained]:
    """The same digits before the first step, and after each."""
    captions, images = captions_of(shown), shown.images
    pixels = f"{images[0].size:,} pixels each. Click one to open it in Draw."
    stages = [Explained(ImageGrid("Before", images, captions), pixels)]
    for count, step in enumerate(preparation.steps, 1):
        so_far = preparation.first(count)
        features, layout, note = so_far.apply(images), so_far.layout, step.explanation()
        if layout.shape is not None:
            pictures, signed = features.reshape(-1, *layout.shape), layout.signed
        else:
            pictures = so_far.draw(features)
            signed = bool(pictures.min() < 0)
            note += f" Each digit is drawn here from its {layout.width:,} numbers."
        grid = ImageGrid(f"After step {count}: {step}", pictures, captions, signed)
        stages.append(Explained(grid, note))
    return stages
