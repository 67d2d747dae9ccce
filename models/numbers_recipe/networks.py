"""The product's two networks on torch, with their losses."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from digitpad.reading.numbers import architecture
from digitpad.reading.numbers.architecture import LINE_HEIGHT, SYMBOLS
from models.numbers_recipe.samples import LEVELS

Batch = dict[str, Tensor]


class Network(nn.Module):
    """Its layers are made as the architecture first asks for them."""

    def __init__(self, name: str, width: float) -> None:
        """`width` is the share of the architecture's filters that each hidden layer gets."""
        super().__init__()
        self.width = width
        self.architecture, self.layers = getattr(architecture, name), nn.ModuleDict()
        # The finder's batches differ in shape and kind, so their statistics would too.
        self.normalised = name == "reader"
        self(torch.zeros((2, LINE_HEIGHT, 32, 1) if name == "reader" else (2, 64, 64, 2)))

    def forward(self, x: Tensor) -> Tensor:
        return self.architecture(self, x)

    def convolve(
        self, name: str, x: Tensor, filters: int, size: tuple[int, int] = (3, 3), relu: bool = True
    ) -> Tensor:
        if name not in self.layers:
            normalised = self.normalised and relu
            if relu and not name.startswith("spread"):  # those follow the layer that they join
                filters = 8 * math.ceil(self.width * filters / 8)
            padding = size[0] // 2, size[1] // 2
            layer = nn.Conv2d(x.shape[3], filters, size, padding=padding, bias=not normalised)
            nn.init.kaiming_normal_(layer.weight, a=0.6 if relu else 10)
            self.layers[name] = nn.Sequential(
                layer, *[nn.BatchNorm2d(filters, momentum=0.02)] * normalised
            )
        x = self.layers[name](x.permute(0, 3, 1, 2))
        return (x.relu() if relu else x).permute(0, 2, 3, 1)

    def pool(self, x: Tensor, size: tuple[int, int] = (2, 2)) -> Tensor:
        return functional.max_pool2d(x.permute(0, 3, 1, 2), size).permute(0, 2, 3, 1)

    def arrays(self) -> dict[str, dict[str, np.ndarray]]:
        """Each layer's kernel and bias as the product takes them, with normalisation folded in."""
        arrays = {}
        for name, (layer, *normalisation) in self.eval().layers.items():
            if normalisation:
                layer = nn.utils.fuse_conv_bn_eval(layer, *normalisation)
            kernel, bias = layer.weight.permute(2, 3, 1, 0).half().contiguous(), layer.bias
            arrays[name] = {"kernel": kernel.numpy(force=True), "bias": bias.numpy(force=True)}
        return arrays


def _each(x: Tensor, low: float, high: float) -> Tensor:
    """A random number for each sample."""
    return torch.empty((len(x), 1, 1, 1), device=x.device).uniform_(low, high)


def _varied(x: Tensor) -> Tensor:
    """Strips are shown many times, each time bent, slanted and exposed a little differently."""
    x, (n, rows, columns, _) = x.permute(0, 3, 1, 2), x.shape
    down, across = (torch.arange(side, device=x.device) + 0.5 for side in (rows, columns))
    moves = torch.randn((n, 2, 4, columns // 12), device=x.device) * _each(x, 0, 1.5)
    moves = functional.interpolate(moves, (rows, columns), mode="bilinear", align_corners=True)
    middle = down[:, None] - rows / 2
    xs = across + moves[:, :1] + middle * _each(x, -0.14, 0.14)
    ys = down[:, None] + moves[:, 1:] + middle * _each(x, -0.04, 0.06)
    grid = torch.cat([xs * (2 / columns), ys * (2 / rows)], 1).permute(0, 2, 3, 1) - 1
    bent = functional.grid_sample(x, grid, align_corners=False)
    bent = bent + (bent - functional.avg_pool2d(bent, 3, 1, 1)) * _each(x, -0.3, 1)
    bent = bent.sign() * bent.abs() ** _each(x, -0.3, 0.3).exp() * _each(x, 0.85, 1.15)
    bent = bent + torch.randn_like(x) * _each(x, -0.08, 0.08).relu() * (bent != 0)
    return torch.where(_each(x, 0, 1) < 0.75, bent, x).permute(0, 2, 3, 1)


def _run(network: Network, x: Tensor) -> Tensor:
    with torch.autocast("cuda", torch.bfloat16, enabled=x.is_cuda):
        return network(x).float()


def reader_losses(network: Network, batch: Batch) -> Tensor:
    out = _run(network, _varied(batch["x"] / LEVELS))
    log_p, boxes = out[..., : len(SYMBOLS)].log_softmax(2), out[..., len(SYMBOLS) :]
    labels, owners = batch["labels"].long(), batch["owners"].long()
    frames, lengths = [log_p.shape[1]] * len(labels), (labels > 0).sum(1).tolist()
    ctc = functional.ctc_loss(log_p.transpose(0, 1), labels, frames, lengths, 0, "sum", True)
    # CTC does not mind where a symbol is given, but its box is known only near its middle.
    owned = owners > 0
    allowed = log_p.gather(2, owners[..., None])[..., 0].masked_fill(~owned, -1e4)
    misplaced = -torch.logaddexp(log_p[..., 0], allowed).sum()
    errors = functional.smooth_l1_loss(boxes, batch["boxes"].float(), reduction="none", beta=0.05)
    return torch.stack([ctc, 0.3 * misplaced, 0.25 * (errors.sum(2) * owned).sum()]) / len(labels)


def finder_losses(network: Network, batch: Batch) -> Tensor:
    x, targets = batch["x"] / (2 * LEVELS), batch["targets"].float()
    light = _each(x, 0, 1) < 0.2
    out = _run(network, x * (1 - 2 * light) * _each(x, 0.8, 1.2))
    heat, weight = targets[..., 0].clamp(max=1), targets[..., 5]
    cross_entropy = functional.binary_cross_entropy_with_logits
    middles = cross_entropy(out[..., 0], heat, reduction="none") * weight
    near = heat * weight
    errors = functional.smooth_l1_loss(
        out[..., 1:5], targets[..., 1:5], reduction="none", beta=0.03
    )
    errors = 2 * errors[..., :2].sum(3) + 0.5 * errors[..., 2] + 1.5 * errors[..., 3]
    shade = cross_entropy(out[..., 5], light[..., 0].expand_as(heat).float(), reduction="none")
    losses = middles.sum(), 0.7 * (errors * near).sum(), 0.3 * (shade * near).sum()
    return torch.stack(losses) / near.sum().clamp(min=1)
