"""After the long fit: one gentle pass over mostly real digits, and then the calibration."""

from dataclasses import replace

import numpy as np

import digitpad
from digitpad.algorithms.contract import Labelled
from digitpad.algorithms.network.blocks import Block, as_input
from digitpad.algorithms.network.layers import convolve, max_pool, relu
from digitpad.algorithms.network.stack import Network
from digitpad.core.archive import Arrays
from digitpad.core.progress import silent
from digitpad.data.dataset import Dataset
from digitpad.lab.training.held_out import Trial, calibrated
from digitpad.lab.training.runs import evaluate
from digitpad.model.fitted import FittedSamples
from digitpad.model.model import Model
from models.digits_recipe import sources
from models.digits_recipe.sources import FRAMING
from models.handwriting.drawings import REFERENCE, drawings
from models.handwriting.thinning import centre_lines, warped

RATE = 0.008
SURE = 0.95  # held-out writers' digits reach this 19 times in 20 or more


def polished(model: Model, data: Dataset) -> Model:
    rng = np.random.default_rng(1)
    network = _resumed(model.learned, data.images[rng.choice(len(data), 512)], rng)
    x, y = data.images.reshape(len(data), -1), np.searchsorted(model.classes, data.labels)
    labelled = Labelled(x, model.preparation.layout, y, len(model.classes))
    gentle = replace(model.algorithm, epochs=1, rate=RATE)
    return replace(model, learned=gentle.descend(network, labelled, rng, silent))


def with_originals(model: Model) -> Model:
    """Knowing the public digits behind its grids, as each file loads, so as not to be scored on
    them. Semeion counts whole: its 1s alone would be no measure of anything."""
    pen = digitpad.load_dataset(REFERENCE / "strokes" / "pendigits-train.jsonl")
    writers = list({drawing.writer for drawing in drawings("pendigits-train")})
    originals = [
        sources.mnist("mnist16").images,
        FRAMING.reframe(sources.mnist("mnist").images),
        pen.images[np.isin(pen.writers, writers)],
        digitpad.load_dataset(REFERENCE / "semeion.data").images,
    ]
    return replace(model, fitted=FittedSamples(np.concatenate(originals)))


def with_confidence(model: Model) -> Model:
    """Calibrated on held-out writers' strokes, and on held-out MNIST digits thinned to lines."""
    rng, mnist = np.random.default_rng(0), sources.fine_mnist(held_out=True)
    strokes, labels, _ = zip(*drawings("pendigits-train", held_out=True), strict=True)
    grids = [FRAMING.strokes(drawing).grid for drawing in strokes]
    grids += [FRAMING.picture(centre_lines(warped(image, rng, 0))).grid for image in mnist.images]
    trial = Trial(model, model.scores(np.array(grids)), np.concatenate([labels, mnist.labels]))
    model = replace(model, calibration=replace(calibrated(model, [trial]).calibration, sure=SURE))
    return replace(model, results=evaluate(model))


def _resumed(learned: Arrays, images: np.ndarray, rng: np.random.Generator) -> Network:
    """Undoes `Block.folded`: normalising takes a channel's mean out, so its bias gains it."""
    blocks, out = [], images[..., None].astype(np.float32)
    for index, pool in enumerate(map(tuple, learned["pools"].tolist())):
        kernel, bias = learned[f"kernel{index}"], learned[f"bias{index}"]
        out = max_pool(convolve(as_input(out, kernel), kernel), pool) + bias
        lengths = np.sqrt(np.square(kernel).sum(axis=(0, 1, 2)))
        blocks.append(Block(kernel / lengths, pool, first=not blocks))
        blocks[-1].bias += out.mean(axis=(0, 1, 2))
        out = relu(out)
    network = Network(blocks, len(learned["bias"]), rng)
    network.weights[:], network.bias[:] = learned["weights"], learned["bias"]
    return network
