"""The network in PyTorch. hex_tui/ai/network.py computes the same function in NumPy."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from hex_tui.ai.features import PLANES, Floats
from hex_tui.ai.network import POOL_EVERY

Weights = Mapping[str, Floats]
ConvRelu = Callable[[Tensor, Tensor, Tensor, Tensor | None], Tensor]

HEAD_WIDTH = 48
VALUE_WIDTH = 64
# The input is padded to a width that suits a GPU's tensor cores.
_CHANNEL_MULTIPLE = 16


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, gain: float = 2.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * (gain / inputs) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, self.weight.T.to(inputs.dtype), self.bias.to(inputs.dtype))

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


def _conv2d_weights(layers: Sequence[Dense], kind: torch.dtype) -> list[tuple[Tensor, Tensor]]:
    """Each layer's kernel and bias for `conv2d`. One pass for all of them spares a GPU many."""
    taps = torch.stack([layer.weight for layer in layers]).to(kind).mT.unflatten(2, (7, -1))
    padded = functional.pad(taps, (0, -taps.shape[3] % _CHANNEL_MULTIPLE, 1, 1)).contiguous()
    kernels = padded.unflatten(2, (3, 3)).permute(0, 1, 4, 2, 3)
    return list(zip(kernels, torch.stack([layer.bias for layer in layers]).to(kind)))


def conv_relu(boards: Tensor, kernel: Tensor, bias: Tensor, shortcut: Tensor | None) -> Tensor:
    """Convolve, add the shortcut, and apply ReLU. Boards have their channels second."""
    outputs = functional.conv2d(boards, kernel, bias, padding=1)
    return (outputs if shortcut is None else outputs + shortcut).relu()


def _global_pool(boards: Tensor) -> Tensor:
    """Each channel's mean and maximum."""
    cells = boards.flatten(1, 2)
    return torch.cat([cells.mean(1), cells.amax(1)], 1).float()


class Model(nn.Module):
    def __init__(self, blocks: int, channels: int) -> None:
        super().__init__()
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

    def weights(self) -> dict[str, Floats]:
        return {name: np.array(value.cpu().numpy()) for name, value in self.state_dict().items()}

    def value_head(self, summaries: Tensor) -> Tensor:
        logits: Tensor = self.value(self.hidden(summaries).relu())
        return logits[:, 0]

    def forward(self, features: Tensor, layer: ConvRelu = conv_relu) -> tuple[Tensor, Tensor]:
        """Move logits (boards, cells, 2), and the logit of the mover's winning chance.

        The trunk is computed in the type of `features`. The value head is always 32-bit.
        """
        kind = features.dtype
        planes = functional.pad(features, (0, -PLANES % _CHANNEL_MULTIPLE)).permute(0, 3, 1, 2)
        trunk = layer(planes, *_conv2d_weights([self.stem], kind)[0], None)
        blocks = zip(
            _conv2d_weights(list(self.first), kind), _conv2d_weights(list(self.second), kind)
        )
        for block, (first, second) in enumerate(blocks):
            if block and block % POOL_EVERY == 0:
                # Tell every cell about the whole board.
                pool_bias = self.pool[block // POOL_EVERY - 1](
                    _global_pool(trunk.permute(0, 2, 3, 1))
                )
                trunk = (trunk + pool_bias.to(kind)[:, :, None, None]).relu()
            trunk = layer(layer(trunk, *first, None), *second, trunk)
        cells = self.head(trunk.permute(0, 2, 3, 1)).relu()
        return self.policy(cells).flatten(1, 2).float(), self.value_head(_global_pool(cells))
