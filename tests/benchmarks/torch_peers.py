"""The autoencoder and the convolutional network in PyTorch, which is imported only to race."""

import numpy as np
from scipy.special import expit

from digitpad.algorithms.cnn import Cnn
from tests.benchmarks.race import Fitted, flat


def autoencoder_loss(x, hidden, output, weights):
    """Ng's objective, in operations that numpy and PyTorch share."""
    active = hidden.mean(0)
    log = np.log if isinstance(x, np.ndarray) else type(x).log
    divergence = 0.1 * log(0.1 / active) + 0.9 * log(0.9 / (1 - active))
    decay = sum((each**2).sum() for each in weights)
    return ((output - x) ** 2).sum() / (2 * len(x)) + 1.5e-3 * decay + 3 * divergence.sum()


def sparse_loss(fitted, data):
    x, hidden = flat(data.images), fitted.predict(data.images)
    output = expit(hidden @ fitted.found["decoder"] + fitted.found["output_bias"])
    return autoencoder_loss(
        x, hidden, output, [fitted.found[key] for key in ("encoder", "decoder")]
    )


def torch_autoencoder(data, seed):
    import torch

    torch.manual_seed(seed)
    x = torch.tensor(flat(data.images))
    encoder, decoder = torch.nn.Linear(x.shape[1], 200), torch.nn.Linear(200, x.shape[1])
    parameters = [*encoder.parameters(), *decoder.parameters()]
    optimiser = torch.optim.LBFGS(
        parameters, max_iter=200, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss():
        optimiser.zero_grad()
        hidden = encoder(x).sigmoid()
        weights = encoder.weight, decoder.weight
        value = autoencoder_loss(x, hidden, decoder(hidden).sigmoid(), weights)
        value.backward()
        return value

    optimiser.step(loss)
    found = {"encoder": encoder.weight, "decoder": decoder.weight.T, "output_bias": decoder.bias}
    return Fitted(
        lambda images: encoder(torch.from_numpy(flat(images))).sigmoid().detach().numpy(),
        {name: value.detach().numpy() for name, value in found.items()},
    )


def torch_network(shape):
    from torch import nn

    layers = []
    for block in Cnn().blocks(shape, np.random.default_rng(0)):
        side, _, inputs, filters = block.kernel.shape
        if side > 1:
            layers += [nn.Conv2d(inputs, filters, side, padding=side // 2, bias=False)]
            layers += [nn.MaxPool2d(block.pool), nn.BatchNorm2d(filters), nn.ReLU()]
        else:
            layers += [nn.Flatten(), nn.Linear(inputs, filters, bias=False)]
            layers += [nn.BatchNorm1d(filters), nn.ReLU(), nn.Linear(filters, 10)]
    return nn.Sequential(*layers)


def torch_cnn(data, seed):
    """The same layers, batches and passes, with affine distortions and Adam, which are cheaper."""
    import torch
    from torch.nn import functional

    torch.manual_seed(seed)
    network = torch_network(data.framing.shape).to(memory_format=torch.channels_last)
    x, y = torch.tensor(data.images[:, None]), torch.tensor(data.labels)
    order = torch.cat([torch.randperm(len(y)) for _ in range(Cnn().passes(len(y)))])
    batches = order[len(order) % Cnn().batch :].split(Cnn().batch)
    adam = torch.optim.Adam(network.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(adam, 0.01, total_steps=len(batches))
    for batch in batches:
        images, plain = x[batch], len(batch) // 4
        moves = torch.eye(2, 3) + 0.07 * torch.randn(len(batch) - plain, 2, 3)
        grid = functional.affine_grid(moves, images[plain:].shape, align_corners=False)
        images[plain:] = functional.grid_sample(images[plain:], grid, align_corners=False)
        adam.zero_grad()
        functional.cross_entropy(network(images), y[batch]).backward()
        adam.step()
        schedule.step()
    network.eval().requires_grad_(False)
    return Fitted(
        lambda images: np.concatenate(
            [network(part).argmax(1) for part in torch.tensor(images[:, None]).split(256)]
        )
    )
