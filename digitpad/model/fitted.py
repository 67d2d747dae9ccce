"""The samples that a model was fitted to, known by their content wherever they turn up."""

from hashlib import blake2b

import numpy as np

from digitpad.core.progress import Report, silent
from digitpad.core.threads import blocks


class FittedSamples:
    """Holds the images until their hashes are needed: hashing takes longer than a quick fit."""

    def __init__(self, source: np.ndarray, chosen: np.ndarray | slice = slice(None)) -> None:
        """From (n, rows, columns) images or their (n,) hashes, of which only `chosen` count."""
        self._held = source, chosen

    def hashes(self, report: Report = silent) -> np.ndarray:
        source, chosen = self._held
        found = (
            source[chosen] if source.ndim == 1 else np.unique(sample_hashes(source[chosen], report))
        )
        self._held = found, slice(None)
        return found

    def among(self, images: np.ndarray, report: Report = silent) -> np.ndarray:
        """For each image, whether it is one of these samples."""
        return np.isin(sample_hashes(images, report), self.hashes(report))


def sample_hashes(images: np.ndarray, report: Report = silent) -> np.ndarray:
    """(n,) uint64, of the pixels as 256 greys, so a file's range or rounding is no disguise."""
    digests = []
    for block in blocks(len(images), 1024):
        report(block.start / len(images))
        greys = np.rint(images[block] * 255).astype(np.uint8)
        digests += [blake2b(image.tobytes(), digest_size=8).digest() for image in greys]
    return np.frombuffer(b"".join(digests), "<u8")
