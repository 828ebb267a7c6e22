"""The network on our own layers, for self-play and as one differentiable step for PyTorch."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hex_tui.ai.features import PLANES, Floats
from hex_tui.training.backends.base import Backend, Forward
from hex_tui.training.backends.int8 import passes
from hex_tui.training.backends.int8.layers import (
    Gradients,
    backward_kernels,
    forward_kernels,
    reseed_dither,
    scratch,
)
from hex_tui.training.backends.int8.sheets import blank
from hex_tui.training.backends.int8.vectors import LANES
from hex_tui.training.model import Model

_scratch = cache(scratch)


class Int8Backend(Backend):
    def __str__(self) -> str:
        return "cpu with our own kernels"

    def forward(self, model: Model, features: Tensor) -> tuple[Tensor, Tensor]:
        outputs, summaries = _Int8Pass.apply(features, *_stacked(model))
        return outputs[:, :, :2], model.value_head(summaries)

    def inference(self, model: Model) -> Forward:
        network = _Int8Network(_stacked(model))

        def forward(features: Tensor) -> tuple[Tensor, Tensor]:
            outputs, summaries = map(torch.from_numpy, network.forward(features.numpy()))
            return outputs[:, :, :2], model.value_head(summaries)

        return forward


def _stacked(model: Model) -> list[Tensor]:
    """The weights and biases before the value head, as `_Int8Network` takes them."""
    channels = len(model.stem.bias)
    trunk = [layer for block in zip(model.first, model.second) for layer in block]
    no_pools = torch.zeros(0, 2 * channels, channels), torch.zeros(0, channels)
    return [
        functional.pad(model.stem.weight.view(1, 7, PLANES, -1), (0, 0, 0, LANES - PLANES)),
        model.stem.bias[None],
        torch.stack([layer.weight.view(7, channels, channels) for layer in trunk]),
        torch.stack([layer.bias for layer in trunk]),
        model.head.weight[None, None],
        model.head.bias[None],
        functional.pad(model.policy.weight, (0, LANES - 2))[None, None],
        functional.pad(model.policy.bias, (0, LANES - 2))[None],
        torch.stack([layer.weight for layer in model.pool]) if model.pool else no_pools[0],
        torch.stack([layer.bias for layer in model.pool]) if model.pool else no_pools[1],
    ]


class _Int8Network:
    """`tensors` are the weights and biases of the stem, trunk, head, policy and poolings."""

    def __init__(self, tensors: Sequence[Tensor]) -> None:
        *arrays, self._pools, self._pool_biases = (t.detach().contiguous().numpy() for t in tensors)
        self._weights, self._biases = arrays[::2], arrays[1::2]
        self._kernels = tuple(map(forward_kernels, self._weights, self._biases))
        self._blocks, self._widths = len(self._weights[1]) // 2, self._weights[2].shape[2:]

    def forward(self, features: Floats, for_learning: bool = False) -> tuple[Floats, Floats]:
        """Each cell's outputs, and each board's summary for the value head."""
        count, self._size = features.shape[:2]
        boards = count if for_learning else 1
        self._tape = passes.new_tape(boards, self._size, self._blocks, *self._widths)
        self._work = _scratch(self._size, max(self._widths))
        return passes.forward(*self._widths)(
            features, self._kernels, self._pools, self._pool_biases, self._tape, self._work
        )

    def backward(self, outputs: Floats, summaries: Floats) -> list[Floats]:
        """From the gradients of what `forward` last returned, those of `tensors`."""
        totals = tuple(
            Gradients(blank(weights.size).reshape(len(weights), -1), np.zeros_like(biases))
            for weights, biases in zip(self._weights, self._biases)
        )
        reseed_dither(self._work, int(torch.randint(1 << 31, ())))
        flipped = tuple(map(backward_kernels, self._weights[1:]))
        pool_bias = passes.backward(*self._widths)(
            outputs, summaries, flipped, self._pools, totals, self._tape, self._size, self._work
        )
        gradients = []
        for weights, total in zip(self._weights, totals):
            gradients += [total.kernels.reshape(weights.shape), total.biases]
        pools = self._tape.pooled.transpose(1, 2, 0) @ pool_bias.transpose(1, 0, 2)
        return [*gradients, pools, pool_bias.sum(0)]


class _Int8Pass(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, features: Tensor, *tensors: Tensor) -> tuple[Tensor, ...]:
        context.network = _Int8Network(tensors)
        results = context.network.forward(features.numpy(), for_learning=True)
        return tuple(map(torch.from_numpy, results))

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        results = context.network.backward(*(each.contiguous().numpy() for each in gradients))
        return None, *map(torch.from_numpy, results)
