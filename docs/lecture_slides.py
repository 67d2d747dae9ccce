"""Makes the slides of docs/lab-pages.md in the real window, from bundled data."""

from collections.abc import Iterator

import numpy as np

from digitpad.gui.draw.examples import example
from digitpad.gui.widgets.export import Slide
from tests.gui.driving import settle


def slides(window) -> Iterator[tuple[str, Slide]]:
    """Each slide with its name. Save it before asking for the next."""
    swept = sweep(
        window, "svm", "gamma", "0.003, 0.01, 0.03, 0.1, 0.3, 1, 2, 3, 5", "mnist16", 1000
    )
    yield "slide-overfitting", swept.plots.slide()
    swept = sweep(
        window, "softmax", "samples", "50, 100, 200, 400, 800, 1600, 3200", "mnist16", 4000
    )
    yield "slide-learning-curve", swept.plots.slide()
    swept = sweep(window, "kmeans", "clusters", "2, 4, 6, 8, 10, 14, 20, 30", "optdigits", 2000)
    yield "slide-elbow", swept.plots.slide()

    window.state.drawing = example(3, np.random.default_rng(1))
    window.show_page("Data")
    page = window.page("Data")
    page.picker.set_source("mnist")
    page.browser.tabs.setCurrentIndex(3)
    for _ in range(2):  # the dataset, and then its components
        settle(window)
    yield "slide-reconstructions", page.browser.view.detail.slide()


def sweep(window, algorithm, over, values, data, limit):
    window.show_page("Compare")
    page = window.page("Compare")
    page.show_tab("Sweep")
    form, results = page.sweeps
    form.picker.choose(algorithm)
    form.vary(over, values)
    form.dataset.set_source(data, limit)
    page.run()
    for _ in range(2):  # the sweep, and then its closer look
        settle(window, seconds=300)
    return results
