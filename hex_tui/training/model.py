"""The network in PyTorch. hex_tui/ai/network.py computes the same function in NumPy."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from hex_tui.ai.features import PLANES, Floats
from hex_tui.ai.network import POOL_EVERY
from hex_tui.training.byte_network import BytePass
from hex_tui.training.devices import Device
from hex_tui.training.vectors import LANES

Weights = Mapping[str, Floats]

HEAD_WIDTH = 48
VALUE_WIDTH = 64


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, gain: float = 2.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * (gain / inputs) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, self.weight.T, self.bias)

    @torch.no_grad()
    def inherit(self, weight: Floats, bias: Floats, groups: int) -> None:
        """Take a narrower layer's weights. Its outputs ignore the new inputs, to begin with."""
        old = torch.tensor(weight).view(groups, -1, len(bias))
        new = self.weight.view(groups, -1, len(self.bias))
        new[:, :, : len(bias)] = 0
        new[:, : old.shape[1], : len(bias)] = old
        self.bias[: len(bias)] = torch.tensor(bias)


class HexConv(Dense):
    """Seven taps: a 3x3 kernel without the two corners that do not touch its centre."""

    def __init__(self, inputs: int, outputs: int, gain: float = 2.0) -> None:
        super().__init__(7 * inputs, outputs, gain)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = self.weight.shape[1]
        taps = functional.pad(self.weight.T.reshape(outputs, 7, -1), (0, 0, 1, 1))
        kernel = taps.view(outputs, 3, 3, -1).permute(0, 3, 1, 2)
        planes = functional.conv2d(inputs.permute(0, 3, 1, 2), kernel, self.bias, padding=1)
        return planes.permute(0, 2, 3, 1)


def _pooled(boards: Tensor) -> Tensor:
    """Each channel's mean and maximum."""
    cells = boards.flatten(1, 2)
    highest = functional.adaptive_max_pool2d(boards.permute(0, 3, 1, 2), 1).flatten(1)
    return torch.cat([cells.sum(1) / cells.shape[1], highest], 1)


class Model(nn.Module):
    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
        self.device = Device()
        self.stem = HexConv(PLANES, channels)
        # A new block starts as the identity, so blocks can be added to trained weights.
        self.first = nn.ModuleList(HexConv(channels, channels) for _ in range(blocks))
        self.second = nn.ModuleList(HexConv(channels, channels, 0.0) for _ in range(blocks))
        pools = (blocks - 1) // POOL_EVERY
        self.pool = nn.ModuleList(Dense(2 * channels, channels, 0.0) for _ in range(pools))
        self.head = Dense(channels, HEAD_WIDTH)
        # The second output predicts the reply, as an aid to learning.
        self.policy = Dense(HEAD_WIDTH, 2, 0.1)
        self.hidden = Dense(2 * HEAD_WIDTH, VALUE_WIDTH, 1.0)
        self.value = Dense(VALUE_WIDTH, 1, 0.1)

    @classmethod
    def from_weights(cls, weights: Weights, blocks: int = 0, channels: int = 0) -> "Model":
        """A model with these weights. If it is deeper or wider, its output is still the same."""
        stored = sum(name.startswith("first.") for name in weights) // 2
        model = cls(max(blocks, stored), max(channels, len(weights["stem.bias"])))
        for name, layer in model.named_modules():
            if f"{name}.weight" in weights:
                # Inputs come in groups: one for each tap, or a pooling's means and maxima.
                groups = 7 if isinstance(layer, HexConv) else 2 if name.startswith("pool") else 1
                layer.inherit(weights[f"{name}.weight"], weights[f"{name}.bias"], groups)
        return model

    def on(self, device: Device) -> "Model":
        self.device = device
        self.to(device.name)
        return self

    def tensor(self, array: NDArray[Any]) -> Tensor:
        """An array, on the model's device."""
        return torch.from_numpy(array).to(self.device.name)

    def weights(self) -> dict[str, Floats]:
        return {name: np.array(value.cpu().numpy()) for name, value in self.state_dict().items()}

    def outlook(self, summaries: Tensor) -> Tensor:
        logits: Tensor = self.value(self.hidden(summaries).relu())
        return logits[:, 0]

    def stacked(self) -> list[Tensor]:
        """The weights and biases before the value head, as `ByteNetwork` takes them."""
        channels = len(self.stem.bias)
        trunk = [layer for block in zip(self.first, self.second) for layer in block]
        no_pools = torch.zeros(0, 2 * channels, channels), torch.zeros(0, channels)
        return [
            functional.pad(self.stem.weight.view(1, 7, PLANES, -1), (0, 0, 0, LANES - PLANES)),
            self.stem.bias[None],
            torch.stack([layer.weight.view(7, channels, channels) for layer in trunk]),
            torch.stack([layer.bias for layer in trunk]),
            self.head.weight[None, None],
            self.head.bias[None],
            functional.pad(self.policy.weight, (0, LANES - 2))[None, None],
            functional.pad(self.policy.bias, (0, LANES - 2))[None],
            torch.stack([layer.weight for layer in self.pool]) if self.pool else no_pools[0],
            torch.stack([layer.bias for layer in self.pool]) if self.pool else no_pools[1],
        ]

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """Move logits (boards, cells, 2), and the logit of the mover's winning chance."""
        if self.device.own_kernels:
            outputs, summaries = BytePass.apply(features, *self.stacked())
            return outputs[:, :, :2], self.outlook(summaries)
        trunk = self.stem(features).relu()
        for block, (first, second) in enumerate(zip(self.first, self.second)):
            if block and block % POOL_EVERY == 0:
                # Tell every cell about the whole board.
                news = self.pool[block // POOL_EVERY - 1](_pooled(trunk))
                trunk = (trunk + news[:, None, None]).relu()
            trunk = (trunk + second(first(trunk).relu())).relu()
        cells = self.head(trunk).relu()
        return self.policy(cells).flatten(1, 2), self.outlook(_pooled(cells))
