"""The two networks, written once for numpy and for the recipe's torch.

Arrays are (n, rows, columns, channels).
"""

from typing import Any, Protocol

MARKS = ".,-/:"
SYMBOLS = f"_0123456789{MARKS}?"
"""The reader's outputs: CTC's blank, the digits, the marks within numbers, and any letter."""

LINE_HEIGHT = 40  # pixels
FRAME = 2  # pixels of a line for each of the reader's outputs
CELL = 4  # pixels of a page, each way, for each of the finder's outputs
PAGE_MULTIPLE = 32


class Layers(Protocol):
    def convolve(
        self, name: str, x: Any, filters: int, size: tuple[int, int] = (3, 3), relu: bool = True
    ) -> Any: ...

    def pool(self, x: Any, size: tuple[int, int] = (2, 2)) -> Any: ...


def reader(layers: Layers, x: Any) -> Any:
    """(n, frames, symbols + 4): each symbol's score, then the box of the character there.

    The box's left and right are measured from the frame, and all four are in line heights.
    """
    x = layers.convolve("edges", _folded(x), 32)
    x = layers.pool(layers.convolve("strokes", x, 48))
    x = layers.convolve("parts1", x, 96)
    x = layers.pool(layers.convolve("parts2", x, 96), (2, 1))
    x = layers.convolve("shapes1", x, 128)
    x = x + layers.convolve("shapes2", x, 128)
    n, _, columns, _ = x.shape
    x = layers.convolve("columns", x.swapaxes(1, 2).reshape(n, 1, columns, -1), 192, (1, 1))
    for depth in range(4):
        x = x + layers.convolve(f"context{depth}", x, 192, (1, 5))
    x = layers.convolve("out", x, 2 * (len(SYMBOLS) + 4), (1, 1), relu=False)
    return x.reshape(n, 2 * columns, -1)  # two frames a column, so that 111 has room for blanks


def finder(layers: Layers, x: Any) -> Any:
    """A U-Net. Six numbers for each cell, about the character whose middle is nearest.

    They are the log-odds that the middle is here, the way to it across and down in heights,
    the log of the width and of the height in cells, and the log-odds that the ink is light.
    """
    x = layers.convolve("edges", _folded(x), 16)
    skipped = []
    for level, filters in enumerate((24, 48, 64, 96)):
        x = layers.convolve(f"down{level}", layers.pool(x), filters)
        for depth in range((0, 1, 1, 2)[level]):
            x = x + layers.convolve(f"down{level}_{depth}", x, filters)
        skipped.append(x)
    for level in (2, 1, 0):
        filters = skipped[level].shape[3]
        x = skipped[level] + _unfolded(layers.convolve(f"spread{level}", x, 4 * filters, (1, 1)))
        x = layers.convolve(f"up{level}", x, filters)
    return layers.convolve("out", x, 6, (1, 1), relu=False)


def _folded(x: Any) -> Any:
    """Each 2x2 tile as the channels of one pixel."""
    n, rows, columns, channels = x.shape
    tiles = x.reshape(n, rows // 2, 2, columns // 2, 2 * channels).swapaxes(2, 3)
    return tiles.reshape(n, rows // 2, columns // 2, -1)


def _unfolded(x: Any) -> Any:
    n, rows, columns, _ = x.shape
    return x.reshape(n, rows, columns, 2, -1).swapaxes(2, 3).reshape(n, 2 * rows, 2 * columns, -1)
