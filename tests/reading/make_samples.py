"""Rebuilds resources/samples: python -m tests.reading.make_samples"""

from digitpad.core.folders import bundled
from tests.reading.written import ink, on_paper, photo, register, ruled, strokes_of

if __name__ == "__main__":
    folder = bundled("resources/samples")
    notes = ink(strokes_of("12.50 007\n24/12\n-38 916"), 54, 0.06, (640, 400), (70, 66))
    on_paper(notes, "#1d2f8f", ruled(notes.size, 23, squared=True)).save(folder / "notebook.png")
    photo("4096\n2517").save(folder / "photo.jpg", quality=60)
    register("258").save(folder / "register.jpg", quality=70)
