"""The two networks on torch. They are shipped as ONNX files, and fine-tuned from those."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from digitpad.reading.numbers.networks import LINE_HEIGHT, SYMBOLS


class Convolution(nn.Conv2d):
    def __init__(
        self, inputs: int, filters: int, size: tuple[int, int] = (3, 3), dilation: int = 1
    ) -> None:
        padding = size[0] // 2, dilation * (size[1] // 2)
        super().__init__(inputs, filters, size, padding=padding, dilation=(1, dilation))
        # Each filter's length is kept apart from its direction, so that one rate suits them all.
        self.register_buffer("gain", torch.ones(filters, 1, 1, 1))

    def forward(self, x: Tensor) -> Tensor:
        weight = self.weight if torch.onnx.is_in_onnx_export() else self.weight * self.gain
        return self._conv_forward(x, weight, self.bias)

    @torch.no_grad()
    def rescale(self, gain: Tensor) -> None:
        """Change the gain, and leave what the layer computes as it is."""
        self.weight *= self.gain / gain
        self.gain[:] = gain


class Network(nn.Module):
    example: tuple[int, ...]

    def load(self, path: Path) -> None:
        tensors = onnx.load(path).graph.initializer
        saved = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in tensors}
        self.load_state_dict(self.state_dict() | {k: saved[k] for k, _ in self.named_parameters()})

    def layers(self) -> dict[str, Convolution]:
        return {name: m for name, m in self.named_modules() if isinstance(m, Convolution)}

    def export(self, path: Path) -> None:
        copy = type(self)()
        copy.load_state_dict(self.state_dict())
        for layer in copy.layers().values():
            layer.rescale(torch.ones_like(layer.gain))
        sizes = {"x": {0: "n", 2: "rows", 3: "columns"}}
        example = (torch.zeros(self.example),)
        torch.onnx.export(
            copy,
            example,
            path,
            input_names=["x"],
            dynamic_axes=sizes,
            opset_version=17,
            dynamo=False,
        )


class Reader(Network):
    """A strip in; out come each frame's scores and box, and the scores of the four ways up.

    The box's left and right are measured from the frame, and all four are in line heights.
    """

    example = 1, 1, LINE_HEIGHT, 64

    def __init__(self) -> None:
        super().__init__()
        self.edges, self.strokes = Convolution(4, 24), Convolution(24, 40)
        self.parts1, self.parts2 = Convolution(40, 72), Convolution(72, 72)
        self.shapes1, self.shapes2 = Convolution(72, 96), Convolution(96, 96)
        self.columns = Convolution(5 * 96, 144, (1, 1))
        near = [Convolution(144, 144, (1, 5)) for _ in range(4)]
        far = [Convolution(144, 144, (1, 3), dilation) for dilation in (4, 7)]
        self.context = nn.ModuleList(near + far)
        self.out = Convolution(144, 2 * (len(SYMBOLS) + 4), (1, 1))
        self.signs_of_turning = Convolution(2 * 144, 96, (1, 3))
        self.turn = Convolution(2 * 96, 4, (1, 1))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        x = self.edges(functional.pixel_unshuffle(x, 2)).relu()
        x = functional.max_pool2d(self.strokes(x), 2).relu()
        x = functional.max_pool2d(self.parts2(self.parts1(x).relu()), (2, 1)).relu()
        x = self.shapes1(x).relu()
        x = x + self.shapes2(x).relu()
        x = columns = self.columns(x.transpose(1, 2).flatten(1, 2).unsqueeze(2)).relu()
        for layer in self.context:
            x = x + layer(x).relu()
        signs = self.signs_of_turning(torch.cat([columns, x], 1)).relu()
        turn = self.turn(torch.cat([signs.amax(3, True), signs.mean(3, True)], 1)).flatten(1)
        # Two frames a column, so that 111 has room for its blanks.
        return self.out(x).permute(0, 3, 2, 1).reshape(x.shape[0], -1, len(SYMBOLS) + 4), turn


class Finder(Network):
    """A U-Net. Six numbers for each cell, about the character whose middle is nearest.

    They are the log-odds that the middle is here, the way to it across and down in heights,
    the log of the width and of the height in cells, and the log-odds that the ink is light.
    """

    example = 1, 2, 64, 64

    def __init__(self) -> None:
        super().__init__()
        filters, depths = (16, 16, 32, 40, 64), (0, 1, 1, 2)
        self.edges = Convolution(8, filters[0])
        self.down = nn.ModuleList(
            nn.ModuleList([Convolution(inputs, size), *(Convolution(size, size) for _ in range(n))])
            for inputs, size, n in zip(filters, filters[1:], depths, strict=False)
        )
        from_below, joined, passed_up = (24, 24, 64), filters[1:4], (16, 24, 24)
        self.spread = nn.ModuleList(
            Convolution(inputs, 4 * size, (1, 1))
            for inputs, size in zip(from_below, joined, strict=True)
        )
        self.up = nn.ModuleList(map(Convolution, joined, passed_up))
        self.out = Convolution(filters[1], 6, (1, 1))

    def forward(self, x: Tensor) -> Tensor:
        x, skipped = self.edges(functional.pixel_unshuffle(x, 2)).relu(), []
        for first, *others in self.down:
            x = first(functional.max_pool2d(x, 2)).relu()
            for layer in others:
                x = x + layer(x).relu()
            skipped.append(x)
        for level in (2, 1, 0):
            x = skipped[level] + functional.pixel_shuffle(self.spread[level](x).relu(), 2)
            x = self.up[level](x).relu()
        return self.out(x).permute(0, 2, 3, 1)
