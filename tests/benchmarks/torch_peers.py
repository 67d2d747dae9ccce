"""The autoencoder and both networks in PyTorch, which is imported only to race."""

import numpy as np
from scipy.special import expit

from digitpad.algorithms.cnn import Cnn
from digitpad.algorithms.mlp import Mlp
from digitpad.algorithms.network.schedule import batches, rate_share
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


def torch_mlp(data, seed):
    """The same layers, batches and steps as `mlp`, on the pixels as they are."""
    import torch
    from torch import nn

    torch.manual_seed(seed)
    ours, x, y = Mlp(), torch.tensor(flat(data.images)), torch.tensor(data.labels).long()
    size = min(ours.batch, len(y))
    steps = ours.steps(len(y), size)
    network = nn.Sequential(
        nn.Linear(x.shape[1], ours.hidden), nn.ReLU(), nn.Linear(ours.hidden, 10)
    )
    adam = torch.optim.AdamW(network.parameters(), weight_decay=ours.decay, fused=True)
    for step, batch in enumerate(batches(len(y), size, steps, np.random.default_rng(seed))):
        adam.param_groups[0]["lr"] = ours.rate * rate_share(step / steps)
        adam.zero_grad()
        batch = torch.from_numpy(batch)
        nn.functional.cross_entropy(network(x.index_select(0, batch)), y[batch]).backward()
        adam.step()
    network.requires_grad_(False)
    return Fitted(lambda images: network(torch.from_numpy(flat(images))).argmax(1).numpy())


def muon_step(kernels, velocities, rate):
    """As `Muon` does. PyTorch's own takes only matrices, and its bfloat16 is slow on a CPU."""
    for kernel, velocity in zip(kernels, velocities, strict=True):
        velocity.mul_(0.85).add_(kernel.grad)
        ahead = kernel.grad.add(velocity, alpha=0.85).reshape(len(kernel), -1)
        ahead /= ahead.norm() + 1e-12
        for _ in range(3):
            gram = ahead @ ahead.T
            ahead = ahead.addmm(
                gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), ahead, beta=3.4445
            )
        kernel.data.mul_(len(kernel) ** 0.5 / kernel.data.norm())
        kernel.data.sub_(ahead.reshape(kernel.shape), alpha=rate)
        kernel.grad = None


def torch_cnn(data, seed, passes=None, muon=False):
    """The same layers, batches and passes, with affine distortions and Adam, which are cheaper."""
    import torch
    from torch.nn import functional

    torch.manual_seed(seed)
    ours, network = Cnn(), torch_network(data.framing.shape).to(memory_format=torch.channels_last)
    x, y = torch.tensor(data.images[:, None]), torch.tensor(data.labels).long()
    steps = -(-(passes or ours.passes(len(y))) * len(y) // ours.batch)
    kernels = [each for each in network[:-1].parameters() if muon and each.ndim > 1]
    velocities = [torch.zeros_like(kernel) for kernel in kernels]
    others = [each for each in network.parameters() if all(each is not k for k in kernels)]
    adam = torch.optim.Adam(others, betas=(0.9, 0.99), fused=True)
    for step, batch in enumerate(batches(len(y), ours.batch, steps, np.random.default_rng(seed))):
        images, plain, share = x[batch], len(batch) // 4, rate_share(step / steps)
        moves = torch.eye(2, 3) + 0.07 * torch.randn(len(batch) - plain, 2, 3)
        grid = functional.affine_grid(moves, images[plain:].shape, align_corners=False)
        images[plain:] = functional.grid_sample(images[plain:], grid, align_corners=False)
        adam.zero_grad()
        functional.cross_entropy(network(images), y[batch]).backward()
        adam.param_groups[0]["lr"] = 0.01 * share
        adam.step()
        muon_step(kernels, velocities, ours.rate * share)
    network.eval().requires_grad_(False)
    return Fitted(
        lambda images: np.concatenate(
            [network(part).argmax(1) for part in torch.tensor(images[:, None]).split(256)]
        )
    )
