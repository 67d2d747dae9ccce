"""A classifier and a preparation step of your own. Change anything, then try:

digitpad check starter.py
digitpad train starter.py --prep my-blur --set sharpness=2
digitpad compare starter.py svm --limit 2000
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter

from digitpad import Classifier, Learnt, Step, setting


@dataclass(frozen=True, kw_only=True)
class MyClassifier(Classifier):
    """Averages the examples of each digit, and answers with the nearest average."""

    name = "my-classifier"  # as it is typed in commands
    title = "My classifier"  # as the window shows it
    objective = "None: it only averages"  # the label of the training curve

    # A setting has a default, a sentence of help, and its lowest and highest values.
    sharpness: float = setting(1.0, "How fast belief falls with distance.", 0.01, 100.0)

    def fit(self, data, rng, report):
        """Learn from data.x (samples, features) and data.y (samples,). Return a dict of arrays."""
        means = np.empty((data.classes, data.x.shape[1]))
        for label in range(data.classes):
            report(label / data.classes)  # moves the progress bar, and lets the user cancel
            means[label] = data.x[data.y == label].mean(axis=0)
        return {"means": means}

    def scores(self, learned, x):
        """Return (samples, classes): the higher the score, the likelier the class."""
        means = learned["means"]
        # This is -|x - mean|^2, but for |x|^2, which is the same for every class.
        return self.sharpness * (2 * x @ means.T - (means**2).sum(axis=1))

    def pictures(self, learned):
        """Optional: rows of features for the window to draw."""
        return [Learnt("Class means", learned["means"])]


@dataclass(frozen=True, kw_only=True)
class MyBlur(Step):
    """Blurs each digit, so that a stroke still matches one that lies a pixel away."""

    name = "my-blur"

    width: float = setting(0.7, "How far the ink spreads, in pixels.", 0.0, 5.0)

    def apply(self, learned, x, given):
        """Return a new (samples, features) array. Leave x as it is."""
        images = x.reshape(len(x), *given.shape)
        return gaussian_filter(images, (0, self.width, self.width)).reshape(x.shape)
