"""How well and how fast forms are read: python -m tests.benchmarks.forms [PART]...

The parts are real, generated, others and speed. All need the reference data, and `pip install
rapidocr` for its copy of the second reader.
"""

import csv
import sys
import tempfile
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from digitpad.core.progress import unwatched
from digitpad.ink.pictures import Picture, count_pages
from digitpad.reading.documents.forms.form_file import load_form
from digitpad.reading.documents.forms.form_reader import form_reader
from digitpad.reading.numbers.notation import number_in
from digitpad.reading.numbers.reader import NumberReader
from tests.benchmarks.reading import peer_text, second_reader
from tests.reading.documents.paper_forms import captured, filled, random_answers, random_layout
from tests.reference import drawings, reference

REAL = "bolivia", "exam", "indonesia"
LAYOUTS = range(100, 112)  # none of which the reader was developed on


@cache
def digits():
    by_label = defaultdict(list)
    for record in drawings("pendigits-test"):
        by_label[record["label"]].append([np.array(each, float) for each in record["strokes"]])
    return by_label


def unseen_hand(digit, rng):
    return digits()[digit][rng.integers(len(digits()[digit]))]


def real_sheets(name):
    folder = reference(f"forms/{name}")
    form = load_form(folder / "form.json")
    for row in csv.DictReader((folder / "truth.csv").read_text().splitlines()):
        yield form, Picture(folder / "sheets" / row.pop("file"), page=int(row.pop("page")) - 1), row


def drawn_form(seed, folder):
    """Every other one is drawn on a filled sheet."""
    layout, rng = random_layout(seed), np.random.default_rng(seed)
    picture = filled(layout, random_answers(layout, rng) if seed % 2 else {}, rng, unseen_hand)
    return load_form(layout.save(Path(folder) / "form.json", picture, f"{seed}.png", rng))


def written_on(layout, rng, photo):
    answers, turn = random_answers(layout, rng), 90 * int(rng.integers(4))
    return Picture(captured(filled(layout, answers, rng, unseen_hand), rng, photo, turn)), answers


def generated_sheets(folder):
    for seed in LAYOUTS:
        form, rng = drawn_form(seed, folder), np.random.default_rng([seed, 1])
        for photo in (False, True, True):
            yield form, *written_on(random_layout(seed), rng, photo)


def scored(sheets):
    """By value. A slip is a sure answer that is wrong, lost or invented."""
    tallies = {NumberReader(): Counter(), NumberReader(second_reader()): Counter()}
    for form, picture, truth in sheets:
        for reader, tally in tallies.items():
            sheet = form_reader(form).read(picture, reader, unwatched)
            for name, text in truth.items():
                number = sheet.fields[name] if sheet else None
                wanted, got = number_in(text, False), number and number_in(number.text, False)
                sure = bool(number and number.sure)
                tally.update(slips=sure and got != wanted)
                if text:
                    tally.update(numbers=1, right=got == wanted, sure=sure)
                else:
                    tally.update(blanks=1, filled=got is not None)
    return list(tallies.values())


def print_row(name, tallies):
    cells = [
        f"{t['right'] / t['numbers']:.0%} | {t['sure'] / t['numbers']:.0%} | {t['slips']:d} | "
        f"{t['filled']:d} of {t['blanks']}"
        for t in tallies
    ]
    print(f"| {name}, {tallies[0]['numbers']} | {' | '.join(cells)} |")


def real():
    print("Right, sure, slips and blanks filled: alone, and then with the second reader")
    for name in REAL:
        print_row(f"`{name}`", scored(real_sheets(name)))


def generated():
    with tempfile.TemporaryDirectory() as folder:
        print_row("generated", scored(generated_sheets(folder)))


def others():
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed in LAYOUTS:
            form, rng = drawn_form(seed, folder), np.random.default_rng([seed, 2])
            kinds = {"another layout": (seed + 50, 0), "the same rules, other words": (seed, 1)}
            for kind, (rules, words) in kinds.items():
                picture, _ = written_on(random_layout(rules, words=words), rng, seed % 3 > 0)
                sheet = form_reader(form).read(picture, NumberReader(), unwatched)
                sure = sheet and any(number.sure for number in sheet.fields.values())
                outcomes[kind, "sure" if sure else "unsure" if sheet else "refused"] += 1
    print(*sorted(outcomes.items()), sep="\n")


def speed():
    """From the file to the fields, against RapidOCR's reading of the same page."""
    reader = NumberReader(second_reader())
    for name in REAL:
        form, picture, _ = next(real_sheets(name))
        form_reader(form).read(picture, reader, unwatched)
        peer_text(picture.image(), whole_page=True)
        files, times = sorted(reference(f"forms/{name}/sheets").iterdir()), np.zeros(2)
        for file, page in [(each, at) for each in files for at in range(count_pages(each))][:3]:
            start = time.perf_counter()
            form_reader(form).read(Picture(file, page=page), reader, unwatched)
            middle = time.perf_counter()
            peer_text(Picture(file, "RGB", page=page).image(), whole_page=True)
            times += (middle - start) / 3, (time.perf_counter() - middle) / 3
        print(f"| `{name}` | {times[0]:.2f} s | {times[1]:.2f} s | {times[1] / times[0]:.1f} |")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    for part in sys.argv[1:] or ("real", "generated", "others", "speed"):
        globals()[part]()
