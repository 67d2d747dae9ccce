"""The slides of "Look inside" in docs/images, saved from the real window."""

from pathlib import Path

import numpy as np

from digitpad.gui.draw.examples import example
from tests.gui.driving import settle, train


def save_slides(window, folder):
    """Gives their paths. Leaves the window as it was, but for two more models."""
    paths = []
    page, built_in = window.page("Draw"), window.state.models[0]
    knn = train(window, "knn", "mnist16", 10_000)
    spiking = train(window, "spiking", "mnist", 5000, neurons=100)
    window.show_page("Draw")
    page.look_inside(True)
    for name, kept, digit in ("cnn", built_in, 3), ("knn", knn, 4), ("spiking", spiking, 2):
        window.state.choose(kept)
        page.canvas.show_content(example(digit, np.random.default_rng(5)))
        settle(window)
        paths.append(Path(folder) / f"inside-{name}.png")
        page.inside.slide().save(paths[-1])
    page.look_inside(False)
    page.canvas.clear()
    window.state.choose(built_in)
    return paths
