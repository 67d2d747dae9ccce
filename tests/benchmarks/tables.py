"""Tables, generated and real: python -m tests.benchmarks.tables [PART]...

The parts are generated, real, tiled and speed. All but the first need the reference data, and
`speed` needs `pip install rapidocr`. The second reader is used if it is installed, unless --alone
is given.
"""

import csv
import re
import sys
import time
from collections import Counter, defaultdict
from itertools import product

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from digitpad.ink.pictures import Picture
from digitpad.reading.documents.tables.table_reader import read_tables_any_way_up
from digitpad.reading.numbers.notation import number_in
from digitpad.reading.numbers.reader import NumberReader, number_reader
from models.handwriting.drawings import REFERENCE
from models.numbers_recipe.measured_ink import cases
from tests.benchmarks.reading import rapid_ocr
from tests.reading.documents.tables.paper_tables import any_sheet
from tests.reading.documents.tables.table_layouts import MARK, RULINGS

SEEDS = range(7000, 7100)  # none of which was looked at while the search for grids was written
CELL = 130, 66


def paired(gains):
    """The pairs of rows and columns, both in order, with the most gain."""
    best = np.zeros(np.add(gains.shape, 1))
    for i, j in np.ndindex(gains.shape):
        best[i + 1, j + 1] = max(best[i, j] + gains[i, j] + 1e-3, best[i, j + 1], best[i + 1, j])
    (i, j), pairs = gains.shape, {}
    while i and j:
        if best[i, j] == best[i - 1, j]:
            i -= 1
        elif best[i, j] == best[i, j - 1]:
            j -= 1
        else:
            i, j = i - 1, j - 1
            pairs[i] = j
    return pairs


def values(rows):
    return np.array([[number_in(text.lstrip("+"), False) for text in row] for row in rows], float)


def scored(truth, cells):
    """A table that was read may have more rows and columns than the truth, such as headings."""
    wanted, got = values(truth), values([[cell.text for cell in row] for row in cells])
    same = wanted[:, :, None, None] == got
    alike = same + 0.01 * (np.isnan(wanted)[:, :, None, None] & np.isnan(got))
    columns = paired(same.any(axis=2).sum(axis=0))
    for _ in range(2):
        rows = paired(sum(alike[:, a, :, b] for a, b in columns.items()))
        columns = paired(sum(alike[a, :, b] for a, b in rows.items()))
    tally = Counter()
    for (r, c), value in np.ndenumerate(wanted):
        found = r in rows and c in columns
        answer = got[rows[r], columns[c]] if found else np.nan
        sure = found and cells[rows[r]][columns[c]].sure
        if np.isfinite(value):
            right = answer == value
            tally.update(numbers=1, right=int(right), sure=int(sure), slips=int(sure and not right))
        elif truth[r][c] in ("", MARK):
            filled = int(np.isfinite(answer))
            tally.update(blanks=1, filled=filled, slips=filled * sure)
    return tally


def best_score(truth, tables):
    lost = Counter(numbers=int(np.isfinite(values(truth)).sum()))
    tallies = (scored(truth, table.cells) for table in tables)
    return max(tallies, key=lambda tally: tally["right"], default=lost)


def report(tallies):
    print("| Pages | Numbers | Right | Sure of | Wrong among the sure | Blanks filled |")
    print("|---|---|---|---|---|---|")
    for name, each in (tallies | {"all": sum(tallies.values(), Counter())}).items():
        numbers = max(each["numbers"], 1)
        print(
            f"| {name} | {each['numbers']:,} | {each['right'] / numbers:.1%} "
            f"| {each['sure'] / numbers:.0%} | {each['slips'] / max(each['sure'], 1):.1%} "
            f"| {each['filled']} of {each['blanks']:,} |"
        )


def generated(reader, seeds=SEEDS):
    tallies = defaultdict(Counter)
    for seed in seeds:
        sheet = any_sheet(seed)
        tables, _ = read_tables_any_way_up(Picture(sheet.image), reader)
        for layout in sheet.layouts:
            tallies[RULINGS[layout.ruling]] += best_score(layout.texts, tables)
    report(tallies)


def real_pages():
    return sorted((REFERENCE / "tables").glob("*.jpg"))


def real(reader):
    tallies = defaultdict(Counter)
    for file in real_pages():
        truth = list(csv.reader(file.with_suffix(".csv").read_text().splitlines()))
        tables, _ = read_tables_any_way_up(Picture(file), reader)
        tallies[file.stem.split("-")[0]] += best_score(truth, tables)
    report(tallies)


def pasted(rows, size):
    """A ruled page of these pictures of single cells, on paper of one shade."""
    lines = [100 + side * np.arange(n + 1) for side, n in zip(size, rows.shape[1::-1], strict=True)]
    page = Image.new("L", [int(each[-1]) + 100 for each in lines], 215)
    for row, column in np.ndindex(rows.shape[:2]):
        grey = np.asarray(Image.open(rows[row, column, 0]).convert("L"), float)[3:-3, 3:-3]
        cell = Image.fromarray(np.uint8((grey * 215 / np.quantile(grey, 0.7)).clip(0, 255)))
        cell = ImageOps.pad(cell, np.subtract(size, 4).tolist(), color=215)
        page.paste(cell, (lines[0][column] + 2, lines[1][row] + 2))
    pen = ImageDraw.Draw(page)
    for x, y in product(*(each[1:].tolist() for each in lines)):
        pen.rectangle((99, 99, x + 1, y + 1), outline=40, width=3)
    return page


def tiled(reader):
    """Real cells that nothing was tuned to, pasted into pages of 8 by 6."""
    weather, clinic = cases("weather", tuning=False), cases("clinic", tuning=False)[:192]
    alike = sorted(clinic, key=lambda case: (len(re.sub("^-?[0-9]*", "", case[1])), len(case[1])))
    alike = np.array(alike, object)
    stacks = {
        "weather": (np.array(weather[:96], object).reshape(-1, 8, 6, 2), (100, 85)),
        "clinic, alike down each column": (alike.reshape(6, -1, 8, 2).transpose(1, 2, 0, 3), CELL),
        "clinic, alike along each row": (alike.reshape(8, -1, 6, 2).transpose(1, 0, 2, 3), CELL),
        "clinic, in no order": (np.array(clinic, object).reshape(-1, 8, 6, 2), CELL),
    }
    tallies = defaultdict(Counter)
    for name, (pages, size) in stacks.items():
        for rows in pages:
            tables, _ = read_tables_any_way_up(Picture(pasted(rows, size)), reader)
            tallies[name] += best_score(rows[..., 1].tolist(), tables)
    report(tallies)


def speed(reader):
    """Processor time, from the file to the tables or to RapidOCR's lines."""
    ways = {
        "digitpad": lambda file: read_tables_any_way_up(Picture(file), reader),
        "RapidOCR": rapid_ocr(),
    }
    seconds = Counter()
    for index, file in enumerate([real_pages()[0], *real_pages()]):
        for name, way in ways.items():
            start = time.process_time()
            way(str(file))
            seconds[name] += (time.process_time() - start) * (index > 0)  # the first warms up
    print({name: f"{each / len(real_pages()):.2f} s a page" for name, each in seconds.items()})
    print(f"{seconds['RapidOCR'] / seconds['digitpad']:.1f} times as fast")


if __name__ == "__main__":
    parts = {"generated": generated, "real": real, "tiled": tiled, "speed": speed}
    chosen = NumberReader() if "--alone" in sys.argv else number_reader()
    for part in [each for each in sys.argv[1:] if each != "--alone"] or parts:
        parts[part](chosen)
