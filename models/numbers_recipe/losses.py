"""What each network is asked to make small."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from digitpad.reading.numbers.networks import SPANS, SYMBOLS
from models.numbers_recipe.samples import LEVELS

Batch = dict[str, Tensor]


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


def reader_losses(network: Callable, batch: Batch) -> Tensor:
    out, turn = network(_varied(batch["x"] / LEVELS).permute(0, 3, 1, 2))
    log_p, boxes = out[..., : len(SYMBOLS)].log_softmax(2), out[..., len(SYMBOLS) :]
    labels, owners, upright = batch["labels"].long(), batch["owners"].long(), batch["turn"] == 0
    frames, lengths = [log_p.shape[1]] * len(labels), (labels > 0).sum(1).tolist()
    # CTC would give a span in one frame, so its frames are settled here and taught one by one.
    in_span = torch.isin(owners, owners.new_tensor([SYMBOLS.index(each) for each in SPANS]))
    settled = 30.0 * (functional.one_hot(owners, len(SYMBOLS)) - 1)
    paths = torch.where(in_span[..., None], settled, log_p).transpose(0, 1)
    ctc = functional.ctc_loss(paths, labels, frames, lengths, 0, "none", True)
    # CTC does not mind where a symbol is given, but its box is known only near its middle.
    owned, placed = owners > 0, batch["placed"][:, None]
    allowed = log_p.gather(2, owners[..., None])[..., 0].masked_fill(~owned, -1e4)
    misplaced = -(torch.logaddexp(log_p[..., 0], allowed) * placed).sum()
    unfilled = -(allowed * in_span).sum()
    errors = functional.smooth_l1_loss(boxes, batch["boxes"].float(), reduction="none", beta=0.05)
    misdrawn = (errors.sum(2) * owned * placed * (1 - 0.8 * in_span)).sum()
    turned = functional.cross_entropy(turn, batch["turn"].long(), reduction="sum")
    losses = (ctc * upright).sum(), 0.2 * misplaced, 0.12 * unfilled, 0.15 * misdrawn, 0.7 * turned
    return torch.stack(losses) / len(labels)


def finder_losses(network: Callable, batch: Batch) -> Tensor:
    x, targets = batch["x"] / (2 * LEVELS), batch["targets"].float()
    light = _each(x, 0, 1) < 0.2
    out = network((x * (1 - 2 * light) * _each(x, 0.8, 1.2)).permute(0, 3, 1, 2))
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
