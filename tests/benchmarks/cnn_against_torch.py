"""`cnn` beside the same network in PyTorch: python -m tests.benchmarks.cnn_against_torch

Both run one epoch without distortion, on one thread. PyTorch steps with Adam, which is cheaper.
"""

import time

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import nn

import digitpad
from digitpad.algorithms.cnn import Cnn

SAMPLES = 10_000


def torch_network(shape):
    layers = []
    for block in Cnn().blocks(shape, np.random.default_rng(0)):
        side, _, inputs, filters = block.kernel.shape
        if side > 1:
            layers += [nn.Conv2d(inputs, filters, side, padding=side // 2, bias=False)]
            layers += [nn.MaxPool2d(block.pool), nn.BatchNorm2d(filters), nn.ReLU()]
        else:
            layers += [nn.Flatten(), nn.Linear(inputs, filters, bias=False)]
            layers += [nn.BatchNorm1d(filters), nn.ReLU(), nn.Linear(filters, 10)]
    return nn.Sequential(*layers).to(memory_format=torch.channels_last)


def fit_torch(data):
    """Returns the function that predicts, as `fit_ours` does."""
    torch.manual_seed(0)
    network = torch_network(data.framing.shape)
    x, y = torch.tensor(data.images[:, None]), torch.tensor(data.labels)
    batches = torch.randperm(len(y)).split(Cnn().batch)
    adam = torch.optim.Adam(network.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, 0.01, total_steps=len(batches))
    for batch in batches:
        adam.zero_grad()
        nn.functional.cross_entropy(network(x[batch]), y[batch]).backward()
        adam.step()
        schedule.step()
    network.eval().requires_grad_(False)
    return lambda images: np.concatenate(
        [network(part).argmax(1) for part in torch.tensor(images[:, None]).split(256)]
    )


def fit_ours(data):
    return digitpad.train("cnn", data, calibrate=False, epochs=1, distortion=0).predict


def timed(function, argument):
    start = time.process_time()
    return function(argument), time.process_time() - start


if __name__ == "__main__":
    torch.set_num_threads(1)
    with threadpool_limits(1):
        for name in ("mnist16", "mnist"):
            data = digitpad.load_dataset(name)
            for fit in (fit_ours, fit_torch):
                fit(data.limited(512))
                predict, fitting = timed(fit, data.limited(SAMPLES))
                predicted, predicting = timed(predict, data.test.images)
                print(
                    f"{name} {fit.__name__}: fit {fitting:.2f} s, predict {predicting:.2f} s, "
                    f"{np.mean(predicted == data.test.labels):.2%} right"
                )
