"""PP-OCRv6, a general line reader by PaddlePaddle, whose mistakes differ from our own reader's."""

import math
import string
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from digitpad.reading.numbers.networks import LETTERS, SIGN, SYMBOLS, Network

_HEIGHT, _FRAME, _WIDEST = 48, 8, 2400  # pixels
_LATIN_1 = "".join(chr(code) for code in range(0xA2, 0x100) if code != 0xAD)
# Its outputs after CTC's blank. Some 18,000 more follow, and the last of them is the space.
_CHARACTERS = string.punctuation + string.digits + string.ascii_uppercase + string.ascii_lowercase
_CHARACTERS += _LATIN_1
_SAME = {",": ",", ".": ".·'`", "-": "-", "/": "/", ":": ":;", SIGN: "$£¥¢#%=+()[]{}*×°_~<>"}
# It has no way to know that a number is meant.
_LOOK_ALIKES = {"0": "OoDQ", "1": "lI|i!\\", "2": "Zz", "5": "Ss", "6": "bG", "8": "B&", "9": "gq"}
_AS_DIGIT = 0.7  # of a look-alike's probability


class SecondReader:
    def __init__(self, path: Path) -> None:
        self._network = Network(path)

    def symbols(self, image: Image.Image) -> np.ndarray:
        """(frames, SYMBOLS): its probabilities, folded onto those of our own reader."""
        out = self._probabilities(image)
        folded = out[:, : len(_CHARACTERS) + 1] @ _folding()
        folded[:, 0] += out[:, -1]
        folded[:, SYMBOLS.index(LETTERS)] += (1 - folded.sum(axis=1)).clip(0)
        return folded

    def words(self, image: Image.Image) -> tuple[str, float]:
        """A line in Latin letters, and the probability of its least certain character."""
        out = self._probabilities(image)
        best = out.argmax(axis=1)
        frames = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))
        known = dict(enumerate(_CHARACTERS, 1)) | {out.shape[1] - 1: " "}
        text = "".join(known.get(index, " ") for index in best[frames].tolist())
        return " ".join(text.split()), float(out.max(axis=1)[frames].min(initial=1))

    def _probabilities(self, image: Image.Image) -> np.ndarray:
        width = _FRAME * math.ceil(_HEIGHT * image.width / image.height / _FRAME)
        size = min(max(width, 2 * _FRAME), _WIDEST), _HEIGHT
        grey = np.asarray(image.resize(size, Image.Resampling.BICUBIC), np.float32) / 127.5 - 1
        return self._network.run(np.tile(grey, (1, 3, 1, 1)))[0][0]


@cache
def _folding() -> np.ndarray:
    """(its outputs, SYMBOLS). What a row lacks of 1 goes to "a letter"."""
    folding = np.zeros((len(_CHARACTERS) + 1, len(SYMBOLS)), np.float32)
    folding[0, 0] = 1
    same = _SAME | {digit: digit for digit in string.digits}
    for table, share in ((same, 1.0), (_LOOK_ALIKES, _AS_DIGIT)):
        for symbol, characters in table.items():
            rows = [_CHARACTERS.index(character) + 1 for character in characters]
            folding[rows, SYMBOLS.index(symbol)] = share
    return folding
