"""One small dataset, and the ways in which people save it."""

import gzip
import io
import json
import struct
import zipfile
from functools import cache

import numpy as np
from PIL import Image

from digitpad.core.folders import bundled


@cache
def digits(name="mnist", count=40):
    """Pixels as whole numbers, and labels."""
    with np.load(bundled(f"resources/datasets/{name}.npz")) as npz:
        return npz["x_test"][:count].copy(), npz["y_test"][:count].copy()


def table(*columns, header=None, delimiter=",", end="\n", spell=str):
    """Text from blocks of columns, each with one row for each sample."""
    blocks = [np.asarray(block).reshape(len(block), -1).tolist() for block in columns]
    rows = [[spell(cell) for block in row for cell in block] for row in zip(*blocks, strict=True)]
    rows = rows if header is None else [list(map(str, header)), *rows]
    return "".join(delimiter.join(row) + end for row in rows)


def headings(pixels):
    return [f"pixel{index}" for index in range(pixels[0].size)]


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def picture(pixels, kind="PNG"):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind)
    return file.getvalue()


def pictures(pixels, labels, top=""):
    pairs = enumerate(zip(pixels, labels, strict=True))
    return {f"{top}{label}/{index}.png": picture(image) for index, (image, label) in pairs}


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def gzipped(content):
    return gzip.compress(content.encode() if isinstance(content, str) else content, mtime=0)


def unipen(drawings):
    lines, stroke_count = [".VERSION 1.0", ".COORD X Y"], 0
    for label, strokes in drawings:
        last = stroke_count + len(strokes) - 1
        lines.append(f'.SEGMENT DIGIT {stroke_count}-{last} ? "{label}"')
        for stroke in strokes:
            lines += [".PEN_DOWN", *(f" {x} {500 - y}" for x, y in stroke), ".PEN_UP"]
        stroke_count = last + 1
    return "\n".join(lines) + "\n"


def json_lines(drawings):
    return "".join(json.dumps({"label": label, "strokes": each}) + "\n" for label, each in drawings)


DRAWINGS = [
    (7, [[(0, 0), (60, 0), (20, 100)]]),
    (4, [[(20, 0), (0, 60), (70, 60)], [(50, 10), (50, 100)]]),
    (1, [[(10, 0), (10, 100)]]),
]


def write(folder, files):
    """Returns the path of the first file."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))
