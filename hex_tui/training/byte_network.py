"""The network on our own layers, for self-play and as one differentiable step for PyTorch."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from hex_tui.ai.features import Floats
from hex_tui.training import passes
from hex_tui.training.layers import Gradients, backward_kernels, draw_lots, forward_kernels, scratch
from hex_tui.training.sheets import blank

_scratch = cache(scratch)


class ByteNetwork:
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
        draw_lots(self._work, int(torch.randint(1 << 31, ())))
        flipped = tuple(map(backward_kernels, self._weights[1:]))
        news = passes.backward(*self._widths)(
            outputs, summaries, flipped, self._pools, totals, self._tape, self._size, self._work
        )
        gradients = []
        for weights, total in zip(self._weights, totals):
            gradients += [total.kernels.reshape(weights.shape), total.biases]
        pools = self._tape.pooled.transpose(1, 2, 0) @ news.transpose(1, 0, 2)
        return [*gradients, pools, news.sum(0)]


class BytePass(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, features: Tensor, *tensors: Tensor) -> tuple[Tensor, ...]:
        context.network = ByteNetwork(tensors)
        results = context.network.forward(features.numpy(), for_learning=True)
        return tuple(map(torch.from_numpy, results))

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        results = context.network.backward(*(each.contiguous().numpy() for each in gradients))
        return None, *map(torch.from_numpy, results)
