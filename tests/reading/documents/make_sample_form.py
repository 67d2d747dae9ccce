"""Rebuilds resources/samples/form: python -m tests.reading.documents.make_sample_form"""

import numpy as np

from digitpad.core.folders import bundled
from digitpad.reading.documents.forms.form_file import load_form, save_form
from tests.reading.documents.paper_forms import Layout, captured, filled

CLASS = ["004217", "004385", "010962", "011708", "023540", "027163"]
NAMES = ["student", "q1", "q2", "q3", "q4", "q5", "total"]
SCRIPTS = [
    ["004217", "8", "10", "7", "9", "6", "40"],
    ["010962", "5", "7", "", "4", "8", "24"],
    ["023540", "9", "6", "8", "3", "7", "35"],  # the marker's sum is wrong
    ["027163", "10", "9", "9", "2", "5", "35"],
]


def cover():
    layout = Layout((1080, 760))
    layout.pen.rectangle((36, 36, 1044, 724), outline=30, width=3)
    layout.text((540, 100), "Mathematics: end of term test", 44, "mm")
    layout.text((540, 156), "Answer all five questions, and show your working.", 22, "mm")
    layout.text((90, 262), "Student number", 28)
    layout.add("student", (360, 226, 744, 298), "joined", 6, digits=6, choices=CLASS)
    layout.text((90, 370), "For the marker only. Each question is out of 10.")
    for place, name in enumerate(NAMES[1:]):
        left, is_total = 90 + 150 * place, name == "total"
        layout.pen.rectangle((left, 400, left + 150, 450), 228, 30, 2)
        layout.text((left + 75, 425), "Total" if is_total else f"Question {place + 1}", anchor="mm")
        box = left, 450, left + 150, 536
        layout.add(name, box, "box", 2, decimals=0, min=0, max=50 if is_total else 10)
    layout.checks.append("q1 + q2 + q3 + q4 + q5 = total")
    layout.text((90, 660), "Do not turn over until you are told to begin.")
    return layout


if __name__ == "__main__":
    folder, layout, rng = bundled("resources/samples") / "form", cover(), np.random.default_rng(2)
    (folder / "sheets").mkdir(parents=True, exist_ok=True)
    path = layout.save(folder / "form.json", layout.image, "blank.png")
    save_form(load_form(path), path)
    answers = [dict(zip(NAMES, script, strict=True)) for script in SCRIPTS]
    *scanned, last = (filled(layout, each, rng, untidy=0.6) for each in answers)
    first, *rest = (captured(each, rng, photo=False, zoom=0.9) for each in scanned)
    pdf = {"save_all": True, "append_images": rest, "resolution": 120, "quality": 45}
    first.save(folder / "sheets" / "1-scans.pdf", creationDate=None, modDate=None, **pdf)
    captured(last, rng, turn=180, zoom=0.8, shadow=0.06).save(
        folder / "sheets" / "2-photo.jpg", quality=45
    )
