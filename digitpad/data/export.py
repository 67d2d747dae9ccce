"""Saving a dataset for other programs. Either file loads again as the same dataset."""

from pathlib import Path

import numpy as np

from digitpad.core.archive import occupant, write_arrays
from digitpad.core.errors import BadFile, BadSetting, require_path
from digitpad.core.files import PathLike, replacing
from digitpad.core.progress import Report, Watch, stage_report, unwatched
from digitpad.core.spreadsheet import csv_text
from digitpad.data.dataset import Dataset
from digitpad.data.pixels import compact_pixels, image_blocks

SUFFIXES = (".csv", ".npz")


def export_dataset(data: Dataset, path: PathLike, watch: Watch = unwatched) -> int:
    """Returns how many samples were written: an .npz has the test part too, and a CSV has not."""
    if not isinstance(data, Dataset):
        raise BadSetting(f"Export takes what load_dataset gives, not {type(data).__name__}.")
    require_path(path, "The file for a dataset")
    suffix, report = Path(path).suffix.lower(), stage_report(watch, "Exporting")
    if suffix not in SUFFIXES:
        raise BadFile(f"A dataset is exported as .csv or .npz, and {path} is neither.")
    if occupant(path) == "archive":
        raise BadFile(f"{path} is a model or another file that digitpad stored; choose another.")
    report(0)
    data = data.checked()
    if suffix == ".csv":
        _write_csv(data, path, report)
        return len(data)
    parts = {"train": data} if data.test is None else {"train": data, "test": data.test}
    compact = {key: compact_pixels(part.images) for key, part in parts.items()}
    one_range = len({top for _, top in compact.values()}) == 1
    arrays = {}
    for key, part in parts.items():
        arrays[f"x_{key}"] = compact[key][0] if one_range else part.images
        if part.labels is not None:
            arrays[f"y_{key}"] = part.labels
        if part.writers is not None:
            arrays[f"writers_{key}"] = part.writers
    report(0.2)
    write_arrays(path, arrays)
    return sum(map(len, parts.values()))


def _write_csv(data: Dataset, path: PathLike, report: Report) -> None:
    """Kaggle's layout. Images that are not square get headings that give their shape."""
    rows, columns = data.framing.shape
    headings = [
        f"pixel{row * columns + column}" if rows == columns else f"{row + 1}x{column + 1}"
        for row, column in np.ndindex(rows, columns)
    ]
    pixels, _ = compact_pixels(data.images)
    starts = [""] * len(data)
    several = data.writers is not None and len(set(data.writers.tolist())) > 1
    for heading, column in [("writer", data.writers if several else None), ("label", data.labels)]:
        if column is not None:
            headings.insert(0, heading)
            cells = {text: csv_text([[text]]).rstrip() + "," for text in set(column.tolist())}
            starts = [
                cells[text] + rest for text, rest in zip(column.tolist(), starts, strict=True)
            ]
    mark = "" if all(map(str.isascii, set(starts))) else "\ufeff"  # or Excel misreads a letter
    with replacing(path) as file:
        file.write(f"{mark}{','.join(headings)}\n".encode())
        for block in image_blocks(pixels):
            report(block.start / len(data))
            lines = zip(starts[block], _spelled(pixels[block]), strict=True)
            file.write("".join(f"{start}{','.join(row)}\n" for start, row in lines).encode())


def _spelled(pixels: np.ndarray) -> list[list[str]]:
    """Each distinct value is turned into text only once."""
    if pixels.dtype == np.uint8:
        levels, which = np.arange(256), pixels
    else:
        levels, which = np.unique(pixels, return_inverse=True)
    return levels.astype(str).astype(object)[which.reshape(len(pixels), -1)].tolist()
